#include "ui/program/CallsView.h"

#include "core/base/Wording.h"
#include "ui/document/Selection.h"
#include "ui/program/CallStyle.h"
#include "ui/widgets/Controls.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace warpglass::ui {
namespace {

constexpr int callPadding = 6;

/// Its colour and its row say the rest.
QString labelOf(const ProgramCall &call)
{
    const QString function = qtText(call.function).remove("cuda");
    if (call.launch || call.kind == CallKind::Range
        || (call.kind == CallKind::Copy && !call.subject.empty())) {
        return qtText(call.launch ? call.title() : call.subject);
    }
    return call.subject.empty() ? function : function + ' ' + qtText(call.subject);
}

bool isBlamed(const ProgramCall &call, const std::vector<Finding> &findings)
{
    return std::ranges::any_of(findings, [&call](const Finding &finding) {
        if (finding.launch) {
            return call.launch && call.launch->number == finding.launch->index;
        }
        return call.stream && call.location
               && (call.location == finding.location || call.location == finding.otherLocation);
    });
}

} // namespace

QString describeCall(const ProgramCall &call, const experiment::RunRecord &record)
{
    QStringList parts{qtText(call.title())};
    if (call.launch) {
        parts.front().prepend(CallsView::tr("Launch %1: ").arg(call.launch->number + 1));
    } else if (!call.writes.empty()) {
        parts += qtText(bytesText(call.writes.front().end - call.writes.front().begin));
    }
    if (call.location) {
        parts += qtText(toText(call.location));
    }
    if (!record.device->id.isSimulator()) {
        parts += qtText(durationText(call.end - call.begin));
    }
    return parts.join(", ");
}

CallsView::CallsView(Selection &selection)
    : m_selection(selection)
{
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    connect(&selection, &Selection::callPicked, this, &CallsView::followSelection);
}

void CallsView::showRecord(std::shared_ptr<const experiment::RunRecord> record)
{
    m_record = std::move(record);
    m_hasFinding.clear();
    for (const ProgramCall &call : timeline().calls) {
        m_hasFinding.push_back(isBlamed(call, m_record->outcome->findings));
    }
    layOut();
}

const Timeline &CallsView::timeline() const
{
    static const Timeline none;
    return m_record ? m_record->program->timeline : none;
}

int CallsView::rowHeight() const
{
    return fontMetrics().height() + 2 * callPadding;
}

void CallsView::layOut()
{
    const int widest = 16 * fontMetrics().height();
    QHash<QString, int> widths; // A loop makes the same calls again and again.
    m_edges = {0};
    for (const ProgramCall &call : timeline().calls) {
        const QString label = labelOf(call);
        int &width = widths[label];
        width =
            width != 0 ? width : std::min(fontMetrics().horizontalAdvance(label), widest) + 3 * callPadding;
        m_edges.push_back(m_edges.back() + width
                          + (m_hasFinding[m_edges.size() - 1] ? fontMetrics().height() : 0));
    }
    m_namesWidth = fontMetrics().horizontalAdvance(tr("Host"));
    for (const std::string &name : timeline().streams) {
        m_namesWidth =
            std::max(m_namesWidth, std::min(fontMetrics().horizontalAdvance(qtText(name)), widest));
    }
    m_namesWidth += 3 * callPadding;
    resizeEvent(nullptr);
    viewport()->update();
}

void CallsView::resizeEvent(QResizeEvent * /*event*/)
{
    const QSize room = viewport()->size() - QSize(m_namesWidth, 0);
    const int rows = static_cast<int>(timeline().streams.size()) + 1;
    horizontalScrollBar()->setRange(0, m_edges.back() - room.width());
    horizontalScrollBar()->setPageStep(room.width());
    horizontalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setRange(0, rows * rowHeight() - room.height());
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setSingleStep(rowHeight());
}

void CallsView::changeEvent(QEvent *event)
{
    QAbstractScrollArea::changeEvent(event);
    if (event->type() == QEvent::FontChange) {
        layOut();
    }
}

