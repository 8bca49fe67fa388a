#include "core/data/values/Sequences.h"

#include "core/base/Wording.h"
#include "core/model/Column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

Result<std::optional<WideNumber>> optionOf(const Value &fill, std::string_view key,
                                           const ValueContext &context)
{
    const Value *given = fill.find(key);
    if (!given) {
        return std::nullopt;
    }
    return evaluateNumber(given->text, context.lookup);
}

template <class NextNumber>
Result<> fillColumns(const Type &element, std::span<std::byte> bytes, const ValueContext &context,
                     NextNumber next)
{
    const std::vector<Column> columns = columnsOf(element);
    if (columns.empty()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} has no numbers to fill.", element.name),
                    "Use zeros(N), a list or a .bin file.");
    }
    return forEachElement(bytes.size() / element.size, context, [&](std::size_t index) -> Result<> {
        for (const Column &column : columns) {
            WARPGLASS_TRY(next(column).store(column.scalar, &bytes[index * element.size + column.offset]));
        }
        return {};
    });
}

/// Floats lie in [min, max), and integers in [min, max].
struct RandomRange
{
    WideNumber minimum;
    std::optional<WideNumber> maximum;

    // Of integers.
    WideNumber lowest = minimum.ceil();
    WideNumber highest = maximum ? maximum->floor() : lowest + (usualRandomIntegers - 1);
    double count = (highest - lowest).toDouble() + 1;

    WideNumber draw(const Column &column, Random &random) const
    {
        const double fraction = random.fraction(randomBitsFor(column.scalar));
        if (column.scalar >= ScalarKind::Half) {
            const double low = minimum.toDouble();
            return low + fraction * ((maximum ? maximum->toDouble() : low + 1) - low);
        }
        if (!column.enumerators.empty()) {
            const auto choice =
                static_cast<std::size_t>(fraction * static_cast<double>(column.enumerators.size()));
            return static_cast<double>(column.enumerators[choice].value);
        }
        if (column.scalar == ScalarKind::Bool) {
            return std::floor(fraction * 2);
        }
        if (count < WideNumber::exactLimit) {
            return lowest + std::floor(fraction * count);
        }
        // A fraction has too few bits to reach every number of such a range, so doubles will do.
        const double low = lowest.toDouble();
        return std::clamp(WideNumber(low + std::floor(fraction * (highest.toDouble() - low + 1))), lowest,
                          highest);
    }
};

} // namespace

Result<> fillIota(const Value &fill, const Type &element, std::span<std::byte> bytes,
                  const ValueContext &context)
{
    const auto start = optionOf(fill, "start", context);
    WARPGLASS_TRY(start);
    const auto step = optionOf(fill, "step", context);
    WARPGLASS_TRY(step);
    double count = 0;
    return fillColumns(element, bytes, context,
                       [&count, first = start->value_or(0), stride = step->value_or(1)](const Column &) {
                           return first + stride * count++;
                       });
}

Result<> fillRandom(const Value &fill, const Type &element, std::span<std::byte> bytes,
                    const ValueContext &context)
{
    const auto seed = seedOf(fill, context);
    WARPGLASS_TRY(seed);
    const auto minimum = optionOf(fill, "min", context);
    WARPGLASS_TRY(minimum);
    const auto maximum = optionOf(fill, "max", context);
    WARPGLASS_TRY(maximum);
    const RandomRange range{minimum->value_or(0), *maximum};
    if (range.maximum && *range.maximum < range.minimum) {
        return fail(ErrorCode::BadArgument, fmt::format("max is {}, which is below min, {}.",
                                                        range.maximum->text(), range.minimum.text()));
    }
    Random random(*seed);
    return fillColumns(element, bytes, context,
                       [&](const Column &column) { return range.draw(column, random); });
}

Result<std::uint64_t> seedOf(const Value &fill, const ValueContext &context)
{
    const Value *seed = fill.find("seed");
    if (!seed) {
        return Random::seedFor(context.name);
    }
    const auto number = evaluateNumber(seed->text, context.lookup);
    WARPGLASS_TRY(number);
    // Stored experiments depend on a seed below 2^63 being rounded to a double.
    const WideNumber kept = number->toDouble() < 0x1p63 ? number->toDouble() : *number;
    if (const auto bits = (WideNumber::parse(seed->text) ? kept : kept.trunc()).toUnsigned()) {
        return *bits;
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("The seed {} is not a whole number from 0 up to 2^64.", quotedText(seed->text)));
}

} // namespace warpglass
