#include "core/sim/decode/RoutineBuilder.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/sim/decode/Decoder.h"
#include "core/sim/decode/FloatResults.h"
#include "core/sim/decode/UnsetRegisters.h"
#include "core/sim/decode/WaitLoops.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"

#include <algorithm>
#include <ranges>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

/// Goes back to the scheduler's loop. See proceed().
const Op *breathe(Context & /*context*/, const Op &op)
{
    return &op + 1;
}

} // namespace

RoutineBuilder::RoutineBuilder(KernelBuilder &kernelBuilder, std::uint32_t routineIndex)
    : builder(kernelBuilder)
    , index(routineIndex)
    , revision(revise(builder.program(), functionOf(builder.kernel, index), builder.options.literal))
    , function(revision.function)
    , flow(ptx::controlFlowOf(function))
    , instructions(function.instructions)
    , frame(function, flow, builder.options.literal)
    , m_vectorHandlers(builder.options.instructionSet ? &sim::vectorHandlers(*builder.options.instructionSet)
                                                      : nullptr)
    , m_origin{.routine = index, .line = instructions.empty() ? LineId::None : instructions[0].line}
    , m_blockPcs(flow.blocks.size())
{}

void RoutineBuilder::build()
{
    Routine &routine = builder.kernel.routines[index];
    routine.entry = pc();
    frame.reserve(1); // The return address.
    if (!function.isKernel) {
        for (const auto *variables : {&function.results, &function.parameters}) {
            for (const std::uint32_t variable : *variables) {
                parameterRows(variable);
            }
        }
    }
    layOutLocals();
    if (builder.options.events.instructions) {
        emit({announceRoutine});
    }
    copyParametersToStack();
    clearUnsetRegisters();
    findLatches();
    for (std::size_t place = 0; place < flow.order.size(); ++place) {
        buildBlock(place);
    }
    link();
    routine.opCount = pc() - routine.entry;
    routine.frame.count = frame.rows();
    routine.registers = frame.slots();
    routine.parameters = m_parameters;
}

RowSpan RoutineBuilder::parameterRows(std::uint32_t variable)
{
    if (!m_parameters.contains(variable)) {
        const std::uint64_t rows = rowsFor(builder.program().variables[variable].bytes);
        m_parameters[variable] = {frame.reserve(rows), static_cast<std::uint32_t>(rows)};
    }
    return m_parameters[variable];
}

Slot RoutineBuilder::carry()
{
    if (!m_carry) {
        m_carry = frame.reserve(1);
    }
    return *m_carry;
}

const RoutineBuilder::Local *RoutineBuilder::local(std::uint32_t variable) const
{
    const auto found = m_locals.find(variable);
    return found == m_locals.end() ? nullptr : &found->second;
}

void RoutineBuilder::layOutLocals()
{
    std::uint64_t depth = 0;
    std::vector<LocalVariable> &known = builder.kernel.localVariables;
    const auto place = [&](const ptx::Operand &term) {
        const ptx::Variable &variable = builder.program().variables[term.index];
        const bool isPointedTo = !term.bracketed && !function.isKernel && m_parameters.contains(term.index);
        if ((variable.space != ptx::StateSpace::Local && !isPointedTo) || m_locals.contains(term.index)) {
            return;
        }
        depth += roundUpTo(variable.bytes, address::localUnit);
        if (depth > limits::stackBytes || known.size() == address::localVariableCount) {
            throw Unsupported{"a function with more than " + bytesText(limits::stackBytes)
                                  + " of local variables",
                              "", m_origin.line};
        }
        m_locals[term.index] = {static_cast<std::uint32_t>(known.size()), static_cast<std::uint32_t>(depth)};
        const std::uint64_t bytes = isPointedTo ? rowsFor(variable.bytes) * 4 : variable.bytes;
        known.push_back(
            {"the local memory of " + ptx::plainName(function.name), static_cast<std::uint32_t>(bytes)});
        if (variable.name.starts_with("__local_depot")) {
            addNamedLocals(m_locals[term.index]);
        }
    };
    for (const ptx::Instruction &instruction : instructions) {
        for (const ptx::Operand &operand : instruction.operands) {
            if (operand.kind == Kind::Variable) {
                place(operand);
            }
        }
    }
    builder.kernel.routines[index].localBytes = depth;
}

/// Each variable in the function's one local array gets bounds of its own.
void RoutineBuilder::addNamedLocals(Local whole)
{
    std::vector<LocalVariable> &known = builder.kernel.localVariables;
    std::vector<LocalDeclaration> parts = function.locals;
    std::ranges::stable_sort(parts, {}, &LocalDeclaration::offset);
    for (const LocalDeclaration &part : parts) {
        const bool fits = std::uint64_t{part.offset} + part.bytes <= known[whole.number].bytes;
        if (fits && known.size() < address::localVariableCount && !m_namedLocals.contains(part.offset)) {
            m_namedLocals[part.offset] = {static_cast<std::uint32_t>(known.size()),
                                          whole.depth
                                              - part.offset / address::localUnit * address::localUnit};
            known.push_back({part.name, part.bytes, part.layout, part.offset});
            ++known[whole.number].parts;
        }
    }
}

