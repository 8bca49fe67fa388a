#include "core/hardware/GpuProfiles.h"
#include "core/model/Column.h"
#include "core/model/Statistics.h"
#include "tests/analysis/Inspecting.h"

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

std::string cellsOf(const Buffer &buffer)
{
    std::vector<std::string> cells;
    for (std::size_t element = 0; element < buffer.count(); ++element) {
        for (const Column &column : columnsOf(buffer.element)) {
            cells.push_back(formatCell(buffer, element, column));
        }
    }
    return fmt::format("{}", fmt::join(cells, " "));
}

} // namespace

class EmptyBufferTest : public QObject
{
    Q_OBJECT

    RunRecord run(const std::string &source, const std::string &toml, bool checks = true)
    {
        const RunOptions options{.device = checks ? DeviceId::simulator() : deviceUnderTest(),
                                 .analyses = {.check = checks}};
        return m_runner.run(experimentOf(source, toml), options).result();
    }

    Runner m_runner;

private slots:
    void initTestCase()
    {
        if (!chooseDevice(m_runner.machine().result().value(), deviceUnderTest())) {
            QSKIP("There is no such device.");
        }
    }

    void whatNoThreadWroteStaysUnset_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<bool>("checks");
        for (const char *type : {"unsigned char", "short", "int", "long long", "half", "float", "double"}) {
            QTest::addRow("%s", type) << type << false;
            QTest::addRow("%s, checked", type) << type << true;
        }
    }

    void whatNoThreadWroteStaysUnset()
    {
        QFETCH(QString, type);
        QFETCH(bool, checks);
        const RunRecord report = run("#include <cuda_fp16.h>\n__global__ void k(" + type.toStdString()
                                         + " *x) { x[4 + threadIdx.x] = threadIdx.x; }",
                                     "launch = {block = 3, args.x = 'empty(11)'}", checks);
        QVERIFY2(!report.error, report.verdict().c_str());
        QCOMPARE(cellsOf(report.results.at(0)), "unset unset unset unset 0 1 2 unset unset unset unset");
        QCOMPARE(statisticsOf(report.results[0]).unsetCount, 8);
        QCOMPARE(statisticsOf(report.results[0]).mean.value(), 1);
    }

    void readingIsAFindingOnlyUntilItIsWritten()
    {
        constexpr auto source = R"(__global__ void clear(int *x) { x[threadIdx.x] = 0; }
            __global__ void add(int *x) { x[threadIdx.x] += 1; }
            __global__ void count(int *x) { atomicAdd(&x[threadIdx.x], 1); })";
        const auto findingsAfter = [&](int cleared, std::string_view kernel, std::string_view edits = "") {
            const auto toml = fmt::format("buffers.x = 'empty(4)'\n{}\nlaunch = [{{kernel = 'clear', block = "
                                          "{}}}, {{kernel = '{}', block = 4}}]",
                                          edits, cleared, kernel);
            return textOf(run(source, toml).outcome.value().findings);
        };
        QCOMPARE(findingsAfter(4, "add"), "");
        QCOMPARE(findingsAfter(3, "add", "edits.x = [[3, 7]]"), "");
        VERIFY_CONTAINS(findingsAfter(3, "add"), "uninitialized at 2: Thread 3 of block 0 read x[3]");
        VERIFY_CONTAINS(findingsAfter(3, "count"), "uninitialized at 3");
    }

    void theMarksFollowASwapAndEachField()
    {
        for (const bool checks : {false, true}) {
            const RunRecord report =
                run("__global__ void k(int2 *a, int2 *b) { b->y = a->x; }",
                    "buffers = {a = '[{x=5, y=6}]', b = 'empty(1)'}\nlaunch = {block = 1, swap = ['a', 'b']}",
                    checks);
            QCOMPARE(cellsOf(report.results.at(0)), "unset 5");
            QCOMPARE(cellsOf(report.results.at(1)), "5 6");
        }
    }

    void anUnsetValueMeetsNoExpectation()
    {
        const RunRecord report =
            run("__global__ void k(float *x) { *x = 1; }",
                "launch = {block = 1, args.x = 'empty(2)'}\nexpect.x = '[1, nan]'", false);
        VERIFY_CONTAINS(report.verdict(), "x[1] is unset, but nan was expected");
    }

    void aVariableCannotBeEmpty()
    {
        const RunRecord report = run("__device__ int table[2]; __global__ void k() { table[0] = 1; }",
                                     "symbols.table = 'empty(2)'\nlaunch.block = 1");
        VERIFY_CONTAINS(report.verdict(), "A variable cannot be empty()");
    }
};

WARPGLASS_SUITE(EmptyBufferTest)
#include "EmptyBufferTest.moc"
