#pragma once

#include "core/pictures/BufferAccessMap.h"
#include "core/pictures/Drawing.h"
#include "core/pictures/TileLayout.h"

namespace warpglass::pictures {

enum class Colouring { Block, Warp, Thread, Times };

/// A buffer with a tile for each element, coloured by who touched it. Where the tiles are too small for their
/// numbers, those about the picked element are enlarged below.
class BufferDrawing : public Drawing
{
public:
    void setTouches(BufferAccessMap map, std::vector<std::size_t> shape, Colouring colouring);
    const BufferAccessMap &map() const { return *m_map; }

    /// Rings the element, and dots those that the thread was the last to touch.
    void showPicked(std::optional<std::size_t> element, std::optional<ThreadId> thread);

    /// In the picture of the whole buffer.
    QRectF elementRect(std::size_t element) const;
    std::optional<std::size_t> elementAt(const QPointF &point) const;

    /// Of the picked element.
    std::optional<std::size_t> neighbour(int right, int down) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    struct Enlarged
    {
        std::size_t element = 0;
        QRectF place;
    };

    struct Parts
    {
        TileLayout whole;
        QRectF heading; ///< Of the enlargement.
        std::vector<Enlarged> enlarged;
    };

    Parts parts() const;
    std::vector<Enlarged> enlargement(std::size_t columns, const QRectF &room) const;
    QString title() const;
    QString caption() const;
    QString nameOf(std::size_t element) const;
    QList<LegendEntry> legend() const;
    Color rampColor(std::uint64_t value) const;
    Color untouchedColor() const;
    Color colorOf(std::size_t element) const;
    QString labelOf(std::size_t element) const;
    static void drawCategories(Canvas &canvas, const QRectF &place);
    void drawElement(Canvas &canvas, const QRectF &place, std::size_t element) const;
    void drawDot(Canvas &canvas, const QRectF &tile) const;
    void drawEnlargement(Canvas &canvas, const Parts &parts) const;

    std::optional<BufferAccessMap> m_map;
    std::vector<std::size_t> m_shape;
    Colouring m_colouring = Colouring::Block;
    std::optional<std::size_t> m_picked;
    std::vector<std::size_t> m_ofThread;
};

} // namespace warpglass::pictures
