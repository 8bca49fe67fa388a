#include "core/pictures/PlotDrawing.h"

#include <algorithm>
#include <cmath>

namespace warpglass::pictures {
namespace {

QString valueLabel(double value)
{
    return QString::number(value, 'g', 4);
}

} // namespace

PlotDrawing::PlotDrawing(PlotData plot)
    : m_plot(std::move(plot))
{
    for (const double value : m_plot.series.y + m_plot.before.y + m_plot.field.values) {
        m_lowest = std::fmin(m_lowest, value);
        m_highest = std::fmax(m_highest, value);
    }
}

Wording PlotDrawing::wording() const
{
    Wording wording{m_plot.title};
    if (m_plot.kind != PlotKind::HeatMap) {
        return wording;
    }
    const PlotField &field = m_plot.field;
    if (std::cmp_less(field.values.size(), field.width * field.height)) {
        wording.subtitle = tr("A sample of %1 × %2 elements.").arg(field.rows).arg(field.columns);
    }
    for (const double value : {m_lowest, m_lowest / 2 + m_highest / 2, m_highest}) {
        wording.legend += {valueLabel(value), [this, value](Canvas &canvas, const QRectF &place) {
                               canvas.fillRect(place, palette().heat(shareOf(value)));
                           }};
    }
    return wording;
}

void PlotDrawing::draw(Canvas &canvas) const
{
    if (m_plot.kind == PlotKind::HeatMap) {
        drawHeatMap(canvas);
        return;
    }
    const double labelWidth =
        std::max(surface().widthOf(valueLabel(m_lowest)), surface().widthOf(valueLabel(m_highest)));
    const QRectF frame = area().adjusted(labelWidth + 10, lineHeight() / 2, -4, -1.5 * lineHeight());
    drawAxes(canvas, frame);
    drawSeries(canvas, frame, m_plot.before, {.stroke = palette().muted, .isDashed = true});
    drawSeries(canvas, frame, m_plot.series, {.stroke = palette().accent, .strokeWidth = 1.5});
}

/// Halves keep the difference of two huge doubles finite.
double PlotDrawing::shareOf(double value) const
{
    return m_highest > m_lowest ? (value / 2 - m_lowest / 2) / (m_highest / 2 - m_lowest / 2) : 0.5;
}

void PlotDrawing::drawAxes(Canvas &canvas, const QRectF &frame) const
{
    canvas.drawRect(frame, {.stroke = palette().border}, 0);
    for (const double value : {m_lowest, m_highest}) {
        const double y = frame.bottom() - shareOf(value) * frame.height();
        canvas.drawText({area().left(), y - lineHeight() / 2, frame.left() - area().left() - 6, lineHeight()},
                        valueLabel(value), {palette().muted, Qt::AlignRight});
    }
    const QRectF below(frame.left(), frame.bottom() + 4, frame.width(), lineHeight());
    canvas.drawText(below, "0", {palette().muted, Qt::AlignLeft});
    canvas.drawText(below, tr("index"), {palette().muted});
    canvas.drawText(below, QString::number(m_plot.lastIndex), {palette().muted, Qt::AlignRight});
}

/// A value that is not finite leaves a gap.
void PlotDrawing::drawSeries(Canvas &canvas, const QRectF &frame, const PlotSeries &series,
                             const ShapeStyle &style) const
{
    const double step = frame.width() / static_cast<double>(std::max<std::size_t>(m_plot.lastIndex, 1));
    QList<QPointF> points;
    for (qsizetype index = 0; index <= series.x.size(); ++index) {
        if (index < series.x.size() && std::isfinite(series.y[index])) {
            points += {frame.left() + series.x[index] * step,
                       frame.bottom() - shareOf(series.y[index]) * frame.height()};
            continue;
        }
        if (points.size() == 1) {
            canvas.drawCircle(points.front(), 1.5, {.fill = style.stroke});
        } else if (!points.isEmpty()) {
            canvas.drawLines(points, style);
        }
        points.clear();
    }
}

void PlotDrawing::drawHeatMap(Canvas &canvas) const
{
    const PlotField &field = m_plot.field;
    const double side = std::floor(
        std::min({area().width() / field.columns, area().height() / field.rows, 2 * lineHeight()}));
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            const double value = field.values[row * field.columns + column];
            canvas.fillRect({area().topLeft() + QPointF(column, row) * side, QSizeF(side, side)},
                            std::isfinite(value) ? palette().heat(shareOf(value)) : palette().border);
        }
    }
}

} // namespace warpglass::pictures
