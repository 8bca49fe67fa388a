#include "ui/widgets/Chart.h"

#include "ui/widgets/Controls.h"

#include <qcustomplot.h>

namespace warpglass::ui {
namespace {

using Style = ChartSeries::Style;

/// Words the ticks of another ticker, or those that the axis lists, as the axis says.
template <class Ticker>
class WordedTicker : public Ticker
{
public:
    explicit WordedTicker(ChartAxis axis)
        : m_axis(std::move(axis))
    {
        this->setTickCount(4);
    }

protected:
    QString getTickLabel(double tick, const QLocale & /*locale*/, QChar /*format*/,
                         int /*precision*/) override
    {
        return m_axis.text(tick);
    }

    QVector<double> createTickVector(double step, const QCPRange &range) override
    {
        return m_axis.ticks.isEmpty() ? Ticker::createTickVector(step, range) : m_axis.ticks;
    }

private:
    ChartAxis m_axis;
};

QSharedPointer<QCPAxisTicker> tickerFor(const ChartAxis &axis)
{
    if (axis.scale == ChartAxis::Scale::Linear) {
        return QSharedPointer<WordedTicker<QCPAxisTicker>>::create(axis);
    }
    auto ticker = QSharedPointer<WordedTicker<QCPAxisTickerLog>>::create(axis);
    ticker->setLogBase(axis.scale == ChartAxis::Scale::Decades ? 10 : 2);
    return ticker;
}

void setUp(QCPAxis &drawn, const ChartAxis &axis, const QWidget &owner)
{
    const Colors &colors = Colors::of(owner.palette());
    const bool isLinear = axis.scale == ChartAxis::Scale::Linear;
    drawn.setScaleType(isLinear ? QCPAxis::stLinear : QCPAxis::stLogarithmic);
    drawn.setTicker(tickerFor(axis));
    drawn.setLabel(axis.title);
    drawn.setLabelFont(owner.font());
    drawn.setLabelColor(colors.muted);
    drawn.setLabelPadding(1);
    drawn.setPadding(2);
    drawn.setBasePen(colors.border);
    drawn.setTickPen(colors.border);
    drawn.setSubTicks(false);
    drawn.setTickLabelColor(colors.muted);
    drawn.setTickLabelFont(owner.font());
    drawn.grid()->setPen(blend(owner.palette().base().color(), colors.border, 0.45F));
    drawn.grid()->setZeroLinePen(Qt::NoPen);
    if (axis.range) {
        drawn.setRange(axis.range->first, axis.range->second);
        return;
    }
    drawn.rescale();
    if (isLinear && drawn.orientation() == Qt::Vertical) {
        double highest = 0;
        for (const QCPGraph *graph : drawn.graphs()) {
            bool hasValues = false;
            const double upper = graph->getValueRange(hasValues).upper;
            highest = hasValues ? std::max(highest, upper) : highest;
        }
        drawn.setRange(0, highest > 0 ? highest * 1.18 : 1);
    } else if (isLinear) {
        drawn.scaleRange(1.12);
    } else {
        // There is room above for a guide's name.
        drawn.setRange(drawn.range().lower / 1.5,
                       drawn.range().upper * (drawn.orientation() == Qt::Vertical ? 3 : 1.5));
    }
}

} // namespace

Chart::Chart(const QString &name)
{
    setAccessibleName(name);
    setMinimumSize(120, 70);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void Chart::setData(ChartData chart)
{
    m_chart = std::move(chart);
    rebuild();
}

QImage Chart::picture() const
{
    return m_canvas != nullptr ? m_canvas->toPixmap(0, 0, 2).toImage() : QImage();
}

bool Chart::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Show || type == QEvent::PaletteChange || type == QEvent::FontChange) {
        rebuild();
    } else if (type == QEvent::Resize && m_canvas != nullptr) {
        m_canvas->setGeometry(rect());
    } else if (type == QEvent::ToolTip) {
        const auto *help = static_cast<QHelpEvent *>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(textAt(help->pos())), this);
        return true;
    }
    return QWidget::event(event);
}

void Chart::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(Colors::of(palette()).muted);
    painter.drawText(rect().adjusted(12, 4, -12, -4), Qt::AlignCenter | Qt::TextWordWrap,
                     m_chart.placeholder);
}

