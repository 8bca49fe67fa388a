#include "core/pictures/LaunchDrawing.h"

#include "core/base/Wording.h"
#include "core/data/QtText.h"

namespace warpglass::pictures {
namespace {

constexpr Color divergedColor{0xffc23d};
constexpr Color divergedOutline{0x5c3d00};
constexpr Color faultColor{0xb3160a};

/// Tiles smaller than this have no room for a shape.
constexpr double smallestShapedTile = 8;

QRectF squareAbout(const QPointF &centre, double side)
{
    return {centre - QPointF(side, side) / 2, QSizeF(side, side)};
}

void drawDiamond(Canvas &canvas, const QRectF &square)
{
    const QPointF centre = square.center();
    canvas.drawLines({{centre.x(), square.top()},
                      {square.right(), centre.y()},
                      {centre.x(), square.bottom()},
                      {square.left(), centre.y()}},
                     {divergedColor, divergedOutline});
}

QString doingsText(const std::optional<Activity> &thread)
{
    if (!thread) {
        return Drawing::tr("The trace does not reach it.");
    }
    if (thread->started == 0) {
        return Drawing::tr("It never started.");
    }
    if (thread->faulting > 0) {
        return Drawing::tr("A fault ended it.");
    }
    QStringList doings;
    if (thread->idle > 0) {
        doings += Drawing::tr("It touched neither global nor shared memory.");
    }
    if (thread->diverged > 0) {
        doings += Drawing::tr("It left most of its warp at a branch.");
    }
    return doings.join(' ');
}

} // namespace

void LaunchDrawing::setLaunch(LaunchMap map, const QString &kernel)
{
    m_map = std::move(map);
    m_kernel = kernel;
    showThread(std::nullopt);
}

void LaunchDrawing::showThread(std::optional<ThreadId> number)
{
    m_picked = number;
    m_block = number ? number->block : m_map.mostNotableBlock();
}

Wording LaunchDrawing::wording() const
{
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
    return {title, counts, legend(), caption()};
}

QRectF LaunchDrawing::blockRect(std::uint64_t block) const
{
    const TileLayout blocks = parts().blocks;
    return block < m_map.blocks().size() ? blocks.tileRect(blocks.tileOf(block)) : QRectF();
}

QRectF LaunchDrawing::threadRect(std::uint32_t thread) const
{
    return parts().threadRect(thread);
}

void LaunchDrawing::draw(Canvas &canvas) const
{
    const Parts places = parts();
    drawBlocks(canvas, places.blocks);
    drawRing(canvas, blockRect(m_block));
    drawOpenBlock(canvas, places);
    if (m_picked) {
        drawRing(canvas, places.threadRect(m_picked->thread));
    }
}

std::optional<ThreadId> LaunchDrawing::threadAt(const QPointF &point) const
{
    const Parts places = parts();
    if (const std::optional<std::uint64_t> block = places.blocks.itemAt(point)) {
        return ThreadId{*block, m_picked ? m_picked->thread : 0};
    }
    for (std::uint32_t thread = 0; thread < m_map.trace().block.volume(); ++thread) {
        if (places.threadRect(thread).contains(point)) {
            return ThreadId{m_block, thread};
        }
    }
    return std::nullopt;
}

std::optional<ThreadId> LaunchDrawing::neighbour(int right, int down) const
{
    const Trace &trace = m_map.trace();
    const auto threads = static_cast<int>(trace.block.volume());
    const int next = m_picked ? static_cast<int>(m_picked->thread) + right + down * int{lanesPerWarp} : 0;
    if (next < 0) {
        const ThreadId last{m_block - 1, static_cast<std::uint32_t>(threads - 1)};
        return m_block > 0 ? std::optional(last) : std::nullopt;
    }
    if (next >= threads) {
        return m_block + 1 < trace.grid.volume() ? std::optional(ThreadId{m_block + 1, 0}) : std::nullopt;
    }
    return ThreadId{m_block, static_cast<std::uint32_t>(next)};
}

QRectF LaunchDrawing::Parts::threadRect(std::uint32_t thread) const
{
    const ThreadId number{0, thread};
    return {lanes.topLeft() + QPointF(number.lane() * lane.width(), number.warp() * lane.height()), lane};
}

LaunchDrawing::Parts LaunchDrawing::parts() const
{
    const QRectF whole = area();
    const Trace &trace = m_map.trace();
    const double warps = warpsPerBlock(trace);
    const double labelWidth = surface().widthOf("warp 00 ");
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

QList<LegendEntry> LaunchDrawing::legend() const
{
    const auto entry = [this](const QString &text, const Activity &activity) -> LegendEntry {
        return {text,
                [this, activity](Canvas &canvas, const QRectF &place) { drawTile(canvas, place, activity); }};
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

QString LaunchDrawing::caption() const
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

void LaunchDrawing::drawBlocks(Canvas &canvas, const TileLayout &blocks) const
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
        drawTile(canvas, place, tiles[tile]);
        if (hasLabels) {
            const QRectF label(place.left() + 5, place.top() + 4, place.width() - 10, lineHeight());
            const Color foreground = tiles[tile].faulting > 0 ? white : palette().text;
            drawLabel(canvas, label, indexText(m_map.trace().grid, *block), {foreground, Qt::AlignLeft});
        }
    }
    // A fault among thousands of blocks must still catch the eye. A run of them does so by itself.
    for (std::size_t tile = 0; tile < tiles.size() && blocks.tileSize() < smallestShapedTile; ++tile) {
        if (tiles[tile].faulting > 0 && (tile == 0 || tiles[tile - 1].faulting == 0)) {
            drawTile(canvas, squareAbout(blocks.tileRect(tile).center(), 14), tiles[tile]);
        }
    }
}

void LaunchDrawing::drawOpenBlock(Canvas &canvas, const Parts &parts) const
{
    const Trace &trace = m_map.trace();
    const Color muted = palette().muted;
    if (parts.blocks.itemsPerTile() > 1) {
        drawLabel(canvas, parts.heading,
                  tr("A tile above is %1").arg(qtText(countText(parts.blocks.itemsPerTile(), "block"))),
                  {muted, Qt::AlignRight});
    }
    drawLabel(canvas, parts.heading, tr("Block %1").arg(indexText(trace.grid, m_block)),
              {palette().text, Qt::AlignLeft, true});

    const double labelWidth = parts.lanes.left() - parts.heading.left() - 5;
    QRectF label(parts.heading.left(), parts.lanes.top() - lineHeight() - 1, labelWidth, lineHeight());
    drawLabel(canvas, label.adjusted(0, 0, -3, 0), tr("lane"), {muted, Qt::AlignRight});
    for (const std::uint32_t lane : {0, 8, 16, 24, 31}) {
        const QRectF above(parts.threadRect(lane).center().x() - 20, label.top(), 40, lineHeight());
        drawLabel(canvas, above, QString::number(lane), {muted});
    }
    const std::uint32_t labelEvery = parts.lane.height() < 0.75 * lineHeight() ? 4 : 1;
    for (std::uint32_t warp = 0; warp < warpsPerBlock(trace); warp += labelEvery) {
        label.moveCenter({label.center().x(), parts.threadRect(warp * lanesPerWarp).center().y()});
        drawLabel(canvas, label, tr("warp %1").arg(warp), {muted, Qt::AlignRight});
    }
    for (std::uint32_t thread = 0; thread < trace.block.volume(); ++thread) {
        drawTile(canvas, parts.threadRect(thread), m_map.activityOf({m_block, thread}).value_or(Activity()));
    }
}

/// A tile is filled as far as its threads worked, and bears a shape if any diverged or faulted.
void LaunchDrawing::drawTile(Canvas &canvas, const QRectF &place, const Activity &activity) const
{
    const Color base = palette().base;
    const Color working = mix(base, palette().accent, 0.45);
    const double side = std::min(place.width(), place.height());
    const double share = activity.started == 0
                             ? 0
                             : 1 - static_cast<double>(activity.idle) / static_cast<double>(activity.started);
    if (side < smallestShapedTile) {
        const Color plain = mix(mix(base, palette().border, 0.4), working, share);
        const Color marked = activity.faulting > 0 ? faultColor : divergedColor;
        canvas.fillRect(place.adjusted(0, 0, -1, -1),
                        activity.faulting + activity.diverged > 0 ? marked : plain);
        return;
    }
    const double inset = side > 30 ? 2.5 : 1.5;
    const QRectF box = place.adjusted(inset - 1, inset - 1, -inset, -inset);
    const double markSize = std::min(side - 2, 1.1 * lineHeight());
    const bool hasLabel = side >= 2 * lineHeight();
    const QPointF mark = hasLabel ? box.bottomRight() - QPointF(markSize, markSize) * 0.65 : box.center();
    if (activity.faulting > 0) {
        canvas.fillRect(box.adjusted(-0.5, -0.5, 0.5, 0.5), faultColor);
        drawCross(canvas, squareAbout(mark, markSize / 2));
        return;
    }
    canvas.fillRect(box.adjusted(0, 0, -box.width() * (1 - share), 0), working);
    const Color outline = share > 0 ? mix(base, palette().accent, 0.8) : mix(base, palette().muted, 0.6);
    canvas.drawRect(box, {.stroke = outline, .isDashed = activity.started == 0}, 0);
    if (activity.diverged > 0) {
        drawDiamond(canvas, squareAbout(mark, markSize));
    }
}

} // namespace warpglass::pictures
