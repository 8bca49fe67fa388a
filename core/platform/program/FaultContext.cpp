#include "core/platform/program/FaultContext.h"

#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace warpglass::platform {

#if defined(__x86_64__)

namespace {

constexpr greg_t trapFlag = 0x100;

thread_local bool isStepping = false;

} // namespace

std::array<std::uint64_t, 15> registersOf(const ucontext_t &context)
{
    constexpr std::array order{REG_RAX, REG_RDX, REG_RSI, REG_RDI, REG_RCX, REG_RBX, REG_R8, REG_R9,
                               REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RBP};
    std::array<std::uint64_t, order.size()> values{};
    for (std::size_t place = 0; place < order.size(); ++place) {
        values[place] = context.uc_mcontext.gregs[order[place]];
    }
    return values;
}

bool wasWriting(const ucontext_t &context)
{
    constexpr greg_t writeBit = 2;
    return (context.uc_mcontext.gregs[REG_ERR] & writeBit) != 0;
}

void beginStep(ucontext_t &context)
{
    context.uc_mcontext.gregs[REG_EFL] |= trapFlag;
    isStepping = true;
}

bool endStep(ucontext_t &context)
{
    context.uc_mcontext.gregs[REG_EFL] &= ~trapFlag;
    return std::exchange(isStepping, false);
}

#elif defined(__aarch64__)

// A process cannot single-step itself here. So the instruction is stepped out of line, as a debugger would:
// it is copied in front of a breakpoint, and run there.

namespace {

using Instruction = std::uint32_t;
using StepSlot = std::array<Instruction, 2>;

constexpr Instruction breakpoint = 0xd4200000;

thread_local StepSlot *stepSlot = nullptr;
thread_local std::uint64_t steppedAddress = 0;

/// A signal between an exclusive load and its store makes the store fail, for ever.
bool isExclusive(Instruction instruction)
{
    return (instruction & 0x3f800000) == 0x08000000;
}

bool provideStepSlot()
{
    if (stepSlot == nullptr) {
        constexpr int access = PROT_READ | PROT_WRITE | PROT_EXEC;
        void *page = mmap(nullptr, sizeof(StepSlot), access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        stepSlot = page == MAP_FAILED ? nullptr : static_cast<StepSlot *>(page);
    }
    return stepSlot != nullptr;
}

} // namespace

std::array<std::uint64_t, 15> registersOf(const ucontext_t &context)
{
    std::array<std::uint64_t, 15> values{};
    std::copy_n(context.uc_mcontext.regs, values.size(), values.begin());
    return values;
}

/// The kernel appends a list of records to the registers. One holds the exception's syndrome.
bool wasWriting(const ucontext_t &context)
{
    constexpr std::uint64_t writeNotRead = 1 << 6;
    const unsigned char *next = context.uc_mcontext.__reserved;
    while (reinterpret_cast<const _aarch64_ctx *>(next)->size != 0) {
        const auto &record = *reinterpret_cast<const esr_context *>(next);
        if (record.head.magic == ESR_MAGIC) {
            return (record.esr & writeNotRead) != 0;
        }
        next += record.head.size;
    }
    return false;
}

void beginStep(ucontext_t &context)
{
    const Instruction instruction = *reinterpret_cast<const Instruction *>(context.uc_mcontext.pc);
    // An access that spans two pages faults a second time, in the slot.
    if (steppedAddress != 0 || isExclusive(instruction) || !provideStepSlot()) {
        return;
    }
    *stepSlot = {instruction, breakpoint};
    __builtin___clear_cache(stepSlot, stepSlot + 1);
    steppedAddress = std::exchange(context.uc_mcontext.pc, reinterpret_cast<std::uint64_t>(stepSlot));
}

bool endStep(ucontext_t &context)
{
    if (steppedAddress == 0) {
        return false;
    }
    context.uc_mcontext.pc = std::exchange(steppedAddress, 0) + sizeof(Instruction);
    return true;
}

#endif

} // namespace warpglass::platform
