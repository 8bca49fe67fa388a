#include "tests/cuda/FakeDriver.h"
#include "tests/measure/Measuring.h"
#include "tests/ui/WindowRig.h"
#include "ui/widgets/Chart.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *countingKernel =
    "__global__ void countLaunch(char *x, float *y) { y[threadIdx.x] *= 3; }";

} // namespace

/// The workers here find the stand-ins of tests/cuda in place of the driver and NVML.
class StandInGpuTest : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;
    Terminal m_terminal;
    QByteArray m_libraries = qgetenv("LD_LIBRARY_PATH");

private slots:
    void initTestCase()
    {
        qputenv("LD_LIBRARY_PATH", WARPGLASS_FAKE_DRIVER_FOLDER ":" + m_libraries);
        m_terminal.setVariable("LD_LIBRARY_PATH", qEnvironmentVariable("LD_LIBRARY_PATH"));
        m_terminal.write("k.cu", countingKernel);
        m_terminal.write("k.warp.toml", "version = 1\nsource = 'k.cu'\n[[launch]]\nblock = 32\nrepeat = "
                                        "3\nargs.x = 'zeros(1)'\nargs.y = 'zeros(32)'\n");
    }

    void cleanupTestCase() { qputenv("LD_LIBRARY_PATH", m_libraries); }

    void sensorsAreMatchedByUuidAndMayBeMissing()
    {
        const QJsonValue live = m_terminal.run({"devices", "--live", "--json"}).json().value("live");
        QVERIFY(live[0]["celsius"].isNull() && live[0]["processes"].isNull());
        QCOMPARE(live[1]["celsius"], 41);
        QCOMPARE(live[1]["throttling"], QJsonArray());
        QVERIFY(live[1]["fan_percent"].isNull() && live[1]["watts"].isNull());
        QCOMPARE(live[2]["throttling"], QJsonArray{"heat"});
        QCOMPARE(live[2]["processes"][0]["memory"], 300 << 20);
    }

    void onlyTheLaunchesAreTimedAndThrottlingIsReported()
    {
        const auto timingOn = [this](const QString &device) {
            return m_terminal.run({"bench", "k.warp.toml", "--max-time=0.05", "--json", "--device", device})
                .json()
                .value("timing");
        };
        const QJsonValue cool = timingOn("1");
        QCOMPARE(cool["cold"]["median_ms"], 3 * fake::launchMilliseconds);
        QCOMPARE(cool["warm"]["median_ms"], 3 * fake::launchMilliseconds);
        QCOMPARE(cool["warnings"], QJsonArray());
        QCOMPARE(timingOn("2")["warnings"], QJsonArray{"The GPU was throttled by heat, down to 900 MHz."});
    }

    void timingLeavesTheBuffersAsAfterOneRun()
    {
        experiment::Runner runner;
        const experiment::Experiment counting{.source = {.text = countingKernel},
                                              .launches = {{.arguments = {{"x", "[5]"}, {"y", "[0]"}}}}};
        Job job = runner.run(counting, {.device = DeviceId::gpu(1)}).result().job.value();
        job.timing = TimingPlan{.mostSeconds = 0.01};
        const JobResult timed = runner.client().run(job, {}, {}).result().value();
        QVERIFY(timed.outcome.timing->cold.sorted.size() >= TimingPlan::fewestSamples);
        QCOMPARE(int(timed.buffers.at(0).bytes()[0]), 6);
    }

    void aCopyOnTheDeviceCountsEachByteTwice()
    {
        const QJsonValue copies = m_terminal.run({"devices", "--device=1", "--test", "--json"})
                                      .json()
                                      .value("device_tests")[0]["copies"];
        QCOMPARE(copies["pinned_in"][0]["bytes"], 4096);
        QVERIFY(std::abs(copies["on_device"][3]["bytes_per_second"].toDouble() / fake::copyBytesPerSecond - 2)
                < 1e-3);
    }

    void livePollingStopsWhileHidden()
    {
        WindowRig rig;
        rig.trigger("Devices");
        rig.turnTo("Device pages", "Live");
        VERIFY_SAYS(rig.labels(), "The simulator has no load");
        rig.choose("Device to look at", "Fake A100 (GPU 2)");
        const auto load = [&rig] {
            return QRegularExpression("Load: (\\d+)%").match(rig.labels()).captured(1).toInt();
        };
        QVERIFY(eventually([&] { return load() >= 2; }));
        VERIFY_SAYS(rig.labels(), "Temperature: 88 °C");
        VERIFY_SAYS(rig.labels(), "Fan: not available");
        VERIFY_SAYS(rig.labels(), "Throttled: by heat");
        QCOMPARE(columnOf(rig.find<QTreeView>("Processes"), "Program"), "<b>train.py");
        const int before = load();
        rig.trigger("Devices");
        QTest::qWait(2500);
        rig.trigger("Devices");
        QVERIFY(eventually([&] { return load() > before; }));
        QVERIFY2(load() <= before + 3, qPrintable(rig.labels()));
    }

    void theWindowTimesComparesAndTests()
    {
        WindowRig rig(m_terminal.pathOf("k.warp.toml"));
        rig.choose("Device", "Fake RTX 4090 (GPU 1)");
        rig.trigger("Tune");
        rig.turnTo("Tuning pages", "Time");
        rig.click("Time it");
        QVERIFY(eventually([&] { return rig.labels().contains("6 ms with a cold L2"); }));
        VERIFY_SAYS(rig.labels(), "The 96 operations are the simulator's count");
        QCOMPARE(rig.find<ui::Chart>("Roofline").chartData().series.back().points.at(0).y(), 96 / 6e-3);
        rig.turnTo("Tuning pages", "History");
        QCOMPARE(columnOf(rig.find<QTreeView>("History"), "Cold L2"), "6 ms");

        rig.turnTo("Tuning pages", "Compare");
        rig.click("Run on both");
        QVERIFY(eventually([&] { return rig.labels().contains("differ in x."); }));
        auto &differences = rig.find<QTreeView>("Differences");
        differences.setCurrentIndex(differences.model()->index(0, 1, differences.model()->index(0, 0)));
        QCOMPARE(differences.currentIndex().data(), "3");
        QCOMPARE(rig.workspace().selection.cell()->buffer, "x");

        rig.trigger("Devices");
        rig.turnTo("Device pages", "Test");
        rig.click("Test this GPU");
        QVERIFY(eventually([&] {
            return columnOf(rig.find<QTreeView>("Test results"), "Measured").contains("|200 GB/s|");
        }));
        QCOMPARE(rig.find<ui::Chart>("Copies by size").chartData().series.back().points.at(0).y(), 256e9);
    }
};

WARPGLASS_SUITE(StandInGpuTest)
#include "StandInGpuTest.moc"
