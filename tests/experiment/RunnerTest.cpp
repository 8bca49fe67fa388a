#include "core/experiment/files/ExperimentFile.h"
#include "core/hardware/GpuProfiles.h"
#include "core/model/Statistics.h"
#include "tests/experiment/Workbench.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;
using namespace std::chrono_literals;

namespace {

constexpr auto runSource = R"(
__global__ void add(float a, float *x) { x[threadIdx.x] += a; }
__global__ void addTwice(float a, float *x) { x[threadIdx.x] += 2 * a; }
__global__ void next(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] * 2; }
__global__ void spin(volatile int *x) { while (true) ++*x; }
struct Node { int value; Node *next; };
__global__ void walk(Node *list, int *sum) { for (; list; list = list->next) *sum += list->value; }
)";

} // namespace

#define VERIFY_RAN(report) QVERIFY2(!(report).error, (report).verdict().c_str())

class RunnerTest : public QObject
{
    Q_OBJECT

    RunRecord run(const Experiment &experiment, Defaults defaults = Defaults::LaunchSite)
    {
        return m_runner.run(experiment, {.device = deviceUnderTest(), .defaults = defaults}).result();
    }

    RunRecord run(const std::string &toml) { return run(experimentOf(runSource, toml)); }

    RunRecord runExample(const std::string &name)
    {
        return run(loadExperiment(sourcePath("resources/examples") / name / (name + ".warp.toml"))
                       .value()
                       .experiment);
    }

    Runner m_runner;

private slots:
    void initTestCase()
    {
        if (!chooseDevice(m_runner.machine().result().value(), deviceUnderTest())) {
            QSKIP("There is no such device.");
        }
    }

    void keepsInputsBesideResults()
    {
        const RunRecord report =
            run("launch = {kernel = 'add', block = 3, args = {a = 1, x = [1.2, 2.8, 0.123]}}");
        VERIFY_RAN(report);
        QCOMPARE(contentsOf(report.inputs, "x"), "1.2, 2.8, 0.123");
        QCOMPARE(contentsOf(report.results, "x"), "2.2, 3.8, 1.123");
        QCOMPARE(report.verdict().find("not a GPU's time") != std::string::npos,
                 deviceUnderTest().isSimulator());
    }

    void aLargeBufferKeepsEveryElementInPlace()
    {
        constexpr std::size_t count = (1 << 24) + 3;
        std::vector<int> expected(count);
        for (const int step : {5, 9}) {
            const RunRecord report = run(experimentOf(
                "__global__ void raise(int n, int step, int *x) {"
                "    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) x[i] += step; "
                "}",
                fmt::format(
                    "launch = {{grid = 4096, block = 256, args = {{n = {}, step = {}, x = 'iota(n)'}}}}",
                    count, step)));
            VERIFY_RAN(report);
            std::iota(expected.begin(), expected.end(), step);
            const std::span<const std::byte> result = report.results.at(0).bytes();
            QCOMPARE(result.size(), count * sizeof(int));
            QCOMPARE(std::memcmp(result.data(), expected.data(), result.size()), 0);
        }
    }

    void repeatsARunOfLaunchesWithSwaps()
    {
        const RunRecord report = run(R"(
            buffers = {in = [1], out = [0]}
            [[launch]]
            kernel = 'add'
            args = {a = 1, x = 'in'}
            [[launch]]
            kernel = 'next'
            repeat = 3
            repeat_last = 2
            swap = ['in', 'out']
            [[launch]]
            kernel = 'add'
            args = {a = 100, x = 'in'})");
        VERIFY_RAN(report);
        QCOMPARE(contentsOf(report.results, "in"), "122");
        QCOMPARE(contentsOf(report.results, "out"), "11");
    }

    void followsPointersInsideBuffers()
    {
        const RunRecord report = run("launch = {kernel = 'walk', args = {sum = [0], list = "
                                     "'[{1, list + 2}, {10, null}, {100, [{1000, list + 1}]}]'}}");
        VERIFY_RAN(report);
        QCOMPARE(contentsOf(report.results, "sum"), "1111");
    }