QRect CallsView::rectOf(std::size_t call) const
{
    const std::optional<std::uint32_t> stream = timeline().calls[call].stream;
    const int row = stream ? static_cast<int>(*stream) + 1 : 0;
    const QRect cell(m_edges[call], row * rowHeight(), m_edges[call + 1] - m_edges[call], rowHeight());
    return cell.translated(m_namesWidth - horizontalScrollBar()->value(), -verticalScrollBar()->value())
        .adjusted(2, 3, -2, -3);
}

std::size_t CallsView::columnAt(int x) const
{
    const int along = std::max(x - m_namesWidth, 0) + horizontalScrollBar()->value();
    return std::ranges::upper_bound(m_edges, along) - m_edges.begin() - 1;
}

std::optional<std::size_t> CallsView::callAt(QPoint point) const
{
    const std::size_t column = columnAt(point.x());
    return point.x() >= m_namesWidth && column < timeline().calls.size() ? std::optional(column)
                                                                         : std::nullopt;
}

void CallsView::followSelection()
{
    if (const auto picked = m_selection.call(); picked && *picked < timeline().calls.size()) {
        const QRect rect = rectOf(*picked);
        const auto shortfall = [](int begin, int end, int first, int last) {
            return begin < first ? begin - first : std::max(end - last, 0);
        };
        horizontalScrollBar()->setValue(horizontalScrollBar()->value()
                                        + shortfall(rect.left() - rowHeight(), rect.right() + rowHeight(),
                                                    m_namesWidth, viewport()->width()));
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
    painter.setRenderHint(QPainter::Antialiasing);
    const std::size_t last = std::min(columnAt(viewport()->width()), timeline().calls.size() - 1);
    for (std::size_t call = columnAt(0); call <= last; ++call) {
        paintCall(painter, call);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintRowNames(painter);
}

void CallsView::paintCall(QPainter &painter, std::size_t call) const
{
    const QColor color = colorOf(timeline().calls[call].kind, palette());
    const QColor base = palette().color(QPalette::Base);
    const bool isPicked = m_selection.call() == call;
    QRect rect = rectOf(call);
    if (isPicked) {
        painter.fillRect(rect.left() - 2, 0, rect.width() + 4, viewport()->height(),
                         blend(base, color, 0.08F));
    }
    painter.setPen(QPen(color, isPicked ? 2.5 : 1));
    painter.setBrush(blend(base, color, isPicked ? 0.35F : 0.18F));
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    rect.adjust(callPadding, 0, 0, 0);
    if (m_hasFinding[call]) {
        const int side = fontMetrics().height() - 2;
        paintGlyph(painter, Glyph::Error,
                   QRectF(rect.left() - 2, rect.center().y() + 1 - side / 2.0, side, side),
                   Colors::of(palette()).error);
        rect.adjust(fontMetrics().height(), 0, 0, 0);
    }
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(
        rect, Qt::AlignVCenter,
        fontMetrics().elidedText(labelOf(timeline().calls[call]), Qt::ElideMiddle, rect.width()));
}

void CallsView::paintRowNames(QPainter &painter) const
{
    painter.fillRect(0, 0, m_namesWidth - 2, viewport()->height(), palette().window());
    const std::size_t first = verticalScrollBar()->value() / rowHeight();
    const std::size_t last =
        std::min(timeline().streams.size(), first + viewport()->height() / rowHeight() + 1);
    for (std::size_t row = first; row <= last; ++row) {
        const QRect rect(callPadding, static_cast<int>(row) * rowHeight() - verticalScrollBar()->value(),
                         m_namesWidth - 2 * callPadding, rowHeight());
        const QString name = row == 0 ? tr("Host") : qtText(timeline().streams[row - 1]);
        painter.setPen(palette().color(QPalette::WindowText));
        painter.drawText(rect, Qt::AlignVCenter,
                         fontMetrics().elidedText(name, Qt::ElideRight, rect.width()));
        painter.setPen(Colors::of(palette()).border);
        painter.drawLine(0, rect.bottom(), viewport()->width(), rect.bottom());
    }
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
    QToolTip::showText(help.globalPos(),
                       call ? plainToolTip(describeCall(timeline().calls[*call], *m_record)) : QString(),
                       this);
    return true;
}

} // namespace warpglass::ui
