#include "ui/debugger/TimelineBar.h"

#include "ui/document/DebugSession.h"
#include "ui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyle>

namespace warpglass::ui {
namespace {

constexpr double mostPositions = 1'000'000;

double shareOf(Moment moment, const DebugView &view)
{
    return static_cast<double>(moment) / std::max(static_cast<double>(view.horizon), 1.0);
}

} // namespace

TimelineBar::TimelineBar(DebugSession &debugging)
    : QSlider(Qt::Horizontal)
    , m_debugging(debugging)
{
    setAccessibleName(tr("Timeline"));
    setToolTip(tr("Drag to go to any moment, earlier or later"));
    connect(&debugging, &DebugSession::stopped, this, &TimelineBar::refresh);
    connect(this, &QSlider::valueChanged, this, &TimelineBar::goToValue);
}

void TimelineBar::refresh()
{
    if (isSliderDown() || m_debugging.isBusy()) {
        return;
    }
    const DebugView &view = m_debugging.stop()->view;
    const QSignalBlocker quiet(this);
    setMaximum(static_cast<int>(std::min(static_cast<double>(view.horizon), mostPositions)));
    setSingleStep(std::max(maximum() / 1000, 1));
    setPageStep(std::max(maximum() / 20, 1));
    setValue(qRound(shareOf(view.now, view) * maximum()));
    update();
}

void TimelineBar::goToValue(int value)
{
    if (const client::DebugStop *stop = m_debugging.stop()) {
        const double moment = static_cast<double>(stop->view.horizon) * value / maximum();
        m_debugging.perform(moves::ToMoment{static_cast<Moment>(std::llround(moment))});
    }
}

int TimelineBar::handleWidth() const
{
    return style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
}

void TimelineBar::paintEvent(QPaintEvent *event)
{
    QSlider::paintEvent(event);
    const client::DebugStop *stop = m_debugging.stop();
    if (stop == nullptr) {
        return;
    }
    QPainter painter(this);
    for (const DatedFinding &dated : stop->view.findings) {
        const double x = handleWidth() / 2.0 + shareOf(dated.moment, stop->view) * (width() - handleWidth());
        painter.fillRect(QRectF(x - 1, 0, 2, height()), Colors::of(palette()).error);
    }
}

/// The handle jumps to a click, as in a video player.
void TimelineBar::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::LeftButton) {
        setValue(QStyle::sliderValueFromPosition(0, maximum(), event->pos().x() - handleWidth() / 2,
                                                 width() - handleWidth()));
    }
    QSlider::mousePressEvent(event);
}

} // namespace warpglass::ui
