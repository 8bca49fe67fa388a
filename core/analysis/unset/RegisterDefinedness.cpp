#include "core/analysis/unset/RegisterDefinedness.h"

#include "core/sim/decode/Syntax.h"
#include "core/sim/run/CallStack.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

std::uint32_t routineNumberAt(const Context &context, const Op &op)
{
    return context.kernel->origins[context.pcOf(op)].routine;
}

const sim::Routine &routineAt(const Context &context, const Op &op)
{
    return context.kernel->routines[routineNumberAt(context, op)];
}

void defineAll(DefinednessRows &registers, sim::RowSpan rows, LaneMask lanes)
{
    for (std::uint32_t row = 0; row < rows.count; ++row) {
        registers.define(rowNumber(rows.first) + row, lanes);
    }
}

/// The frames of a recursion overlap, so all that is handed over is picked up before any is put down.
class PassedValue
{
public:
    void pickUp(const DefinednessRows &registers, sim::RowSpan rows, LaneMask lanes)
    {
        for (std::uint32_t row = rowNumber(rows.first); row < rowNumber(rows.first) + rows.count; ++row) {
            for (const unsigned lane : LanesOf(registers.tainted(row) & lanes)) {
                m_words.push_back({m_rows, lane, registers.at(row, lane)});
            }
            ++m_rows;
        }
    }

    void putDown(DefinednessRows &registers, sim::Slot first, LaneMask lanes) const
    {
        defineAll(registers, {first, m_rows}, lanes);
        for (const Word &word : m_words) {
            registers.set(rowNumber(first) + word.row, word.lane, word.undefined);
        }
    }

private:
    struct Word
    {
        std::uint32_t row = 0;
        unsigned lane = 0;
        UndefinedBits undefined;
    };

    std::uint32_t m_rows = 0;
    std::vector<Word> m_words;
};

} // namespace

const sim::CallSite *RegisterDefinedness::callOf(unsigned lane) const
{
    const std::uint32_t returnPc = m_context.row(routineAt(m_context, m_op).frame.first)[lane];
    return sim::callBefore(*m_context.kernel, returnPc, routineNumberAt(m_context, m_op));
}

void RegisterDefinedness::beginRoutine()
{
    const sim::Routine &routine = routineAt(m_context, m_op);
    m_warp.stack.growTo(m_context.warp->stack.size());
    const bool changesNothing = m_warp.registers.isAllDefined() && routine.localBytes == 0;
    for (LaneMask rest = changesNothing ? 0 : m_context.active; rest != 0;) {
        const Row &tops = m_context.warp->stackTop;
        const LaneMask lanes = lanesLikeFirst(m_context.row(routine.frame.first), lanesLikeFirst(tops, rest));
        rest &= ~lanes;
        PassedValue arguments;
        if (const sim::CallSite *call = callOf(firstLane(lanes))) {
            for (const sim::RowSpan &argument : call->arguments) {
                arguments.pickUp(m_warp.registers, argument, lanes);
            }
        }
        // The rows may have been another function's.
        defineAll(m_warp.registers, routine.frame, lanes);
        arguments.putDown(m_warp.registers, rowAfter(routine.frame.first, 1 + routine.resultRows), lanes);
        for (std::uint32_t word = 1; word <= routine.localBytes / 4; ++word) {
            m_warp.stack.makeUnread(tops[firstLane(lanes)] / 4 - word, lanes);
        }
    }
    const ptx::Function &function = functionAt(*m_context.kernel, m_context.pcOf(m_op));
    for (const std::uint32_t reg : routine.unsetRegisters) {
        // Fusing products may have added registers.
        const unsigned rows = reg < function.registers.size() ? sim::rowsOf(function.registers[reg].type) : 0;
        for (unsigned row = 0; row < rows; ++row) {
            m_warp.registers.makeUnread(rowNumber(*routine.registers[reg]) + row, m_context.active);
        }
    }
}

