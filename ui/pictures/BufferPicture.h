#pragma once

#include "ui/pictures/BufferAccessMap.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/TileLayout.h"

namespace warpglass::ui {

enum class Colouring { Block, Warp, Thread, Times };

/// A buffer with a tile for each element, coloured by who touched it. Where the tiles are too small for their
/// numbers, those about the picked element are enlarged below.
class BufferPicture : public Picture
{
    Q_OBJECT

public:
    BufferPicture();

    /// Call showPicked() next.
    void setTouches(BufferAccessMap map, std::vector<std::size_t> shape, Colouring colouring);
    const BufferAccessMap &map() const { return *m_map; }

    /// Rings the element, and dots those that the thread was the last to touch.
    void showPicked(std::optional<std::size_t> element, std::optional<ThreadId> thread);

    /// In the picture of the whole buffer.
    QRectF elementRect(std::size_t element) const;

signals:
    void elementPicked(std::size_t element);

protected:
    void draw(QPainter &painter) const override;
    void pickAt(const QPointF &point) override;
    void step(int right, int down) override;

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
    QColor rampColor(std::uint64_t value) const;
    QColor untouchedColor() const;
    QColor colorOf(std::size_t element) const;
    QString labelOf(std::size_t element) const;
    static void paintCategories(QPainter &painter, const QRectF &place);
    void paintElement(QPainter &painter, const QRectF &place, std::size_t element) const;
    void paintDot(QPainter &painter, const QRectF &tile) const;
    void paintEnlargement(QPainter &painter, const Parts &parts) const;

    std::optional<BufferAccessMap> m_map;
    std::vector<std::size_t> m_shape;
    Colouring m_colouring = Colouring::Block;
    std::optional<std::size_t> m_picked;
    std::vector<std::size_t> m_ofThread;
};

} // namespace warpglass::ui
