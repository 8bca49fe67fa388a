#pragma once

#include "core/analysis/FindingCollector.h"

namespace warpglass::analysis {

/// Finds bytes that a launch changes, and that it reaches both through a `__restrict__` parameter and through
/// another. An access belongs to a parameter if its address is computed from that one alone.
class AliasCheck : public sim::Observer
{
public:
    explicit AliasCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true}; }

    void launchStarted(const sim::LaunchState &launch) override;
    bool needsAccesses(AccessKind /*kind*/) const override { return !m_pointers.empty(); }
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;

private:
    /// A place in Function::pointers, counted from 1. 0 is none.
    using Pointer = std::uint8_t;

    /// The shadow of one byte.
    struct Users
    {
        Pointer first = 0;
        Pointer other = 0; ///< A `__restrict__` one, if there was any.
        bool isWritten = false;
    };

    static std::vector<Pointer> pointersByPc(const sim::Kernel &kernel);
    bool isRestrict(Pointer pointer) const { return m_declarations[pointer - 1].isRestrict; }
    bool use(Users &users, Pointer pointer, bool writes) const;
    void report(const Context &context, const Op &op, const MemoryAccess &access, unsigned lane,
                const Users &users);

    FindingCollector &m_findings;
    std::span<const PointerDeclaration> m_declarations;
    std::map<const sim::Kernel *, std::vector<Pointer>> m_pointersOfKernels;
    std::span<const Pointer> m_pointers; ///< By pc.
    std::map<std::uint32_t, std::vector<Users>>
        m_shadows; ///< Of the allocations that two parameters point into.
};

} // namespace warpglass::analysis
