#include "core/sim/decode/KernelBuilder.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/sim/Limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

template <class Visitor>
void forEachTermOf(const ptx::Function &function, const Visitor &visit)
{
    for (const ptx::Instruction &instruction : function.instructions) {
        for (const ptx::Operand &operand : instruction.operands) {
            forEachTerm(operand, [&](const ptx::Operand &term) { visit(instruction, term); });
        }
    }
}

std::vector<std::uint32_t> rowsOfEach(const ptx::Program &program,
                                      const std::vector<std::uint32_t> &variables)
{
    return mapped(variables, [&](std::uint32_t variable) -> std::uint32_t {
        return std::min<std::uint64_t>(rowsFor(program.variables[variable].bytes), limits::rowsPerWarp);
    });
}

} // namespace

KernelBuilder::KernelBuilder(std::shared_ptr<const ptx::Program> program, std::uint32_t function,
                             std::span<const std::uint64_t> addresses, const LoweringOptions &loweringOptions)
    : options(loweringOptions)
    , kernel{.program = std::move(program), .isLiteral = options.literal}
    , m_addresses(addresses.begin(), addresses.end())
{
    fixedRows({{}, {}});
    m_fixedSlots[{FixedRow{}}] = Slot::Zero;
    findAddressTaken();
    findRoutines(function);
    layOutShared();
}

Slot KernelBuilder::fixedRows(const std::vector<FixedRow> &rows)
{
    if (kernel.fixedRows.size() > limits::rowsPerWarp) {
        throw Unsupported{
            fmt::format("a kernel with more than {} constants", groupedText(limits::rowsPerWarp))};
    }
    const auto [entry, isNew] = m_fixedSlots.try_emplace(rows, rowAfter(Slot::Zero, kernel.fixedRows.size()));
    if (isNew) {
        kernel.fixedRows.insert(kernel.fixedRows.end(), rows.begin(), rows.end());
    }
    return entry->second;
}

std::optional<std::uint64_t> KernelBuilder::addressOf(std::uint32_t variable) const
{
    return m_addresses[variable] != 0 ? std::optional(m_addresses[variable]) : std::nullopt;
}

void KernelBuilder::findAddressTaken()
{
    for (const ptx::Variable &variable : program().variables) {
        for (const ptx::Relocation &relocation : variable.relocations) {
            if (relocation.target.kind == Kind::Function) {
                m_addressTaken.insert(relocation.target.index);
            }
        }
    }
    for (const ptx::Function &function : program().functions) {
        forEachTermOf(function, [&](const ptx::Instruction &instruction, const ptx::Operand &term) {
            if (term.kind == Kind::Function && instruction.opcode() != "call") {
                m_addressTaken.insert(term.index);
            }
        });
    }
}

std::vector<std::uint32_t> KernelBuilder::functionsCalledBy(const CallParts &call) const
{
    std::vector<std::uint32_t> functions{call.target->index};
    if (call.target->kind != Kind::Function) {
        functions.assign(m_addressTaken.begin(), m_addressTaken.end());
    }
    std::erase_if(functions, [&](std::uint32_t index) {
        const ptx::Function &function = program().functions[index];
        return !function.defined || function.isKernel || function.results.size() > 1
               || rowsOfEach(program(), function.parameters) != rowsOfEach(program(), call.arguments)
               || (!call.results.empty()
                   && rowsOfEach(program(), function.results) != rowsOfEach(program(), call.results));
    });
    return functions;
}

std::vector<std::uint32_t> KernelBuilder::routinesCalledBy(const CallParts &call) const
{
    return mapped(functionsCalledBy(call),
                  [this](std::uint32_t function) { return m_routineOf.at(function); });
}

