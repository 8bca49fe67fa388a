#include "core/hardware/AttributeGuide.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/report/DeviceTable.h"
#include "core/sim/Limits.h"
#include "core/sim/Simulator.h"
#include "core/tools/tuning/DeviceComparison.h"
#include "tests/support/Suite.h"

using namespace warpglass;

namespace {

template <class Number>
Buffer bufferOf(ScalarKind kind, const std::vector<Number> &values)
{
    BufferBuilder builder = BufferBuilder::create(Type::of(kind), values.size()).value();
    std::ranges::copy(std::as_bytes(std::span(values)), builder.bytes().begin());
    Buffer buffer = std::move(builder).finish();
    buffer.name = "x";
    return buffer;
}

tools::BufferDifference differenceOf(const std::vector<float> &gpu, const std::vector<float> &simulator)
{
    return tools::differenceBetween(bufferOf(ScalarKind::Float, gpu), bufferOf(ScalarKind::Float, simulator))
        .value();
}

} // namespace

class DeviceFiguresTest : public QObject
{
    Q_OBJECT

private slots:
    /// The figures that these GPUs are known by, which are rounded in various ways.
    void peaksMatchThePublishedOnes_data()
    {
        QTest::addColumn<int>("model");
        QTest::addColumn<double>("teraflops");
        QTest::addColumn<double>("gigabytes");
        QTest::addColumn<double>("linkGigabytes");
        QTest::newRow("T4") << int(GpuModel::T4) << 8.1 << 320.0 << 15.75;
        QTest::newRow("A100") << int(GpuModel::A100) << 19.5 << 1555.0 << 31.5;
        QTest::newRow("RTX 4090") << int(GpuModel::Rtx4090) << 82.6 << 1008.0 << 31.5;
        QTest::newRow("H200") << int(GpuModel::H200) << 67.0 << 4800.0 << 63.0;
    }

    void peaksMatchThePublishedOnes()
    {
        QFETCH(int, model);
        QFETCH(double, teraflops);
        QFETCH(double, gigabytes);
        QFETCH(double, linkGigabytes);
        const Peaks peaks = peaksOf(profileOf(DeviceId::simulator(GpuModel(model))).gpu);
        QVERIFY(std::abs(*peaks.singleOperationsPerSecond / 1e12 / teraflops - 1) < 0.01);
        QVERIFY(std::abs(*peaks.memoryBytesPerSecond / 1e9 / gigabytes - 1) < 0.01);
        QVERIFY(std::abs(*peaks.linkBytesPerSecond / 1e9 / linkGigabytes - 1) < 0.01);
    }

    void aSimulatorTakesLimitsButNoSpeeds()
    {
        const MachineInfo machine{.devices = {sim::simulatorInfo()}};
        const DeviceInfo small = chooseDevice(machine, deviceNamed("sim:T4").value()).value();
        QCOMPARE(toText(small.id), "sim:t4");
        QCOMPARE(small.limits.sharedBytesPerBlockOptIn, 64 * 1024);
        QCOMPARE(small.attribute("MAX_THREADS_PER_MULTIPROCESSOR"), 1024);
        QVERIFY(!small.clockHertz && !small.hostLink && !peaksOf(small).memoryBytesPerSecond);
        VERIFY_CONTAINS(deviceNamed("sim:t5").error().hint, "sim:rtx4090");
    }

    void noProfileAllowsMoreThanTheSimulatorCanDo()
    {
        for (const GpuProfile &profile : gpuProfiles()) {
            QVERIFY(profile.gpu.limits.sharedBytesPerBlockOptIn <= sim::limits::sharedBytesPerBlock);
        }
        QCOMPARE(sim::simulatorInfo().limits.sharedBytesPerBlockOptIn, sim::limits::sharedBytesPerBlock);
    }

    void onlyKnownValuesCanDiffer()
    {
        const std::array devices{profileOf(DeviceId::simulator(GpuModel::T4)).gpu, sim::simulatorInfo()};
        const std::vector<DeviceRow> rows = deviceRows(devices, DeviceDetail::EveryAttribute);
        const auto row = [&](const char *label) {
            return *std::ranges::find(rows, label, &DeviceRow::label);
        };
        QVERIFY(row("Multiprocessors").differs);
        QVERIFY(!row("Warp size").differs);
        QVERIFY(!row("Clock").differs);
        QCOMPARE(row("MAX_BLOCK_DIM_Z").cells, (std::vector<std::string>{"not available", "64"}));
        QCOMPARE(row("MAX_BLOCK_DIM_Z").group, "Attributes: Blocks and grids");
        VERIFY_CONTAINS(explanationOf("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"), "asks for more than the usual");
    }

    void roundingIsToldFromARealDifference()
    {
        QCOMPARE(differenceOf({0.F, NAN}, {-0.F, -NAN}).differentCount, 0);
        const auto rounded = differenceOf({1000, 1e-3F}, {1000, 2e-3F});
        QVERIFY(rounded.isRounding);
        QCOMPARE(rounded.firstCells.at(0).place, "x[1]");
        QCOMPARE(rounded.firstCells.at(0).simulator, "0.002");
        QVERIFY(!differenceOf({1000, 1}, {1000, 2}).isRounding);
        QVERIFY(!differenceOf({1000, 1}, {1000, NAN}).isRounding);
        const Buffer count = bufferOf(ScalarKind::Int32, std::vector{1'000'000'000});
        QVERIFY(!tools::differenceBetween(count, bufferOf(ScalarKind::Int32, std::vector{1'000'000'001}))
                     ->isRounding);
    }
};

WARPGLASS_SUITE(DeviceFiguresTest)
#include "DeviceFiguresTest.moc"
