#include "core/hardware/GpuProfiles.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <csignal>
#include <numbers>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *runKernels = R"(#include <cassert>
__global__ void increment(float *data, int n) { if (threadIdx.x < n) data[threadIdx.x] += 1; }
struct Point { float x, y; };
__global__ void offset(const Point *points, float *sums) { sums[threadIdx.x] = points[threadIdx.x].x + points[threadIdx.x].y; }
__global__ void greet() { printf("line %d \xff\n", blockIdx.x * blockDim.x + threadIdx.x); }
__global__ void wild(int *data) { printf("before\n"); data[1LL << 40] = 1; }
__global__ void insist() { assert(threadIdx.x < 29); }
__global__ void spin() { for (long long start = clock64(); clock64() - start < 20000000000LL;) {} }
__global__ void roomy(int *out) { extern __shared__ int tile[]; tile[15999] = 5; __syncthreads(); *out = tile[15999]; }
__global__ void corner(int *out) { atomicMax(out, blockIdx.z * 1000 + blockIdx.y * 100 + threadIdx.z * 10 + threadIdx.y); }
)";

} // namespace

class RunCommandTest : public QObject
{
    Q_OBJECT

    static QStringList wordsFor(const QString &kernel, const QStringList &flags)
    {
        return QStringList{"run", "k.cu", "--device", toText(deviceUnderTest()).c_str(), "--kernel", kernel}
               + flags;
    }

    ProgramRun run(const QString &kernel, const QStringList &flags) const
    {
        return m_terminal.run(wordsFor(kernel, flags) << "--json");
    }

    static QJsonArray valuesOf(const ProgramRun &run, int buffer)
    {
        return run.json().value("buffers")[buffer]["values"].toArray();
    }

    /// Starts `spin`, and gives it time to get going.
    std::unique_ptr<QProcess> startSpinning() const
    {
        auto process = m_terminal.start(wordsFor("spin", {"--json"}));
        std::ignore = QTest::qWaitFor([&] { return workersOf(process->processId()).size() == 2; }, 30'000);
        QTest::qWait(1500);
        return process;
    }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        m_terminal.write("k.cu", runKernels);
        if (!deviceUnderTest().isSimulator()
            && m_terminal.run({"devices", "--json"}).json()["cuda_available"] == false) {
            QSKIP("There is no GPU.");
        }
    }

    void incrementAddsOne()
    {
        const QStringList flags{"--block", "32", "--arg", "data=[1.2, 2.8, 0.123]", "--arg", "n=3"};
        const ProgramRun json = run("increment", flags + QStringList{"--save", "data=out.csv"});
        QCOMPARE(json.json()["status"], "ok");
        QCOMPARE(json.status, 0);
        QCOMPARE(valuesOf(json, 0), QJsonArray({2.2, 3.8, 1.123}));
        QCOMPARE(m_terminal.read("out.csv").simplified(), "2.2 3.8 1.123");
        QCOMPARE(json.json().value("device")["simulated"], deviceUnderTest().isSimulator());
        QVERIFY(json.json()["kernel_ms"].toDouble() > 0);

        const std::string text = m_terminal.run(wordsFor("increment", flags)).output;
        VERIFY_CONTAINS(text, "0.123   1.123");
        VERIFY_CONTAINS(text, deviceUnderTest().isSimulator() ? "simulator" : "GPU 0");
    }

    void structsAreFilledByField()
    {
        QStringList points;
        for (int index = 0; index < 10; ++index) {
            points +=
                QString("{x=%1, y=%2}").arg(index * 0.25).arg(std::numbers::pi - index * 0.25, 0, 'g', 9);
        }
        const ProgramRun json = run("offset", {"--block", "10", "--arg", "points=[" + points.join(", ") + "]",
                                               "--arg", "sums=zeros(10)"});
        QCOMPARE(valuesOf(json, 0).at(1)["x"], 0.25);
        QCOMPARE(valuesOf(json, 1).size(), 10);
        for (const auto &sum : valuesOf(json, 1)) {
            QCOMPARE(static_cast<float>(sum.toDouble()), std::numbers::pi_v<float>);
        }
    }

    void gridsAndBlocksHaveThreeDimensions()
    {
        QCOMPARE(valuesOf(run("corner", {"--grid", "2,3,4", "--block", "2,5,6", "--arg", "out=[0]"}), 0),
                 QJsonArray{3254});
    }

