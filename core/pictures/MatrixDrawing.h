#pragma once

#include "core/model/Trace.h"
#include "core/pictures/Drawing.h"

namespace warpglass::pictures {

/// A matrix by where each part of it is kept: a fragment by its lanes, and a tile by its banks.
class MatrixDrawing : public Drawing
{
public:
    void setLayout(MatrixLayout layout);

    /// A cell is an element of a fragment or a chunk of a tile, counted row by row.
    void pick(std::optional<std::size_t> cell) { m_picked = cell; }
    std::optional<std::size_t> cellAt(const QPointF &point) const;
    std::optional<std::size_t> neighbour(int right, int down) const;
    QRectF cellRect(std::size_t cell) const;

    Wording wording() const override;
    void draw(Canvas &canvas) const override;

private:
    bool isFragment() const { return m_layout.kind == MatrixLayout::Kind::Fragment; }
    std::size_t shownRows() const;
    std::size_t cellCount() const { return shownRows() * m_layout.columns; }

    /// The lane, or the chunk's place in its line of 128 bytes.
    std::uint32_t holderOf(std::size_t cell) const;
    Color colorOf(std::uint32_t holder) const;
    QString caption() const;
    void drawHeadings(Canvas &canvas) const;

    MatrixLayout m_layout;
    std::optional<std::size_t> m_picked;
};

} // namespace warpglass::pictures
