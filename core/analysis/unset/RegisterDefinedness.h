#pragma once

#include "core/analysis/unset/PureBranches.h"
#include "core/analysis/unset/Rules.h"

namespace warpglass::analysis {

/// Lanes that have branched on an undefined value, and are not yet at the join.
struct OpenPureBranch
{
    const PureBranch *pureBranch = nullptr;
    LaneMask lanes = 0;
    std::array<UndefinedOrigin, warpSize> conditions;
};

/// What is undefined in one warp.
struct WarpDefinedness
{
    DefinednessRows registers; ///< Row for row as in the Block. A predicate has its slot's row.
    DefinednessRows stack;
    std::array<const ShadowInstruction *, warpSize>
        collectives{}; ///< The one that each lane waits at, if any.
    std::vector<OpenPureBranch> pureBranches;
};

/// Follows undefined bits through the running warp's registers, for one event.
class RegisterDefinedness
{
public:
    RegisterDefinedness(const Context &context, const Op &op, WarpDefinedness &warp,
                        UndefinedSources &sources)
        : m_context(context)
        , m_op(op)
        , m_warp(warp)
        , m_sources(sources)
    {}

    void beginRoutine();
    void execute(const ShadowInstruction &step, PureBranches &pureBranches);
    void meet(LaneMask lanes);

    /// The undefined bits of one lane's word, which is read at the op's line unless it is only moved.
    UndefinedBits wordAt(std::uint32_t row, unsigned lane, bool isRead = true);

private:
    LaneMask taintedIn(std::span<const OperandSlice> pieces) const;
    std::uint64_t valueOf(const OperandSlice &piece, unsigned lane) const;
    UndefinedBits undefinedOf(const OperandSlice &piece, unsigned lane, bool isRead = true);
    UndefinedSourceId sourceOfVariable(std::uint32_t row);
    void write(const OperandSlice &piece, unsigned lane, const UndefinedBits &undefined);
    void define(const OperandSlice &piece, LaneMask lanes);
    void use(std::span<const OperandSlice> pieces, LaneMask lanes, UseKind use);
    void useGuard(const OperandSlice &guard, PureBranches &pureBranches);
    void closePureBranches();
    void poison(const PureBranch &pureBranch, unsigned lane, const UndefinedOrigin &condition);
    UndefinedBits pooled(const ShadowInstruction &step, LaneMask present);
    void compute(const ShadowInstruction &step, LaneMask lanes);
    void returnFromRoutine(LaneMask lanes);
    const sim::CallSite *callOf(unsigned lane) const;
    UndefinedBits shuffled(const ShadowInstruction &step, unsigned lane, LaneMask present);

    const Context &m_context;
    const Op &m_op;
    WarpDefinedness &m_warp;
    UndefinedSources &m_sources;
    std::optional<std::pair<std::uint32_t, UndefinedSourceId>> m_lastVariable; ///< Its row, and its source.
};

} // namespace warpglass::analysis
