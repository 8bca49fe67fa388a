#include "core/sim/decode/WaitLoops.h"

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/run/Flow.h"

#include <algorithm>
#include <set>

namespace warpglass::sim {
namespace {

constexpr std::size_t maxInstructions = 64;
constexpr unsigned maxCallDepth = 2;

/// Whether the result follows from the operands and from plain memory alone, and nothing else changes. A `-G`
/// build calls even a fence, so calls without a result are looked into, down to a depth.
bool isRepeatable(const ptx::Program &program, const ptx::Instruction &instruction, unsigned depth)
{
    static const std::set<std::string_view> opcodes{
        "add",       "and", "bra", "cvt", "cvta", "fence", "ld",  "mad", "membar", "mov", "mul",
        "nanosleep", "not", "or",  "ret", "selp", "setp",  "shl", "shr", "sub",    "xor"};
    if (const auto call = callPartsOf(instruction)) {
        if (depth == 0 || !call->results.empty() || call->target->kind != ptx::Operand::Kind::Function) {
            return false;
        }
        const ptx::Function &callee = program.functions[call->target->index];
        return callee.defined && std::ranges::all_of(callee.instructions, [&](const ptx::Instruction &inner) {
                   return isRepeatable(program, inner, depth - 1);
               });
    }
    const auto readsSpecial = [](const ptx::Operand &operand) {
        return operand.kind == ptx::Operand::Kind::Special;
    };
    const auto isNamed = [&](std::string_view modifier) { return hasModifier(instruction, modifier); };
    constexpr std::array<std::string_view, 4> strong{"volatile", "relaxed", "acquire", "cv"};
    // A special register may be a clock.
    return (opcodes.contains(instruction.opcode()) || instruction.spelling.starts_with("st.param"))
           && std::ranges::none_of(strong, isNamed)
           && std::ranges::none_of(instruction.operands, readsSpecial);
}

/// Drops the instructions that read only what none of the others writes, until none is left or only cycles
/// are.
bool hasDependencyCycle(std::vector<const ptx::Instruction *> instructions)
{
    for (bool hasDropped = true; hasDropped;) {
        std::set<std::uint32_t> written;
        for (const ptx::Instruction *instruction : instructions) {
            forEachRegister(*instruction, [&](std::uint32_t reg, bool isWritten) {
                if (isWritten) {
                    written.insert(reg);
                }
            });
        }
        const auto isSettled = [&](const ptx::Instruction *instruction) {
            bool readsWritten = false;
            forEachRegister(*instruction, [&](std::uint32_t reg, bool isWritten) {
                readsWritten = readsWritten || (!isWritten && written.contains(reg));
            });
            return !readsWritten;
        };
        hasDropped = std::erase_if(instructions, isSettled) != 0;
    }
    return !instructions.empty();
}

const Op *pollPlainly(Context &context, const Op &op)
{
    poll(context, 1);
    return &op + 1;
}

} // namespace

std::span<const std::uint32_t> loopAt(const ptx::ControlFlow &flow, std::uint32_t header)
{
    const auto first = std::ranges::find(flow.order, header);
    const auto last = std::find(first, flow.order.end(), flow.blocks[header].lastOfLoop.value());
    return {first, last + 1};
}

std::vector<const ptx::Instruction *> instructionsOfLoop(const ptx::Function &function,
                                                         const ptx::ControlFlow &flow, std::uint32_t header)
{
    std::vector<const ptx::Instruction *> instructions;
    for (const std::uint32_t block : loopAt(flow, header)) {
        for (std::uint32_t at = flow.blocks[block].begin; at < flow.blocks[block].end; ++at) {
            instructions.push_back(&function.instructions[at]);
        }
    }
    return instructions;
}

bool isPlainWaitLoop(const ptx::Program &program, const ptx::Function &function, const ptx::ControlFlow &flow,
                     std::uint32_t header)
{
    if (!flow.blocks[header].lastOfLoop) {
        return false;
    }
    const auto instructions = instructionsOfLoop(function, flow, header);
    const auto repeats = [&](const ptx::Instruction *one) {
        return isRepeatable(program, *one, maxCallDepth);
    };
    return instructions.size() <= maxInstructions && std::ranges::all_of(instructions, repeats)
           && std::ranges::any_of(instructions,
                                  [](const ptx::Instruction *one) { return one->guard.has_value(); })
           && !hasDependencyCycle(instructions);
}

void emitPolling(RoutineBuilder &routine, std::uint32_t header)
{
    Kernel &kernel = routine.builder.kernel;
    kernel.communicates = true;
    for (const ptx::Instruction *instruction : instructionsOfLoop(routine.function, routine.flow, header)) {
        kernel.plainWaitLines.insert(instruction->line);
    }
    kernel.plainWaitLines.erase(LineId::None);
    routine.emit({pollPlainly});
}

} // namespace warpglass::sim
