#include "core/analysis/unset/RegisterDoubts.h"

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

/// The frames of a recursion overlap, so all that is handed over is picked up before any is put down.
class Parcel
{
public:
    void pickUp(const DoubtRows &registers, sim::RowSpan rows, LaneMask lanes)
    {
        for (std::uint32_t row = rowNumber(rows.first); row < rowNumber(rows.first) + rows.count; ++row) {
            for (const unsigned lane : LanesOf(registers.doubtful(row) & lanes)) {
                m_words.push_back({m_rows, lane, registers.at(row, lane)});
            }
            ++m_rows;
        }
    }

    void putDown(DoubtRows &registers, sim::Slot first, LaneMask lanes) const
    {
        for (std::uint32_t row = 0; row < m_rows; ++row) {
            registers.define(rowNumber(first) + row, lanes);
        }
        for (const Word &word : m_words) {
            registers.set(rowNumber(first) + word.row, word.lane, word.doubt);
        }
    }

private:
    struct Word
    {
        std::uint32_t row = 0;
        unsigned lane = 0;
        Doubt doubt;
    };

    std::uint32_t m_rows = 0;
    std::vector<Word> m_words;
};

void defineAll(DoubtRows &registers, sim::RowSpan rows, LaneMask lanes)
{
    for (std::uint32_t row = 0; row < rows.count; ++row) {
        registers.define(rowNumber(rows.first) + row, lanes);
    }
}

} // namespace

const sim::CallSite *RegisterDoubts::callOf(unsigned lane) const
{
    const std::uint32_t returnPc = m_context.row(routineAt(m_context, m_op).frame.first)[lane];
    return sim::callBefore(*m_context.kernel, returnPc, routineNumberAt(m_context, m_op));
}

