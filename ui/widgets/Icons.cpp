#include "ui/widgets/Icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <array>

namespace warpglass::ui {
namespace {

/// In the order of Glyph.
constexpr std::array glyphFiles{"run",       "stop",     "bug",    "step-back",    "step-over",
                                "step-into", "step-out", "book",   "chip",         "open",
                                "save",      "import",   "export", "search",       "add",
                                "remove",    "close",    "more",   "chevron-down", "chevron-up",
                                "tick",      "check",    "info",   "warning",      "error"};
static_assert(glyphFiles.size() == static_cast<std::size_t>(Glyph::Error) + 1);

/// Not through QIcon, which would need a plugin for SVG.
QPixmap renderIconFile(const QString &name, int pixels)
{
    QImage image(pixels, pixels, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    QSvgRenderer(QString(":/icons/%1.svg").arg(name)).render(&painter, image.rect());
    painter.end();
    return QPixmap::fromImage(std::move(image));
}

/// Cached, because a grid may show hundreds of one glyph.
QPixmap glyphPixmap(Glyph glyph, int pixels, const QColor &color)
{
    const QString name = glyphFiles.at(static_cast<std::size_t>(glyph));
    const QString key = QString("glyph %1 %2 %3").arg(name).arg(pixels).arg(color.rgba());
    QPixmap pixmap;
    if (!QPixmapCache::find(key, &pixmap)) {
        pixmap = renderIconFile(name, pixels);
        QPainter painter(&pixmap);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(pixmap.rect(), color);
        painter.end();
        QPixmapCache::insert(key, pixmap);
    }
    return pixmap;
}

class GlyphEngine : public QIconEngine
{
public:
    GlyphEngine(Glyph glyph, std::optional<Tone> tone)
        : m_glyph(glyph)
        , m_tone(tone)
    {}

    QIconEngine *clone() const override { return new GlyphEngine(m_glyph, m_tone); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        paintGlyph(*painter, m_glyph, rect, colorFor(mode));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    QColor colorFor(QIcon::Mode mode) const
    {
        const QPalette palette = QApplication::palette();
        if (mode == QIcon::Disabled) {
            return palette.color(QPalette::Disabled, QPalette::Text);
        }
        if (mode == QIcon::Selected) {
            return palette.color(QPalette::HighlightedText);
        }
        return m_tone ? Colors::of(palette).tone(*m_tone) : palette.color(QPalette::Text);
    }

    Glyph m_glyph;
    std::optional<Tone> m_tone;
};

} // namespace

void paintGlyph(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &color)
{
    // Each pixel of the picture falls on one of the device's, so that it is never resampled.
    const QTransform toDevice = painter.deviceTransform();
    const QRectF onDevice = toDevice.mapRect(square);
    const int pixels = qRound(std::min(onDevice.width(), onDevice.height()));
    if (pixels < 1) {
        return;
    }
    const QPixmap pixmap = glyphPixmap(glyph, pixels, color);
    const QPoint corner = (onDevice.center() - QPointF(pixels, pixels) / 2).toPoint();
    painter.drawPixmap(toDevice.inverted().mapRect(QRectF(corner, pixmap.size())), pixmap, pixmap.rect());
}

Glyph glyphOf(Tone tone)
{
    switch (tone) {
    case Tone::Success:
        return Glyph::Check;
    case Tone::Warning:
        return Glyph::Warning;
    case Tone::Error:
        return Glyph::Error;
    default:
        return Glyph::Info;
    }
}

QIcon icon(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph, std::nullopt));
}

QIcon icon(Tone tone)
{
    return QIcon(new GlyphEngine(glyphOf(tone), tone));
}

QIcon applicationIcon()
{
    QIcon sizes;
    for (const int pixels : {16, 32, 48, 128}) {
        sizes.addPixmap(renderIconFile("warpglass", pixels));
    }
    return sizes;
}

} // namespace warpglass::ui
