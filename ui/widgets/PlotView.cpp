#include "ui/widgets/PlotView.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <qcustomplot.h>

namespace warpglass::ui {
namespace {

constexpr int mostTicks = 4;

/// From dark blue to yellow with steadily rising lightness, which any eye and any printer can follow.
QCPColorGradient heatGradient()
{
    QCPColorGradient gradient;
    gradient.setColorStops({{0.0, 0x1b1f5e}, {0.35, 0x2a6f9e}, {0.7, 0x5fbf9a}, {1.0, 0xfcea5c}});
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    return gradient;
}

void setTicks(QCPAxis *axis, bool wholeNumbers)
{
    QSharedPointer<QCPAxisTicker> ticker(new QCPAxisTicker);
    if (wholeNumbers) {
        auto *whole = new QCPAxisTickerFixed;
        whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        ticker.reset(whole);
    }
    ticker->setTickCount(mostTicks);
    axis->setTicker(ticker);
}

void styleAxis(QCPAxis *axis, const QPalette &palette, const QFont &font)
{
    const Colors &colors = Colors::of(palette);
    axis->setBasePen(colors.border);
    axis->setTickPen(colors.border);
    axis->setSubTicks(false);
    axis->setTickLabelColor(colors.muted);
    axis->setTickLabelFont(font);
    axis->grid()->setPen(blend(palette.base().color(), colors.border, 0.45F));
    axis->grid()->setZeroLinePen(colors.border);
}

/// Qt is very slow to draw a long zigzag with a pen that is wider than a pixel.
bool isCalm(const pictures::PlotSeries &line)
{
    constexpr int mostTurns = 128;
    int turns = 0;
    for (qsizetype index = 2; index < line.y.size(); ++index) {
        turns += (line.y[index] - line.y[index - 1]) * (line.y[index - 1] - line.y[index - 2]) < 0 ? 1 : 0;
    }
    return turns <= mostTurns;
}

/// The edges of `cells` equal cells over `extent` elements, given as QCPColorMap wants: by their centres.
QCPRange cellCentres(std::size_t extent, int cells)
{
    const double half = 0.5 * static_cast<double>(extent) / cells;
    return {half - 0.5, static_cast<double>(extent) - 0.5 - half};
}

} // namespace

PlotView::PlotView()
    : m_canvas(new QCustomPlot)
    , m_title(new QCPTextElement(m_canvas))
{
    onEvents(this, {QEvent::PaletteChange, QEvent::FontChange}, [this] { rebuild(); });
    setAccessibleName(tr("Plot"));
    m_canvas->setFocusPolicy(Qt::NoFocus);
    m_canvas->setLocale(QLocale::c());
    m_canvas->setPlottingHint(QCP::phImmediateRefresh, false); // It is painted with the rest of the window.
    m_canvas->plotLayout()->insertRow(0);
    m_canvas->plotLayout()->addElement(0, 0, m_title);
    m_canvas->plotLayout()->setRowSpacing(0);
    m_canvas->axisRect()->setMinimumMargins({8, 6, 18, 4});
    m_title->setMargins({0, 4, 0, 0});
    flushColumn(this, {m_canvas});
    connect(m_canvas, &QCustomPlot::beforeReplot, this, &PlotView::fitLabels);
    connect(m_canvas, &QCustomPlot::mousePress, this, [this](QMouseEvent *event) { pickAt(event->pos()); });
    rebuild();
}

void PlotView::setPlot(Plot plot)
{
    m_plot = std::move(plot);
    rebuild();
}

void PlotView::markElement(std::optional<std::size_t> element)
{
    if (std::exchange(m_marked, element) != element) {
        placeMark();
    }
}

void PlotView::highlightElements(const std::set<std::uint64_t> &elements)
{
    if (m_highlighted != elements) {
        m_highlighted = elements;
        rebuild();
    }
}

QImage PlotView::picture() const
{
    return m_plot.kind == PlotKind::Image ? m_plot.image : m_canvas->toPixmap(0, 0, 2).toImage();
}

void PlotView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(palette().placeholderText().color());
    const QRect inside = rect().adjusted(8, 4, -8, -8);
    if (m_plot.image.isNull()) {
        painter.drawText(inside, Qt::AlignCenter | Qt::TextWordWrap, m_plot.obstacle);
        return;
    }
    painter.drawText(inside, Qt::AlignHCenter | Qt::AlignTop, m_plot.title);
    const QRect room = inside.adjusted(0, fontMetrics().height() + 4, 0, 0);
    QRect target({}, m_plot.image.size().scaled(room.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    target.moveCenter(room.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform, target.width() < m_plot.image.width());
    painter.drawImage(target, m_plot.image);
}

void PlotView::rebuild()
{
    m_canvas->clearPlottables();
    if (m_scale) {
        m_canvas->plotLayout()->remove(std::exchange(m_scale, nullptr));
        m_canvas->plotLayout()->simplify();
    }
    const bool hasAxes = !m_plot.series.x.isEmpty() || !m_plot.field.values.isEmpty();
    m_canvas->setVisible(hasAxes);
    if (hasAxes && m_plot.kind == PlotKind::Line) {
        addLines();
    } else if (hasAxes && m_plot.kind == PlotKind::Histogram) {
        addHistogram();
    } else if (hasAxes) {
        addHeatMap();
    }
    addHighlights();
    styleAxes();
    placeMark();
    update();
}

void PlotView::styleAxes()
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    m_canvas->setBackground(palette().base());

    m_title->setFont(small);
    m_title->setTextColor(palette().placeholderText().color());
    for (QCPAxis *axis : {m_canvas->xAxis, m_canvas->yAxis, m_scale ? m_scale->axis() : nullptr}) {
        if (axis) {
            styleAxis(axis, palette(), small);
        }
    }
    setTicks(m_canvas->xAxis, m_plot.kind != PlotKind::Histogram);
    setTicks(m_canvas->yAxis, m_plot.kind != PlotKind::Line);
    m_canvas->yAxis->setRangeReversed(m_plot.kind == PlotKind::HeatMap);
}

void PlotView::fitLabels()
{
    const QFontMetrics metrics(m_title->font());
    m_title->setText(metrics.elidedText(m_plot.title, Qt::ElideRight, width() - 12));
    // The labels of the other axis, and of a colour scale, take about one tick's room each.
    const int roomForTicks = width() / metrics.horizontalAdvance("000000") - (m_scale ? 2 : 1);
    m_canvas->xAxis->ticker()->setTickCount(std::clamp(roomForTicks, 2, mostTicks));
}

void PlotView::addLines()
{
    constexpr qsizetype mostDots = 64;
    const Colors &colors = Colors::of(palette());
    const bool isSparse = m_plot.series.x.size() <= mostDots;
    QCPGraph *before = m_canvas->addGraph();
    before->setData(m_plot.before.x, m_plot.before.y, true);
    before->setPen(QPen(colors.muted, 1, Qt::DashLine));
    QCPGraph *line = m_canvas->addGraph();
    line->setData(m_plot.series.x, m_plot.series.y, true);
    line->setPen(QPen(colors.accent, isCalm(m_plot.series) ? 2 : 0));
    line->setScatterStyle(QCPScatterStyle(isSparse ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 5));
    m_canvas->xAxis->setRange(0, 1);
    m_canvas->yAxis->setRange(-1, 1);
    m_canvas->rescaleAxes();
    m_canvas->xAxis->scaleRange(1.04);
    m_canvas->yAxis->scaleRange(1.1);
}

void PlotView::addHistogram()
{
    auto *bars = new QCPBars(m_canvas->xAxis, m_canvas->yAxis);
    bars->setData(m_plot.series.x, m_plot.series.y, true);
    bars->setWidth(m_plot.binWidth * 0.88);
    bars->setPen(Qt::NoPen);
    bars->setBrush(Colors::of(palette()).accent);
    m_canvas->xAxis->setRange(m_plot.series.x.front() - m_plot.binWidth,
                              m_plot.series.x.back() + m_plot.binWidth);
    m_canvas->yAxis->setRange(0, 1.05 * std::ranges::max(m_plot.series.y));
}

void PlotView::addHeatMap()
{
    const pictures::PlotField &field = m_plot.field;
    auto *map = new QCPColorMap(m_canvas->xAxis, m_canvas->yAxis);
    // A single row or column is drawn twice, since a map has no extent with fewer than two.
    const int columns = std::max(field.columns, 2);
    const int rows = std::max(field.rows, 2);
    map->data()->setSize(columns, rows);
    map->data()->setRange(cellCentres(field.width, columns), cellCentres(field.height, rows));
    QCPRange range;
    range.lower = qInf();
    range.upper = -qInf();
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const double value = field.values[row % field.rows * field.columns + column % field.columns];
            map->data()->setCell(column, row, value);
            range.lower = std::fmin(range.lower, value);
            range.upper = std::fmax(range.upper, value);
        }
    }
    m_scale = new QCPColorScale(m_canvas);
    m_canvas->plotLayout()->addElement(1, 1, m_scale);
    m_scale->setBarWidth(10);
    m_scale->setMinimumMargins({0, 6, 4, fontMetrics().height() + 4});
    for (QCPAxis *edge : m_scale->axis()->axisRect()->axes()) {
        edge->setBasePen(Qt::NoPen);
    }
    setTicks(m_scale->axis(), false);
    map->setColorScale(m_scale);
    map->setGradient(heatGradient());
    map->setInterpolate(false);
    map->setDataRange(range.lower == range.upper ? QCPRange(range.lower - 1, range.upper + 1) : range);
    m_canvas->xAxis->setRange(-0.5, static_cast<double>(field.width) - 0.5);
    m_canvas->yAxis->setRange(-0.5, static_cast<double>(field.height) - 0.5);
}

