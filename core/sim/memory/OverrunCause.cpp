#include "core/sim/memory/OverrunCause.h"

#include "core/base/Wording.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

/// The instructions that a value is computed by, back to loads and special registers.
struct BackwardSlice
{
    std::set<std::uint32_t> registers;
    std::vector<const ptx::Instruction *> instructions;
    bool hasThreadIndex = false;
    bool hasBlockIndex = false;
    bool hasBlockSize = false;
};

/// Slices the function that an op is in.
class Slicer
{
public:
    Slicer(const Kernel &kernel, std::uint32_t pc)
        : m_program(*kernel.program)
        , m_function(functionAt(kernel, pc))
        , m_definitions(m_function.registers.size())
    {
        for (const ptx::Instruction &instruction : m_function.instructions) {
            forEachRegister(instruction, [&](std::uint32_t reg, bool isWritten) {
                if (isWritten) {
                    m_definitions[reg].push_back(&instruction);
                }
            });
        }
    }

    BackwardSlice sliceOf(const ptx::Operand &value) const
    {
        BackwardSlice slice;
        add(value, slice);
        for (std::size_t next = 0; next < slice.instructions.size(); ++next) {
            const ptx::Instruction &instruction = *slice.instructions[next];
            for (const ptx::Operand &operand : std::span(instruction.operands).subspan(1)) {
                if (!operand.bracketed) {
                    add(operand, slice);
                }
            }
        }
        return slice;
    }

    /// A comparison of size that is made on a thread's place in the grid, on the way to `address`.
    const ptx::Instruction *guardOf(const BackwardSlice &address) const
    {
        const auto isIndex = [&](const ptx::Operand &operand) {
            const BackwardSlice compared = sliceOf(operand);
            return std::ranges::any_of(compared.registers, [&](std::uint32_t reg) {
                return address.registers.contains(reg) && isPlace(reg, address);
            });
        };
        for (const ptx::Instruction &instruction : m_function.instructions) {
            const bool comparesSize = instruction.opcode() == "setp" && !hasModifier(instruction, "eq")
                                      && !hasModifier(instruction, "ne");
            if (comparesSize && std::ranges::any_of(std::span(instruction.operands).subspan(1), isIndex)) {
                return &instruction;
            }
        }
        return nullptr;
    }

private:
    void add(const ptx::Operand &value, BackwardSlice &slice) const
    {
        forEachTerm(value, [&](const ptx::Operand &term) {
            if (term.kind == Kind::Register && slice.registers.insert(term.index).second) {
                std::ranges::copy(m_definitions[term.index], std::back_inserter(slice.instructions));
            } else if (term.kind == Kind::Special) {
                const std::string &name = m_program.specials[term.index];
                slice.hasThreadIndex |= name.starts_with("%tid");
                slice.hasBlockIndex |= name.starts_with("%ctaid");
                slice.hasBlockSize |= name.starts_with("%ntid");
            }
        });
    }

    bool isPlace(std::uint32_t reg, const BackwardSlice &address) const
    {
        const BackwardSlice part = sliceOf({.kind = Kind::Register, .index = reg});
        return part.hasThreadIndex == address.hasThreadIndex && part.hasBlockIndex == address.hasBlockIndex
               && (part.hasThreadIndex || part.hasBlockIndex);
    }

    const ptx::Program &m_program;
    const ptx::Function &m_function;
    std::vector<std::vector<const ptx::Instruction *>> m_definitions; ///< By register.
};

/// What a 32-bit instruction would have given one lane with room for all bits.
std::optional<std::int64_t> exactResultOf(const Context &context, const Routine &routine,
                                          const ptx::Instruction &instruction, unsigned lane)
{
    const auto operand = [&](std::size_t index) -> std::int64_t {
        const ptx::Operand &term = instruction.operands[index];
        const bool hasRow = term.kind == Kind::Register && routine.registers[term.index];
        return hasRow ? context.get<std::int32_t>(*routine.registers[term.index], lane)
                      : static_cast<std::int32_t>(term.value);
    };
    const std::string &spelling = instruction.spelling;
    std::int64_t exact = 0;
    if (spelling == "mul.lo.s32" || spelling == "mad.lo.s32") {
        exact = operand(1) * operand(2) + (spelling == "mad.lo.s32" ? operand(3) : 0);
    } else if (spelling == "add.s32") {
        exact = operand(1) + operand(2);
    } else if (spelling == "shl.b32") {
        exact = operand(1) * (std::int64_t{1} << (operand(2) & 31));
    } else {
        return std::nullopt;
    }
    // Otherwise the operands have changed since.
    return static_cast<std::int32_t>(exact) == operand(0) ? std::optional(exact) : std::nullopt;
}

