#pragma once

#include "ui/pictures/LaunchMap.h"
#include "ui/pictures/Picture.h"
#include "ui/pictures/TileLayout.h"

namespace warpglass::ui {

/// The grid with a tile for each block, and under it one block with a row for each warp.
class LaunchPicture : public Picture
{
    Q_OBJECT

public:
    LaunchPicture();

    void setLaunch(LaunchMap map, const QString &kernel);

    /// Opens that thread's block. Without one, it opens the block that has most to show.
    void showThread(std::optional<ThreadId> number);
    std::uint64_t openBlock() const { return m_block; }

    QRectF blockRect(std::uint64_t block) const;

    /// In the open block.
    QRectF threadRect(std::uint32_t thread) const;

signals:
    void threadPicked(warpglass::ThreadId number);

protected:
    void draw(QPainter &painter) const override;
    void pickAt(const QPointF &point) override;
    void step(int right, int down) override;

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
    void paintBlocks(QPainter &painter, const TileLayout &blocks) const;
    void paintOpenBlock(QPainter &painter, const Parts &parts) const;
    void paintTile(QPainter &painter, const QRectF &place, const Activity &activity) const;

    LaunchMap m_map;
    QString m_kernel;
    std::uint64_t m_block = 0;
    std::optional<ThreadId> m_picked;
};

} // namespace warpglass::ui
