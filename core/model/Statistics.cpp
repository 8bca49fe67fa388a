#include "core/model/Statistics.h"

#include "core/model/Column.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpglass {

Statistics statisticsOf(const Buffer &buffer, const std::stop_token &stop)
{
    const std::vector<Column> columns = columnsOf(buffer.element);
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -minimum;
    long double sum = 0;
    std::uint64_t nans = 0;
    std::uint64_t unset = 0;
    const std::size_t count = buffer.count();
    for (std::size_t index = 0; index < count && !stop.stop_requested(); ++index) {
        for (const Column &column : columns) {
            if (buffer.written && isUnset(buffer, index, column)) {
                ++unset;
                continue;
            }
            const double value = loadNumber(column.scalar, buffer.at(index) + column.offset);
            if (std::isnan(value)) {
                ++nans;
                continue;
            }
            minimum = std::min(minimum, value);
            maximum = std::max(maximum, value);
            sum += value;
        }
    }
    const std::uint64_t numbers = count * columns.size() - nans - unset;
    if (numbers == 0) {
        return {.nanCount = nans, .unsetCount = unset};
    }
    return {minimum, maximum, static_cast<double>(sum / numbers), nans, unset};
}

} // namespace warpglass