/// A `-G` build takes a variable's address with `add.u64 %rd1, %SP, 16`.
bool RoutineBuilder::decodeAddressOfNamedLocal(const ptx::Instruction &instruction)
{
    const auto &operands = instruction.operands;
    if (m_namedLocals.empty() || instruction.spelling != "add.u64" || operands.size() != 3
        || !isStackAddress(function, operands[1]) || operands[2].kind != Kind::Integer) {
        return false;
    }
    const auto named = m_namedLocals.find(operands[2].value);
    if (named == m_namedLocals.end()) {
        return false;
    }
    Decoder decoder(*this, instruction);
    decoder.emitAddressOfLocal(decoder.destination(0, DataType::U64), named->second.number,
                               named->second.depth, named->first % address::localUnit);
    return true;
}

void RoutineBuilder::copyParametersToStack()
{
    const ptx::Instruction prologue;
    for (const std::uint32_t variable : function.parameters) {
        if (local(variable)) {
            Decoder decoder(*this, prologue);
            const RowSpan rows = parameterRows(variable);
            const AddressSlots start = decoder.address(
                {.kind = Kind::Variable, .bracketed = true, .index = variable}, ptx::StateSpace::Local);
            emitStoreOfRows(decoder, start, rows.first, builder.program().variables[variable].bytes);
        }
    }
}

/// What an earlier block left in them would make results depend on how blocks fall to host threads.
void RoutineBuilder::clearUnsetRegisters()
{
    const ptx::Instruction prologue;
    Decoder decoder(*this, prologue);
    std::vector<std::uint32_t> &unset = builder.kernel.routines[index].unsetRegisters;
    unset = unsetRegisters(function, flow);
    for (const std::uint32_t reg : unset) {
        const DataType type = function.registers[reg].type;
        frame.slotOf(reg); // With rows of its own, it cannot come to stand for the constant.
        decoder.emitCopy({.kind = Kind::Register, .index = reg}, decoder.constant(0, type), type);
    }
}

/// Lanes that went back to a loop's start from its middle would run ahead of those still in it. Such a
/// loop gets one jump back, at its end, where they meet first.
void RoutineBuilder::findLatches()
{
    std::vector<bool> passed(flow.blocks.size());
    std::map<std::uint32_t, std::uint32_t> innermostEndingAt;
    for (const std::uint32_t block : flow.order) {
        passed[block] = true;
        if (const auto last = flow.blocks[block].lastOfLoop) {
            if (const auto outer = innermostEndingAt.find(*last); outer != innermostEndingAt.end()) {
                m_latchPcs[outer->second];
            }
            innermostEndingAt[*last] = block;
        }
        for (const std::uint32_t successor : flow.blocks[block].successors) {
            if (passed[successor] && flow.blocks[successor].lastOfLoop.value_or(block) != block) {
                m_latchPcs[successor];
            }
        }
    }
    for (const std::uint32_t header : flow.order | std::views::reverse) {
        if (m_latchPcs.contains(header)) {
            m_latches[*flow.blocks[header].lastOfLoop].push_back(header);
        }
    }
}

void RoutineBuilder::buildBlock(std::size_t place)
{
    const std::uint32_t number = flow.order[place];
    const ptx::BasicBlock &block = flow.blocks[number];
    const bool runsOn = place + 1 < flow.order.size() && !m_latches.contains(number);
    m_followingBlock = runsOn ? std::optional(flow.order[place + 1]) : std::nullopt;
    m_blockPcs[number] = pc();
    if (block.begin == block.end) {
        decode({.spelling = "ret"});
    } else if (builder.options.events.basicBlocks) {
        // Instructions that were fused away still count.
        const ptx::ControlFlow &original = revision.originalFlow;
        const ptx::BasicBlock &whole = original.blocks[original.blockOf[revision.origins[block.begin]]];
        m_origin = {index, whole.begin, instructions[block.begin].line};
        emit({.run = announceBlock, .table = whole.end - whole.begin});
    }
    if (builder.options.events.memory && isPlainWaitLoop(builder.program(), function, flow, number)) {
        m_origin = {index, revision.origins[block.begin], instructions[block.begin].line};
        emitPolling(*this, number);
    }
    for (std::uint32_t at = block.begin; at < block.end; ++at) {
        buildInstruction(at);
    }
    if (block.fallsThrough && m_followingBlock != number + 1) {
        jumpTo(targetOf(number + 1));
    }
    if (const auto latches = m_latches.find(number); latches != m_latches.end()) {
        for (const std::uint32_t header : latches->second) {
            m_latchPcs[header] = pc();
            jumpTo({header});
        }
    }
}

