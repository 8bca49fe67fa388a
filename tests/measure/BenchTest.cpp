#include "core/tools/tuning/Benchmark.h"
#include "tests/measure/Measuring.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *benchKernels = R"(#include <cassert>
__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
__global__ void rows(const float *x, float *y) { for (int i = 0; i < 64; ++i) y[threadIdx.x] += x[i]; }
__device__ int launches;
__global__ void once(int *x) { assert(*x == 7 && launches == 0); ++*x; ++launches; printf("once\n"); }
__global__ void ticket(int *next, int *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1); }
__global__ void overrun(int *x) { x[threadIdx.x] = 1; }
__global__ void number(unsigned *x, unsigned n) { for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] += i; }
)";

const QStringList saxpy{"--kernel=saxpy", "--block=256",     "--grid=4",       "--arg=n=1000",
                        "--arg=a=2",      "--arg=x=iota(n)", "--arg=y=iota(n)"};

std::string warningsIn(const QJsonObject &report)
{
    return report["timing"]["warnings"].toVariant().toStringList().join(' ').toStdString();
}

} // namespace

#define NEEDS_GPU()                                                                                          \
    if (deviceUnderTest().isSimulator())                                                                     \
    QSKIP("This needs a GPU.")

class BenchTest : public QObject
{
    Q_OBJECT

