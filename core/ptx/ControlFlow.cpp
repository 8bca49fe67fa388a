#include "core/ptx/ControlFlow.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"

#include <algorithm>
#include <span>

namespace warpglass::ptx {
namespace {

bool leaves(const Instruction &instruction)
{
    const std::string_view opcode = instruction.opcode();
    return isOneOf(opcode, {"bra", "brx", "ret", "exit", "trap"});
}

/// The instructions that this one may jump to.
std::vector<std::uint32_t> targetsOf(const Function &function, const Instruction &instruction)
{
    if (!leaves(instruction) || instruction.operands.empty()
        || instruction.operands.back().kind != Operand::Kind::Label) {
        return {};
    }
    const Label &label = function.labels[instruction.operands.back().index];
    if (instruction.opcode() != "brx") {
        return {label.instruction};
    }
    return mapped(label.targets,
                  [&](const std::uint32_t entry) { return function.labels[entry].instruction; });
}

void findBlocks(const Function &function, ControlFlow &flow)
{
    const auto count = static_cast<std::uint32_t>(function.instructions.size());
    std::vector<bool> begins(count + 1);
    begins.front() = true;
    begins.back() = true;
    for (std::uint32_t index = 0; index < count; ++index) {
        if (leaves(function.instructions[index])) {
            begins[index + 1] = true;
        }
        for (const std::uint32_t target : targetsOf(function, function.instructions[index])) {
            begins[target] = true;
        }
    }
    for (std::uint32_t index = 0; index <= count; ++index) {
        if (begins[index]) {
            flow.blocks.push_back({.begin = index});
        }
        flow.blocks.back().end = std::min(index + 1, count);
        flow.blockOf.push_back(static_cast<std::uint32_t>(flow.blocks.size() - 1));
    }
}

void connectBlocks(const Function &function, ControlFlow &flow)
{
    flow.blocks.back().fallsThrough = false;
    for (std::uint32_t index = 0; index + 1 < flow.blocks.size(); ++index) {
        BasicBlock &block = flow.blocks[index];
        const Instruction &last = function.instructions[block.end - 1];
        for (const std::uint32_t target : targetsOf(function, last)) {
            block.successors.push_back(flow.blockOf[target]);
        }
        block.fallsThrough = !leaves(last) || last.guard;
        if (block.fallsThrough) {
            block.successors.push_back(index + 1);
        }
    }
}

std::vector<std::uint32_t> reversePostOrder(const std::vector<BasicBlock> &blocks)
{
    struct Visit
    {
        std::uint32_t block;
        std::size_t nextSuccessor;
    };
    std::vector<std::uint32_t> order;
    std::vector<bool> seen(blocks.size());
    std::vector<Visit> path{{0, 0}};
    seen[0] = true;
    while (!path.empty()) {
        Visit &visit = path.back();
        const auto &successors = blocks[visit.block].successors;
        if (visit.nextSuccessor == successors.size()) {
            order.push_back(visit.block);
            path.pop_back();
        } else if (const std::uint32_t next = successors[visit.nextSuccessor++]; !seen[next]) {
            seen[next] = true;
            path.push_back({next, 0});
        }
    }
    std::ranges::reverse(order);
    return order;
}

/// Reverse post-order may put a loop's exit among its blocks. This moves such blocks behind the loop.
class LoopLayout
{
public:
    explicit LoopLayout(ControlFlow &flow)
        : m_flow(flow)
        , m_place(flow.blocks.size())
        , m_header(flow.blocks.size(), flow.blocks.size())
    {
        notePlaces(0, flow.order.size());
    }

    void arrange()
    {
        std::vector<std::pair<std::uint32_t, std::size_t>> loops; // Each header, and its last place.
        for (const std::uint32_t header : m_flow.order) {         // Only blocks after this one are moved.
            if (const auto furthest = markLoop(header)) {
                loops.emplace_back(header, makeContiguous(header, *furthest));
            }
        }
        for (const auto &[header, last] : loops) {
            m_flow.blocks[header].lastOfLoop = m_flow.order[last];
        }
    }

private:
    void notePlaces(std::size_t begin, std::size_t end)
    {
        for (std::size_t place = begin; place < end; ++place) {
            m_place[m_flow.order[place]] = place;
        }
    }

    /// Marks the later blocks that lead back to `header`, and returns the place of the furthest.
    std::optional<std::size_t> markLoop(std::uint32_t header)
    {
        std::optional<std::size_t> furthest;
        std::vector<std::uint32_t> pending = m_flow.blocks[header].predecessors;
        while (!pending.empty()) {
            const std::uint32_t block = pending.back();
            pending.pop_back();
            if (m_place[block] < m_place[header] || m_header[block] == header) {
                continue;
            }
            m_header[block] = header;
            furthest = std::max(furthest.value_or(0), m_place[block]);
            if (block != header) {
                std::ranges::copy(m_flow.blocks[block].predecessors, std::back_inserter(pending));
            }
        }
        return furthest;
    }

    std::size_t makeContiguous(std::uint32_t header, std::size_t furthest)
    {
        const auto span = std::span(m_flow.order).subspan(m_place[header] + 1, furthest - m_place[header]);
        const auto outside =
            std::ranges::stable_partition(span, [&](auto block) { return m_header[block] == header; });
        notePlaces(m_place[header] + 1, furthest + 1);
        return furthest - outside.size();
    }

    ControlFlow &m_flow;
    std::vector<std::size_t> m_place;
    std::vector<std::size_t> m_header;
};

} // namespace

ControlFlow controlFlowOf(const Function &function)
{
    ControlFlow flow;
    findBlocks(function, flow);
    connectBlocks(function, flow);
    flow.order = reversePostOrder(flow.blocks);
    for (const std::uint32_t block : flow.order) {
        for (const std::uint32_t successor : flow.blocks[block].successors) {
            flow.blocks[successor].predecessors.push_back(block);
        }
    }
    LoopLayout(flow).arrange();
    return flow;
}

} // namespace warpglass::ptx
