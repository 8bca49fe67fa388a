#include "core/base/Text.h"
#include "core/sim/decode/FunctionRewriter.h"
#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::int64_t largestShift = 12;

/// A signed or unsigned 32-bit register, made 64 bits wide and shifted left.
struct WidenedIndex
{
    ptx::Operand reg;
    std::int64_t shift = 0;
    bool isSigned = true;
    std::vector<std::uint32_t> steps; ///< The instructions that do it, the last first.
};

class IndexFolder
{
public:
    IndexFolder(FunctionRewriter &rewriter, const ptx::Program &program)
        : m_rewriter(rewriter)
        , m_program(program)
    {}

    void fold(std::uint32_t user, ptx::Operand &address)
    {
        const auto sum = m_rewriter.definitionOf(address);
        if (!sum || !is(*sum, "add.s64", 3)) {
            return;
        }
        const auto &terms = m_rewriter.at(*sum).operands;
        const unsigned base = isSameForAll(terms[1]) ? 1 : 2;
        auto index = indexOf(terms[3 - base]);
        if (!isSameForAll(terms[base]) || !index
            || !m_rewriter.isUnchanged(index->reg, index->steps.back(), user)) {
            return;
        }
        index->steps.insert(index->steps.begin(), *sum);
        if (!isInOrder(index->steps, user)) {
            return;
        }
        address = {.kind = index->isSigned ? Kind::SignedIndexed : Kind::UnsignedIndexed,
                   .bracketed = true,
                   .index = static_cast<std::uint32_t>(index->shift),
                   .value = address.value,
                   .items = {terms[base], index->reg}};
        for (const std::uint32_t step : index->steps) {
            if (++m_lostReaders[step] != m_rewriter.readersOf(m_rewriter.at(step).operands[0]).size()) {
                break;
            }
            m_rewriter.replacementOf(step).clear();
        }
    }

private:
    bool is(std::uint32_t index, std::string_view spelling, std::size_t operands) const
    {
        return m_rewriter.at(index).spelling == spelling && m_rewriter.at(index).operands.size() == operands;
    }

    /// Within one basic block, a step that stands after its reader is the previous round's.
    bool isInOrder(const std::vector<std::uint32_t> &steps, std::uint32_t user) const
    {
        const bool isLocal = m_rewriter.follows(steps.back(), user);
        for (const std::uint32_t step : steps) {
            if (isLocal && !m_rewriter.follows(step, std::exchange(user, step))) {
                return false;
            }
        }
        return true;
    }

    /// Whether a register holds a kernel's argument, or the address of a global or constant variable.
    bool isSameForAll(const ptx::Operand &value) const
    {
        auto writer = m_rewriter.definitionOf(value);
        if (writer && (is(*writer, "cvta.to.global.u64", 2) || is(*writer, "cvta.global.u64", 2))) {
            writer = m_rewriter.definitionOf(m_rewriter.at(*writer).operands[1]);
        }
        if (!writer || m_rewriter.at(*writer).operands.size() != 2
            || m_rewriter.at(*writer).operands[1].kind != Kind::Variable) {
            return false;
        }
        const std::uint32_t variable = m_rewriter.at(*writer).operands[1].index;
        if (is(*writer, "ld.param.u64", 2) || is(*writer, "ld.param.b64", 2)) {
            const ptx::Function &function = m_rewriter.original();
            return function.isKernel && std::ranges::count(function.parameters, variable) != 0;
        }
        const ptx::StateSpace space = m_program.variables[variable].space;
        return is(*writer, "mov.u64", 2)
               && (space == ptx::StateSpace::Global || space == ptx::StateSpace::Const);
    }

    std::optional<WidenedIndex> widened(const ptx::Operand &value) const
    {
        const auto writer = m_rewriter.definitionOf(value);
        if (!writer) {
            return std::nullopt;
        }
        const auto &operands = m_rewriter.at(*writer).operands;
        const bool isSigned = m_rewriter.at(*writer).spelling.ends_with("s32");
        if (is(*writer, "cvt.s64.s32", 2) || is(*writer, "cvt.u64.u32", 2)) {
            return WidenedIndex{operands[1], 0, isSigned, {*writer}};
        }
        if ((is(*writer, "mul.wide.s32", 3) || is(*writer, "mul.wide.u32", 3))
            && operands[2].kind == Kind::Integer
            && std::has_single_bit(static_cast<std::uint64_t>(operands[2].value))) {
            return WidenedIndex{operands[1],
                                std::countr_zero(static_cast<std::uint64_t>(operands[2].value)),
                                isSigned,
                                {*writer}};
        }
        return std::nullopt;
    }

    std::optional<WidenedIndex> indexOf(const ptx::Operand &value) const
    {
        const auto writer = m_rewriter.definitionOf(value);
        auto index = widened(value);
        if (writer && is(*writer, "shl.b64", 3)) {
            const auto &operands = m_rewriter.at(*writer).operands;
            index = widened(operands[1]);
            if (!index || operands[2].kind != Kind::Integer || operands[2].value < 0
                || operands[2].value > largestShift) {
                return std::nullopt;
            }
            index->shift += operands[2].value;
            index->steps.insert(index->steps.begin(), *writer);
        }
        return index && index->shift <= largestShift ? index : std::nullopt;
    }

    FunctionRewriter &m_rewriter;
    const ptx::Program &m_program;
    std::map<std::uint32_t, std::size_t> m_lostReaders; ///< By the instruction whose result they read.
};

} // namespace

void foldIndexing(FunctionRewriter &rewriter, const ptx::Program &program)
{
    IndexFolder folder(rewriter, program);
    for (std::uint32_t index = 0; index < rewriter.size(); ++index) {
        const std::string_view opcode = rewriter.at(index).opcode();
        if ((opcode != "ld" && opcode != "st" && opcode != "atom" && opcode != "red")
            || hasModifier(rewriter.at(index), "async") || contains(rewriter.at(index).spelling, ".shared")) {
            continue;
        }
        for (ptx::Operand &operand : rewriter.replacementOf(index).front().operands) {
            if (operand.bracketed) {
                folder.fold(index, operand);
            }
        }
    }
}

} // namespace warpglass::sim