/// For an index that is negative, or near the end of 32 bits.
std::string wrappingHint(const Context &context, const Op &op, const BackwardSlice &slice,
                         const Overrun &overrun)
{
    constexpr std::int64_t near = 1 << 20;
    constexpr std::int64_t wrap = std::int64_t{1} << 32;
    const Kernel &kernel = *context.kernel;
    const Routine &routine = kernel.routines[kernel.origins[context.pcOf(op)].routine];
    for (const ptx::Instruction *instruction : slice.instructions) {
        const auto exact =
            kernel.isLiteral ? exactResultOf(context, routine, *instruction, overrun.lane) : std::nullopt;
        if (exact && !std::in_range<std::int32_t>(*exact)) {
            return fmt::format("The index overflows at {}, where {} does not fit an `int` and wraps around. "
                               "Compute it in `size_t` or `long long`.",
                               kernel.program->lineText(instruction->line), *exact);
        }
    }
    if (overrun.index > wrap - near && overrun.index < wrap) {
        return fmt::format(
            "That is {} as an unsigned number, which wraps around below zero. Is a check that the "
            "index is not negative missing?",
            overrun.index - wrap);
    }
    return overrun.index < 0 && overrun.index > -near ? "Is a check that the index is not negative missing?"
                                                      : "That is far outside. How is the index computed?";
}

/// Whether the index is built for a launch with the two shapes the other way round.
bool looksSwapped(const LaunchShape &shape, const BackwardSlice &slice, std::uint64_t count)
{
    if (shape.grid == shape.block || slice.hasBlockSize || count < 2) {
        return false;
    }
    if (slice.hasBlockIndex && slice.hasThreadIndex) {
        return count == shape.grid.volume() * shape.block.volume();
    }
    return (slice.hasBlockIndex && count == shape.block.volume())
           || (slice.hasThreadIndex && count == shape.grid.volume());
}

bool isAtEndOfGrid(Dim3 grid, Index3 block)
{
    const auto isLast = [](std::uint32_t size, std::uint32_t index) { return size > 1 && index + 1 == size; };
    return isLast(grid.x, block.x) || isLast(grid.y, block.y) || isLast(grid.z, block.z);
}

std::string bufferHint(const Context &context, const Slicer &slicer, const BackwardSlice &slice,
                       const Overrun &overrun)
{
    const LaunchShape &shape = context.launch->call().shape;
    const auto count = static_cast<std::uint64_t>(overrun.count);
    if (looksSwapped(shape, slice, count)) {
        return fmt::format("The launch has {} of {}. Are grid and block swapped?",
                           countText(shape.grid.volume(), "block"),
                           countText(shape.block.volume(), "thread"));
    }
    if (const ptx::Instruction *guard = slicer.guardOf(slice)) {
        return fmt::format("The comparison at {} does not keep this index out. Does the buffer have the size "
                           "that the kernel was told, and is each index compared with `<` to its own bound?",
                           context.kernel->program->lineText(guard->line));
    }
    if (slice.hasBlockIndex && !slice.hasThreadIndex && shape.grid.volume() > count) {
        return fmt::format("There are {}. Does the buffer have an element for each?",
                           countText(shape.grid.volume(), "block"));
    }
    const std::uint64_t threads = shape.block.volume() * (slice.hasBlockIndex ? shape.grid.volume() : 1);
    const bool isSpareThread = static_cast<std::uint64_t>(overrun.index) < threads;
    const bool isInLastBlock = slice.hasBlockIndex && isAtEndOfGrid(shape.grid, context.block->index);
    return slice.hasThreadIndex && (isSpareThread || isInLastBlock) ? "Is a check `i < n` missing?" : "";
}

std::string sharedHint(const Context &context, const BackwardSlice &slice, const Overrun &overrun)
{
    if (address::sharedVariableOf(overrun.address) + 1 == context.sharedRangeCount) {
        return "Does the launch ask for enough dynamic shared memory?";
    }
    if (slice.hasBlockIndex && context.block->number != 0) {
        return "The index depends on `blockIdx`, but each block has an array of its own.";
    }
    return slice.hasThreadIndex ? "Is the array large enough for this block size?" : "";
}

} // namespace

std::string overrunHint(const Context &context, const Op &op, const Overrun &overrun)
{
    const std::uint32_t pc = context.pcOf(op);
    const ptx::Instruction &instruction = instructionAt(*context.kernel, pc);
    const Slicer slicer(*context.kernel, pc);
    const bool hasOneAddress = std::ranges::count(instruction.operands, true, &ptx::Operand::bracketed) == 1;
    const BackwardSlice slice = hasOneAddress ? slicer.sliceOf(*addressIn(instruction)) : BackwardSlice{};
    std::string hint;
    if (overrun.index < 0 || overrun.index > std::numeric_limits<std::int32_t>::max()) {
        hint = wrappingHint(context, op, slice, overrun);
    } else if (address::kindOf(overrun.address) == address::Kind::Shared) {
        hint = sharedHint(context, slice, overrun);
    } else if (address::kindOf(overrun.address) == address::Kind::Allocation) {
        hint = bufferHint(context, slicer, slice, overrun);
    }
    return hint.empty() ? "Does the index stay below the size?" : hint;
}

} // namespace warpglass::sim
