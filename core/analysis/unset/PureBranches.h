#pragma once

#include "core/analysis/unset/ShadowInstruction.h"
#include "core/ptx/ControlFlow.h"

namespace warpglass::analysis {

/// A branch whose arms only compute, and meet again. A `-G` build makes one of `a > b ? a : b`. An undefined
/// condition matters no more there than in a select: it makes undefined what either arm would write.
struct PureBranch
{
    /// Bytes at a constant distance from a stack pointer.
    struct StackPlace
    {
        OperandSlice pointer;
        std::int64_t offset = 0;
        unsigned bytes = 0;
    };

    InstructionSite join; ///< Where the arms meet: the branch's immediate post-dominator.
    std::vector<OperandSlice> targets;
    std::vector<StackPlace> stackPlaces;
};

/// Finds a kernel's pure branches as they are asked for.
class PureBranches
{
public:
    explicit PureBranches(const sim::Kernel &kernel)
        : m_kernel(kernel)
    {}

    /// Null if the instruction begins none.
    const PureBranch *at(InstructionSite branch);

private:
    std::optional<PureBranch> find(InstructionSite branch);
    bool addBlock(std::uint32_t routine, const ptx::BasicBlock &block, PureBranch &pureBranch);
    bool onlyComputes(const ptx::Function &function, const ptx::Instruction &instruction);
    bool onlyComputes(std::uint32_t function);

    const sim::Kernel &m_kernel;
    std::map<InstructionSite, std::optional<PureBranch>> m_selections;
    std::map<std::uint32_t, ptx::ControlFlow> m_flows; ///< By routine.
    std::map<std::uint32_t, bool> m_onlyComputes;      ///< By function.
};

} // namespace warpglass::analysis
