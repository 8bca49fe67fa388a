#include "core/analysis/unset/Rules.h"

namespace warpglass::analysis {
namespace {

Doubt anyOf(std::span<const Input> inputs)
{
    Doubt doubt;
    for (const Input &input : inputs) {
        doubt |= input.doubt;
    }
    return doubt;
}

Doubt spread(std::span<const Input> inputs)
{
    const Doubt doubt = anyOf(inputs);
    return doubt.withBits(doubt ? ~0ULL : 0);
}

Doubt shiftedLeft(const Doubt &doubt, std::uint64_t distance)
{
    return doubt.withBits(distance < 64 ? doubt.bits << distance : 0);
}

Doubt shiftedRight(const Doubt &doubt, std::uint64_t distance)
{
    return doubt.withBits(distance < 64 ? doubt.bits >> distance : 0);
}

Doubt masked(const Doubt &doubt, std::uint64_t mask)
{
    return doubt.withBits(doubt.bits & mask);
}

Doubt packed(std::span<const Input> inputs, unsigned bitsOfEach)
{
    Doubt doubt;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        doubt |= shiftedLeft(masked(inputs[index].doubt, lowBits(bitsOfEach)), index * bitsOfEach);
    }
    return doubt;
}

/// A defined bit that has the `deciding` value settles the result, whatever the other operand has.
Doubt afterLogic(std::span<const Input> inputs, bool deciding)
{
    std::uint64_t settled = 0;
    for (const Input &input : inputs) {
        settled |= (deciding ? input.value : ~input.value) & ~input.doubt.bits;
    }
    return masked(anyOf(inputs), ~settled);
}

Doubt permuted(std::span<const Input> inputs)
{
    Doubt doubt;
    for (unsigned byte = 0; byte < 4; ++byte) {
        const unsigned choice = inputs[2].value >> 4 * byte & 7;
        doubt |= shiftedLeft(masked(shiftedRight(inputs[choice / 4].doubt, choice % 4 * 8), 0xff), 8 * byte);
    }
    return doubt;
}

Doubt inserted(std::span<const Input> inputs)
{
    const std::uint64_t position = inputs[2].value % 256;
    const std::uint64_t field = shiftedLeft({lowBits(inputs[3].value % 256)}, position).bits;
    Doubt doubt = masked(shiftedLeft(inputs[0].doubt, position), field);
    doubt |= masked(inputs[1].doubt, ~field);
    return doubt;
}

Doubt multiplied(std::span<const Input> inputs)
{
    const auto isZero = [](const Input &factor) { return factor.value == 0 && !factor.doubt; };
    return spread(isZero(inputs[0]) || isZero(inputs[1]) ? inputs.subspan(2) : inputs);
}

constexpr std::uint64_t lowerHalf = lowBits(16);
constexpr std::uint64_t upperHalf = lowerHalf << 16;

Doubt spreadInHalves(const Doubt &doubt)
{
    const auto filled = [&](std::uint64_t half) { return (doubt.bits & half) != 0 ? half : 0; };
    return doubt.withBits(filled(lowerHalf) | filled(upperHalf));
}

Doubt intoHalves(std::span<const Input> inputs)
{
    Doubt doubt = masked(spread(inputs.first(1)), upperHalf);
    doubt |= masked(spread(inputs.last(1)), lowerHalf);
    return doubt;
}

/// How many operands are data. Those after them steer, and spoil everything if they are in doubt.
std::size_t dataOperandsOf(Rule rule, std::size_t operands)
{
    switch (rule) {
    case Rule::ShiftLeft:
    case Rule::ShiftRight:
    case Rule::Extract:
        return 1;
    case Rule::Select:
    case Rule::Permute:
    case Rule::Insert:
        return 2;
    default:
        return operands;
    }
}

} // namespace

Doubt doubtAfter(const Step &step, std::span<const Input> inputs, std::size_t target)
{
    if (const Doubt steering = spread(inputs.subspan(dataOperandsOf(step.rule, inputs.size())))) {
        return steering;
    }
    switch (step.rule) {
    case Rule::Copy:
        return inputs[target].doubt;
    case Rule::Pack:
        return packed(inputs, step.targets[0].bits / inputs.size());
    case Rule::Unpack:
        return shiftedRight(inputs[0].doubt, target * step.sources[0].bits / step.targets.size());
    case Rule::And:
    case Rule::Or:
        return afterLogic(inputs, step.rule == Rule::Or);
    case Rule::Xor:
        return anyOf(inputs);
    case Rule::ShiftLeft:
        return shiftedLeft(inputs[0].doubt, inputs[1].value);
    case Rule::ShiftRight:
        return shiftedRight(inputs[0].doubt, inputs[1].value);
    case Rule::Select:
        return inputs[inputs[2].value != 0 ? 0 : 1].doubt;
    case Rule::Permute:
        return permuted(inputs);
    case Rule::Insert:
        return inserted(inputs);
    case Rule::Extract:
        return masked(shiftedRight(inputs[0].doubt, inputs[1].value % 256), lowBits(inputs[2].value % 256));
    case Rule::Product:
        return multiplied(inputs);
    case Rule::Halves:
        return spreadInHalves(anyOf(inputs));
    case Rule::IntoHalves:
        return intoHalves(inputs);
    default:
        return spread(inputs);
    }
}

} // namespace warpglass::analysis
