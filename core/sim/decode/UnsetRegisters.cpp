#include "core/sim/decode/UnsetRegisters.h"

#include "core/sim/decode/Syntax.h"

#include <utility>

namespace warpglass::sim {
namespace {

/// The basic blocks that have to do with one register.
struct RegisterBlocks
{
    std::vector<std::uint32_t> readFirst;
    std::vector<std::uint32_t> written;
};

std::vector<RegisterBlocks> appearancesIn(const ptx::Function &function, const ptx::ControlFlow &flow)
{
    std::vector<RegisterBlocks> all(function.registers.size());
    for (std::uint32_t index = 0; index < function.instructions.size(); ++index) {
        const std::uint32_t block = flow.blockOf[index];
        const bool isGuarded = function.instructions[index].guard.has_value();
        forEachRegister(function.instructions[index], [&](std::uint32_t reg, bool isWritten) {
            const bool isSet = !all[reg].written.empty() && all[reg].written.back() == block;
            if (!isSet && !(isWritten && isGuarded)) {
                (isWritten ? all[reg].written : all[reg].readFirst).push_back(block);
            }
        });
    }
    return all;
}

} // namespace

/// From each read, walks back through the blocks that do not write the register.
std::vector<std::uint32_t> unsetRegisters(const ptx::Function &function, const ptx::ControlFlow &flow)
{
    std::int64_t stepsLeft = 20'000'000;
    std::vector<RegisterBlocks> all = appearancesIn(function, flow);
    std::vector<std::size_t> closedFor(flow.blocks.size(), all.size());
    std::vector<std::uint32_t> unset;
    for (std::uint32_t reg = 0; reg < all.size(); ++reg) {
        for (const std::uint32_t block : all[reg].written) {
            closedFor[block] = reg;
        }
        std::vector<std::uint32_t> &pending = all[reg].readFirst;
        while (!pending.empty() && pending.back() != 0 && stepsLeft > 0) {
            const ptx::BasicBlock &block = flow.blocks[pending.back()];
            pending.pop_back();
            for (const std::uint32_t earlier : block.predecessors) {
                --stepsLeft;
                if (std::exchange(closedFor[earlier], reg) != reg) {
                    pending.push_back(earlier);
                }
            }
        }
        if (!pending.empty()) {
            unset.push_back(reg);
        }
    }
    return unset;
}

} // namespace warpglass::sim