    ProgramRun bench(const QStringList &flags) const
    {
        return runOnDevice(m_terminal, QStringList{"bench", "k.cu", "--max-time=0.1"} + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        if (lacksDeviceUnderTest()) {
            QSKIP("There is no GPU.");
        }
        m_terminal.write("k.cu", benchKernels);
    }

    void theLowestRoofDependsOnThePrecision_data()
    {
        QTest::addColumn<double>("bytes");
        QTest::addColumn<double>("doubleShare");
        QTest::addColumn<QString>("roof");
        QTest::addColumn<double>("height");
        QTest::newRow("floats") << 1.0 << 0.0 << "fp32" << 6400.0;
        QTest::newRow("a stray double") << 1.0 << 0.01 << "fp32" << 6400 / 0.99;
        QTest::newRow("a quarter") << 1.0 << 0.25 << "fp64" << 400.0;
        QTest::newRow("doubles") << 1.0 << 1.0 << "fp64" << 100.0;
        QTest::newRow("doubles from memory") << 4000.0 << 1.0 << "memory" << 50.0;
    }

    void theLowestRoofDependsOnThePrecision()
    {
        QFETCH(const double, bytes);
        QFETCH(const double, doubleShare);
        const tools::Benchmark benchmark{
            .run = {.outcome = JobOutcome{.timing = Timing{.cold = {{1}}}}},
            .workload = tools::Workload{tools::Amount{1000}, {bytes}, {}, doubleShare},
            .roofs = DeviceTest{{{CopyRoute::OnDevice, 1 << 30, 200}}, 6400, 100}};
        const tools::RooflinePoint point = benchmark.point().value();
        QTEST(QString::fromStdString(std::string(roofWord(point.lowest))), "roof");
        QTEST(point.roof, "height");
    }

    void countsOperationsAndBytesAndSaysHow()
    {
        const QJsonObject report = bench(saxpy).json();
        QCOMPARE(report["status"], "ok");
        QCOMPARE(report["roofline"]["operations"], 2000);
        QCOMPARE(report["roofline"]["bytes"], 12'000);
        QCOMPARE(report["roofline"]["bytes_source"], "simulator");
        QVERIFY(report["timeline"]["compile_ms"].toDouble() > 0);
        QCOMPARE(report.contains("timing"), !deviceUnderTest().isSimulator());
        QCOMPARE(report.contains("estimate"), deviceUnderTest().isSimulator());
        QCOMPARE(report["roofline"]["estimated"], deviceUnderTest().isSimulator());
        QVERIFY(report["roofline"]["bytes_per_second"].toDouble() > 0);
    }

    void rereadBytesCountOnce()
    {
        const QJsonValue roofline =
            bench({"--kernel=rows", "--block=32", "--arg=x=iota(64)", "--arg=y=zeros(32)"})
                .json()
                .value("roofline");
        QCOMPARE(roofline["bytes"], 4 * (64 + 2 * 32 + 1)); // x, y twice, and the variable.
        QCOMPARE(roofline["bytes_source"], "buffer_sizes");
        QVERIFY(roofline["requested_bytes"].toInt() > 4 * 64 * 32);
    }

    void formulasReplaceTheCounts()
    {
        const QJsonValue roofline =
            bench(saxpy + QStringList{"--operations=3*n", "--bytes=n"}).json().value("roofline");
        QCOMPARE(roofline["operations"], 3000);
        QCOMPARE(roofline["bytes_source"], "formula");
        const ProgramRun negative = bench(saxpy + QStringList{"--bytes=1-n"});
        QCOMPARE(negative.status, 2);
        VERIFY_CONTAINS(negative.message(), "not a positive number");
    }

    void aWrongKernelIsNotTimed()
    {
        const ProgramRun wrong = bench(saxpy + QStringList{"--expect=y=iota(1000)"});
        QCOMPARE(wrong.json()["status"], "unmet-expectation");
        QVERIFY(!wrong.json().contains("timing") && !wrong.json().contains("roofline"));
    }

    void everySampleBeginsFromTheSameInputs()
    {
        NEEDS_GPU();
        const QJsonObject report = bench({"--kernel=once", "--arg=x=[7]"}).json();
        QCOMPARE(report["status"], "ok");
        QCOMPARE(report["stdout"], "once\n");
        QVERIFY(report["timing"]["cold"]["samples"].toInt() >= 10);
        VERIFY_CONTAINS(warningsIn(report), "printf");
    }

    void moreLaunchesThanTheQueueHoldsAreTimedWithAWarning()
    {
        NEEDS_GPU();
        m_terminal.write("many.warp.toml", "version = 1\nsource = 'k.cu'\n[[launch]]\nkernel = "
                                           "'overrun'\nargs.x = 'zeros(1)'\nrepeat = 3000\n");
        const QJsonObject report =
            runOnDevice(m_terminal, {"bench", "many.warp.toml", "--max-time=0.1"}).json();
        QCOMPARE(report["status"], "ok");
        VERIFY_CONTAINS(warningsIn(report), "queued ahead");
    }

    void aLargeBufferGoesThereAndBack()
    {
        const ProgramRun run = runOnDevice(m_terminal, {"run", "k.cu", "--kernel=number", "--block=256",
                                                        "--grid=64", "--arg=n=9000001", "--arg=x=iota(n)",
                                                        "--expect=x=fill(9000001, 2 * i)"});
        QCOMPARE(run.json()["status"], "ok");
    }

    void compareFindsWhereTheDevicesPart()
    {
        NEEDS_GPU();
        QCOMPARE(runOnDevice(m_terminal, QStringList{"compare", "k.cu"} + saxpy)
                     .json()
                     .value("comparison")["agrees"],
                 true);
        const ProgramRun ordered =
            runOnDevice(m_terminal, {"compare", "k.cu", "--kernel=ticket", "--grid=512", "--block=256",
                                     "--arg=next=[0]", "--arg=x=zeros(2^17)"});
        QCOMPARE(ordered.status, 1);
        VERIFY_CONTAINS(ordered.message(), "differ in x.");
        const ProgramRun overrun =
            runOnDevice(m_terminal, {"compare", "k.cu", "--kernel=overrun", "--block=5", "--arg=x=zeros(4)"});
        VERIFY_CONTAINS(overrun.message(), "The GPU finished without noticing");
    }

    void theDeviceTestStaysBelowThePeaks()
    {
        NEEDS_GPU();
        const QJsonObject report = runOnDevice(m_terminal, {"devices", "--test"}).json();
        const QJsonValue test = report["device_tests"][0];
        const QJsonValue peaks = report["devices"][0]["peaks"];
        const double memory =
            test["copies"]["on_device"].toArray().last().toObject().value("bytes_per_second").toDouble();
        QVERIFY(memory > 0 && memory < peaks["memory_bytes_per_second"].toDouble());
        // A GPU may boost past the clock that it reports, but a miscount would be by a factor of two.
        for (const QString key : {"fp32_operations_per_second", "fp64_operations_per_second"}) {
            QVERIFY(test[key].toDouble() > 0 && test[key].toDouble() < 1.4 * peaks[key].toDouble());
        }
    }
};

WARPGLASS_SUITE(BenchTest)
#include "BenchTest.moc"
