#include "tests/support/Suite.h"
#include "ui/counters/CountersModel.h"
#include "ui/pictures/AccessPage.h"
#include "ui/pictures/BufferPage.h"
#include "ui/pictures/LaunchPage.h"
#include "ui/widgets/Controls.h"

#include <QAbstractItemModelTester>

using namespace warpglass;
using namespace warpglass::pictures;
using namespace warpglass::ui;

namespace {

constexpr std::uint32_t allLanes = ~0U;

/// Every lane reads `bytes` bytes, `stride` bytes after its neighbour.
TracedAccess stridedAccess(std::uint32_t stride, std::uint32_t bytes)
{
    TracedAccess access{.lanes = allLanes, .bytes = bytes, .elementBytes = bytes};
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        access.offsets.push_back(std::uint64_t{lane} * stride);
    }
    return access;
}

/// As many working warps as a trace holds, in a grid that has far more.
Trace hugeLaunch()
{
    Trace trace{.grid = {2'000'000'000}, .block = {64}, .warpsAreCut = true};
    trace.started.assign(maxTracedWarps, allLanes);
    trace.idle.resize(maxTracedWarps);
    trace.diverged.resize(maxTracedWarps);
    trace.faulting.resize(maxTracedWarps);
    return trace;
}

QString columnText(const QAbstractItemModel &model, int column)
{
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row) {
        cells += model.index(row, column).data().toString();
    }
    return cells.join(' ');
}

} // namespace

/// The pictures and the counters' table, given traces and profiles that no short run would make.
class PictureTest : public QObject
{
    Q_OBJECT

private slots:
    void fitsAnyNumberOfItems_data()
    {
        QTest::addColumn<quint64>("count");
        QTest::addColumn<quint64>("columns");
        QTest::newRow("one") << 1ULL << 0ULL;
        QTest::newRow("ragged") << 1000ULL << 0ULL;
        QTest::newRow("long") << (1ULL << 21) << 0ULL;
        QTest::newRow("matrix") << 37ULL * 50 << 50ULL;
        QTest::newRow("one column") << 65'535ULL << 1ULL;
        QTest::newRow("part of a row") << 100'000ULL << 2'000'000'000ULL;
    }

    void fitsAnyNumberOfItems()
    {
        QFETCH(quint64, count);
        QFETCH(quint64, columns);
        const QRectF area(10, 20, 480, 200);
        const TileLayout tileLayout(count, columns, area, {4, 60});
        QVERIFY(area.contains(tileLayout.bounds()));
        QVERIFY(tileLayout.tileSize() >= 4 && tileLayout.tileSize() <= 60);
        for (const quint64 item : {0ULL, count / 3, count - 1}) {
            const std::size_t tile = tileLayout.tileOf(item);
            const std::uint64_t clicked = tileLayout.itemAt(tileLayout.tileRect(tile).center()).value();
            QCOMPARE(tileLayout.tileOf(clicked), tile);
            QVERIFY(clicked == item || tileLayout.itemsPerTile() > 1);
        }
        QVERIFY(!tileLayout.itemAt(area.bottomRight() + QPointF(1, 1)));
    }

    void groupsLanesBySector()
    {
        TracedAccess access = stridedAccess(16, 4);
        access.lanes = 0xffff0000;
        const AccessMap map(access);
        QCOMPARE(map.rows().size(), 8U);
        QVERIFY(!map.rowOf(15));
        const AccessMap::Row &row = map.rows()[map.rowOf(19).value()];
        QCOMPARE(row.number, 9U);
        QCOMPARE(row.pieces.size(), 2U);
        QCOMPARE(row.pieces[1].start, 0.5);
        QCOMPARE(row.pieces[1].length, 0.125);
        QCOMPARE(map.elementAt(row.pieces[1].offset).value(), 76U);
    }

    void stacksTheWordsOfABank_data()
    {
        QTest::addColumn<int>("stride");
        QTest::addColumn<int>("bytes");
        QTest::addColumn<int>("wordsInBank");
        QTest::addColumn<int>("leastCost");
        QTest::newRow("broadcast") << 0 << 4 << 1 << 1;
        QTest::newRow("bytes of a word") << 1 << 1 << 1 << 1;
        QTest::newRow("column") << 128 << 4 << 32 << 1;
        QTest::newRow("padded column") << 132 << 4 << 1 << 1;
        QTest::newRow("doubles") << 8 << 8 << 2 << 2;
    }

    void stacksTheWordsOfABank()
    {
        QFETCH(int, stride);
        QFETCH(int, bytes);
        QFETCH(int, wordsInBank);
        QFETCH(int, leastCost);
        TracedAccess access = stridedAccess(stride, bytes);
        access.isShared = true;
        access.cost = wordsInBank;
        access.leastCost = leastCost;
        const AccessMap map(access);
        QCOMPARE(map.rows().size(), bankCount);
        const std::vector<AccessMap::Piece> &words = map.rows().front().pieces;
        QCOMPARE(std::ssize(words), wordsInBank);
        QCOMPARE(std::ranges::count(words, true, &AccessMap::Piece::isLate), wordsInBank - leastCost);
    }