void Chart::rebuild()
{
    if (!isVisible()) {
        return;
    }
    delete std::exchange(m_canvas, nullptr);
    update();
    if (m_chart.series.isEmpty()) {
        return;
    }
    m_canvas = new QCustomPlot(this);
    m_canvas->setFocusPolicy(Qt::NoFocus);
    m_canvas->setBackground(palette().base());
    m_canvas->axisRect()->setMinimumMargins({4, 10, 20, 2});
    int number = 0;
    for (const ChartSeries &series : std::as_const(m_chart.series)) {
        addSeries(series, series.style >= Style::Guide ? 0 : number++);
    }
    if (number > 1) {
        addLegend();
    }
    setUp(*m_canvas->xAxis, m_chart.x, *this);
    setUp(*m_canvas->yAxis, m_chart.y, *this);
    m_canvas->setGeometry(rect());
    m_canvas->show();
}

void Chart::addSeries(const ChartSeries &series, int number)
{
    const Colors &colors = Colors::of(palette());
    const std::array seriesColors{colors.accent,  colors.warning, colors.success,
                                  colors.builtin, colors.error,   palette().text().color()};
    constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                                QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond,
                                QCPScatterStyle::ssTriangleInverted};
    const QColor foreground = seriesColors.at(number % seriesColors.size());
    QCPGraph *graph = m_canvas->addGraph();
    graph->setName(series.name);
    graph->setPen(QPen(foreground, 2));
    for (const QPointF &point : series.points) {
        graph->addData(point.x(), point.y());
    }
    if (series.style == Style::Points) {
        graph->setScatterStyle({shapes.at(number % shapes.size()), foreground, foreground, 6});
    } else if (series.style == Style::Area) {
        graph->setPen(foreground);
        graph->setBrush(blend(palette().base().color(), foreground, 0.2F));
    } else if (series.style == Style::Mark) {
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(palette().text(), 2), colors.warning, 12});
        graph->removeFromLegend();
    } else if (series.style >= Style::Guide && !series.points.isEmpty()) {
        graph->setPen(QPen(colors.muted, 1, Qt::DashLine));
        graph->removeFromLegend();
        auto *label = new QCPItemText(m_canvas);
        label->setText(series.name);
        label->setFont(font());
        label->setColor(colors.muted);
        label->setClipToAxisRect(false);
        label->setPositionAlignment(Qt::AlignRight
                                    | (series.style == Style::Guide ? Qt::AlignBottom : Qt::AlignTop));
        label->position->setCoords(series.points.back());
    }
}

void Chart::addLegend()
{
    QCPLegend *legend = m_canvas->legend;
    legend->setVisible(true);
    legend->setFont(font());
    legend->setTextColor(palette().text().color());
    legend->setBrush(Qt::NoBrush);
    legend->setBorderPen(Qt::NoPen);
    legend->setIconSize(20, 12);
    legend->setRowSpacing(0);
    legend->setMargins({0, 6, 4, 0});
    // A cell of its own beside the axes, so that it covers no data. The empty one below keeps its rows
    // together.
    auto *column = new QCPLayoutGrid;
    m_canvas->plotLayout()->addElement(0, 1, column);
    column->addElement(0, 0, legend);
    column->addElement(1, 0, new QCPLayoutElement(m_canvas));
    column->setRowStretchFactor(0, 0.001);
    m_canvas->plotLayout()->setColumnStretchFactor(1, 0.001);
    m_canvas->plotLayout()->setColumnSpacing(0);
}

QString Chart::textAt(QPoint place) const
{
    QString text;
    double nearest = 3 * fontMetrics().height();
    for (const ChartSeries &series : m_canvas != nullptr ? m_chart.series : QList<ChartSeries>()) {
        for (const QPointF &point : series.points) {
            const QPointF drawn(m_canvas->xAxis->coordToPixel(point.x()),
                                m_canvas->yAxis->coordToPixel(point.y()));
            if (const double distance = QLineF(drawn, place).length(); distance <= nearest) {
                nearest = distance;
                text =
                    tr("%1: %2 at %3").arg(series.name, m_chart.y.text(point.y()), m_chart.x.text(point.x()));
            }
        }
    }
    return text;
}

} // namespace warpglass::ui