    void explainsTheFirstWrongCell()
    {
        const std::string launch = "launch = {kernel = 'add', block = 4, args = {a = 1, x = 'iota(2, 2)'}}\n";
        const RunRecord report = run(launch + "expect.x = {values = [1, 2.05, 3.5, nan], absolute = 0.1}");
        QCOMPARE(report.error.value().code, ErrorCode::UnmetExpectation);
        QCOMPARE(report.verdict(), "x[1][0] is 3, but 3.5 ± 0.1 was expected (2 of 4 values are wrong).");
        const Comparison &comparison = report.expectations.at(0);
        const Column column = columnsOf(comparison.actual.element).front();
        QVERIFY(!comparison.isWrong(1, column) && comparison.isWrong(2, column)
                && comparison.isWrong(3, column));

        VERIFY_RAN(run(launch + "expect.x = {values = 'iota(4, start=1.01)', relative = 0.01}"));
        VERIFY_CONTAINS(run(launch + "expect.x = [1, 2]").verdict(),
                        "has 4 elements, but its expectation has 2");
        VERIFY_CONTAINS(run(launch + "expect.y = [1]").verdict(), "expectation for 'y', but no such buffer");
        const Folder folder;
        VERIFY_RAN(run(launch + fmt::format("expect.x = '@{}'", folder.write("x.csv", "1,2\n3,4\n"))));
    }

    void runsAReferenceOnTheSameInputs()
    {
        const std::string launch =
            "launch = {kernel = 'add', block = 2, repeat = 2, args = {a = 1, x = [0, 10]}}\n";
        VERIFY_RAN(run(launch + "expect.x.reference = {kernel = 'addTwice', repeat = 1}"));
        VERIFY_CONTAINS(run(launch + "expect.x.reference = 'addTwice'").verdict(),
                        "x[0] is 2, but 4 was expected");
        VERIFY_CONTAINS(run(launch + "expect.x.reference = 'gone'").verdict(),
                        "The reference gone: There is no kernel");
    }

    void namesFaultsAndGoesOn()
    {
        const RunRecord fault = run("launch = {kernel = 'add', args = {a = 1, x = 'null'}}");
        QCOMPARE(fault.error.value().code, ErrorCode::KernelFault);
        QVERIFY(!deviceUnderTest().isSimulator() || fault.verdict().starts_with("Line 2: "));
        QCOMPARE(run(experimentOf("__global__ void f() { oops; }", "")).error.value().code,
                 ErrorCode::CompileError);
        VERIFY_RAN(run("launch = {kernel = 'add', args = {a = 1, x = [1]}}"));
    }

    void endsAnEndlessLoop()
    {
        if (!deviceUnderTest().isSimulator()) {
            QSKIP("The client's own tests halt a GPU.");
        }
        const Experiment endless = experimentOf(runSource, "launch = {kernel = 'spin', args.x = [0]}");
        const RunRecord late =
            m_runner.run(endless, {.device = deviceUnderTest(), .timeout = 200ms}).result();
        QCOMPARE(late.error.value().code, ErrorCode::TimedOut);
        VERIFY_CONTAINS(late.verdict(), "1 thread at line 5");

        std::stop_source stop;
        const QFuture<RunRecord> running =
            m_runner.run(endless, {.device = deviceUnderTest()}, stop.get_token());
        QTRY_COMPARE(running.progressText(), "Running");
        stop.request_stop();
        QCOMPARE(running.result().error.value().code, ErrorCode::Stopped);
    }

    void runsUsualKernelsWithNothingEntered_data()
    {
        QTest::addColumn<QString>("kernel");
        QTest::newRow("unguarded") << "__global__ void f(const int *in, unsigned char *bytes, void *raw) {"
                                      "int i = threadIdx.x; bytes[in[i]] = ((float *)raw)[i]; }";
        QTest::newRow("image") << "__global__ void f(uchar4 *image, int width, int height) {"
                                  "image[threadIdx.y * width + threadIdx.x].x = height; }";
        QTest::newRow("volume") << "__global__ void f(float *v, int nx, int ny, int nz) {"
                                   "v[(threadIdx.z * ny + threadIdx.y) * nx + threadIdx.x] = nz; }";
        QTest::newRow("static shared")
            << "__global__ void f(int *d) { __shared__ int s[64]; s[threadIdx.x] = d[threadIdx.x];"
               "__syncthreads(); d[threadIdx.x] = s[63 - threadIdx.x]; }";
        QTest::newRow("dynamic shared")
            << "__global__ void f(double *d) { extern __shared__ double s[]; s[threadIdx.x] = d[threadIdx.x];"
               "__syncthreads(); d[threadIdx.x] = s[0]; }";
        QTest::newRow("struct")
            << "enum Mode { A, B }; struct M { int width, height; float *elements; Mode mode; int pad[2]; };"
               "__global__ void f(M m) { m.elements[threadIdx.y * m.width + threadIdx.x] = m.mode; }";
    }

