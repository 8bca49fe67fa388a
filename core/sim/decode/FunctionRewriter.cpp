#include "core/sim/decode/FunctionRewriter.h"

#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <span>

namespace warpglass::sim {
namespace {

/// Every cycle lies between the ends of jumps that go back in the order.
std::vector<bool> findRepeating(const ptx::ControlFlow &flow)
{
    std::vector<std::size_t> places(flow.blocks.size());
    for (std::size_t place = 0; place < flow.order.size(); ++place) {
        places[flow.order[place]] = place;
    }
    std::vector<bool> repeats(flow.blocks.size());
    std::size_t earliestTarget = flow.order.size();
    for (std::size_t place = flow.order.size(); place-- > 0;) {
        for (const std::uint32_t successor : flow.blocks[flow.order[place]].successors) {
            earliestTarget = std::min(earliestTarget, places[successor]);
        }
        repeats[flow.order[place]] = earliestTarget <= place;
    }
    return repeats;
}

} // namespace

FunctionRewriter::FunctionRewriter(const ptx::Function &original)
    : m_original(original)
    , m_flow(ptx::controlFlowOf(original))
    , m_repeats(findRepeating(m_flow))
    , m_registers(original.registers)
    , m_writers(original.registers.size())
    , m_readers(original.registers.size())
{
    m_replacements.reserve(size());
    for (std::uint32_t index = 0; index < size(); ++index) {
        m_replacements.push_back({at(index)});
        forEachRegister(at(index), [&](std::uint32_t reg, bool written) {
            (written ? m_writers : m_readers)[reg].push_back(index);
        });
    }
}

std::optional<std::uint32_t> FunctionRewriter::definitionOf(const ptx::Operand &operand) const
{
    if (operand.kind != ptx::Operand::Kind::Register || m_writers[operand.index].size() != 1) {
        return std::nullopt;
    }
    const std::uint32_t writer = m_writers[operand.index][0];
    const bool isPlain =
        !at(writer).guard && at(writer).problem.empty() && at(writer).operands[0].items.empty();
    return isPlain ? std::optional(writer) : std::nullopt;
}

bool FunctionRewriter::follows(std::uint32_t earlier, std::uint32_t later) const
{
    return earlier < later && m_flow.blockOf[earlier] == m_flow.blockOf[later];
}

bool FunctionRewriter::isUnchanged(const ptx::Operand &operand, std::uint32_t from, std::uint32_t to) const
{
    if (operand.kind != ptx::Operand::Kind::Register) {
        return operand.kind != ptx::Operand::Kind::Special;
    }
    const std::vector<std::uint32_t> &writers = m_writers[operand.index];
    if (follows(from, to)) {
        const auto next = std::ranges::lower_bound(writers, from);
        return next == writers.end() || *next >= to;
    }
    return writers.size() == 1 && !m_repeats[m_flow.blockOf[writers[0]]];
}

ptx::Operand FunctionRewriter::newRegister(ptx::DataType type)
{
    m_registers.push_back({"", type});
    return {.kind = ptx::Operand::Kind::Register,
            .index = static_cast<std::uint32_t>(m_registers.size() - 1)};
}

/// So that the revision has the same basic blocks, one that has lost all its instructions gets an idle one.
void FunctionRewriter::keepBlocks()
{
    for (const ptx::BasicBlock &block : m_flow.blocks) {
        const auto replacements = std::span(m_replacements).subspan(block.begin, block.end - block.begin);
        if (!replacements.empty() && std::ranges::all_of(replacements, std::ranges::empty)) {
            replacements.front() = {{.spelling = "mov.b32", .operands = {{}, {ptx::Operand::Kind::Integer}}}};
        }
    }
}

RewrittenFunction FunctionRewriter::finish()
{
    keepBlocks();
    RewrittenFunction revision{{.name = m_original.name,
                                .isKernel = m_original.isKernel,
                                .results = m_original.results,
                                .parameters = m_original.parameters,
                                .registers = std::move(m_registers),
                                .labels = m_original.labels,
                                .locals = m_original.locals}};
    for (std::uint32_t index = 0; index < size(); ++index) {
        for (ptx::Instruction &instruction : m_replacements[index]) {
            instruction.line = at(index).line;
            instruction.ptxLine = at(index).ptxLine;
            revision.function.instructions.push_back(std::move(instruction));
            revision.origins.push_back(index);
        }
    }
    revision.origins.push_back(size());
    revision.originalFlow = std::move(m_flow);
    for (ptx::Label &label : revision.function.labels) {
        label.instruction =
            std::ranges::lower_bound(revision.origins, label.instruction) - revision.origins.begin();
    }
    return revision;
}

RewrittenFunction revise(const ptx::Program &program, const ptx::Function &original, bool literal)
{
    FunctionRewriter rewriter(original);
    if (!program.debug) {
        fuseProducts(rewriter);
    }
    if (!literal) {
        foldIndexing(rewriter, program);
    }
    return rewriter.finish();
}

} // namespace warpglass::sim
