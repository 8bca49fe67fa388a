#pragma once

#include "core/model/Buffer.h"
#include "core/model/Column.h"

#include <QList>
#include <QString>

#include <stop_token>

namespace warpglass::pictures {

enum class PlotKind { Line, Histogram, HeatMap, Image };

/// One scalar of each element of a buffer, before a run and perhaps after it.
struct PlotRequest
{
    PlotKind kind = PlotKind::Line;
    Buffer input;
    std::optional<Buffer> result;
    Column column;
    std::size_t element = 0;       ///< Decides the slice that a heat map shows of three dimensions.
    std::size_t longestSide = 512; ///< Of a heat map, in cells.
};

struct PlotSeries
{
    QList<double> x;
    QList<double> y; ///< NaN leaves a gap.
};

/// A rectangle of elements, thinned out to a size that can be drawn.
struct PlotField
{
    std::size_t firstElement = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    int columns = 0;
    int rows = 0;
    QList<double> values; ///< `columns` to a row.
};

/// What is drawn. Its size is bounded, whatever the buffer's.
struct PlotData
{
    PlotKind kind = PlotKind::Line;
    QString title;
    QString obstacle; ///< Why there is nothing to draw.

    PlotSeries series;
    PlotSeries before; ///< The input, when a line shows a result.
    std::size_t lastIndex = 0;
    double binWidth = 1;
    PlotField field;
};

/// Reads the whole buffer, so keep it off the UI thread. A long line keeps the extremes of each stretch,
/// so a single stray value still shows. An image gets only its title.
PlotData plotDataFor(const PlotRequest &request, const std::stop_token &stop = {});

} // namespace warpglass::pictures
