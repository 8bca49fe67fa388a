#pragma once

#include "core/pictures/Drawing.h"
#include "core/pictures/LaunchMap.h"
#include "core/pictures/TileLayout.h"

namespace warpglass::pictures {

/// The grid with a tile for each block, and under it one block with a row for each warp.
class LaunchDrawing : public Drawing
{
public:
    void setLaunch(LaunchMap map, const QString &kernel);

    /// Opens that thread's block. Without one, it opens the block that has most to show.
    void showThread(std::optional<ThreadId> number);
    std::uint64_t openBlock() const { return m_block; }

    QRectF blockRect(std::uint64_t block) const;

    /// In the open block.
    QRectF threadRect(std::uint32_t thread) const;
    std::optional<ThreadId> threadAt(const QPointF &point) const;

    /// Of the picked thread. Leaving a block at either end leads into the next.
    std::optional<ThreadId> neighbour(int right, int down) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    struct Parts
    {
        TileLayout blocks;
        QRectF heading; ///< Of the open block.
        QRectF lanes;
        QSizeF lane;

        QRectF threadRect(std::uint32_t thread) const;
    };

    Parts parts() const;
    QList<LegendEntry> legend() const;
    QString caption() const;
    void drawBlocks(Canvas &canvas, const TileLayout &blocks) const;
    void drawOpenBlock(Canvas &canvas, const Parts &parts) const;
    void drawTile(Canvas &canvas, const QRectF &place, const Activity &activity) const;

    LaunchMap m_map;
    QString m_kernel;
    std::uint64_t m_block = 0;
    std::optional<ThreadId> m_picked;
};

} // namespace warpglass::pictures
