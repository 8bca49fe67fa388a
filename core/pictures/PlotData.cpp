#include "core/pictures/PlotData.h"

#include "core/data/QtText.h"

#include <QObject>

#include <bit>
#include <cmath>

namespace warpglass::pictures {
namespace {

constexpr std::size_t lineStretches = 1024;
constexpr int mostBins = 48;

struct ColumnValues
{
    const Buffer &buffer;
    const Column &column;

    std::size_t size() const { return buffer.count(); }
    double operator[](std::size_t index) const { return numberAt(buffer, index, column); }
};

PlotSeries lineOf(const ColumnValues &values, const std::stop_token &stop)
{
    PlotSeries line;
    const std::size_t stretch = values.size() / lineStretches + 1;
    for (std::size_t start = 0; start < values.size() && !stop.stop_requested(); start += stretch) {
        std::pair lowest{start, qQNaN()};
        std::pair highest = lowest;
        for (std::size_t index = start; index < std::min(start + stretch, values.size()); ++index) {
            if (const double value = values[index]; std::isfinite(value)) {
                lowest = value >= lowest.second ? lowest : std::pair(index, value);
                highest = value <= highest.second ? highest : std::pair(index, value);
            }
        }
        if (highest.first < lowest.first) {
            std::swap(lowest, highest);
        }
        line.x.append(static_cast<double>(lowest.first));
        line.y.append(lowest.second);
        if (highest.first != lowest.first) {
            line.x.append(static_cast<double>(highest.first));
            line.y.append(highest.second);
        }
    }
    return line;
}

void fillHistogram(PlotData &data, const ColumnValues &values, const std::stop_token &stop)
{
    double lowest = qInf();
    double highest = -qInf();
    for (const double extreme : lineOf(values, stop).y) {
        lowest = std::fmin(lowest, extreme);
        highest = std::fmax(highest, extreme);
    }
    if (lowest > highest || stop.stop_requested()) {
        data.obstacle = QObject::tr("There are no finite values.");
        return;
    }
    int bins = mostBins;
    data.binWidth = highest / bins - lowest / bins;
    if (!isFloating(values.column.scalar) || data.binWidth == 0) {
        // Whole numbers get bins of whole numbers, or some bins would hold more of them than others.
        data.binWidth = std::ceil((highest - lowest + 1) / bins);
        bins = static_cast<int>((highest - lowest) / data.binWidth) + 1;
        lowest -= 0.5;
    }
    for (int bin = 0; bin < bins; ++bin) {
        data.series.x.append(lowest + (bin + 0.5) * data.binWidth);
    }
    std::vector<double> counts(bins);
    for (std::size_t index = 0; index < values.size() && !stop.stop_requested(); ++index) {
        if (const double value = values[index]; std::isfinite(value)) {
            ++counts[static_cast<std::size_t>(std::min((value - lowest) / data.binWidth, bins - 1.0))];
        }
    }
    data.series.y = {counts.begin(), counts.end()};
}

void fillHeatMap(PlotData &data, const ColumnValues &values, const PlotRequest &request)
{
    const std::vector<std::size_t> &shape = values.buffer.shape;
    PlotField &field = data.field;
    if (shape.size() < 2) {
        field.width = std::bit_ceil(static_cast<std::size_t>(std::ceil(std::sqrt(values.size()))));
        field.height = (values.size() - 1) / field.width + 1;
        data.title += QObject::tr(", in rows of %1").arg(field.width);
    } else {
        field.width = shape.back();
        field.height = shape[shape.size() - 2];
        const std::size_t slice = std::min(request.element, values.size() - 1) / (field.width * field.height);
        field.firstElement = slice * field.width * field.height;
        data.title += shape.size() > 2 ? QObject::tr(", slice %1").arg(slice) : QString();
    }
    field.columns = static_cast<int>(std::min(field.width, request.longestSide));
    field.rows = static_cast<int>(std::min(field.height, request.longestSide));
    for (int row = 0; row < field.rows; ++row) {
        const std::size_t rowStart = field.firstElement + row * field.height / field.rows * field.width;
        for (int column = 0; column < field.columns; ++column) {
            const std::size_t index = rowStart + column * field.width / field.columns;
            field.values.append(index < values.size() && std::isfinite(values[index]) ? values[index]
                                                                                      : qQNaN());
        }
    }
}

} // namespace

PlotData plotDataFor(const PlotRequest &request, const std::stop_token &stop)
{
    const ColumnValues values{request.result ? *request.result : request.input, request.column};
    const bool namesColumn = !request.column.path.empty() && request.kind != PlotKind::Image;
    const QString name = qtText(values.buffer.name + (namesColumn ? '.' + request.column.path : ""));
    PlotData data{request.kind,
                  (request.result ? QObject::tr("%1, result") : QObject::tr("%1, input")).arg(name)};
    if (values.size() == 0) {
        data.obstacle = QObject::tr("There are no values.");
        return data;
    }
    data.lastIndex = values.size() - 1;
    switch (request.kind) {
    case PlotKind::Line:
        data.series = lineOf(values, stop);
        if (request.result) {
            data.before = lineOf({request.input, request.column}, stop);
            data.title += QObject::tr(" (input dashed)");
        }
        break;
    case PlotKind::Histogram:
        fillHistogram(data, values, stop);
        break;
    case PlotKind::HeatMap:
        fillHeatMap(data, values, request);
        break;
    case PlotKind::Image:
        break;
    }
    return data;
}

} // namespace warpglass::pictures
