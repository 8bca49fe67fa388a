#pragma once

#include "core/model/debug/DebugView.h"

#include <QWidget>

namespace warpglass::ui {

/// Lanes or warps as numbered tiles, each with its line. Those that run are filled, those that wait are
/// outlined, with a bar if it is at a barrier, and those that have finished are ticked.
class TileStrip : public QWidget
{
    Q_OBJECT

public:
    /// `noun` is "Lane" or "Warp".
    explicit TileStrip(QString noun);

    void setTiles(std::vector<LaneView> tiles, int current);
    QRect tileRect(int tile) const;

    /// "16 run line 7, 8 wait at line 9, 8 have finished".
    QString summary() const;

    QSize sizeHint() const override;

signals:
    void picked(int tile);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool event(QEvent *event) override;

private:
    void paintTile(QPainter &painter, int tile) const;
    std::optional<int> tileAt(QPoint point) const;
    int count() const { return static_cast<int>(m_tiles.size()); }
    int tileHeight() const;

    QString m_noun;
    std::vector<LaneView> m_tiles;
    int m_current = 0;
};

} // namespace warpglass::ui