    void opensTheOneFaultOfAHugeGrid()
    {
        Trace trace = hugeLaunch();
        trace.faulting[2 * 77'777 + 1] = 1U << 5;
        LaunchPicture picture("Picture");
        picture.resize(500, 560);
        picture.drawing().setLaunch(LaunchMap(std::make_shared<Trace>(trace)), "far");
        picture.refresh();
        QCOMPARE(picture.drawing().openBlock(), 77'777U);
        QVERIFY(QRectF(picture.rect()).contains(picture.drawing().blockRect(77'777)));

        const QImage image = picture.image();
        const auto colorOf = [&](std::uint32_t thread) {
            const QRectF tile = picture.drawing().threadRect(thread);
            return image.pixel(2 * QPointF(tile.center().x(), tile.top() + 3).toPoint());
        };
        QCOMPARE(colorOf(36), colorOf(38));
        QVERIFY(colorOf(37) != colorOf(36));

        picture.drawing().showThread(ThreadId{77'777, 37});
        picture.refresh();
        VERIFY_CONTAINS(picture.accessibleDescription().toStdString(), "lane 5 of warp 1. A fault ended it.");
        picture.drawing().showThread(ThreadId{1'999'999'999, 0});
        picture.refresh();
        VERIFY_CONTAINS(picture.accessibleDescription().toStdString(), "The trace does not reach it.");
        QVERIFY(picture.image() != image);
    }

    void ignoresAThreadThatTheLaunchLacks()
    {
        const Trace trace{.grid = {4, 2}, .block = {8, 8}};
        QCOMPARE(threadIdOf(ThreadCoordinates{{3, 1}, {7, 7}}, trace.shape()), (ThreadId{7, 63}));
        QVERIFY(!threadIdOf(ThreadCoordinates{{0}, {8}}, trace.shape()));
        QVERIFY(!threadIdOf(ThreadCoordinates{{0, 2}, {0}}, trace.shape()));
    }

    void coloursTheLongestTracedBuffer()
    {
        Trace trace = hugeLaunch();
        BufferAccesses &touches = trace.buffers.emplace_back(BufferAccesses{"data"});
        touches.writes.resize(maxTracedElements);
        touches.writers.resize(maxTracedElements);
        for (std::size_t element = 0; element < maxTracedElements / 2; ++element) {
            touches.writes[element] = 1;
            touches.writers[element] = element + 1;
        }
        BufferPicture picture("Picture");
        picture.resize(500, 560);
        picture.drawing().setTouches({std::make_shared<Trace>(trace), 0, AccessDirection::Write}, {},
                                     Colouring::Times);
        picture.drawing().showPicked(1000, std::nullopt);
        picture.refresh();
        VERIFY_CONTAINS(picture.accessibleDescription().toStdString(),
                        "data[1000] was written once, by thread 40 of block 15, in warp 1.");
        const QImage image = picture.image();
        const auto colorOf = [&](std::size_t element) {
            return image.pixel((2 * picture.drawing().elementRect(element).center()).toPoint());
        };
        QCOMPARE(colorOf(500'500), colorOf(900'900));
        QVERIFY(colorOf(500'500) != colorOf(1'500'500));
    }

    void sortsLinesUnderTheirTotal()
    {
        Profile profile{{{.location = {3}}, {.location = {10}}, {.location = {12}}}};
        profile.lines[0].counts[Counter::Barriers] = 900;
        profile.lines[1].counts[Counter::Barriers] = 20'000;
        CountersModel model;
        const QAbstractItemModelTester tester(&model);
        model.setProfile(profile);
        QVERIFY(!model.columnOf(Counter::LocalRequests));
        const int barriers = model.columnOf(Counter::Barriers).value();
        model.sort(barriers, Qt::DescendingOrder);
        QCOMPARE(columnText(model, barriers), "20,900 20,000 900 0");
        QCOMPARE(columnText(model, 0), "Total 10 3 12");

        profile.lines[2].counts[Counter::Barriers] = 1000;
        model.setProfile(profile);
        QCOMPARE(columnText(model, 0), "Total 10 12 3");
        model.setProfile({{{.location = {3}}, {.location = {10}}}});
        QCOMPARE(columnText(model, 0), "Total 3 10");
    }

    void abridgesCounts()
    {
        QCOMPARE(briefText(9999), "9999");
        QCOMPARE(briefText(12'345), "12.3k");
        QCOMPARE(briefText(999'999), "1M");
        QCOMPARE(briefText(std::numeric_limits<std::uint64_t>::max()), "18.4E");
    }
};

WARPGLASS_SUITE(PictureTest)
#include "PictureTest.moc"
