#include "core/analysis/unset/Rules.h"

namespace warpglass::analysis {
namespace {

UndefinedBits anyOf(std::span<const LaneOperand> inputs)
{
    UndefinedBits undefined;
    for (const LaneOperand &input : inputs) {
        undefined |= input.undefined;
    }
    return undefined;
}

UndefinedBits spread(std::span<const LaneOperand> inputs)
{
    const UndefinedBits undefined = anyOf(inputs);
    return undefined.withBits(undefined ? ~0ULL : 0);
}

UndefinedBits shiftedLeft(const UndefinedBits &undefined, std::uint64_t distance)
{
    return undefined.withBits(distance < 64 ? undefined.bits << distance : 0);
}

UndefinedBits shiftedRight(const UndefinedBits &undefined, std::uint64_t distance)
{
    return undefined.withBits(distance < 64 ? undefined.bits >> distance : 0);
}

UndefinedBits masked(const UndefinedBits &undefined, std::uint64_t mask)
{
    return undefined.withBits(undefined.bits & mask);
}

UndefinedBits packed(std::span<const LaneOperand> inputs, unsigned bitsOfEach)
{
    UndefinedBits undefined;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        undefined |= shiftedLeft(masked(inputs[index].undefined, lowBits(bitsOfEach)), index * bitsOfEach);
    }
    return undefined;
}

/// A defined bit that has the `deciding` value settles the result, whatever the other operand has.
UndefinedBits afterLogic(std::span<const LaneOperand> inputs, bool deciding)
{
    std::uint64_t settled = 0;
    for (const LaneOperand &input : inputs) {
        settled |= (deciding ? input.value : ~input.value) & ~input.undefined.bits;
    }
    return masked(anyOf(inputs), ~settled);
}

UndefinedBits permuted(std::span<const LaneOperand> inputs)
{
    UndefinedBits undefined;
    for (unsigned byte = 0; byte < 4; ++byte) {
        const unsigned choice = inputs[2].value >> 4 * byte & 7;
        undefined |=
            shiftedLeft(masked(shiftedRight(inputs[choice / 4].undefined, choice % 4 * 8), 0xff), 8 * byte);
    }
    return undefined;
}

UndefinedBits inserted(std::span<const LaneOperand> inputs)
{
    const std::uint64_t position = inputs[2].value % 256;
    const std::uint64_t field = shiftedLeft({lowBits(inputs[3].value % 256)}, position).bits;
    UndefinedBits undefined = masked(shiftedLeft(inputs[0].undefined, position), field);
    undefined |= masked(inputs[1].undefined, ~field);
    return undefined;
}

UndefinedBits multiplied(std::span<const LaneOperand> inputs)
{
    const auto isZero = [](const LaneOperand &factor) { return factor.value == 0 && !factor.undefined; };
    return spread(isZero(inputs[0]) || isZero(inputs[1]) ? inputs.subspan(2) : inputs);
}

constexpr std::uint64_t lowerHalf = lowBits(16);
constexpr std::uint64_t upperHalf = lowerHalf << 16;

UndefinedBits spreadInHalves(const UndefinedBits &undefined)
{
    const auto filled = [&](std::uint64_t half) { return (undefined.bits & half) != 0 ? half : 0; };
    return undefined.withBits(filled(lowerHalf) | filled(upperHalf));
}

UndefinedBits intoHalves(std::span<const LaneOperand> inputs)
{
    UndefinedBits undefined = masked(spread(inputs.first(1)), upperHalf);
    undefined |= masked(spread(inputs.last(1)), lowerHalf);
    return undefined;
}

/// How many operands are data. Those after them steer, and poison everything if they are undefined.
std::size_t dataOperandsOf(PropagationRule rule, std::size_t operands)
{
    switch (rule) {
    case PropagationRule::ShiftLeft:
    case PropagationRule::ShiftRight:
    case PropagationRule::Extract:
        return 1;
    case PropagationRule::Select:
    case PropagationRule::Permute:
    case PropagationRule::Insert:
        return 2;
    default:
        return operands;
    }
}

} // namespace

UndefinedBits undefinedAfter(const ShadowInstruction &step, std::span<const LaneOperand> inputs,
                             std::size_t target)
{
    if (const UndefinedBits steering = spread(inputs.subspan(dataOperandsOf(step.rule, inputs.size())))) {
        return steering;
    }
    switch (step.rule) {
    case PropagationRule::Copy:
        return inputs[target].undefined;
    case PropagationRule::Pack:
        return packed(inputs, step.targets[0].bits / inputs.size());
    case PropagationRule::Unpack:
        return shiftedRight(inputs[0].undefined, target * step.sources[0].bits / step.targets.size());
    case PropagationRule::And:
    case PropagationRule::Or:
        return afterLogic(inputs, step.rule == PropagationRule::Or);
    case PropagationRule::Xor:
        return anyOf(inputs);
    case PropagationRule::ShiftLeft:
        return shiftedLeft(inputs[0].undefined, inputs[1].value);
    case PropagationRule::ShiftRight:
        return shiftedRight(inputs[0].undefined, inputs[1].value);
    case PropagationRule::Select:
        return inputs[inputs[2].value != 0 ? 0 : 1].undefined;
    case PropagationRule::Permute:
        return permuted(inputs);
    case PropagationRule::Insert:
        return inserted(inputs);
    case PropagationRule::Extract:
        return masked(shiftedRight(inputs[0].undefined, inputs[1].value % 256),
                      lowBits(inputs[2].value % 256));
    case PropagationRule::Product:
        return multiplied(inputs);
    case PropagationRule::Halves:
        return spreadInHalves(anyOf(inputs));
    case PropagationRule::IntoHalves:
        return intoHalves(inputs);
    default:
        return spread(inputs);
    }
}

} // namespace warpglass::analysis