    void runsUsualKernelsWithNothingEntered()
    {
        QFETCH(const QString, kernel);
        VERIFY_RAN(run(experimentOf(kernel.toStdString(), ""), Defaults::Working));
    }

    void letsDefaultsFollowWhatWasEntered()
    {
        const std::string guarded = "__global__ void f(int n, float *x) { int i = blockIdx.x * blockDim.x + "
                                    "threadIdx.x; if (i < n) x[i] = 1; }";
        const auto ones = [&](const std::string &kernel, const std::string &toml) {
            const RunRecord report = run(experimentOf(kernel, toml), Defaults::Working);
            return report.error ? -1 : std::ranges::count(contentsOf(report.results, "x"), '1');
        };
        QCOMPARE(ones(guarded, "launch.args.n = 1000"), 1000);
        QCOMPARE(ones(guarded, "launch = {grid = 3, block = 10}"), 30);
        QCOMPARE(ones(guarded, "launch.args.x = 'zeros(700)'"), 700);
        QCOMPARE(ones(guarded, "launch = {kernel = 'renamed', args = {n = 5, gone = 1}}\nsymbols.gone = "
                               "1\nbuffers.old = [1]"),
                 5);
        QCOMPARE(ones("__global__ void f(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }",
                      "launch.args.x = [5, 6, 7]"),
                 3);
        QCOMPARE(ones(guarded + "int main() { f<<<2, 8>>>(12, nullptr); }", ""), 12);
        QCOMPARE(ones(guarded + "int main() { f<<<2, 8>>>(12, nullptr); }", "launch.args.n = 99"), 99);
        QCOMPARE(ones(guarded + "int main() { f<<<1 << 27, 8>>>(1 << 30, nullptr); }", ""), 8);
        const Folder folder;
        const std::string file = folder.write("x.csv", "5,5,5\n5,5,5\n");
        QCOMPARE(ones(guarded, fmt::format("launch.args.x = '@{}'\nshapes.x = 6", file)), 6);
        QCOMPARE(ones("__global__ void f(float *x, int rows, int cols) { if (threadIdx.y < rows && "
                      "threadIdx.x < cols)"
                      "x[threadIdx.y * cols + threadIdx.x] = cols - rows; }",
                      "launch.args.x = 'zeros(2, 3)'"),
                 6);
        VERIFY_CONTAINS(run(experimentOf(guarded, "")).verdict(), "'n' has no value");
        VERIFY_RAN(run(experimentOf(guarded, "defaults = true")));
    }

    void runsEveryExample()
    {
        for (const auto &example : std::filesystem::directory_iterator(sourcePath("resources/examples"))) {
            VERIFY_RAN(runExample(example.path().filename()));
        }
    }

    void startsWithSaxpy()
    {
        const std::string y = contentsOf(runExample("saxpy").results, "y");
        QVERIFY2(y.starts_with("1, 3, 5, ") && y.ends_with(", 1999"), y.c_str());
    }

    void spreadsHeatWithoutMakingAny()
    {
        const RunRecord report = runExample("heat");
        const Statistics before = statisticsOf(report.inputs.at(0));
        const Statistics after = statisticsOf(report.results.at(0));
        QVERIFY(after.maximum > 40 && after.maximum < 50);
        QVERIFY(after.mean <= before.mean && after.mean > 0.99 * before.mean.value());
    }
};

WARPGLASS_SUITE(RunnerTest)
#include "RunnerTest.moc"