/// Dots on a heat map's cells, or ticks along the foot of a line.
void PlotView::addHighlights()
{
    const pictures::PlotField &field = m_plot.field;
    const bool isMap = m_plot.kind == PlotKind::HeatMap && field.width > 0;
    if (m_highlighted.empty() || (!isMap && m_plot.kind != PlotKind::Line)) {
        return;
    }
    auto *lights = new QCPCurve(m_canvas->xAxis, m_canvas->yAxis);
    for (auto element = m_highlighted.lower_bound(field.firstElement); element != m_highlighted.end();
         ++element) {
        const std::uint64_t place = *element - field.firstElement;
        const std::uint64_t row = isMap ? place / field.width : 0;
        lights->addData(static_cast<double>(isMap ? place % field.width : place),
                        isMap ? static_cast<double>(row) : m_canvas->yAxis->range().lower);
    }
    constexpr std::size_t mostLargeDots = 16;
    const QColor orange(0xff5a1f);
    lights->setLineStyle(QCPCurve::lsNone);
    lights->setScatterStyle(isMap ? QCPScatterStyle(QCPScatterStyle::ssSquare, QColor(Qt::white), orange,
                                                    m_highlighted.size() <= mostLargeDots ? 8 : 5)
                                  : QCPScatterStyle(QCPScatterStyle::ssDiamond, orange, orange, 12));
}

