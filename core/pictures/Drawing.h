#pragma once

#include "core/pictures/Canvas.h"

#include <QCoreApplication>

#include <functional>

namespace warpglass::pictures {

/// What a drawing needs to know to lay itself out.
struct Surface
{
    QRectF area;
    Palette palette = lightPalette;
    double lineHeight = 1;
    double smallestTextScale = 1; ///< Text that would have to be smaller is left out.
    int smallestTile = 2;
    bool isInteractive = true; ///< Something can be picked on it.
    std::function<double(const QString &)> widthOf;
};

struct LegendEntry
{
    QString text;
    std::function<void(Canvas &, const QRectF &)> drawSample; ///< Valid as long as its drawing.
};

/// What stands about a drawing. Whoever shows it sets these, since they wrap.
struct Wording
{
    QString title;
    QString subtitle;
    QList<LegendEntry> legend;
    QString caption; ///< About what is picked.
};

/// A picture's content and geometry, without a widget.
class Drawing
{
    Q_DECLARE_TR_FUNCTIONS(Drawing)

public:
    virtual ~Drawing() = default;

    /// Needed before anything is drawn or located.
    void setSurface(Surface surface) { m_surface = std::move(surface); }

    virtual Wording wording() const = 0;
    virtual void draw(Canvas &canvas) const = 0;

protected:
    const Surface &surface() const { return m_surface; }
    const Palette &palette() const { return m_surface.palette; }
    const QRectF &area() const { return m_surface.area; }
    double lineHeight() const { return m_surface.lineHeight; }

    /// The ring about what is picked, which shows on any background.
    void drawRing(Canvas &canvas, const QRectF &around) const;

    /// Makes the text smaller if it must, and leaves it out if it could then not be read.
    void drawLabel(Canvas &canvas, const QRectF &box, const QString &text, TextStyle style) const;

    /// The mark of a fault, in white.
    static void drawCross(Canvas &canvas, const QRectF &square);

private:
    Surface m_surface;
};

} // namespace warpglass::pictures