/// The undefined bits of a recursive caller's registers are not saved, and so are lost.
void RegisterDefinedness::returnFromRoutine(LaneMask lanes)
{
    const sim::Routine &routine = routineAt(m_context, m_op);
    while (lanes != 0) {
        const LaneMask alike = lanesLikeFirst(m_context.row(routine.frame.first), lanes);
        lanes &= ~alike;
        if (const sim::CallSite *call = callOf(firstLane(alike))) {
            PassedValue result;
            if (m_sources.isStrict()
                && savedRows(m_context.kernel->routines[call->caller], routine).count != 0) {
                m_sources.report(m_context, m_op, firstLane(alike), {}, UseKind::Transfer);
            }
            result.pickUp(m_warp.registers, {rowAfter(routine.frame.first), call->result.count}, alike);
            defineAll(m_warp.registers, savedRows(m_context.kernel->routines[call->caller], routine), alike);
            result.putDown(m_warp.registers, call->result.first, alike);
        }
    }
}

void RegisterDefinedness::execute(const ShadowInstruction &step, PureBranches &pureBranches)
{
    if (!m_warp.pureBranches.empty()) {
        closePureBranches();
    }
    LaneMask lanes = m_context.active;
    if (step.guard) {
        useGuard(*step.guard, pureBranches);
        const LaneMask holds = m_context.predicate(rowAfter(sim::Slot::Zero, step.guard->row));
        lanes &= step.guard->isNegated ? ~holds : holds;
    }
    use(step.addresses, lanes, UseKind::Address);
    if (step.useOfSources) {
        use(step.sources, lanes, *step.useOfSources);
    }
    if (step.losesDefinedness && m_sources.isStrict()) {
        use(step.sources, lanes, UseKind::Transfer);
    }
    if (step.rule == PropagationRule::Return) {
        returnFromRoutine(lanes);
    } else if (step.isCollective) {
        for (const unsigned lane : LanesOf(lanes)) {
            m_warp.collectives[lane] = &step;
        }
    } else {
        compute(step, lanes);
    }
}

void RegisterDefinedness::useGuard(const OperandSlice &guard, PureBranches &pureBranches)
{
    const LaneMask lanes = taintedIn({&guard, 1}) & m_context.active;
    if (lanes == 0) {
        return;
    }
    const std::uint32_t pc = m_context.pcOf(m_op);
    if (const PureBranch *pureBranch = pureBranches.at(InstructionSite::at(*m_context.kernel, pc))) {
        OpenPureBranch &open = m_warp.pureBranches.emplace_back(OpenPureBranch{pureBranch, lanes});
        for (const unsigned lane : LanesOf(lanes)) {
            open.conditions[lane] = undefinedOf(guard, lane).origin;
        }
    } else if (m_context.kernel->origins[pc].line != LineId::None || m_sources.isStrict()) {
        // Library code, which has no line, branches on values that it later throws away.
        use({&guard, 1}, lanes, UseKind::Condition);
    }
}

void RegisterDefinedness::closePureBranches()
{
    const InstructionSite site = InstructionSite::at(*m_context.kernel, m_context.pcOf(m_op));
    for (OpenPureBranch &open : m_warp.pureBranches) {
        const LaneMask joining = open.pureBranch->join == site ? open.lanes & m_context.active : 0;
        for (const unsigned lane : LanesOf(joining)) {
            poison(*open.pureBranch, lane, open.conditions[lane]);
        }
        open.lanes &= ~joining;
    }
    std::erase_if(m_warp.pureBranches, [](const OpenPureBranch &open) { return open.lanes == 0; });
}

