#include "core/pictures/BufferDrawing.h"

#include "core/base/Wording.h"
#include "core/data/Cell.h"
#include "core/data/QtText.h"

#include <numeric>

namespace warpglass::pictures {
namespace {

constexpr std::size_t enlargedColumns = 8;
constexpr std::size_t enlargedRows = 4;
constexpr std::size_t mostDots = 2048;

QString timesText(std::uint32_t times)
{
    return times == 1 ? Drawing::tr("once") : qtText(countText(times, "time"));
}

} // namespace

void BufferDrawing::setTouches(BufferAccessMap map, std::vector<std::size_t> shape, Colouring colouring)
{
    m_map = std::move(map);
    m_shape = std::move(shape);
    m_colouring = colouring;
    showPicked(std::nullopt, std::nullopt);
}

void BufferDrawing::showPicked(std::optional<std::size_t> element, std::optional<ThreadId> thread)
{
    m_picked = element < m_map->count() ? element : std::nullopt;
    m_ofThread = thread ? m_map->elementsOf(*thread, mostDots) : std::vector<std::size_t>();
}

Wording BufferDrawing::wording() const
{
    if (!m_map) {
        return {};
    }
    const bool isCut =
        m_map->count() < std::reduce(m_shape.begin(), m_shape.end(), std::size_t{1}, std::multiplies());
    const QString share = tr("%1 of %2 %3.")
                              .arg(qtText(groupedText(m_map->touchedCount())),
                                   qtText(countText(m_map->count(), isCut ? "traced element" : "element")),
                                   m_map->touch() == AccessDirection::Write ? tr("written") : tr("read"));
    return {title(), share, legend(), caption()};
}

QRectF BufferDrawing::elementRect(std::size_t element) const
{
    const TileLayout whole = parts().whole;
    return whole.tileRect(whole.tileOf(element));
}

void BufferDrawing::draw(Canvas &canvas) const
{
    const Parts places = parts();
    const TileLayout &whole = places.whole;
    for (std::size_t tile = 0; tile < whole.tileCount(); ++tile) {
        if (const std::optional<std::uint64_t> element = whole.firstItemOf(tile)) {
            drawElement(canvas, whole.tileRect(tile), *element);
        }
    }
    for (const std::size_t element : m_ofThread) {
        drawDot(canvas, whole.tileRect(whole.tileOf(element)));
    }
    if (m_picked) {
        drawRing(canvas, whole.tileRect(whole.tileOf(*m_picked)));
    }
    if (!places.enlarged.empty()) {
        drawEnlargement(canvas, places);
    }
}

std::optional<std::size_t> BufferDrawing::elementAt(const QPointF &point) const
{
    const Parts places = parts();
    const auto enlarged =
        std::ranges::find_if(places.enlarged, [&](const Enlarged &one) { return one.place.contains(point); });
    return enlarged != places.enlarged.end() ? enlarged->element : places.whole.itemAt(point);
}

std::optional<std::size_t> BufferDrawing::neighbour(int right, int down) const
{
    const auto columns = static_cast<std::int64_t>(parts().whole.columns());
    const std::int64_t next = m_picked ? static_cast<std::int64_t>(*m_picked) + right + down * columns : 0;
    return next >= 0 && std::cmp_less(next, m_map->count()) ? std::optional<std::size_t>(next) : std::nullopt;
}

BufferDrawing::Parts BufferDrawing::parts() const
{
    const QRectF all = area();
    const std::size_t columns = m_shape.size() < 2 ? 0 : m_shape.back();
    const TileLayout::TileSizes sizes{surface().smallestTile, static_cast<int>(3 * lineHeight())};
    Parts parts{TileLayout(m_map->count(), columns, all, sizes)};
    if (parts.whole.itemsPerTile() == 1 && parts.whole.tileSize() >= 1.5 * lineHeight()) {
        return parts;
    }
    const double enlargedHeight = std::min(enlargedRows * 1.5 * lineHeight(), all.height() * 0.3);
    const double headingHeight = 1.8 * lineHeight();
    parts.whole =
        TileLayout(m_map->count(), columns, all.adjusted(0, 0, 0, -enlargedHeight - headingHeight), sizes);
    const double top = all.top() + parts.whole.bounds().height();
    parts.heading = {all.left(), top + 0.5 * lineHeight(), all.width(), lineHeight()};
    parts.enlarged =
        enlargement(parts.whole.columns(), {all.left(), top + headingHeight, all.width(), enlargedHeight});
    return parts;
}

/// The patch that holds the picked element. Patches lie on a grid, so a pick inside one does not move it.
std::vector<BufferDrawing::Enlarged> BufferDrawing::enlargement(std::size_t columns, const QRectF &room) const
{
    const std::size_t centre = m_picked.value_or(m_ofThread.empty() ? 0 : m_ofThread.front());
    const std::size_t firstColumn = centre % columns / enlargedColumns * enlargedColumns;
    const std::size_t firstRow = centre / columns / enlargedRows * enlargedRows;
    const QSizeF size(std::floor(room.width() / enlargedColumns), std::floor(room.height() / enlargedRows));
    const QPointF corner = room.topLeft().toPoint();
    std::vector<Enlarged> enlarged;
    for (std::size_t row = 0; row < enlargedRows; ++row) {
        for (std::size_t column = 0; column < enlargedColumns && firstColumn + column < columns; ++column) {
            const std::size_t element = (firstRow + row) * columns + firstColumn + column;
            const QPointF shift(static_cast<double>(column) * size.width(),
                                static_cast<double>(row) * size.height());
            if (element < m_map->count()) {
                enlarged.push_back({element, {corner + shift, size}});
            }
        }
    }
    return enlarged;
}

QString BufferDrawing::title() const
{
    const QString name = qtText(m_map->buffer());
    const bool isWrite = m_map->touch() == AccessDirection::Write;
    if (m_colouring == Colouring::Times) {
        return tr("%1, by how often it was %2").arg(name, isWrite ? tr("written") : tr("read"));
    }
    const QStringList parties{tr("block"), tr("warp"), tr("thread")};
    return tr("%1, by the %2 that last %3 it")
        .arg(name, parties[static_cast<int>(m_colouring)], isWrite ? tr("wrote") : tr("read"));
}

QString BufferDrawing::caption() const
{
    if (!m_picked) {
        return tr("Pick an element to see who touched it.");
    }
    const QString touched = m_map->touch() == AccessDirection::Write ? tr("written") : tr("read");
    const std::optional<ThreadId> last = m_map->lastThreadAt(*m_picked);
    if (!last) {
        return tr("%1 was not %2.").arg(nameOf(*m_picked), touched);
    }
    const Trace &trace = m_map->trace();
    const std::uint32_t times = m_map->timesAt(*m_picked);
    return tr("%1 was %2 %3, %4 thread %5 of block %6, in warp %7.")
        .arg(nameOf(*m_picked), touched, timesText(times), times == 1 ? tr("by") : tr("last by"),
             indexText(trace.block, last->thread), indexText(trace.grid, last->block),
             QString::number(last->warp()));
}

QString BufferDrawing::nameOf(std::size_t element) const
{
    return qtText(cellText(m_map->buffer(), {element}, m_shape));
}

QList<LegendEntry> BufferDrawing::legend() const
{
    using Paint = std::function<Color()>;
    const auto swatch = [this](const QString &text, const Paint &color) -> LegendEntry {
        return {text, [this, color](Canvas &canvas, const QRectF &place) {
                    canvas.drawRect(place.adjusted(1, 1, -1, -1), {color(), palette().border}, 0);
                }};
    };
    QList<LegendEntry> entries;
    const std::uint64_t lastThread = m_map->trace().block.volume() - 1;
    if (m_colouring == Colouring::Times) {
        const std::uint32_t most = m_map->mostTimes();
        entries += swatch(timesText(1), [this] { return rampColor(1); });
        if (most > 1) {
            entries += swatch(timesText(most), [this, most] { return rampColor(most); });
        }
    } else if (m_colouring == Colouring::Thread) {
        entries += swatch(tr("thread 0"), [this] { return rampColor(0); });
        entries +=
            swatch(tr("thread %1").arg(lastThread), [this, lastThread] { return rampColor(lastThread); });
    } else {
        const QString text = m_colouring == Colouring::Block ? tr("blocks, in turn") : tr("warps, in turn");
        entries += {text, drawCategories};
    }
    entries += swatch(tr("untouched"), [this] { return untouchedColor(); });
    if (surface().isInteractive) {
        entries += {tr("the picked thread's"),
                    [this](Canvas &canvas, const QRectF &place) { drawDot(canvas, place); }};
    }
    return entries;
}

/// For a thread's number in its block, or for how often an element was touched.
Color BufferDrawing::rampColor(std::uint64_t value) const
{
    const std::uint64_t greatest =
        m_colouring == Colouring::Times ? m_map->mostTimes() : m_map->trace().block.volume() - 1;
    constexpr double coolest = 0.12; // Still far from the colour of untouched elements.
    const double share =
        static_cast<double>(value) / static_cast<double>(std::max<std::uint64_t>(greatest, 1));
    return palette().heat(
        std::lerp(coolest, 1.0, m_colouring == Colouring::Times && greatest <= 1 ? 0.3 : share));
}

Color BufferDrawing::untouchedColor() const
{
    return mix(palette().base, palette().border, 0.5);
}

Color BufferDrawing::colorOf(std::size_t element) const
{
    const std::optional<ThreadId> last = m_map->lastThreadAt(element);
    if (!last) {
        return untouchedColor();
    }
    // Blocks that are neighbours in any direction get different colours.
    const Index3 block = indexAt(m_map->trace().grid, last->block);
    const std::uint64_t blockColor = block.x + 3 * std::uint64_t{block.y} + 2 * std::uint64_t{block.z};
    if (m_colouring == Colouring::Block) {
        return categoryColor(blockColor);
    }
    if (m_colouring == Colouring::Warp) {
        const std::uint32_t warps = warpsPerBlock(m_map->trace());
        return categoryColor(blockColor * (warps % categoryCount == 0 ? 1 : warps) + last->warp());
    }
    return rampColor(m_colouring == Colouring::Thread ? last->thread : m_map->timesAt(element));
}

QString BufferDrawing::labelOf(std::size_t element) const
{
    const std::optional<ThreadId> last = m_map->lastThreadAt(element);
    if (!last) {
        return "–";
    }
    const Trace &trace = m_map->trace();
    switch (m_colouring) {
    case Colouring::Block:
        return indexText(trace.grid, last->block);
    case Colouring::Warp:
        return QString::number(last->warp());
    case Colouring::Thread:
        return indexText(trace.block, last->thread);
    case Colouring::Times:
        break;
    }
    return briefText(m_map->timesAt(element));
}

void BufferDrawing::drawCategories(Canvas &canvas, const QRectF &place)
{
    const QSizeF quarter = place.size() / 2;
    for (int number = 0; number < 4; ++number) {
        const QPointF shift(number % 2 * quarter.width(), number < 2 ? 0 : quarter.height());
        canvas.fillRect(QRectF(place.topLeft() + shift, quarter), categoryColor(number));
    }
}

void BufferDrawing::drawElement(Canvas &canvas, const QRectF &place, std::size_t element) const
{
    const Color color = colorOf(element);
    const double seam = place.height() >= 6 ? 1 : 0;
    canvas.fillRect(place.adjusted(0, 0, -seam, -seam), color);
    if (place.width() >= 1.2 * lineHeight()) {
        drawLabel(canvas, place.adjusted(0, 0, -1, -1), labelOf(element), {textColorOn(color)});
    }
}

/// In a tile that has a label, the dot keeps to a corner.
void BufferDrawing::drawDot(Canvas &canvas, const QRectF &tile) const
{
    const bool isLabelled = tile.width() >= 1.2 * lineHeight();
    canvas.drawCircle(isLabelled ? tile.topLeft() + QPointF(5, 5) : tile.center(), 3.2,
                      {palette().text, palette().base, 1.2});
}

void BufferDrawing::drawEnlargement(Canvas &canvas, const Parts &parts) const
{
    QString heading = tr("From %1").arg(nameOf(parts.enlarged.front().element));
    if (parts.whole.itemsPerTile() > 1) {
        heading +=
            tr(". A tile above shows one element in %1").arg(qtText(groupedText(parts.whole.itemsPerTile())));
    } else if (m_shape.size() < 2) {
        heading += tr(", in rows of %1").arg(parts.whole.columns());
    }
    drawLabel(canvas, parts.heading, heading, {palette().muted, Qt::AlignLeft});
    for (const Enlarged &one : parts.enlarged) {
        drawElement(canvas, one.place, one.element);
        if (std::ranges::binary_search(m_ofThread, one.element)) {
            drawDot(canvas, one.place);
        }
    }
    const auto picked =
        std::ranges::find(parts.enlarged, m_picked.value_or(m_map->count()), &Enlarged::element);
    if (picked != parts.enlarged.end()) {
        drawRing(canvas, picked->place.adjusted(0, 0, -1, -1));
    }
}

} // namespace warpglass::pictures
