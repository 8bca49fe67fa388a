#include "tests/analysis/Inspecting.h"

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

constexpr auto tracedSource = R"(
__global__ void gather(const int *in, int *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[blockIdx.x == 1 ? 16 * threadIdx.x : i / 2];
}
)";

using Masks = std::vector<std::uint32_t>;

} // namespace

class TraceTest : public QObject
{
    Q_OBJECT

    Trace trace(int blocks, int threads, int n, int elements)
    {
        const std::string toml = fmt::format("launch = {{grid = {}, block = {}, args = {{n = {}, in = "
                                             "'zeros(20000 + n)', out = 'zeros({})'}}}}",
                                             blocks, threads, n, elements);
        const RunRecord record =
            m_runner.run(experimentOf(tracedSource, toml), {.analyses = {.trace = true}}).result();
        return *record.outcome.value().launches.at(0).trace;
    }

    Runner m_runner;

private slots:
    void marksThreads()
    {
        const Trace traced = trace(2, 40, 70, 68);
        QCOMPARE(traced.started, (Masks{0xffffffff, 0xff, 0xffffffff, 0xff}));
        QCOMPARE(traced.idle, (Masks{0, 0, 0xc0000000, 0xff}));
        QCOMPARE(traced.diverged, (Masks{0, 0, 0xc0000000, 0}));
        QCOMPARE(traced.faulting, (Masks{0, 0, 0x30000000, 0}));
        QVERIFY(!traced.warpsAreCut && !traced.accessesAreCut && !traced.elementsAreCut);
    }

    void keepsTheFirstChildGrids()
    {
        constexpr auto source = R"(
__global__ void child(int *out) { out[threadIdx.x] = 1; }
__global__ void parent(int *out) {
    for (int i = 0; i < 70; ++i)
        child<<<1, 1 + i>>>(out);
})";
        const RunRecord record =
            m_runner
                .run(experimentOf(
                         source,
                         "launch = {kernel = 'parent', grid = 1, block = 1, args = {out = 'zeros(69)'}}"),
                     {.analyses = {.check = true, .trace = true}})
                .result();
        const LaunchRecord &launch = record.outcome.value().launches.at(0);
        QCOMPARE(launch.childGrids, 70U);
        QCOMPARE(launch.childTraces.size(), maxTracedChildren);
        QVERIFY(launch.trace->buffers.empty() && !launch.traceOf(65));
        QCOMPARE(launch.traceOf(3)->started, Masks{0b111});
        QCOMPARE(launch.traceOf(3)->buffers.at(0).writes.at(2), 1U);
        QCOMPARE(launch.traceOf(3)->buffers.at(0).writes.at(3), 0U);
        QCOMPARE(record.launchText(record.outcome->findings.at(0)), "child grid 70");
    }

    void adviceLeadsToTheGridOfItsLine()
    {
        constexpr auto source = R"(
__global__ void dense(int *out) { out[threadIdx.x] = 1; }
__global__ void sparse(int *out) { out[32 * threadIdx.x] = 2; }
__global__ void parent(int *out) {
    dense<<<1, 32>>>(out);
    sparse<<<1, 32>>>(out);
    sparse<<<1, 32>>>(out);
})";
        const Experiment experiment = experimentOf(
            source, "launch = {kernel = 'parent', grid = 1, block = 1, args = {out = 'zeros(1024)'}}");
        const RunRecord record =
            m_runner.run(experiment, {.analyses = {.profile = true, .trace = true}}).result();
        const Finding &note = record.outcome.value().notes.at(0);
        QCOMPARE(note.kind, FindingKind::Uncoalesced);
        QCOMPARE(record.launchText(note), "child grid 2");
    }

    void keepsAccessesAndTheWorstOfEachSite()
    {
        const Trace traced = trace(2, 32, 64, 64);
        QCOMPARE(traced.accesses.size(), 4);
        QCOMPARE(traced.accesses.front().cost, 2);
        const TracedAccess &worst = traced.worstAccesses.at(0);
        QCOMPARE(worst.buffer, "in");
        QCOMPARE(worst.location.line, 5);
        QCOMPARE(worst.block, 1);
        QCOMPARE(worst.offsets.at(3), 3 * 64);
        QCOMPARE(worst.cost, 32);
        QCOMPARE(worst.leastCost, 4);
    }

    void knowsWhoTouchedEachElement()
    {
        const Trace traced = trace(1, 32, 6, 8);
        QCOMPARE(traced.buffers.at(0).reads.at(2), 2);
        QCOMPARE(traced.buffers.at(0).readers.at(2), 1 + 5);
        QCOMPARE(traced.buffers.at(1).writers, (std::vector<std::uint64_t>{1, 2, 3, 4, 5, 6, 0, 0}));
    }

    void callsSwappedBuffersAsTheLaunchDoes()
    {
        const Experiment experiment = experimentOf(tracedSource, R"(
            buffers = {in = [1], out = [0]}
            launch = {grid = 1, block = 1, args.n = 1, repeat = 2, swap = ['in', 'out']})");
        const RunRecord report = m_runner.run(experiment, {.analyses = {.trace = true}}).result();
        const Trace &traced = *report.outcome.value().launches.at(0).trace;
        QCOMPARE(traced.accesses.at(0).buffer, "in");
        QCOMPARE(traced.buffers.at(1).buffer, "out");
        QCOMPARE(traced.buffers.at(1).writes.at(0), 1);
    }

    void eachLaunchKeepsItsLastRoundAndAShareOfTheRoom()
    {
        const Experiment experiment = experimentOf(tracedSource, R"toml(
            buffers = {in = 'zeros(200000)', out = 'zeros(200000)'}
            launch = [{grid = 5000, block = 32, args.n = 160000, repeat = 3}, {grid = 1, block = 8, args.n = 8}])toml");
        const JobOutcome outcome =
            m_runner.run(experiment, {.analyses = {.trace = true}}).result().outcome.value();
        const Trace &first = *outcome.launches.at(0).trace;
        QCOMPARE(first.launch, (LaunchId{0, 2}));
        QCOMPARE(first.accesses.size(), maxTracedAccesses / 2);
        const Trace &second = *outcome.launches.at(1).trace;
        QCOMPARE(second.launch, (LaunchId{1, 0}));
        QCOMPARE(second.started, Masks{0xff});
    }

    void saysWhereItIsCut()
    {
        const Trace traced = trace(maxTracedWarps + 1, 32, maxTracedElements, maxTracedElements);
        QVERIFY(traced.warpsAreCut && traced.accessesAreCut && traced.elementsAreCut);
        QCOMPARE(traced.started.size(), maxTracedWarps);
        QCOMPARE(traced.accesses.size(), maxTracedAccesses);
        QCOMPARE(traced.buffers.at(0).reads.size() + traced.buffers.at(1).reads.size(), maxTracedElements);
    }
};

WARPGLASS_SUITE(TraceTest)
#include "TraceTest.moc"