void RegisterDefinedness::poison(const PureBranch &pureBranch, unsigned lane,
                                 const UndefinedOrigin &condition)
{
    const UndefinedBits undefined{lowBits(64), condition};
    for (const OperandSlice &target : pureBranch.targets) {
        write(target, lane, undefined);
    }
    for (const PureBranch::StackPlace &place : pureBranch.stackPlaces) {
        const std::uint32_t start = sim::address::stackOffsetOf(valueOf(place.pointer, lane) + place.offset);
        const std::size_t end =
            std::min<std::size_t>(std::size_t{start} + place.bytes, m_context.warp->stack.size() * 4);
        for (std::size_t byte = start; byte < end; ++byte) {
            m_warp.stack.set(byte / 4, lane, undefined, 0xffU << byte % 4 * 8);
        }
    }
}

void RegisterDefinedness::compute(const ShadowInstruction &step, LaneMask lanes)
{
    const LaneMask tainted = step.targets.empty() ? 0 : taintedIn(step.sources) & lanes;
    std::vector<LaneOperand> inputs;
    for (const unsigned lane : LanesOf(tainted)) {
        inputs.clear();
        for (const OperandSlice &source : step.sources) {
            inputs.push_back({valueOf(source, lane), undefinedOf(source, lane, !step.onlyMoves)});
        }
        for (std::size_t target = 0; target < step.targets.size(); ++target) {
            write(step.targets[target], lane, undefinedAfter(step, inputs, target));
        }
    }
    for (const OperandSlice &target : step.targets) {
        define(target, lanes & ~tainted);
    }
}

void RegisterDefinedness::meet(LaneMask lanes)
{
    std::array<UndefinedBits, warpSize> results;
    const ShadowInstruction *first = m_warp.collectives[firstLane(lanes)];
    if (first != nullptr && first->rule != PropagationRule::Shuffle) {
        results.fill(pooled(*first, lanes));
    }
    for (const unsigned lane : LanesOf(lanes)) {
        if (const ShadowInstruction *step = m_warp.collectives[lane];
            step != nullptr && step->rule == PropagationRule::Shuffle) {
            results[lane] = shuffled(*step, lane, lanes);
        }
    }
    for (const unsigned lane : LanesOf(lanes)) {
        if (const ShadowInstruction *step = std::exchange(m_warp.collectives[lane], nullptr)) {
            define(step->targets.back(), laneBit(lane));
            write(step->targets.front(), lane, results[lane]);
        }
    }
}

UndefinedBits RegisterDefinedness::pooled(const ShadowInstruction &step, LaneMask present)
{
    std::vector<LaneOperand> inputs;
    // A ballot has a bit for every lane.
    for (const unsigned lane : LanesOf(step.rule == PropagationRule::Pack ? allLanes : present)) {
        const ShadowInstruction *own = (present & laneBit(lane)) != 0 ? m_warp.collectives[lane] : nullptr;
        inputs.push_back(own != nullptr
                             ? LaneOperand{valueOf(own->sources[0], lane), undefinedOf(own->sources[0], lane)}
                             : LaneOperand());
    }
    return undefinedAfter(step, inputs, 0);
}

UndefinedBits RegisterDefinedness::shuffled(const ShadowInstruction &step, unsigned lane, LaneMask present)
{
    if (const UndefinedBits steering = undefinedOf(step.sources[1], lane)) {
        return steering.withBits(lowBits(32));
    }
    const unsigned giver =
        shufflePartner(step.direction, lane, valueOf(step.sources[1], lane), valueOf(step.sources[2], lane))
            .value_or(lane);
    if ((present & laneBit(giver)) != 0 && m_warp.collectives[giver]) {
        return undefinedOf(m_warp.collectives[giver]->sources[0], giver);
    }
    const UndefinedSourceId source =
        m_sources.idOf({UndefinedSource::Kind::AbsentLane, lineAt(m_context, m_op, lane)});
    return {lowBits(32), {source, threadOf(m_context, lane).thread, giver}};
}

void RegisterDefinedness::use(std::span<const OperandSlice> pieces, LaneMask lanes, UseKind use)
{
    for (const unsigned lane : LanesOf(taintedIn(pieces) & lanes)) {
        for (const OperandSlice &piece : pieces) {
            if (const UndefinedBits undefined = undefinedOf(piece, lane)) {
                m_sources.report(m_context, m_op, lane, undefined.origin, use);
            }
        }
    }
}

