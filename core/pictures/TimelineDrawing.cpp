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

/// A program may have written anything in its record.
double durationOf(const ProgramCall &call)
{
    return std::isfinite(call.end - call.begin) ? std::max(call.end - call.begin, 0.0) : 0;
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
    std::vector<double> leastWidths;
    m_hasFinding.clear();
    for (const ProgramCall &call : timeline.calls) {
        const QString label = callLabel(call);
        double &width = widths[label];
        width = width != 0 ? width : widthFor(label);
        m_hasFinding.push_back(isBlamed(call, findings));
        leastWidths.push_back(width + (m_hasFinding.back() ? lineHeight() : 0));
    }
    layOut(leastWidths);
}

/// Time in which no stream works takes no room.
void TimelineDrawing::layOut(const std::vector<double> &widths)
{
    const std::vector<ProgramCall> &calls = m_timeline->calls;
    std::vector<std::tuple<double, std::size_t, bool>> edges; // A time, a call, and whether that ends then.
    double working = 0;
    for (std::size_t call = 0; call < calls.size(); ++call) {
        const double duration = calls[call].kind == CallKind::Range ? 0 : durationOf(calls[call]);
        const double begin = std::isfinite(calls[call].begin) ? calls[call].begin : 0;
        edges.insert(edges.end(), {{begin, call, false}, {begin + duration, call, true}});
        working += calls[call].stream ? duration : 0;
    }
    std::ranges::sort(edges);
    const double widthOfWork = 40 * lineHeight();
    m_spans.resize(calls.size());
    m_width = m_namesWidth;
    double last = 0;
    int busyStreams = 0;
    for (const auto &[time, call, ends] : edges) {
        m_width += busyStreams > 0 && time > last ? (time - last) / working * widthOfWork : 0;
        m_width = ends ? std::max(m_width, m_spans[call].left + widths[call]) : m_width;
        (ends ? m_spans[call].right : m_spans[call].left) = m_width;
        busyStreams += calls[call].stream ? 1 - 2 * static_cast<int>(ends) : 0;
        last = time;
    }
}

QSizeF TimelineDrawing::size() const
{
    return {m_width, static_cast<double>(m_timeline->streams.size() + 1) * rowHeight()};
}

double TimelineDrawing::rowHeight() const
{
    return lineHeight() + 2 * callPadding;
}

QRectF TimelineDrawing::rectOf(std::size_t call) const
{
    const std::optional<std::uint32_t> stream = m_timeline->calls[call].stream;
    const double top = (stream ? *stream + 1 : 0) * rowHeight();
    return QRectF(m_spans[call].left, top, m_spans[call].right - m_spans[call].left, rowHeight())
        .adjusted(2, 3, -2, -3);
}

std::optional<std::size_t> TimelineDrawing::callAt(const QPointF &point) const
{
    std::optional<std::size_t> nearest;
    const auto distanceTo = [&](std::size_t call) { return std::abs(rectOf(call).center().y() - point.y()); };
    for (std::size_t call = 0; call < m_spans.size() && point.x() >= area().left() + m_namesWidth; ++call) {
        const bool isInLine = m_spans[call].left <= point.x() && point.x() < m_spans[call].right;
        if (isInLine && (!nearest || distanceTo(call) < distanceTo(*nearest))) {
            nearest = call;
        }
    }
    return nearest;
}

Wording TimelineDrawing::wording() const
{
    return {tr("Timeline"), tr("Calls that overlap here overlap in time, which on the simulator is "
                               "estimated. Short calls are drawn wider, and idle time is left out.")};
}

void TimelineDrawing::draw(Canvas &canvas) const
{
    if (m_picked && *m_picked < m_spans.size()) {
        const QRectF rect = rectOf(*m_picked);
        canvas.fillRect({rect.left() - 2, area().top(), rect.width() + 4, area().height()},
                        mix(palette().base, colorOf(m_timeline->calls[*m_picked].kind, palette()), 0.08));
    }
    for (std::size_t call = 0; call < m_spans.size(); ++call) {
        if (m_spans[call].right >= area().left() && m_spans[call].left <= area().right()) {
            drawCall(canvas, call);
        }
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
