#include "core/model/Statistics.h"

#include "core/model/Column.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpglass {
namespace {

/// Neumaier's compensated sum, with a scaled sum beside it for when the total passes the largest double.
class RunningMean
{
public:
    void add(double value)
    {
        const double next = m_sum + value;
        m_lost += std::abs(m_sum) >= std::abs(value) ? (m_sum - next) + value : (value - next) + m_sum;
        m_sum = next;
        m_scaledSum += value / scale;
    }

    double over(double count) const
    {
        return std::isfinite(m_sum) ? (m_sum + m_lost) / count : m_scaledSum / count * scale;
    }

private:
    static constexpr double scale = 0x1p64;

    double m_sum = 0;
    double m_lost = 0;
    double m_scaledSum = 0;
};

} // namespace

Statistics statisticsOf(const Buffer &buffer, const std::stop_token &stop)
{
    const std::vector<Column> columns = columnsOf(buffer.element);
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -minimum;
    RunningMean mean;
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
            mean.add(value);
        }
    }
    const std::uint64_t numbers = count * columns.size() - nans - unset;
    if (numbers == 0) {
        return {.nanCount = nans, .unsetCount = unset};
    }
    return {minimum, maximum, mean.over(static_cast<double>(numbers)), nans, unset};
}

} // namespace warpglass
