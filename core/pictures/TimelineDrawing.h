#pragma once

#include "core/model/Finding.h"
#include "core/model/program/Timeline.h"
#include "core/pictures/Drawing.h"

namespace warpglass::pictures {

/// The timeline and the picture of memory give a kind of call the same colour.
Color colorOf(CallKind kind, const Palette &palette);

/// A program's timeline: a row for the host and one for each stream, and a column for each call in the order
/// in which they were made. Simulated times tell nothing of a GPU, so no width stands for one.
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

    /// The call whose column has the point.
    std::optional<std::size_t> callAt(const QPointF &point) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    std::size_t columnAt(double x) const;
    QString elided(const QString &text, double width) const;
    void drawCall(Canvas &canvas, std::size_t call) const;
    void drawRowNames(Canvas &canvas) const;

    const Timeline *m_timeline = nullptr;
    std::optional<std::size_t> m_picked;
    std::vector<double> m_edges{0}; ///< Where each column begins, and the last ends.
    std::vector<bool> m_hasFinding;
    double m_namesWidth = 0;
};

} // namespace warpglass::pictures