LaneMask RegisterDefinedness::taintedIn(std::span<const OperandSlice> pieces) const
{
    LaneMask lanes = 0;
    for (const OperandSlice &piece : pieces) {
        for (unsigned row = 0; row < piece.rows; ++row) {
            lanes |= m_warp.registers.tainted(piece.row + row);
        }
    }
    return lanes;
}

std::uint64_t RegisterDefinedness::valueOf(const OperandSlice &piece, unsigned lane) const
{
    const sim::Slot slot = rowAfter(sim::Slot::Zero, piece.row);
    if (piece.rows == 0) {
        return piece.number;
    }
    if (piece.isPredicate) {
        return m_context.get<bool>(slot, lane) != piece.isNegated ? 1 : 0;
    }
    return piece.rows > 1 ? m_context.get<std::uint64_t>(slot, lane)
                          : m_context.get<std::uint32_t>(slot, lane);
}

UndefinedBits RegisterDefinedness::wordAt(std::uint32_t row, unsigned lane, bool isRead)
{
    UndefinedBits undefined = m_warp.registers.at(row, lane);
    UndefinedOrigin &origin = undefined.origin;
    if (undefined && origin.source == UndefinedSourceId::Unread) {
        origin = {sourceOfVariable(row), threadOf(m_context, lane).thread};
    }
    if (undefined && isRead && m_sources[origin.source].line == LineId::None) {
        origin.source = m_sources.placed(origin.source, lineAt(m_context, m_op, lane));
    }
    return undefined;
}

UndefinedSourceId RegisterDefinedness::sourceOfVariable(std::uint32_t row)
{
    if (m_lastVariable && m_lastVariable->first == row) {
        return m_lastVariable->second;
    }
    const sim::Routine &routine = routineAt(m_context, m_op);
    const auto &registers = functionAt(*m_context.kernel, m_context.pcOf(m_op)).registers;
    const auto reg = std::ranges::find_if(routine.unsetRegisters, [&](std::uint32_t unset) {
        return unset < registers.size()
               && row - rowNumber(*routine.registers[unset]) < sim::rowsOf(registers[unset].type);
    });
    m_lastVariable = {
        row, m_sources.idOf({.name = reg == routine.unsetRegisters.end() ? "" : registers[*reg].variable})};
    return m_lastVariable->second;
}

UndefinedBits RegisterDefinedness::undefinedOf(const OperandSlice &piece, unsigned lane, bool isRead)
{
    UndefinedBits undefined;
    for (unsigned row = 0; row < piece.rows; ++row) {
        const UndefinedBits word = wordAt(piece.row + row, lane, isRead);
        undefined |= word.withBits(word.bits << 32 * (row % 2));
    }
    return undefined.withBits(undefined.bits >> piece.firstBit & lowBits(piece.bits));
}

void RegisterDefinedness::write(const OperandSlice &piece, unsigned lane, const UndefinedBits &undefined)
{
    const std::uint64_t bits = (undefined.bits & lowBits(piece.bits)) << piece.firstBit;
    const std::uint32_t mask = piece.sharesRow ? lowBits(piece.bits) << piece.firstBit : allLanes;
    for (unsigned row = 0; row < piece.rows; ++row) {
        m_warp.registers.set(piece.row + row, lane, undefined.withBits(bits >> 32 * (row % 2)), mask);
    }
}

void RegisterDefinedness::define(const OperandSlice &piece, LaneMask lanes)
{
    if (piece.sharesRow) {
        for (const unsigned lane : LanesOf(m_warp.registers.tainted(piece.row) & lanes)) {
            write(piece, lane, {});
        }
        return;
    }
    for (unsigned row = 0; row < piece.rows; ++row) {
        m_warp.registers.define(piece.row + row, lanes);
    }
}

} // namespace warpglass::analysis
