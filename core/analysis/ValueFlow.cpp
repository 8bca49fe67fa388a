#include "core/analysis/ValueFlow.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

using Kind = ptx::Operand::Kind;

std::size_t indexOf(ValueFlow::Node node)
{
    return static_cast<std::size_t>(node);
}

} // namespace

bool ValueFlow::NodeSet::containsAny(std::span<const Node> nodes) const
{
    return std::ranges::any_of(nodes, [this](Node node) { return m_members[indexOf(node)]; });
}

ValueFlow::ValueFlow(const sim::Kernel &kernel)
    : m_kernel(kernel)
{
    auto nodes = static_cast<std::uint32_t>(kernel.program->variables.size());
    for (std::uint32_t routine = 0; routine < kernel.routines.size(); ++routine) {
        m_firstRegisters.push_back(nodes);
        nodes += functionOf(kernel, routine).registers.size();
    }
    m_forward.resize(nodes);
    m_backward.resize(nodes);
    for (std::uint32_t routine = 0; routine < kernel.routines.size(); ++routine) {
        for (const ptx::Instruction &instruction : functionOf(kernel, routine).instructions) {
            addInstruction(routine, instruction);
        }
    }
}

std::vector<ValueFlow::Node> ValueFlow::registersIn(std::uint32_t routine, const ptx::Operand &operand) const
{
    std::vector<Node> nodes;
    sim::forEachTerm(operand, [&](const ptx::Operand &term) {
        if (term.kind == Kind::Register) {
            nodes.push_back(Node{m_firstRegisters[routine] + term.index});
        }
    });
    return nodes;
}

bool ValueFlow::isPlace(std::uint32_t routine, const ptx::Operand &address) const
{
    return isParameter(*m_kernel.program, address) || isStackAddress(functionOf(m_kernel, routine), address);
}

ValueFlow::NodeSet ValueFlow::sourcesOf(std::vector<Node> nodes, Comparisons comparisons) const
{
    return reached(m_backward, std::move(nodes), comparisons);
}

ValueFlow::NodeSet ValueFlow::derivedFrom(std::vector<Node> nodes) const
{
    return reached(m_forward, std::move(nodes), Comparisons::NotFollowed);
}

ValueFlow::NodeSet ValueFlow::derivedFrom(std::uint32_t parameter) const
{
    return reached(m_forward, {Node{parameter}}, Comparisons::NotFollowed);
}

ValueFlow::NodeSet ValueFlow::reached(const Edges &edges, std::vector<Node> pending, Comparisons comparisons)
{
    NodeSet set;
    set.m_members.resize(edges.size());
    while (!pending.empty()) {
        const std::size_t node = indexOf(pending.back());
        pending.pop_back();
        if (set.m_members[node]) {
            continue;
        }
        set.m_members[node] = true;
        for (const Edge &edge : edges[node]) {
            if (!edge.isComparison || comparisons == Comparisons::Followed) {
                pending.push_back(edge.other);
            }
        }
    }
    return set;
}

void ValueFlow::addInstruction(std::uint32_t routine, const ptx::Instruction &instruction)
{
    const std::vector<ptx::Operand> &operands = instruction.operands;
    const std::string_view opcode = instruction.opcode();
    if (const auto call = sim::callPartsOf(instruction)) {
        addCall(*call);
    } else if (operands.size() < 2) {
        return;
    } else if (opcode == "ld" && isPlace(routine, operands[1])) {
        connect(std::array{placeAt(routine, operands[1])}, registersIn(routine, operands[0]));
    } else if (opcode == "st" && isPlace(routine, operands[0])) {
        connect(registersIn(routine, operands[1]), std::array{placeAt(routine, operands[0])});
    } else if (sim::writesFirstOperand(instruction) && addressIn(instruction) == nullptr) {
        for (const ptx::Operand &source : std::span(operands).subspan(1)) {
            connect(registersIn(routine, source), registersIn(routine, operands[0]),
                    opcode == "setp" || opcode == "set");
        }
    }
}

void ValueFlow::addCall(const sim::CallParts &call)
{
    if (call.target->kind != Kind::Function) {
        return;
    }
    const auto handOver = [this](std::span<const std::uint32_t> from, std::span<const std::uint32_t> to) {
        for (std::size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
            connect(std::array{Node{from[index]}}, std::array{Node{to[index]}});
        }
    };
    const ptx::Function &callee = m_kernel.program->functions[call.target->index];
    handOver(call.arguments, callee.parameters);
    handOver(callee.results, call.results);
}

void ValueFlow::connect(std::span<const Node> from, std::span<const Node> to, bool isComparison)
{
    for (const Node source : from) {
        for (const Node target : to) {
            m_forward[indexOf(source)].push_back({target, isComparison});
            m_backward[indexOf(target)].push_back({source, isComparison});
        }
    }
}

ValueFlow::Node ValueFlow::placeAt(std::uint32_t routine, const ptx::Operand &address)
{
    if (address.kind == Kind::Variable) {
        return Node{address.index};
    }
    const auto [place, isNew] =
        m_stackPlaces.try_emplace({routine, address.value}, static_cast<Node>(m_forward.size()));
    if (isNew) {
        m_forward.emplace_back();
        m_backward.emplace_back();
    }
    return place->second;
}

} // namespace warpglass::analysis