    void sharedMemoryIsOptedInto()
    {
        QCOMPARE(valuesOf(run("roomy", {"--shared", "64000", "--arg", "out=[0]"}), 0), QJsonArray{5});
    }

    void printedOutputArrivesWhole()
    {
        const QJsonObject json = run("greet", {"--grid", "400", "--block", "256"}).json();
        QCOMPARE(json["stdout"].toString().count("line "), 102'400);
        QVERIFY(json["stdout"].toString().startsWith("line "));
        QCOMPARE(json["stdout_cut"], false);
    }

    void lostOutputIsAdmitted()
    {
        const QJsonObject json = run("greet", {"--grid", "6000", "--block", "256"}).json();
        QCOMPARE(json["stdout_cut"], true);
        QVERIFY(json["stdout"].toString().contains("line "));
    }

    void anIllegalAddressIsAFinding()
    {
        m_terminal.write("kept.csv", "old");
        const ProgramRun json = run("wild", {"--arg", "data=zeros(4)", "--save", "data=kept.csv"});
        QCOMPARE(json.status, 1);
        QCOMPARE(json.json().value("findings")[0]["kind"], "out-of-bounds");
        QCOMPARE(json.json()["stdout_cut"], false);
        QCOMPARE(m_terminal.read("kept.csv"), "old");
    }

    void aFailedAssertionHasItsLine()
    {
        const ProgramRun json = run("insist", {"--block", "32"});
        QCOMPARE(json.status, 1);
        const QJsonValue finding = json.json().value("findings")[0];
        QCOMPARE(finding["kind"], "assert");
        QCOMPARE(finding["line"], 7);
        QCOMPARE(finding["count"], 3);
        VERIFY_CONTAINS(json.message(), "threadIdx.x < 29");
    }

    void wrongInputIsRefusedBeforeItRuns_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("explanation");
        QTest::newRow("out of range") << "--arg data=[1] --arg n=3000000000" << "3000000000";
        QTest::newRow("fraction") << "--arg data=[1] --arg n=1.5" << "1.5";
        QTest::newRow("missing") << "--arg data=[1]" << "n";
        QTest::newRow("unknown") << "--arg data=[1] --arg n=1 --arg count=1" << "count";
        QTest::newRow("too big") << "--arg data=zeros(100000000000) --arg n=1" << "GiB";
        QTest::newRow("block") << "--arg data=[1] --arg n=1 --block 2048" << "2,048 threads";
        QTest::newRow("shared") << "--arg data=[1] --arg n=1 --shared 1000000" << "shared memory";
    }

    void wrongInputIsRefusedBeforeItRuns()
    {
        QFETCH(QString, flags);
        QFETCH(QString, explanation);
        const ProgramRun json = run("increment", flags.split(' '));
        VERIFY_CONTAINS(json.message(), explanation.toStdString());
        QCOMPARE(json.status, 2);
        QVERIFY(!json.json().contains("kernel_ms"));
    }

    void anEndlessLoopTimesOut()
    {
        const ProgramRun json = run("spin", {"--timeout", "0.3"});
        QCOMPARE(json.status, 1);
        QCOMPARE(json.json()["status"], "timeout");
        if (deviceUnderTest().isSimulator()) {
            QCOMPARE(json.json().value("running")[0]["line"], 8);
        }
    }

    void ctrlCStopsWithAReport()
    {
        const auto process = startSpinning();
        kill(static_cast<pid_t>(process->processId()), SIGINT);
        const ProgramRun json = Terminal::finish(*process);
        QCOMPARE(json.json()["status"], "stopped");
        QCOMPARE(json.status, 1);
    }

    void noWorkerOutlivesItsParent()
    {
        const auto process = startSpinning();
        const std::vector<qint64> workers = workersOf(process->processId());
        QCOMPARE(workers.size(), 2);
        process->kill();
        process->waitForFinished();
        QTRY_VERIFY(std::ranges::none_of(workers, isRunning));
    }

    void viaReachesAWorkerOnThePath()
    {
        const ProgramRun json =
            run("increment", {"--via", "env 'NOTE=two words'", "--arg", "data=[1]", "--arg", "n=1"});
        QCOMPARE(valuesOf(json, 0), QJsonArray{2});
    }
};

WARPGLASS_SUITE(RunCommandTest)
#include "RunCommandTest.moc"
