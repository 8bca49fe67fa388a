#pragma once

#include "core/analysis/unset/Rules.h"
#include "core/analysis/unset/Selections.h"

namespace warpglass::analysis {

/// Lanes that have branched on an undefined value, and are not yet at the join.
struct OpenSelection
{
    const Selection *selection = nullptr;
    LaneMask lanes = 0;
    std::array<Provenance, warpSize> conditions;
};

/// What is undefined in one warp.
struct WarpDoubts
{
    DoubtRows registers; ///< Row for row as in the Block. A predicate has its slot's row.
    DoubtRows stack;
    std::array<const Step *, warpSize> collectives{}; ///< The one that each lane waits at, if any.
    std::vector<OpenSelection> selections;
};

/// Follows doubts through the running warp's registers, for one event.
class RegisterDoubts
{
public:
    RegisterDoubts(const Context &context, const Op &op, WarpDoubts &warp, Sources &sources)
        : m_context(context)
        , m_op(op)
        , m_warp(warp)
        , m_sources(sources)
    {}

    void beginRoutine();
    void execute(const Step &step, Selections &selections);
    void meet(LaneMask lanes);

    /// The doubt about one lane's word, which is read at the op's line.
    Doubt read(std::uint32_t row, unsigned lane);

private:
    LaneMask doubtfulIn(std::span<const Piece> pieces) const;
    std::uint64_t valueOf(const Piece &piece, unsigned lane) const;
    Doubt doubtOf(const Piece &piece, unsigned lane, bool isRead = true);
    Doubt wordAt(std::uint32_t row, unsigned lane, bool isRead);
    SourceId sourceOfVariable(std::uint32_t row);
    void write(const Piece &piece, unsigned lane, const Doubt &doubt);
    void define(const Piece &piece, LaneMask lanes);
    void use(std::span<const Piece> pieces, LaneMask lanes, Use use);
    void useGuard(const Piece &guard, Selections &selections);
    void closeSelections();
    void spoil(const Selection &selection, unsigned lane, const Provenance &condition);
    Doubt pooled(const Step &step, LaneMask present);
    void compute(const Step &step, LaneMask lanes);
    void returnFromRoutine(LaneMask lanes);
    const sim::CallSite *callOf(unsigned lane) const;
    Doubt shuffled(const Step &step, unsigned lane, LaneMask present);

    const Context &m_context;
    const Op &m_op;
    WarpDoubts &m_warp;
    Sources &m_sources;
    std::optional<std::pair<std::uint32_t, SourceId>> m_lastVariable; ///< Its row, and its source.
};

} // namespace warpglass::analysis
