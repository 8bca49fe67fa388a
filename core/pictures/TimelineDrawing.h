#pragma once

#include "core/model/Finding.h"
#include "core/model/program/Timeline.h"
#include "core/pictures/Drawing.h"

namespace warpglass::pictures {

/// The timeline and the picture of memory give a kind of call the same colour.
Color colorOf(CallKind kind, const Palette &palette);

/// A program's timeline: a row for the host and one for each stream. Time runs to the right, so calls that
/// overlap here overlap in time. The axis stretches wherever a call would be too short for its name.
///
/// The surface's area is the part that is on show. The rows' names stay at its left.
class TimelineDrawing : public Drawing
{
public:
    /// Lays the calls out with the surface's text. The timeline must outlast this drawing's use of it.
    void setTimeline(const Timeline &timeline, const std::vector<Finding> &findings);
    void setPicked(std::optional<std::size_t> call) { m_picked = call; }

    QSizeF size() const;
    double namesWidth() const { return m_namesWidth; }
    double rowHeight() const;
    QRectF rectOf(std::size_t call) const;

    /// The call at the point, or else one above or below it.
    std::optional<std::size_t> callAt(const QPointF &point) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    struct Span
    {
        double left = 0;
        double right = 0;
    };

    void layOut(const std::vector<double> &widths);
    QString elided(const QString &text, double width) const;
    void drawCall(Canvas &canvas, std::size_t call) const;
    void drawRowNames(Canvas &canvas) const;

    const Timeline *m_timeline = nullptr;
    std::optional<std::size_t> m_picked;
    std::vector<Span> m_spans;
    double m_width = 0;
    std::vector<bool> m_hasFinding;
    double m_namesWidth = 0;
};

} // namespace warpglass::pictures