void RoutineBuilder::buildInstruction(std::uint32_t at)
{
    const ptx::Instruction &instruction = instructions[at];
    m_current = at;
    m_origin = {index, revision.origins[at], instruction.line};
    if (constexpr std::uint32_t breath = 512; pc() - m_lastBreath > breath && instruction.opcode() != "bra") {
        m_lastBreath = pc();
        emit({breathe});
    }
    // A rewriting may have made several instructions of one.
    const bool isFirstPart = at == 0 || revision.origins[at - 1] != revision.origins[at];
    if (builder.options.events.instructions && isFirstPart) {
        emit({announceInstruction});
    }
    try {
        const std::uint32_t start = pc();
        const bool skips = instruction.guard && instruction.opcode() != "bra";
        if (skips) {
            // Lanes whose guard is off step over the instruction, and the others meet them after it.
            const auto [predicate, flip] = Decoder(*this, instruction).guard();
            emit({.run = branchIf, .operands = {predicate}, .mode = ~flip});
        }
        m_accumulators.emitFor(instruction);
        decode(instruction);
        if (builder.options.events.floatResults && computesFloats(instruction)) {
            emit(floatAnnouncement(*this, instruction));
        }
        if (skips) {
            builder.kernel.ops[start].offset = pc() - start;
        }
    } catch (Unsupported &refusal) {
        refusal.line = instruction.line != LineId::None ? instruction.line : builder.lineLeadingTo(index);
        refusal.ptxLine = instruction.ptxLine;
        throw;
    }
    frame.finish(instruction, at);
}

/// The first family that knows every modifier and operand gets the instruction.
void RoutineBuilder::decode(const ptx::Instruction &instruction)
{
    Decoder decoder(*this, instruction);
    if (!instruction.problem.empty()) {
        decoder.refuse(instruction.problem);
    }
    if (decodeAddressOfNamedLocal(instruction)) {
        return;
    }
    const std::uint32_t start = pc();
    for (const Family family : families()) {
        if (family(decoder) && decoder.isUsedUp()) {
            decoder.finish();
            return;
        }
        builder.kernel.ops.resize(start);
        builder.kernel.origins.resize(start);
        while (!m_branches.empty() && m_branches.back().first >= start) {
            m_branches.pop_back();
        }
        decoder.restart();
    }
    decoder.refuse();
}

void RoutineBuilder::emit(const Op &op)
{
    builder.kernel.ops.push_back(op);
    builder.kernel.origins.push_back(m_origin);
}

void RoutineBuilder::emitShortCut(const Op &op, const ptx::Instruction &instruction)
{
    const std::uint32_t start = pc();
    emit(op);
    const VectorHandlers *handlers = std::exchange(m_vectorHandlers, nullptr);
    decode(instruction);
    m_vectorHandlers = handlers;
    builder.kernel.ops[start].offset = pc() - start;
}

bool RoutineBuilder::nextBranchesOn(const ptx::Operand &predicate) const
{
    if (builder.options.literal || instructions[m_current].guard
        || flow.blockOf[m_current + 1] != flow.blockOf[m_current]) {
        return false;
    }
    const ptx::Instruction &next = instructions[m_current + 1];
    return next.opcode() == "bra" && next.guard && predicate.kind == Kind::Register
           && next.guard->index == predicate.index;
}

RoutineBuilder::Target RoutineBuilder::targetOf(std::uint32_t block) const
{
    return {block, m_blockPcs[block] && m_latchPcs.contains(block)};
}

void RoutineBuilder::jumpTo(Target target)
{
    m_branches.emplace_back(pc(), target);
    emit({.run = jump});
}

void RoutineBuilder::emitBranch(const Op &op, std::uint32_t label)
{
    m_branches.emplace_back(pc(), targetOf(flow.blockOf[function.labels[label].instruction]));
    emit(op);
}

void RoutineBuilder::emitJump(std::uint32_t label)
{
    const std::uint32_t block = flow.blockOf[function.labels[label].instruction];
    if (builder.options.literal || block != m_followingBlock) {
        jumpTo(targetOf(block));
    }
}

std::uint32_t RoutineBuilder::addJumpTable(const std::vector<std::uint32_t> &labels)
{
    auto &[table, targets] =
        m_jumpTables.emplace_back(builder.kernel.jumpTables.size(), std::vector<Target>());
    builder.kernel.jumpTables.emplace_back();
    for (const std::uint32_t label : labels) {
        targets.push_back(targetOf(flow.blockOf[function.labels[label].instruction]));
    }
    return table;
}

void RoutineBuilder::link()
{
    const auto pcOf = [this](Target target) {
        return target.viaLatch ? m_latchPcs.at(target.block) : m_blockPcs[target.block].value();
    };
    for (const auto &[from, target] : m_branches) {
        builder.kernel.ops[from].offset = std::int64_t{pcOf(target)} - from;
    }
    for (const auto &[table, targets] : m_jumpTables) {
        builder.kernel.jumpTables[table] = mapped(targets, pcOf);
    }
}

} // namespace warpglass::sim
