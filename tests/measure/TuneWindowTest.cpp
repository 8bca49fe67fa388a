#include "tests/measure/Measuring.h"
#include "tests/ui/WindowRig.h"
#include "ui/devices/DevicePicture.h"
#include "ui/widgets/Chart.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *doubling = "__global__ void twice(int n, float *x)\n{\n    int i = blockIdx.x * "
                                 "blockDim.x + threadIdx.x;\n    if (i < n) x[i] *= 2;\n}\n";

void tune(WindowRig &rig, const QString &page)
{
    rig.trigger("Tune");
    rig.turnTo("Launch and pictures", "Launch");
    rig.turnTo("Tuning pages", page);
}

} // namespace

class TuneWindowTest : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    QString m_file;

private slots:
    /// The file would bring along the runs of the tests before.
    void init()
    {
        QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/files")
            .removeRecursively();
    }

    void initTestCase()
    {
        if (lacksDeviceUnderTest()) {
            QSKIP("There is no GPU.");
        }
        m_sandbox.write("twice.cu", doubling);
        m_file = m_sandbox.write(
            "twice.warp.toml",
            "version = 1\nsource = 'twice.cu'\n[[launch]]\nblock = 256\ngrid = 'ceil(n / "
            "blockDim.x)'\nargs.n = 1024\nargs.x = 'iota(n)'\n[expect.x]\nvalues = 'fill(n, 2 * i)'\n");
    }

    void occupancyFollowsTheLaunchAndTheProfileWithoutARun()
    {
        WindowRig rig(m_file);
        tune(rig, "Occupancy");
        rig.choose("Device", "Warpglass simulator as RTX 4090");
        VERIFY_SAYS(rig.labels(), "100% (48 of 48 warps, in 6 blocks)");
        rig.workspace().document.change(
            "block", [](experiment::Experiment &edited) { edited.launches[0].block = "1024"; });
        rig.settle();
        VERIFY_SAYS(rig.labels(), "67% (32 of 48 warps, in 1 block), limited by warp slots");
        QCOMPARE(rig.find<ui::Chart>("Occupancy by block size").chartData().series.back().points.at(0),
                 QPointF(1024, 2.0 / 3));
        QVERIFY(!rig.workspace().runs.record());
        rig.run();
        QCOMPARE(toText(rig.workspace().runs.record()->device->id), "sim:rtx4090");
    }

    void historyComparesWithThePinnedRun()
    {
        WindowRig rig(m_file);
        rig.workspace().builder.chooseDevice(DeviceId::simulator());
        rig.trigger("Basic");
        rig.run();
        tune(rig, "History");
        rig.finishRun();
        auto &history = rig.find<QTreeView>("History");
        const QAbstractItemModelTester tester(history.model());
        QCOMPARE(columnOf(history, "Global load sectors"), "128");
        rig.click("Pin as baseline");
        rig.type("n", "512");
        rig.run();
        QCOMPARE(columnOf(history, "Run"), "2|1, baseline");
        QCOMPARE(columnOf(history, "Changed"), "launch|");
        QCOMPARE(columnOf(history, "Global load sectors"), "64 (−50%)|128");
    }

    void timesOnAGpuAndEstimatesOnTheSimulator()
    {
        const bool isSimulated = deviceUnderTest().isSimulator();
        WindowRig rig(m_file);
        tune(rig, "Time");
        rig.run();
        VERIFY_SAYS(rig.find<QWidget>("Timeline").accessibleDescription(), "Copy out");
        QCOMPARE(rig.labels().contains("Estimated for the H200"), isSimulated);
        rig.click("Time it");
        QVERIFY(eventually([&] { return !rig.find<ui::Chart>("Roofline").chartData().series.empty(); }));
        QCOMPARE(rig.labels().contains("with a warm L2"), !isSimulated);
        QCOMPARE(rig.find<ui::Chart>("Roofline").chartData().series.back().name.contains("estimated"),
                 isSimulated);
        QCOMPARE(rig.find<ui::Chart>("Roofline").chartData().series.back().points.at(0).x(), 0.125);
        rig.type("n", "512");
        VERIFY_SAYS(rig.labels(), "From before the last change");
    }

    void estimatesForAProfileThatWasHandedOut()
    {
        const QString profile = m_sandbox.write("lab.toml", profileNamed("Lab <b>card</b>"));
        WindowRig rig(m_file);
        tune(rig, "Time");
        rig.choose("Device", "Load a GPU Profile…");
        rig.answerFileDialog(profile);
        rig.run();
        VERIFY_SAYS(rig.labels(), "Estimated for the Lab <b>card</b>");
    }

    void sweepsPlotsAndExports()
    {
        WindowRig rig(m_file);
        tune(rig, "Sweep");
        rig.type("Scalars", "64");
        rig.click("Sweep");
        VERIFY_SAYS(rig.labels(), "needs a name");
        rig.type("Scalars", "n = 64, 128");
        rig.type("Blocks", "32, 64, 4096");
        rig.click("Sweep");
        auto &results = rig.find<QTreeView>("Sweep results");
        QVERIFY(eventually([&] { return results.model()->rowCount() > 0; }));
        const QAbstractItemModelTester tester(results.model());
        QCOMPARE(columnOf(results, "Result"), "passed|passed|skipped|passed|passed|skipped");
        QCOMPARE(columnOf(results, "Grid"), "2|1||4|2|");
        const QList<ui::ChartSeries> &lines = rig.find<ui::Chart>("Sweep plot").chartData().series;
        QCOMPARE(lines.at(1).name, "n 128");
        QVERIFY(lines.at(1).points.at(1).y() > 0 && qIsNaN(lines.at(1).points.at(2).y()));
        for (const QString name : {"sweep.csv", "sweep.png"}) {
            QTest::mouseClick(&rig.find<QAbstractButton>("Export the sweep"), Qt::LeftButton);
            rig.answerFileDialog(m_sandbox.path(name));
        }
        QCOMPARE(m_sandbox.read("sweep.csv").count('\n'), 7);
        QVERIFY(!QImage::fromData(m_sandbox.read("sweep.png")).isNull());
    }

    void theToolbarStopsASweepAndKeepsItsRows()
    {
        WindowRig rig(m_file);
        tune(rig, "Sweep");
        rig.type("Scalars", "n=100001..101000");
        QTest::mouseClick(&rig.find<QAbstractButton>("Sweep"), Qt::LeftButton);
        QVERIFY(eventually([&] { return rig.labels().contains(QRegularExpression("Sweeping: [1-9]")); }));
        rig.trigger("Stop");
        QVERIFY(eventually([&] { return rig.labels().contains("Stopped"); }));
        const int rows = rig.find<QTreeView>("Sweep results").model()->rowCount();
        QVERIFY(rows > 0 && rows < 1000);
    }

    void thePictureExplainsItsParts()
    {
        WindowRig rig(m_file);
        rig.trigger("Devices");
        rig.choose("Device to look at", "Warpglass simulator as T4");
        auto &picture = rig.find<ui::DevicePicture>("Picture of the device");
        VERIFY_SAYS(picture.caption(), "none of its speed");
        const ui::DeviceDiagram diagram = picture.diagram();
        const ui::DiagramPart &all = diagram.parts[diagram.multiprocessors];
        QCOMPARE(ui::cellsIn(all.box, all.cells).size(), 40);
        QMouseEvent hover(QEvent::MouseMove, all.box.center(), picture.mapToGlobal(all.box.center()), {}, {},
                          {});
        QApplication::sendEvent(&picture, &hover);
        VERIFY_SAYS(picture.caption(), "fewer than 40 blocks");
        QTest::keyClick(&picture, Qt::Key_Down);
        VERIFY_SAYS(picture.caption(), "cache");
    }

    void propertiesAreComparedAndExported()
    {
        WindowRig rig(m_file);
        rig.trigger("Devices");
        rig.turnTo("Device pages", "Properties");
        rig.find<QCheckBox>("Simulated GPUs").click();
        rig.find<QCheckBox>("Only differences").click();
        rig.trigger("Copy as Text");
        const QString text = QApplication::clipboard()->text();
        VERIFY_SAYS(text, "* MAX_BLOCKS_PER_MULTIPROCESSOR");
        QVERIFY(!text.contains("WARP_SIZE"));
        rig.trigger("Save Properties…");
        rig.answerFileDialog(m_sandbox.path("devices.json"));
        const QJsonArray devices =
            QJsonDocument::fromJson(m_sandbox.read("devices.json"))["devices"].toArray();
        QCOMPARE(devices.last()["attributes"]["MULTIPROCESSOR_COUNT"], 40);
    }
};

WARPGLASS_SUITE(TuneWindowTest)
#include "TuneWindowTest.moc"