void RegisterDoubts::beginRoutine()
{
    const sim::Routine &routine = routineAt(m_context, m_op);
    m_warp.stack.growTo(m_context.warp->stack.size());
    for (LaneMask rest = m_context.active; rest != 0;) {
        const Row &tops = m_context.warp->stackTop;
        const LaneMask lanes = lanesLikeFirst(m_context.row(routine.frame.first), lanesLikeFirst(tops, rest));
        rest &= ~lanes;
        Parcel arguments;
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

/// The doubts of a recursive caller's registers are not saved, and so are lost.
void RegisterDoubts::returnFromRoutine(LaneMask lanes)
{
    const sim::Routine &routine = routineAt(m_context, m_op);
    while (lanes != 0) {
        const LaneMask alike = lanesLikeFirst(m_context.row(routine.frame.first), lanes);
        lanes &= ~alike;
        if (const sim::CallSite *call = callOf(firstLane(alike))) {
            Parcel result;
            if (m_sources.isStrict()
                && savedRows(m_context.kernel->routines[call->caller], routine).count != 0) {
                m_sources.report(m_context, m_op, firstLane(alike), {}, Use::Transfer);
            }
            result.pickUp(m_warp.registers, {rowAfter(routine.frame.first), call->result.count}, alike);
            defineAll(m_warp.registers, savedRows(m_context.kernel->routines[call->caller], routine), alike);
            result.putDown(m_warp.registers, call->result.first, alike);
        }
    }
}

void RegisterDoubts::execute(const Step &step, Selections &selections)
{
    if (!m_warp.selections.empty()) {
        closeSelections();
    }
    LaneMask lanes = m_context.active;
    if (step.guard) {
        useGuard(*step.guard, selections);
        const LaneMask holds = m_context.predicate(rowAfter(sim::Slot::Zero, step.guard->row));
        lanes &= step.guard->isNegated ? ~holds : holds;
    }
    use(step.addresses, lanes, Use::Address);
    if (step.useOfSources) {
        use(step.sources, lanes, *step.useOfSources);
    }
    if (step.losesDoubts && m_sources.isStrict()) {
        use(step.sources, lanes, Use::Transfer);
    }
    if (step.rule == Rule::Return) {
        returnFromRoutine(lanes);
    } else if (step.isCollective) {
        for (const unsigned lane : LanesOf(lanes)) {
            m_warp.collectives[lane] = &step;
        }
    } else {
        compute(step, lanes);
    }
}

void RegisterDoubts::useGuard(const Piece &guard, Selections &selections)
{
    const LaneMask lanes = doubtfulIn({&guard, 1}) & m_context.active;
    if (lanes == 0) {
        return;
    }
    const std::uint32_t pc = m_context.pcOf(m_op);
    if (const Selection *selection = selections.at(Site::at(*m_context.kernel, pc))) {
        OpenSelection &open = m_warp.selections.emplace_back(OpenSelection{selection, lanes});
        for (const unsigned lane : LanesOf(lanes)) {
            open.conditions[lane] = doubtOf(guard, lane).provenance;
        }
    } else if (m_context.kernel->origins[pc].line != 0 || m_sources.isStrict()) {
        // Library code, which has no line, branches on values that it later throws away.
        use({&guard, 1}, lanes, Use::Condition);
    }
}

void RegisterDoubts::closeSelections()
{
    const Site site = Site::at(*m_context.kernel, m_context.pcOf(m_op));
    for (OpenSelection &open : m_warp.selections) {
        const LaneMask joining = open.selection->join == site ? open.lanes & m_context.active : 0;
        for (const unsigned lane : LanesOf(joining)) {
            spoil(*open.selection, lane, open.conditions[lane]);
        }
        open.lanes &= ~joining;
    }
    std::erase_if(m_warp.selections, [](const OpenSelection &open) { return open.lanes == 0; });
}

void RegisterDoubts::spoil(const Selection &selection, unsigned lane, const Provenance &condition)
{
    const Doubt doubt{lowBits(64), condition};
    for (const Piece &target : selection.targets) {
        write(target, lane, doubt);
    }
    for (const Selection::StackPlace &place : selection.stackPlaces) {
        const std::uint32_t start = sim::address::stackOffsetOf(valueOf(place.pointer, lane) + place.offset);
        const std::size_t end =
            std::min<std::size_t>(std::size_t{start} + place.bytes, m_context.warp->stack.size() * 4);
        for (std::size_t byte = start; byte < end; ++byte) {
            m_warp.stack.set(byte / 4, lane, doubt, 0xffU << byte % 4 * 8);
        }
    }
}

void RegisterDoubts::compute(const Step &step, LaneMask lanes)
{
    const LaneMask doubtful = step.targets.empty() ? 0 : doubtfulIn(step.sources) & lanes;
    std::vector<Input> inputs;
    for (const unsigned lane : LanesOf(doubtful)) {
        inputs.clear();
        for (const Piece &source : step.sources) {
            inputs.push_back({valueOf(source, lane), doubtOf(source, lane, !step.onlyMoves)});
        }
        for (std::size_t target = 0; target < step.targets.size(); ++target) {
            write(step.targets[target], lane, doubtAfter(step, inputs, target));
        }
    }
    for (const Piece &target : step.targets) {
        define(target, lanes & ~doubtful);
    }
}

void RegisterDoubts::meet(LaneMask lanes)
{
    std::array<Doubt, warpSize> results;
    const Step *first = m_warp.collectives[firstLane(lanes)];
    if (first != nullptr && first->rule != Rule::Shuffle) {
        results.fill(pooled(*first, lanes));
    }
    for (const unsigned lane : LanesOf(lanes)) {
        if (const Step *step = m_warp.collectives[lane]; step != nullptr && step->rule == Rule::Shuffle) {
            results[lane] = shuffled(*step, lane, lanes);
        }
    }
    for (const unsigned lane : LanesOf(lanes)) {
        if (const Step *step = std::exchange(m_warp.collectives[lane], nullptr)) {
            define(step->targets.back(), laneBit(lane));
            write(step->targets.front(), lane, results[lane]);
        }
    }
}

Doubt RegisterDoubts::pooled(const Step &step, LaneMask present)
{
    std::vector<Input> inputs;
    // A ballot has a bit for every lane.
    for (const unsigned lane : LanesOf(step.rule == Rule::Pack ? allLanes : present)) {
        const Step *own = (present & laneBit(lane)) != 0 ? m_warp.collectives[lane] : nullptr;
        inputs.push_back(
            own != nullptr ? Input{valueOf(own->sources[0], lane), doubtOf(own->sources[0], lane)} : Input());
    }
    return doubtAfter(step, inputs, 0);
}

Doubt RegisterDoubts::shuffled(const Step &step, unsigned lane, LaneMask present)
{
    if (const Doubt steering = doubtOf(step.sources[1], lane)) {
        return steering.withBits(lowBits(32));
    }
    const unsigned giver =
        shufflePartner(step.direction, lane, valueOf(step.sources[1], lane), valueOf(step.sources[2], lane))
            .value_or(lane);
    if ((present & laneBit(giver)) != 0 && m_warp.collectives[giver]) {
        return doubtOf(m_warp.collectives[giver]->sources[0], giver);
    }
    const SourceId source = m_sources.idOf({Source::Kind::AbsentLane, lineAt(m_context, m_op, lane)});
    return {lowBits(32), {source, threadOf(m_context, lane).thread, giver}};
}

void RegisterDoubts::use(std::span<const Piece> pieces, LaneMask lanes, Use use)
{
    for (const unsigned lane : LanesOf(doubtfulIn(pieces) & lanes)) {
        for (const Piece &piece : pieces) {
            if (const Doubt doubt = doubtOf(piece, lane)) {
                m_sources.report(m_context, m_op, lane, doubt.provenance, use);
            }
        }
    }
}

LaneMask RegisterDoubts::doubtfulIn(std::span<const Piece> pieces) const
{
    LaneMask lanes = 0;
    for (const Piece &piece : pieces) {
        for (unsigned row = 0; row < piece.rows; ++row) {
            lanes |= m_warp.registers.doubtful(piece.row + row);
        }
    }
    return lanes;
}

std::uint64_t RegisterDoubts::valueOf(const Piece &piece, unsigned lane) const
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

Doubt RegisterDoubts::read(std::uint32_t row, unsigned lane)
{
    return wordAt(row, lane, true);
}

Doubt RegisterDoubts::wordAt(std::uint32_t row, unsigned lane, bool isRead)
{
    Doubt doubt = m_warp.registers.at(row, lane);
    Provenance &provenance = doubt.provenance;
    if (doubt && provenance.source == SourceId::Unread) {
        provenance = {sourceOfVariable(row), threadOf(m_context, lane).thread};
    }
    if (doubt && isRead && m_sources[provenance.source].line == 0) {
        provenance.source = m_sources.placed(provenance.source, lineAt(m_context, m_op, lane));
    }
    return doubt;
}

SourceId RegisterDoubts::sourceOfVariable(std::uint32_t row)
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

Doubt RegisterDoubts::doubtOf(const Piece &piece, unsigned lane, bool isRead)
{
    Doubt doubt;
    for (unsigned row = 0; row < piece.rows; ++row) {
        const Doubt word = wordAt(piece.row + row, lane, isRead);
        doubt |= word.withBits(word.bits << 32 * (row % 2));
    }
    return doubt.withBits(doubt.bits >> piece.firstBit & lowBits(piece.bits));
}

void RegisterDoubts::write(const Piece &piece, unsigned lane, const Doubt &doubt)
{
    const std::uint64_t bits = (doubt.bits & lowBits(piece.bits)) << piece.firstBit;
    const std::uint32_t mask = piece.sharesRow ? lowBits(piece.bits) << piece.firstBit : allLanes;
    for (unsigned row = 0; row < piece.rows; ++row) {
        m_warp.registers.set(piece.row + row, lane, doubt.withBits(bits >> 32 * (row % 2)), mask);
    }
}

void RegisterDoubts::define(const Piece &piece, LaneMask lanes)
{
    if (piece.sharesRow) {
        for (const unsigned lane : LanesOf(m_warp.registers.doubtful(piece.row) & lanes)) {
            write(piece, lane, {});
        }
        return;
    }
    for (unsigned row = 0; row < piece.rows; ++row) {
        m_warp.registers.define(piece.row + row, lanes);
    }
}

} // namespace warpglass::analysis
