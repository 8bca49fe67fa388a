#include "ui/pictures/LaunchPicture.h"

#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QPainter>

namespace warpglass::ui {
namespace {

constexpr QRgb divergedColor = 0xffc23d;
constexpr QRgb divergedOutline = 0x5c3d00;
constexpr QRgb faultColor = 0xb3160a;

/// Tiles smaller than this have no room for a shape.
constexpr double smallestShapedTile = 8;

QRectF squareAbout(const QPointF &centre, double side)
{
    return {centre - QPointF(side, side) / 2, QSizeF(side, side)};
}

void paintDiamond(QPainter &painter, const QRectF &square)
{
    const QPointF centre = square.center();
    painter.setPen(QColor(divergedOutline));
    painter.setBrush(QColor(divergedColor));
    painter.drawPolygon(QPolygonF({{centre.x(), square.top()},
                                   {square.right(), centre.y()},
                                   {centre.x(), square.bottom()},
                                   {square.left(), centre.y()}}));
}

void paintCross(QPainter &painter, const QRectF &square)
{
    painter.setPen(QPen(Qt::white, std::max(1.5, square.width() / 5), Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(square.topLeft(), square.bottomRight());
    painter.drawLine(square.topRight(), square.bottomLeft());
}

QString doingsText(const std::optional<Activity> &thread)
{
    if (!thread) {
        return LaunchPicture::tr("The trace does not reach it.");
    }
    if (thread->started == 0) {
        return LaunchPicture::tr("It never started.");
    }
    if (thread->faulting > 0) {
        return LaunchPicture::tr("A fault ended it.");
    }
    QStringList doings;
    if (thread->idle > 0) {
        doings += LaunchPicture::tr("It touched neither global nor shared memory.");
    }
    if (thread->diverged > 0) {
        doings += LaunchPicture::tr("It left most of its warp at a branch.");
    }
    return doings.join(' ');
}

} // namespace

LaunchPicture::LaunchPicture()
{
    setAccessibleName(tr("Picture of the launch"));
}

void LaunchPicture::setLaunch(LaunchMap map, const QString &kernel)
{
    m_map = std::move(map);
    m_kernel = kernel;
    showThread(std::nullopt);
}

void LaunchPicture::showThread(std::optional<ThreadId> number)
{
    m_picked = number;
    m_block = number ? number->block : m_map.mostNotableBlock();
    const Trace &trace = m_map.trace();
    const QString title =
        tr("%1: %2 %3 of %4 %5")
            .arg(m_kernel, qtText(toText(trace.grid)), trace.grid.volume() == 1 ? tr("block") : tr("blocks"),
                 qtText(toText(trace.block)), trace.block.volume() == 1 ? tr("thread") : tr("threads"));
    const Activity &total = m_map.total();
    const QString counts =
        tr("%1: %2 idle, %3 diverged, %4 faulted")
            .arg(qtText(countText(total.started, trace.warpsAreCut ? "traced thread" : "thread")),
                 qtText(groupedText(total.idle)), qtText(groupedText(total.diverged)),
                 qtText(groupedText(total.faulting)));
    setWords({title, counts, legend(), caption()});
}

QRectF LaunchPicture::blockRect(std::uint64_t block) const
{
    const TileLayout blocks = parts().blocks;
    return block < m_map.blocks().size() ? blocks.tileRect(blocks.tileOf(block)) : QRectF();
}

QRectF LaunchPicture::threadRect(std::uint32_t thread) const
{
    return parts().threadRect(thread);
}

void LaunchPicture::draw(QPainter &painter) const
{
    const Parts places = parts();
    paintBlocks(painter, places.blocks);
    paintRing(painter, blockRect(m_block));
    paintOpenBlock(painter, places);
    if (m_picked) {
        paintRing(painter, places.threadRect(m_picked->thread));
    }
}

void LaunchPicture::pickAt(const QPointF &point)
{
    const Parts places = parts();
    if (const std::optional<std::uint64_t> block = places.blocks.itemAt(point)) {
        emit threadPicked({*block, m_picked ? m_picked->thread : 0});
    }
    for (std::uint32_t thread = 0; thread < m_map.trace().block.volume(); ++thread) {
        if (places.threadRect(thread).contains(point)) {
            emit threadPicked({m_block, thread});
            return;
        }
    }
}

/// Leaving a block at either end leads into its neighbour.
void LaunchPicture::step(int right, int down)
{
    const Trace &trace = m_map.trace();
    const auto threads = static_cast<int>(trace.block.volume());
    const int next = m_picked ? static_cast<int>(m_picked->thread) + right + down * int{lanesPerWarp} : 0;
    if (next >= 0 && next < threads) {
        emit threadPicked({m_block, static_cast<std::uint32_t>(next)});
    } else if (next < 0 && m_block > 0) {
        emit threadPicked({m_block - 1, static_cast<std::uint32_t>(threads - 1)});
    } else if (next >= threads && m_block + 1 < trace.grid.volume()) {
        emit threadPicked({m_block + 1, 0});
    }
}

QRectF LaunchPicture::Parts::threadRect(std::uint32_t thread) const
{
    const ThreadId number{0, thread};
    return {lanes.topLeft() + QPointF(number.lane() * lane.width(), number.warp() * lane.height()), lane};
}

LaunchPicture::Parts LaunchPicture::parts() const
{
    const QRectF whole = area();
    const Trace &trace = m_map.trace();
    const double warps = warpsPerBlock(trace);
    const double labelWidth = fontMetrics().horizontalAdvance("warp 00 ");
    const double laneWidth = std::max(1.0, std::floor((whole.width() - labelWidth) / lanesPerWarp));
    const double headings = 2.8 * lineHeight();
    const double room = whole.height() - headings;

    const double wanted = std::min(warps * 2 * laneWidth, room * (warps > 16 ? 0.7 : 0.55));
    const QRectF forBlocks(whole.topLeft(), QSizeF(whole.width(), room - wanted));
    const std::uint64_t columns = trace.grid.volume() == trace.grid.x ? 0 : trace.grid.x;
    Parts parts{
        TileLayout(m_map.blocks().size(), columns, forBlocks, {6, static_cast<int>(4 * lineHeight())})};
    const double blocksHeight = parts.blocks.bounds().height();
    parts.lane = {laneWidth,
                  std::max(1.0, std::floor(std::min((room - blocksHeight) / warps, 2.4 * laneWidth)))};
    parts.heading = {whole.left(), whole.top() + blocksHeight + 0.6 * lineHeight(), whole.width(),
                     lineHeight()};
    parts.lanes = {whole.left() + labelWidth, std::round(whole.top() + blocksHeight + headings),
                   laneWidth * lanesPerWarp, parts.lane.height() * warps};
    return parts;
}

QList<Picture::LegendEntry> LaunchPicture::legend() const
{
    const auto entry = [this](const QString &text, const Activity &activity) -> LegendEntry {
        return {text, [this, activity](QPainter &painter, const QRectF &place) {
                    paintTile(painter, place, activity);
                }};
    };
    QList<LegendEntry> entries{entry(tr("working"), {.started = 1}),
                               entry(tr("idle"), {.started = 1, .idle = 1}),
                               entry(tr("diverged"), {.started = 1, .diverged = 1}),
                               entry(tr("faulted"), {.started = 1, .faulting = 1})};
    if (std::ranges::count(m_map.blocks(), std::uint64_t{0}, &Activity::started) > 0) {
        entries += entry(tr("not started"), {});
    }
    return entries;
}

QString LaunchPicture::caption() const
{
    if (!m_picked) {
        return tr("Pick a block to open it, or a thread to follow it.");
    }
    const Trace &trace = m_map.trace();
    return tr("Thread %1 of block %2 is lane %3 of warp %4. %5")
        .arg(indexText(trace.block, m_picked->thread), indexText(trace.grid, m_picked->block),
             QString::number(m_picked->lane()), QString::number(m_picked->warp()),
             doingsText(m_map.activityOf(*m_picked)));
}

void LaunchPicture::paintBlocks(QPainter &painter, const TileLayout &blocks) const
{
    std::vector<Activity> tiles(blocks.tileCount());
    for (std::size_t block = 0; block < m_map.blocks().size() && !tiles.empty(); ++block) {
        tiles[blocks.tileOf(block)] += m_map.blocks()[block];
    }
    const bool hasLabels = blocks.itemsPerTile() == 1 && blocks.tileSize() >= 2 * lineHeight();
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        const std::optional<std::uint64_t> block = blocks.firstItemOf(tile);
        if (!block) {
            continue;
        }
        const QRectF place = blocks.tileRect(tile);
        paintTile(painter, place, tiles[tile]);
        if (hasLabels) {
            const QRectF label(place.left() + 5, place.top() + 4, place.width() - 10, lineHeight());
            const QColor foreground = tiles[tile].faulting > 0 ? Qt::white : palette().text().color();
            paintLabel(painter, label, indexText(m_map.trace().grid, *block), foreground, Qt::AlignLeft);
        }
    }
    // A fault among thousands of blocks must still catch the eye. A run of them does so by itself.
    for (std::size_t tile = 0; tile < tiles.size() && blocks.tileSize() < smallestShapedTile; ++tile) {
        if (tiles[tile].faulting > 0 && (tile == 0 || tiles[tile - 1].faulting == 0)) {
            paintTile(painter, squareAbout(blocks.tileRect(tile).center(), 14), tiles[tile]);
        }
    }
}

void LaunchPicture::paintOpenBlock(QPainter &painter, const Parts &parts) const
{
    const Trace &trace = m_map.trace();
    const QColor muted = palette().placeholderText().color();
    if (parts.blocks.itemsPerTile() > 1) {
        paintLabel(painter, parts.heading,
                   tr("A tile above is %1").arg(qtText(countText(parts.blocks.itemsPerTile(), "block"))),
                   muted, Qt::AlignRight);
    }
    painter.save();
    painter.setFont(boldFont().resolve(painter.font()));
    paintLabel(painter, parts.heading, tr("Block %1").arg(indexText(trace.grid, m_block)),
               palette().text().color(), Qt::AlignLeft);
    painter.restore();

    const double labelWidth = parts.lanes.left() - parts.heading.left() - 5;
    QRectF label(parts.heading.left(), parts.lanes.top() - lineHeight() - 1, labelWidth, lineHeight());
    paintLabel(painter, label.adjusted(0, 0, -3, 0), tr("lane"), muted, Qt::AlignRight);
    for (const std::uint32_t lane : {0, 8, 16, 24, 31}) {
        const QRectF above(parts.threadRect(lane).center().x() - 20, label.top(), 40, lineHeight());
        paintLabel(painter, above, QString::number(lane), muted);
    }
    const std::uint32_t labelEvery = parts.lane.height() < 0.75 * lineHeight() ? 4 : 1;
    for (std::uint32_t warp = 0; warp < warpsPerBlock(trace); warp += labelEvery) {
        label.moveCenter({label.center().x(), parts.threadRect(warp * lanesPerWarp).center().y()});
        paintLabel(painter, label, tr("warp %1").arg(warp), muted, Qt::AlignRight);
    }
    for (std::uint32_t thread = 0; thread < trace.block.volume(); ++thread) {
        paintTile(painter, parts.threadRect(thread),
                  m_map.activityOf({m_block, thread}).value_or(Activity()));
    }
}

/// A tile is filled as far as its threads worked, and bears a shape if any diverged or faulted.
void LaunchPicture::paintTile(QPainter &painter, const QRectF &place, const Activity &activity) const
{
    const QColor base = palette().base().color();
    const Colors &colors = Colors::of(palette());
    const QColor working = blend(base, colors.accent, 0.45F);
    const double side = std::min(place.width(), place.height());
    const double share = activity.started == 0
                             ? 0
                             : 1 - static_cast<double>(activity.idle) / static_cast<double>(activity.started);
    if (side < smallestShapedTile) {
        const QColor plain = blend(blend(base, colors.border, 0.4F), working, static_cast<float>(share));
        const QColor marked = activity.faulting > 0 ? faultColor : divergedColor;
        painter.fillRect(place.adjusted(0, 0, -1, -1),
                         activity.faulting + activity.diverged > 0 ? marked : plain);
        return;
    }
    const double inset = side > 30 ? 2.5 : 1.5;
    const QRectF box = place.adjusted(inset - 1, inset - 1, -inset, -inset);
    const double markSize = std::min(side - 2, 1.1 * lineHeight());
    const bool hasLabel = side >= 2 * lineHeight();
    const QPointF mark = hasLabel ? box.bottomRight() - QPointF(markSize, markSize) * 0.65 : box.center();
    if (activity.faulting > 0) {
        painter.fillRect(box.adjusted(-0.5, -0.5, 0.5, 0.5), QColor(faultColor));
        paintCross(painter, squareAbout(mark, markSize / 2));
        return;
    }
    painter.fillRect(box.adjusted(0, 0, -box.width() * (1 - share), 0), working);
    const QColor outline = share > 0 ? blend(base, colors.accent, 0.8F) : blend(base, colors.muted, 0.6F);
    painter.setPen(QPen(outline, 1, activity.started == 0 ? Qt::DotLine : Qt::SolidLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box);
    if (activity.diverged > 0) {
        paintDiamond(painter, squareAbout(mark, markSize));
    }
}

} // namespace warpglass::ui
