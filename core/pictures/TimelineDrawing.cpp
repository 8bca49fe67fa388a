#include "core/pictures/TimelineDrawing.h"

#include "core/data/QtText.h"

#include <QHash>

#include <algorithm>
#include <cmath>

namespace warpglass::pictures {
namespace {

constexpr double callPadding = 6;

/// Its colour and its row say the rest.
QString callLabel(const ProgramCall &call)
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

Color colorOf(CallKind kind, const Palette &palette)
{
    switch (kind) {
    case CallKind::Launch:
    case CallKind::Library:
        return palette.accent;
    case CallKind::Copy:
    case CallKind::Set:
        return palette.success;
    case CallKind::Wait:
    case CallKind::Event:
        return palette.warning;
    case CallKind::Range:
    case CallKind::Callback:
        return palette.builtin;
    default:
        return palette.muted;
    }
}

void TimelineDrawing::setTimeline(const Timeline &timeline, const std::vector<Finding> &findings)
{
    const auto widthFor = [this](const QString &text) {
        return std::ceil(std::min(surface().widthOf(text), 16 * lineHeight())) + 3 * callPadding;
    };
    m_timeline = &timeline;
    m_namesWidth = widthFor(tr("Host"));
    for (const std::string &name : timeline.streams) {
        m_namesWidth = std::max(m_namesWidth, widthFor(qtText(name)));
    }
    QHash<QString, double> widths; // A loop makes the same calls again and again.
    m_edges = {m_namesWidth};
    m_hasFinding.clear();
    for (const ProgramCall &call : timeline.calls) {
        const QString label = callLabel(call);
        double &width = widths[label];
        width = width != 0 ? width : widthFor(label);
        m_hasFinding.push_back(isBlamed(call, findings));
        m_edges.push_back(m_edges.back() + width + (m_hasFinding.back() ? lineHeight() : 0));
    }
}

QSizeF TimelineDrawing::size() const
{
    return {m_edges.back(), static_cast<double>(m_timeline->streams.size() + 1) * rowHeight()};
}

double TimelineDrawing::rowHeight() const
{
    return lineHeight() + 2 * callPadding;
}

QRectF TimelineDrawing::rectOf(std::size_t call) const
{
    const std::optional<std::uint32_t> stream = m_timeline->calls[call].stream;
    const double top = (stream ? *stream + 1 : 0) * rowHeight();
    return QRectF(m_edges[call], top, m_edges[call + 1] - m_edges[call], rowHeight()).adjusted(2, 3, -2, -3);
}

std::size_t TimelineDrawing::columnAt(double x) const
{
    return std::ranges::upper_bound(m_edges, std::max(x, m_edges.front())) - m_edges.begin() - 1;
}

std::optional<std::size_t> TimelineDrawing::callAt(const QPointF &point) const
{
    const std::size_t column = columnAt(point.x());
    const bool isOnCall = point.x() >= area().left() + m_namesWidth && column < m_hasFinding.size();
    return isOnCall ? std::optional(column) : std::nullopt;
}

Wording TimelineDrawing::wording() const
{
    return {tr("Timeline"),
            tr("The calls in the order in which they were made. No width stands for a time.")};
}

void TimelineDrawing::draw(Canvas &canvas) const
{
    const std::size_t end = std::min(columnAt(area().right()) + 1, m_hasFinding.size());
    for (std::size_t call = columnAt(area().left()); call < end; ++call) {
        drawCall(canvas, call);
    }
    drawRowNames(canvas);
}

QString TimelineDrawing::elided(const QString &text, double width) const
{
    const double share = width / surface().widthOf(text);
    const auto kept = static_cast<qsizetype>(share * static_cast<double>(text.size())) / 2 - 1;
    return share >= 1 || kept < 1 ? text : text.left(kept) + u'…' + text.right(kept);
}

void TimelineDrawing::drawCall(Canvas &canvas, std::size_t call) const
{
    const Color color = colorOf(m_timeline->calls[call].kind, palette());
    const bool isPicked = m_picked == call;
    QRectF rect = rectOf(call);
    if (isPicked) {
        canvas.fillRect({rect.left() - 2, area().top(), rect.width() + 4, area().height()},
                        mix(palette().base, color, 0.08));
    }
    canvas.drawRect(rect.adjusted(0.5, 0.5, -0.5, -0.5),
                    {mix(palette().base, color, isPicked ? 0.35 : 0.18), color, isPicked ? 2.5 : 1}, 3);
    rect.adjust(callPadding, 0, 0, 0);
    if (m_hasFinding[call]) {
        const double radius = lineHeight() / 2 - 2;
        const QPointF centre(rect.left() + radius - 1, rect.center().y());
        canvas.drawCircle(centre, radius, {.fill = lightPalette.error});
        drawCross(canvas, {centre - QPointF(radius, radius) * 0.4, QSizeF(radius, radius) * 0.8});
        rect.adjust(lineHeight(), 0, 0, 0);
    }
    canvas.drawText(rect, elided(callLabel(m_timeline->calls[call]), rect.width()),
                    {palette().text, Qt::AlignLeft});
}

void TimelineDrawing::drawRowNames(Canvas &canvas) const
{
    canvas.fillRect({area().topLeft(), QSizeF(m_namesWidth - 2, area().height())}, palette().window);
    const auto first = static_cast<std::size_t>(area().top() / rowHeight());
    const auto last =
        std::min(m_timeline->streams.size(), static_cast<std::size_t>(area().bottom() / rowHeight()));
    for (std::size_t row = first; row <= last; ++row) {
        const QRectF rect(area().left() + callPadding, static_cast<double>(row) * rowHeight(),
                          m_namesWidth - 2 * callPadding, rowHeight());
        const QString name = row == 0 ? tr("Host") : qtText(m_timeline->streams[row - 1]);
        canvas.drawText(rect, elided(name, rect.width()), {palette().text, Qt::AlignLeft});
        canvas.fillRect({area().left(), rect.bottom() - 1, area().width(), 1}, palette().border);
    }
}

} // namespace warpglass::pictures
