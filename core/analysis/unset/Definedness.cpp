#include "core/analysis/unset/Definedness.h"

namespace warpglass::analysis {

void DefinednessRows::reset(std::size_t rows, bool areUnread)
{
    if (!areUnread && isAllDefined() && rows == m_rows.size()) {
        return;
    }
    m_rows.resize(rows);
    m_taintedRows = areUnread ? std::ssize(m_rows) : 0;
    for (State &state : m_rows) {
        state.tainted = areUnread ? allLanes : 0;
        state.unread = state.tainted;
    }
}

void DefinednessRows::growTo(std::size_t rows)
{
    m_rows.resize(std::max(rows, m_rows.size()));
}

void DefinednessRows::makeUnread(std::size_t row, LaneMask lanes)
{
    setTainted(m_rows[row], m_rows[row].tainted | lanes);
    m_rows[row].unread |= lanes;
}

UndefinedBits DefinednessRows::at(std::size_t row, unsigned lane) const
{
    const State &state = m_rows[row];
    if ((state.tainted & laneBit(lane)) == 0) {
        return {};
    }
    if ((state.unread & laneBit(lane)) != 0) {
        return {lowBits(32)};
    }
    const Word &word = (*state.words)[lane];
    return {word.bits, word.origin};
}

void DefinednessRows::set(std::size_t row, unsigned lane, const UndefinedBits &undefined, std::uint32_t mask)
{
    const UndefinedBits old = at(row, lane);
    UndefinedBits merged = undefined.withBits(undefined.bits & mask);
    merged |= old.withBits(old.bits & ~mask);
    if (!merged) {
        define(row, laneBit(lane));
        return;
    }
    State &state = m_rows[row];
    if (!state.words) {
        state.words = std::make_unique<std::array<Word, warpSize>>();
    }
    (*state.words)[lane] = {static_cast<std::uint32_t>(merged.bits), merged.origin};
    setTainted(state, state.tainted | laneBit(lane));
    state.unread &= ~laneBit(lane);
}

} // namespace warpglass::analysis