void PlotView::placeMark()
{
    m_canvas->clearItems();
    const pictures::PlotField &field = m_plot.field;
    const QPen pen(Colors::of(palette()).warning, 1.5);
    if (m_marked && m_plot.kind == PlotKind::Line) {
        auto *line = new QCPItemStraightLine(m_canvas);
        line->point1->setCoords(static_cast<double>(*m_marked), 0);
        line->point2->setCoords(static_cast<double>(*m_marked), std::abs(m_canvas->yAxis->range().size()));
        line->setPen(pen);
    } else if (m_marked && field.width > 0 && *m_marked >= field.firstElement) {
        const std::size_t place = *m_marked - field.firstElement;
        const std::size_t row = place / field.width;
        auto *ring = new QCPItemTracer(m_canvas);
        ring->position->setCoords(static_cast<double>(place % field.width), static_cast<double>(row));
        ring->setStyle(QCPItemTracer::tsCircle);
        ring->setSize(9);
        ring->setPen(QPen(Qt::black, 1.5));
        ring->setBrush(QColor(Qt::white));
    }
    m_canvas->replot(QCustomPlot::rpQueuedReplot);
}

void PlotView::pickAt(QPoint point)
{
    if (!m_canvas->axisRect()->rect().contains(point) || m_plot.kind == PlotKind::Histogram) {
        return;
    }
    const auto nearest = [](double coordinate) {
        return static_cast<std::size_t>(std::max(coordinate + 0.5, 0.0));
    };
    const std::size_t x = nearest(m_canvas->xAxis->pixelToCoord(point.x()));
    const pictures::PlotField &field = m_plot.field;
    if (m_plot.kind == PlotKind::Line) {
        emit elementPicked(x);
    } else {
        const std::size_t y = nearest(m_canvas->yAxis->pixelToCoord(point.y()));
        emit elementPicked(field.firstElement + y * field.width + std::min(x, field.width - 1));
    }
}

} // namespace warpglass::ui
