#pragma once

#include "core/pictures/AccessMap.h"
#include "core/pictures/Drawing.h"

namespace warpglass::pictures {

/// "Line 7: read of x".
QString siteText(const TracedAccess &access);

/// By its cost over the least that was possible.
bool isMoreWasteful(const TracedAccess &one, const TracedAccess &other);

/// One warp's access: its 32 lanes on the left, each drawn to its sector or its bank on the right.
class AccessDrawing : public Drawing
{
public:
    /// `caption` is about the picked lane, or why none is.
    void showAccess(AccessMap map, Dim3 grid, std::optional<std::uint32_t> lane, const QString &caption);
    const AccessMap &map() const { return m_map; }

    QRectF laneRect(std::uint32_t lane) const;
    std::optional<std::uint32_t> laneAt(const QPointF &point) const;

    /// Of the picked lane.
    std::uint32_t neighbour(int right, int down) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    struct Parts
    {
        QRectF lanes;
        QRectF rows;
        double labelWidth = 0; ///< At the left of each row.
        std::size_t rowCount = 1;
        double tallestRow = 0;

        QRectF laneRect(std::uint32_t lane) const;
        QRectF rowRect(std::size_t row) const;
        QRectF pieceRect(std::size_t row, const AccessMap::Piece &piece) const;
    };

    Parts parts() const;
    QString title() const;
    QList<LegendEntry> legend() const;
    Color colorOf(std::size_t row) const;
    void drawHeadings(Canvas &canvas, const Parts &parts) const;
    void drawLane(Canvas &canvas, const Parts &parts, std::uint32_t lane) const;
    void drawPickedLane(Canvas &canvas, const Parts &places) const;
    void drawNumber(Canvas &canvas, const QRectF &box, std::size_t place, std::uint64_t number,
                    bool isUsed) const;
    void drawRow(Canvas &canvas, const Parts &parts, std::size_t row) const;
    void drawUnused(Canvas &canvas, const QRectF &place) const;
    void drawPiece(Canvas &canvas, const QRectF &place, Color color, bool isLate) const;

    AccessMap m_map;
    std::optional<std::uint32_t> m_lane;
    Dim3 m_grid;
    QString m_caption;
};

} // namespace warpglass::pictures
