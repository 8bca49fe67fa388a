#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// The def-use graph of a kernel and all that it calls, without regard to the order of instructions or to who
/// called a function. Values flow through registers, parameters and the places at `%SP`, and not through
/// other memory.
class ValueFlow
{
public:
    enum class Node : std::uint32_t {};
    enum class Comparisons : std::uint8_t { Followed, NotFollowed };

    class NodeSet
    {
    public:
        bool containsAny(std::span<const Node> nodes) const;

    private:
        friend ValueFlow;
        std::vector<bool> m_members;
    };

    explicit ValueFlow(const sim::Kernel &kernel);

    /// The registers in an operand of one of the kernel's routines.
    std::vector<Node> registersIn(std::uint32_t routine, const ptx::Operand &operand) const;

    /// The place that a load or a store names, if values flow through it.
    bool isPlace(std::uint32_t routine, const ptx::Operand &address) const;

    /// All that flows into these nodes, and they themselves.
    NodeSet sourcesOf(std::vector<Node> nodes, Comparisons comparisons) const;

    /// All that is computed from one of Program::variables, other than by comparing it.
    NodeSet derivedFrom(std::uint32_t parameter) const;
    NodeSet derivedFrom(std::vector<Node> nodes) const;

private:
    struct Edge
    {
        Node other{};
        bool isComparison = false;
    };
    using Edges = std::vector<std::vector<Edge>>; ///< By node.

    static NodeSet reached(const Edges &edges, std::vector<Node> pending, Comparisons comparisons);
    void addInstruction(std::uint32_t routine, const ptx::Instruction &instruction);
    void addCall(const sim::CallParts &call);
    void connect(std::span<const Node> from, std::span<const Node> to, bool isComparison = false);
    Node placeAt(std::uint32_t routine, const ptx::Operand &address);

    const sim::Kernel &m_kernel;
    std::vector<std::uint32_t> m_firstRegisters; ///< By routine. The variables are the first nodes.
    std::map<std::pair<std::uint32_t, std::int64_t>, Node> m_stackPlaces;
    Edges m_forward;
    Edges m_backward;
};

} // namespace warpglass::analysis
