#pragma once

#include "core/pictures/Drawing.h"
#include "core/pictures/PlotData.h"

namespace warpglass::pictures {

/// A line or a heat map that stands still. The window has a plotting widget for the same data, which zooms.
class PlotDrawing : public Drawing
{
public:
    explicit PlotDrawing(PlotData plot);

    /// False if no value is finite.
    bool hasValues() const { return m_lowest <= m_highest; }

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    /// 0 for the lowest value and 1 for the highest.
    double shareOf(double value) const;
    void drawAxes(Canvas &canvas, const QRectF &frame) const;
    void drawSeries(Canvas &canvas, const QRectF &frame, const PlotSeries &series,
                    const ShapeStyle &style) const;
    void drawHeatMap(Canvas &canvas) const;

    PlotData m_plot;
    double m_lowest = qInf();
    double m_highest = -qInf();
};

} // namespace warpglass::pictures
