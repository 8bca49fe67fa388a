#include "core/experiment/Comparison.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace warpglass::experiment {
namespace {

std::string explain(const Comparison &comparison, std::size_t element, const Column &column)
{
    const Tolerance tolerance = comparison.tolerance;
    const double wanted = loadNumber(column.scalar, comparison.expected.at(element) + column.offset);
    const double allowed = tolerance.absolute + tolerance.relative * std::abs(wanted);
    return fmt::format("{} is {}, but {}{} was expected ({} of {} {} wrong).",
                       cellText(comparison.actual.name, {element, column.path}, comparison.actual.shape),
                       formatCell(comparison.actual, element, column),
                       column.format(comparison.expected.at(element)),
                       allowed > 0 && std::isfinite(allowed) ? fmt::format(" ± {:.3g}", allowed) : "",
                       groupedText(comparison.wrongCount), countText(comparison.cellCount, "value"),
                       comparison.wrongCount == 1 ? "is" : "are");
}

} // namespace

bool Comparison::isWrong(std::size_t element, const Column &column) const
{
    if (isUnset(actual, element, column)) {
        return !isUnset(expected, element, column);
    }
    const std::byte *actualBytes = actual.at(element) + column.offset;
    const std::byte *wantedBytes = expected.at(element) + column.offset;
    const double value = loadNumber(column.scalar, actualBytes);
    const double wanted = loadNumber(column.scalar, wantedBytes);
    if (!std::isfinite(value) || !std::isfinite(wanted)) {
        return value != wanted && !(std::isnan(value) && std::isnan(wanted));
    }
    const auto integer = loadInteger64(column.scalar, actualBytes);
    const double difference =
        integer ? static_cast<double>(*integer - *loadInteger64(column.scalar, wantedBytes)) : value - wanted;
    return std::abs(difference) > tolerance.absolute + tolerance.relative * std::abs(wanted);
}

Result<> checkComparable(const Buffer &actual, const Buffer &expected)
{
    if (actual.count() != expected.count()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} has {}, but its expectation has {}.", actual.name,
                                countText(actual.count(), "element"), groupedText(expected.count())));
    }
    if (columnsOf(actual.element).empty()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} holds no numbers that could be compared.", actual.name));
    }
    return {};
}

Result<Comparison> compareBuffers(const Buffer &actual, const Buffer &expected, Tolerance tolerance,
                                  const Progress &progress)
{
    WARPGLASS_TRY(checkComparable(actual, expected));
    const std::size_t count = actual.count();
    const std::vector<Column> columns = columnsOf(actual.element);
    Comparison comparison{actual, expected, tolerance, count * columns.size()};
    const Column *firstColumn = nullptr;
    constexpr std::size_t stride = 1 << 14;
    for (std::size_t start = 0; start < count; start += stride) {
        WARPGLASS_TRY(progress.reach("Checking " + actual.name, start, count));
        const std::size_t end = std::min(start + stride, count);
        if (!actual.written
            && std::memcmp(actual.at(start), expected.at(start), (end - start) * actual.element.size) == 0) {
            continue;
        }
        for (std::size_t cell = start * columns.size(); cell < end * columns.size(); ++cell) {
            const Column &column = columns[cell % columns.size()];
            if (comparison.isWrong(cell / columns.size(), column) && comparison.wrongCount++ == 0) {
                comparison.firstWrong = {cell / columns.size(), column.path};
                firstColumn = &column;
            }
        }
    }
    comparison.message = firstColumn ? explain(comparison, comparison.firstWrong->element, *firstColumn)
                                     : fmt::format("{} is as expected ({}).", actual.name,
                                                   countText(comparison.cellCount, "value"));
    return comparison;
}

} // namespace warpglass::experiment
