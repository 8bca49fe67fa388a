#include "ui/program/CallsView.h"

#include "core/report/TimelineText.h"
#include "ui/document/Selection.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/PainterCanvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace warpglass::ui {

CallsView::CallsView(Selection &selection)
    : m_selection(selection)
{
    onEvents(this, {QEvent::FontChange}, [this] { layOut(); });
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    connect(&selection, &Selection::callPicked, this, &CallsView::followSelection);
    layOut();
}

void CallsView::showRecord(std::shared_ptr<const experiment::RunRecord> record)
{
    m_record = std::move(record);
    layOut();
}

const Timeline &CallsView::timeline() const
{
    static const Timeline none;
    return m_record ? m_record->program->timeline : none;
}

void CallsView::layOut()
{
    m_drawing.setSurface(surfaceOf(*this, {}));
    m_drawing.setTimeline(timeline(), m_record && m_record->outcome ? m_record->outcome->findings
                                                                    : std::vector<Finding>());
    resizeEvent(nullptr);
    viewport()->update();
}

QPoint CallsView::scrolled() const
{
    return {horizontalScrollBar()->value(), verticalScrollBar()->value()};
}

void CallsView::followScrolling()
{
    m_drawing.setSurface(surfaceOf(*this, QRect(scrolled(), viewport()->size())));
}

void CallsView::resizeEvent(QResizeEvent * /*event*/)
{
    const auto setRange = [this](QScrollBar *bar, int whole, int room) {
        bar->setRange(0, whole - room);
        bar->setPageStep(room);
        bar->setSingleStep(qRound(m_drawing.rowHeight()));
    };
    const QSize whole = m_drawing.size().toSize();
    setRange(horizontalScrollBar(), whole.width(), viewport()->width());
    setRange(verticalScrollBar(), whole.height(), viewport()->height());
}

QRect CallsView::rectOf(std::size_t call) const
{
    return m_drawing.rectOf(call).toRect().translated(-scrolled());
}

std::optional<std::size_t> CallsView::callAt(QPoint point)
{
    followScrolling();
    return m_drawing.callAt(point + scrolled());
}

void CallsView::followSelection()
{
    if (const auto picked = m_selection.call(); picked && *picked < timeline().calls.size()) {
        const QRect rect = rectOf(*picked);
        const int margin = qRound(m_drawing.rowHeight());
        const auto shortfall = [](int begin, int end, int first, int last) {
            return begin < first ? begin - first : std::max(end - last, 0);
        };
        horizontalScrollBar()->setValue(horizontalScrollBar()->value()
                                        + shortfall(rect.left() - margin, rect.right() + margin,
                                                    qRound(m_drawing.namesWidth()), viewport()->width()));
        verticalScrollBar()->setValue(verticalScrollBar()->value()
                                      + shortfall(rect.top(), rect.bottom(), 0, viewport()->height()));
    }
    viewport()->update();
}

void CallsView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(viewport());
    if (timeline().calls.empty()) {
        painter.setPen(Colors::of(palette()).muted);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("The program's allocations, copies, launches and waits appear here."));
        return;
    }
    followScrolling();
    m_drawing.setPicked(m_selection.call());
    painter.translate(-scrolled());
    PainterCanvas canvas(painter);
    m_drawing.draw(canvas);
}

void CallsView::mousePressEvent(QMouseEvent *event)
{
    if (const auto call = callAt(event->pos())) {
        m_selection.pickCall(call);
    }
}

void CallsView::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (callAt(event->pos())) {
        emit activated();
    }
}

void CallsView::keyPressEvent(QKeyEvent *event)
{
    const auto count = std::ssize(timeline().calls);
    const auto picked = static_cast<std::ptrdiff_t>(m_selection.call().value_or(0));
    const QMap<int, std::ptrdiff_t> targets{
        {Qt::Key_Left, picked - 1}, {Qt::Key_Right, picked + 1}, {Qt::Key_Home, 0}, {Qt::Key_End, count - 1}};
    if (count != 0 && targets.contains(event->key())) {
        m_selection.pickCall(std::clamp<std::ptrdiff_t>(targets[event->key()], 0, count - 1));
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit activated();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

bool CallsView::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto &help = *static_cast<QHelpEvent *>(event);
    const auto call = callAt(help.pos());
    QToolTip::showText(
        help.globalPos(),
        call ? plainToolTip(qtText(describeCall(timeline().calls[*call], *m_record))) : QString(), this);
    return true;
}

} // namespace warpglass::ui