/// Depth first, so that callees come before callers. Lanes in a call then have the lower pc, and catch
/// up with those that wait after it.
void KernelBuilder::findRoutines(std::uint32_t function)
{
    struct Visit
    {
        std::uint32_t function = 0;
        LineId line = LineId::None;
        bool entered = false;
    };
    std::set<std::uint32_t> seen;
    std::vector<Visit> pending{{function}};
    while (!pending.empty()) {
        const Visit visit = pending.back();
        pending.pop_back();
        if (visit.entered) {
            addRoutine(visit.function, visit.line);
        } else if (seen.insert(visit.function).second) {
            pending.push_back({visit.function, visit.line, true});
            for (const auto &[callee, line] : callsIn(visit.function)) {
                pending.push_back({callee, line != LineId::None ? line : visit.line});
            }
        }
    }
}

/// Each function that may be called, with the line of the call.
std::vector<std::pair<std::uint32_t, LineId>> KernelBuilder::callsIn(std::uint32_t function) const
{
    std::vector<std::pair<std::uint32_t, LineId>> calls;
    for (const ptx::Instruction &instruction : program().functions[function].instructions) {
        if (const auto call = callPartsOf(instruction)) {
            for (const std::uint32_t callee : functionsCalledBy(*call)) {
                calls.emplace_back(callee, instruction.line);
            }
        }
    }
    return calls;
}

void KernelBuilder::addRoutine(std::uint32_t function, LineId leadingLine)
{
    const ptx::Function &source = program().functions[function];
    m_routineOf[function] = kernel.routines.size();
    m_leadingLines.push_back(leadingLine);
    kernel.routines.push_back(
        {.function = function,
         .resultRows = source.results.empty() ? 0 : rowsOfEach(program(), source.results)[0]});
}

std::uint32_t KernelBuilder::addShared(std::string name, std::uint64_t bytes, std::uint32_t alignment)
{
    const std::uint64_t offset = roundUpTo(m_sharedBytes, alignment);
    m_sharedBytes = offset + bytes;
    if (m_sharedBytes > limits::sharedBytesPerMultiprocessor) {
        throw Unsupported{fmt::format("a kernel with more than {} of shared memory",
                                      bytesText(limits::sharedBytesPerBlock))};
    }
    if (kernel.sharedVariables.size() == address::sharedVariableCount) {
        throw Unsupported{fmt::format("a kernel with more than {} shared variables",
                                      groupedText(address::sharedVariableCount))};
    }
    kernel.sharedVariables.push_back(
        {std::move(name), static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
    return address::ofShared(kernel.sharedVariables.size() - 1, offset);
}

void KernelBuilder::layOutShared()
{
    std::set<std::uint32_t> sized;
    std::set<std::uint32_t> dynamic;
    bool usesReserved = false;
    for (const Routine &routine : kernel.routines) {
        forEachTermOf(program().functions[routine.function], [&](const auto &, const ptx::Operand &term) {
            if (term.kind == Kind::Variable
                && program().variables[term.index].space == ptx::StateSpace::Shared) {
                (program().variables[term.index].external ? dynamic : sized).insert(term.index);
            }
            usesReserved |=
                term.kind == Kind::Special && program().specials[term.index].starts_with("%reserved_smem");
        });
    }
    if (usesReserved) {
        m_reservedShared = addShared("the reserved shared memory", limits::reservedSharedBytes, 1);
    }
    kernel.reservedSharedBytes = m_sharedBytes;
    for (const std::uint32_t index : sized) {
        const ptx::Variable &variable = program().variables[index];
        m_addresses[index] = addShared(ptx::plainName(variable.name), variable.bytes, variable.alignment);
        kernel.sharedVariables.back().layout = variable.layout;
    }
    kernel.staticSharedBytes = m_sharedBytes - kernel.reservedSharedBytes;

    std::uint32_t alignment = 16;
    for (const std::uint32_t index : dynamic) {
        alignment = std::max(alignment, program().variables[index].alignment);
    }
    const std::string name = dynamic.size() == 1 ? ptx::plainName(program().variables[*dynamic.begin()].name)
                                                 : "dynamic shared memory";
    const std::uint32_t start = addShared(name, 0, alignment);
    for (const std::uint32_t index : dynamic) {
        m_addresses[index] = start;
    }
}

} // namespace warpglass::sim
