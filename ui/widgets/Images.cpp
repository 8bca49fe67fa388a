#include "ui/widgets/Images.h"

#include "core/model/Column.h"
#include "core/model/Statistics.h"
#include "core/platform/FileWriter.h"

#include <QBuffer>

#include <fmt/format.h>

#include <cmath>

namespace warpglass::ui {
namespace {

constexpr double fullByte = 255;

bool isColour(std::size_t values)
{
    return values == 3 || values == 4;
}

QImage::Format formatOf(std::size_t channels)
{
    if (isColour(channels)) {
        return channels == 3 ? QImage::Format_RGB888 : QImage::Format_RGBA8888;
    }
    return QImage::Format_Grayscale8;
}

/// The values that become black and white.
std::pair<double, double> brightnessRange(const Buffer &buffer, ScalarKind kind)
{
    const Statistics statistics = statisticsOf(buffer);
    const double lowest = statistics.minimum.value_or(0);
    const double highest = statistics.maximum.value_or(0);
    if (lowest < 0 || highest > fullByte) {
        return {lowest, highest};
    }
    const bool isUnit = highest <= 1 && kind != ScalarKind::UInt8;
    return {0, isUnit ? 1 : fullByte};
}

uchar brightnessOf(double value, std::pair<double, double> range)
{
    const double share = (value - range.first) / (range.second - range.first);
    return std::isnan(share) ? 0 : static_cast<uchar>(std::lround(std::clamp(share, 0.0, 1.0) * fullByte));
}

} // namespace

Result<Buffer> bufferFromImage(const QImage &image, const Type &element, ImageChannels channels)
{
    const std::vector<Column> columns = columnsOf(element);
    if (columns.size() != 1 && !isColour(columns.size())) {
        return fail(ErrorCode::BadArgument, fmt::format("An image cannot be read as {}.", element.name),
                    "Use a plain number, or a type with three or four values such as uchar4.");
    }
    const std::size_t perPixel = columns.size() == 1 ? static_cast<std::size_t>(channels) : columns.size();
    const QImage pixels = image.convertToFormat(formatOf(perPixel));
    const std::size_t width = pixels.width();
    const std::size_t height = pixels.height();
    auto builder = BufferBuilder::create(element, height * width * perPixel / columns.size());
    WARPGLASS_TRY(builder);
    std::size_t scalar = 0;
    for (int row = 0; row < pixels.height(); ++row) {
        for (const uchar value : std::span(pixels.constScanLine(row), width * perPixel)) {
            const Column &column = columns[scalar % columns.size()];
            std::byte *target = builder->at(scalar++ / columns.size()) + column.offset;
            WARPGLASS_TRY(
                storeNumber(column.scalar, isFloating(column.scalar) ? value / fullByte : value, target));
        }
    }
    builder->setShape(perPixel == columns.size() ? std::vector{height, width}
                                                 : std::vector{height, width, perPixel});
    return std::move(*builder).finish();
}

Result<QImage> imageFromBuffer(const Buffer &buffer, std::size_t longestSide)
{
    const std::vector<Column> columns = columnsOf(buffer.element);
    if (buffer.shape.size() < 2 || columns.empty() || buffer.count() == 0) {
        return fail(ErrorCode::BadArgument, fmt::format("{} has no rows and columns.", buffer.name),
                    "Give it a shape, such as 'height, width'.");
    }
    const bool lastIsColour = buffer.shape.size() == 3 && columns.size() == 1 && isColour(buffer.shape[2]);
    const std::size_t width = lastIsColour ? buffer.shape[1] : buffer.shape.back();
    const std::size_t perPixel = lastIsColour ? buffer.shape[2] : columns.size();
    const std::size_t height = buffer.count() * columns.size() / perPixel / width;
    const std::size_t channels = isColour(perPixel) ? perPixel : 1;
    const std::size_t step = (std::max(width, height) - 1) / longestSide + 1;
    const auto range = brightnessRange(buffer, columns.front().scalar);

    QImage image(static_cast<int>((width - 1) / step + 1), static_cast<int>((height - 1) / step + 1),
                 formatOf(channels));
    for (int row = 0; row < image.height(); ++row) {
        uchar *line = image.scanLine(row);
        for (std::size_t place = 0; place < image.width() * channels; ++place) {
            const std::size_t scalar = (row * width + place / channels) * step * perPixel + place % channels;
            const Column &column = columns[scalar % columns.size()];
            line[place] = brightnessOf(numberAt(buffer, scalar / columns.size(), column), range);
        }
    }
    return image;
}

Result<> savePng(const QImage &image, const QString &path)
{
    QBuffer png;
    if (!image.save(&png, "PNG")) {
        return fail(ErrorCode::BadFile, "There is no picture to save.");
    }
    return platform::writeFile(path.toStdString(), png.data().toStdString());
}

} // namespace warpglass::ui
