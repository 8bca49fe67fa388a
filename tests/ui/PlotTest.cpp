#include "tests/support/Suite.h"
#include "ui/widgets/Images.h"
#include "ui/widgets/PlotView.h"

#include <QSignalSpy>

#include <cstring>

using namespace warpglass;
using namespace warpglass::ui;

namespace {

Plot plotOf(PlotKind kind, const std::vector<double> &values, std::vector<std::size_t> shape = {},
            std::size_t element = 0)
{
    BufferBuilder builder = BufferBuilder::create(Type::of(ScalarKind::Double), values.size()).value();
    std::ranges::copy(std::as_bytes(std::span(values)), builder.bytes().begin());
    builder.setShape(std::move(shape));
    return plotFor(
        {kind, std::move(builder).finish(), std::nullopt, {.scalar = ScalarKind::Double}, element});
}

} // namespace

class PlotTest : public QObject
{
    Q_OBJECT

private slots:
    void keepsAStrayValueInALongLine()
    {
        std::vector<double> values(1'000'000);
        values[654'321] = -5;
        const pictures::PlotSeries line = plotOf(PlotKind::Line, values).series;
        QVERIFY(line.x.size() <= 2048);
        QCOMPARE(line.x[line.y.indexOf(-5)], 654'321);
    }

    void countsEveryFiniteValueOnce()
    {
        const pictures::PlotSeries bins = plotOf(PlotKind::Histogram, {0, 0, 0.5, 1, qQNaN(), qInf()}).series;
        QCOMPARE(bins.y.front(), 2);
        QCOMPARE(bins.y.back(), 1);
        QCOMPARE(std::accumulate(bins.y.begin(), bins.y.end(), 0.0), 4);
    }

    void showsThePickedSlice()
    {
        const Plot plot = plotOf(PlotKind::HeatMap, {0, 1, 2, 3, 4, 5, 6, 7}, {2, 2, 2}, 6);
        QCOMPARE(plot.field.values, (QList<double>{4, 5, 6, 7}));
    }

    void picksTheElementUnderAClick()
    {
        PlotView view;
        view.resize(400, 300);
        view.setPlot(plotOf(PlotKind::HeatMap, {0, 1, 2, 3}, {2, 2}));
        view.show();
        view.grab();
        QSignalSpy picked(&view, &PlotView::elementPicked);
        QTest::mouseClick(view.childAt(100, 220), Qt::LeftButton, {}, {100, 220});
        QCOMPARE(picked.value(0).value(0).toInt(), 2);
    }

    void drawsAwkwardValues()
    {
        const double huge = std::numeric_limits<double>::max();
        const std::vector<std::vector<double>> cases{
            {}, {3}, {qQNaN()}, {qInf(), -qInf()}, {huge, -huge}, {1e300, 1e300}, {0, 5e-324}};
        PlotView view;
        view.resize(300, 200);
        view.show();
        for (const std::vector<double> &values : cases) {
            for (const PlotKind kind :
                 {PlotKind::Line, PlotKind::Histogram, PlotKind::HeatMap, PlotKind::Image}) {
                view.setPlot(plotOf(kind, values, {1, values.size()}));
                view.markElement(0);
                const QImage drawn = view.grab().toImage().convertToFormat(QImage::Format_Indexed8);
                QVERIFY(drawn.colorCount() > 1);
            }
        }
    }

    void carriesPixelsThroughFloats()
    {
        QImage image(5, 3, QImage::Format_RGB888);
        image.fill(QColor(1, 128, 254));
        image.setPixelColor(4, 2, Qt::white);
        const Buffer buffer = bufferFromImage(image, Type::of(ScalarKind::Float), ImageChannels::Rgb).value();
        QCOMPARE(buffer.shape, (std::vector<std::size_t>{3, 5, 3}));
        QCOMPARE(loadNumber(ScalarKind::Float, buffer.at(buffer.count() - 1)), 1);
        QCOMPARE(imageFromBuffer(buffer, 100).value(), image);
        QVERIFY(!bufferFromImage(image, Type::of(ScalarKind::Int8), ImageChannels::Rgb));
    }
};

WARPGLASS_SUITE(PlotTest)
#include "PlotTest.moc"
