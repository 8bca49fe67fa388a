#include "core/pictures/SvgCanvas.h"

#include "core/data/QtText.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::pictures {
namespace {

constexpr double fontPixels = 13;

std::string attributesOf(const ShapeStyle &style)
{
    std::string attributes = fmt::format(R"(fill="{}")", style.fill ? cssOf(*style.fill) : "none");
    if (style.stroke) {
        attributes += fmt::format(R"( stroke="{}" stroke-width="{:g}"{})", cssOf(*style.stroke),
                                  style.strokeWidth, style.isDashed ? R"( stroke-dasharray="2 3")" : "");
    }
    return attributes;
}

std::string placeAttributesOf(const QRectF &rect)
{
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", rect.x(), rect.y(),
                       rect.width(), rect.height());
}

std::string pathPoint(const QPointF &point)
{
    return fmt::format("{:g} {:g}", std::round(point.x() * 10) / 10, std::round(point.y() * 10) / 10);
}

} // namespace

Surface pageSurface(const QRectF &area)
{
    constexpr double letterWidth = 0.62 * fontPixels;
    return {.area = area,
            .lineHeight = 16,
            .smallestTextScale = 0.62,
            .smallestTile = 6,
            .isInteractive = false,
            .widthOf = [](const QString &text) { return letterWidth * static_cast<double>(text.size()); }};
}

void SvgCanvas::drawRect(const QRectF &rect, const ShapeStyle &style, double cornerRadius)
{
    m_bottom = std::max(m_bottom, rect.bottom());
    if (cornerRadius == 0) {
        addPath(fmt::format("M{0}h{1:.4g}v{2:.4g}h{3:.4g}z", pathPoint(rect.topLeft()), rect.width(),
                            rect.height(), -rect.width()),
                style);
        return;
    }
    endPath();
    m_elements += fmt::format(R"(<rect {} rx="{:.1f}" {}/>)", placeAttributesOf(rect), cornerRadius,
                              attributesOf(style));
}

void SvgCanvas::drawLines(const QList<QPointF> &points, const ShapeStyle &style)
{
    std::string path;
    for (const QPointF &point : points) {
        path += (path.empty() ? 'M' : 'L') + pathPoint(point);
        m_bottom = std::max(m_bottom, point.y());
    }
    addPath(style.fill ? path + 'z' : path, style);
}

void SvgCanvas::drawLink(const QPointF &from, const QPointF &to, const ShapeStyle &style)
{
    const double middle = (from.x() + to.x()) / 2;
    addPath(fmt::format("M{}C{} {} {}", pathPoint(from), pathPoint({middle, from.y()}),
                        pathPoint({middle, to.y()}), pathPoint(to)),
            style);
}

void SvgCanvas::drawText(const QRectF &box, const QString &text, const TextStyle &style)
{
    double x = box.center().x();
    const char *anchor = "middle";
    if (style.alignment != Qt::AlignHCenter) {
        x = style.alignment == Qt::AlignLeft ? box.left() : box.right();
        anchor = style.alignment == Qt::AlignLeft ? "start" : "end";
    }
    const double size = fontPixels * style.scale;
    const double baseline = box.center().y() + 0.35 * size;
    endPath();
    m_bottom = std::max(m_bottom, box.bottom());
    m_elements += fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" font-size="{:.1f}" text-anchor="{}" fill="{}"{}>{}</text>)", x,
        baseline, size, anchor, cssOf(style.color), style.isBold ? R"( font-weight="bold")" : "",
        escapedHtml(text.toStdString()));
}

void SvgCanvas::addToolTip(const QRectF &rect, const QString &text)
{
    endPath();
    m_elements += fmt::format(R"(<rect {} fill="transparent"><title>{}</title></rect>)",
                              placeAttributesOf(rect), escapedHtml(text.toStdString()));
}

std::string SvgCanvas::finish(double width, const QString &label)
{
    endPath();
    return fmt::format(
        R"(<svg width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img" aria-label="{2}">{3}</svg>)",
        width, std::ceil(m_bottom) + 2, escapedHtml(label.toStdString()), m_elements);
}

void SvgCanvas::addPath(const std::string &path, const ShapeStyle &style)
{
    if (std::string attributes = attributesOf(style); attributes != m_pathAttributes) {
        endPath();
        m_pathAttributes = std::move(attributes);
    }
    m_path += path;
}

void SvgCanvas::endPath()
{
    if (!m_path.empty()) {
        m_elements += fmt::format(R"(<path d="{}" {}/>)", m_path, m_pathAttributes);
        m_path.clear();
    }
}

std::string cssOf(Color color)
{
    return fmt::format("#{:06x}", color.rgb);
}

} // namespace warpglass::pictures
