// The functions that the driver provides: printf, assert, malloc and free.

#include "core/sim/ops/Families.h"
#include "core/sim/ops/Printf.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

/// About as many ops take as long as one lane's call.
constexpr std::int32_t costOfLane = 32;

DeviceReader readerFor(const Context &context, unsigned lane)
{
    return [&context, lane](std::uint64_t address, unsigned bytes) {
        std::uint64_t value = 0;
        return peek(context, lane, address, bytes, value) ? std::optional(value) : std::nullopt;
    };
}

std::uint64_t argument(const Context &context, const Op &op, unsigned index, unsigned lane)
{
    return context.get<std::uint64_t>(op.operands[1 + index], lane);
}

const Op *print(Context &context, const Op &op)
{
    // The blocks of a cooperative launch order their output themselves.
    const std::uint64_t section = context.launch->call().cooperative ? 0 : context.block->number;
    std::string text;
    bool isCut = false;
    for (const unsigned lane : LanesOf(context.active)) {
        const PrintedText printed = formatPrintf(readerFor(context, lane), argument(context, op, 0, lane),
                                                 argument(context, op, 1, lane));
        context.set(op.operands[0], lane, printed.arguments);
        if (!printed.unsupported.empty()) {
            for (Observer *observer : context.observerList->all) {
                observer->printingUnsupported(context, op, lane, printed.unsupported);
            }
        }
        if (printed.problem.empty()) {
            text += printed.text;
            isCut = isCut || printed.isCut;
        } else {
            failLanes(context, op, laneBit(lane),
                      {FindingKind::OutOfBounds, fmt::format("called printf with {}.", printed.problem),
                       "Does each % match its argument's type?"});
        }
    }
    constexpr std::size_t bytesPerOp = 16;
    spend(context, static_cast<std::int32_t>(costOfLane + text.size() / bytesPerOp));
    const auto lock = context.launch->lock();
    context.launch->log().print(section, text, isCut);
    return &op + 1;
}

const Op *failAssertion(Context &context, const Op &op)
{
    constexpr std::size_t longestQuoted = 400;
    const unsigned lane = firstLane(context.active);
    const auto condition = readText(readerFor(context, lane), argument(context, op, 0, lane), longestQuoted);
    failLanes(context, op, context.active,
              {FindingKind::Assert, fmt::format("failed the assertion `{}`.", condition.value_or("?"))});
    return &op;
}

const Op *allocate(Context &context, const Op &op)
{
    const auto lock = context.launch->lock();
    for (const unsigned lane : LanesOf(context.active)) {
        const std::uint64_t bytes = argument(context, op, 0, lane);
        const std::uint64_t address = context.launch->memory().heap().allocate(bytes);
        context.launch->log().heapRanOut |= address == 0;
        context.set(op.operands[0], lane, address);
        spend(context, costOfLane + static_cast<std::int32_t>(address != 0 ? bytes / 1024 : 0));
    }
    context.block->noteWrite(false);
    return &op + 1;
}

const Op *release(Context &context, const Op &op)
{
    LaneMask refused = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        const auto lock = context.launch->lock();
        const std::uint64_t address = argument(context, op, 0, lane);
        for (Observer *observer : context.observerList->all) {
            observer->freeing(address);
        }
        refused |= address == 0 || context.launch->memory().heap().free(address) ? 0 : laneBit(lane);
    }
    context.block->noteWrite(false);
    if (refused != 0) {
        failLanes(context, op, refused,
                  {FindingKind::OutOfBounds,
                   "freed a pointer that `malloc` or `new` did not return, or that was already freed.",
                   "Does exactly one thread free each allocation?"});
    }
    return &op + 1;
}

} // namespace

bool decodeBuiltinCall(Decoder &decoder, std::string_view name, Slot result, std::span<const Slot> arguments)
{
    if (arguments.empty()) {
        return false;
    }
    const Op::Slots operands{result, arguments[0], arguments.size() > 1 ? arguments[1] : Slot::Zero};
    return (name == "vprintf" && decoder.emit(print, operands))
           || (name == "__assertfail" && decoder.emit(failAssertion, operands))
           || (name == "malloc" && decoder.emit(allocate, operands))
           || (name == "free" && decoder.emit(release, operands));
}

} // namespace warpglass::sim
