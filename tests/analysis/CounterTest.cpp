#include "tests/analysis/Inspecting.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;
using enum Counter;

namespace {

constexpr auto countedSource = R"(
__global__ void strided(float *x, int stride) {
    x[threadIdx.x] = x[1024 + threadIdx.x * stride] * 3 + 1;
}
__global__ void banked(float *x, int stride) {
    __shared__ float tile[2048];
    tile[threadIdx.x * stride] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = tile[0];
}
__global__ void uneven(float *x, int stride) {
    if (threadIdx.x % stride == 0)
        for (int k = 0; k < 50; ++k) atomicAdd(&x[threadIdx.x], k);
}
__global__ void summed(float *x, int stride) {
    for (int k = 0; k < 8; ++k) atomicAdd(&x[threadIdx.x * stride], 1);
}
__global__ void mixed(float *x, int stride) {
    x[threadIdx.x] = fma(double(x[threadIdx.x] * 3.5f), 0.1, double(stride));
}
)";

Counts countsAt(const Profile &profile, int line)
{
    const auto found = std::ranges::find(profile.lines, SourceLocation{line}, &LineCounts::location);
    return found == profile.lines.end() ? Counts{} : found->counts;
}

} // namespace

class CounterTest : public QObject
{
    Q_OBJECT

    JobOutcome profile(const Experiment &experiment)
    {
        return m_runner.run(experiment, {.analyses = {.profile = true}}).result().outcome.value();
    }

    JobOutcome profile(std::string_view kernel, int stride, int rounds = 1)
    {
        return profile(
            experimentOf(countedSource, fmt::format("launch = {{kernel = '{}', block = 64, repeat = {}, "
                                                    "args = {{x = 'zeros(4096)', stride = {}}}}}",
                                                    kernel, rounds, stride)));
    }

    Runner m_runner;

private slots:
    /// nsight/record made the file, on an H100.
    void agreesWithNsightCompute()
    {
        Experiment experiment = experimentOn("tests/analysis/nsight/patterns.cu");
        std::ifstream record(sourcePath("tests/analysis/nsight/counters.txt"));
        int cases = 0;
        for (std::string line; std::getline(record, line);) {
            std::istringstream words(line);
            const std::vector<std::int64_t> numbers(std::istream_iterator<std::int64_t>(words), {});
            if (numbers.empty()) {
                continue;
            }
            const std::string places =
                fmt::format("[{}]", fmt::join(std::span(numbers).subspan(1, 32), ", "));
            experiment.launches = {
                {.kernel = fmt::format("move{}", numbers.front()),
                 .block = "32",
                 .arguments = {{"places", places}, {"in", "zeros(1024)"}, {"out", "zeros(1024)"}}}};
            const Counts total = profile(experiment).profile.value().total();
            const std::array counted{total[GlobalLoadRequests],   total[GlobalLoadSectors],
                                     total[GlobalStoreRequests],  total[GlobalStoreSectors],
                                     total[SharedLoadWavefronts], total[SharedStoreWavefronts]};
            QVERIFY2(std::ranges::equal(counted, std::span(numbers).subspan(33),
                                        std::cmp_equal<std::uint64_t, std::int64_t>),
                     fmt::format("{} for {}", fmt::join(counted, " "), line).c_str());
            ++cases;
        }
        QCOMPARE(cases, 250);
    }

    void countsByLineOverAllLaunches()
    {
        const Counts counts = countsAt(profile("strided", 4, 3).profile.value(), 3);
        QCOMPARE(counts[GlobalLoadRequests], 3 * 2);
        QCOMPARE(counts[GlobalLoadSectors], 3 * 2 * 16);
        QCOMPARE(counts[GlobalLoadBytes], 3 * 64 * 4);
        QCOMPARE(counts[GlobalStoreSectors], 3 * 2 * 4);
        QCOMPARE(counts[FloatOperations], 3 * 64 * 2);
        QCOMPARE(counts.activeLanes(), 32);
    }

    void tellsDoubleOperationsFromSingleOnes()
    {
        const Counts counts = profile("mixed", 1).profile.value().total();
        QCOMPARE(counts[FloatOperations], 64 * 3);
        QCOMPARE(counts[DoubleOperations], 64 * 2);
    }

    void countsEachInstructionOfThePtx()
    {
        const Experiment experiment = experimentOf("__global__ void scale(float *x) { x[threadIdx.x] *= 2; }",
                                                   "launch = {block = 40, args.x = 'zeros(40)'}");
        const RunRecord report = m_runner.run(experiment, {.analyses = {.profile = true}}).result();
        const QStringList lines = QString::fromStdString(report.compilation->image.ptx).split('\n');
        const qsizetype instructions = lines.filter(QRegularExpression(R"(^\s+[a-z].*;$)")).size();
        QCOMPARE(report.outcome->profile->total()[Instructions], 2 * instructions);
        QCOMPARE(report.outcome->profile->total()[ThreadInstructions], 40 * instructions);
    }

    void advisesOnStrides()
    {
        VERIFY_CONTAINS(textOf(profile("strided", 4).notes),
                        "uncoalesced at 3: This line reads x with a stride of 4: 16 sectors per request "
                        "where 4 would do.");
        QCOMPARE(textOf(profile("strided", 1).notes), "");
        QCOMPARE(textOf(profile("strided", 0).notes), "");
    }

    void advisesOnBankConflicts()
    {
        const JobOutcome outcome = profile("banked", 32);
        QCOMPARE(outcome.profile->total()[SharedBankConflicts], 2 * 31);
        QCOMPARE(countsAt(*outcome.profile, 8)[Barriers], 2);
        VERIFY_CONTAINS(textOf(outcome.notes),
                        "bank-conflict at 7: This line writes tile with a stride of 32");
        QCOMPARE(textOf(profile("banked", 31).notes), "");
    }

    void advisesOnDivergence()
    {
        const JobOutcome outcome = profile("uneven", 8);
        QCOMPARE(countsAt(*outcome.profile, 12)[DivergentBranches], 2);
        QCOMPARE(outcome.profile->total()[GlobalAtomics], 8 * 50);
        VERIFY_CONTAINS(textOf(outcome.notes), "divergence at 12: This line splits the warp 2 of 2 times");
        QCOMPARE(textOf(profile("uneven", 1).notes), "");
    }

    void advisesOnContention()
    {
        VERIFY_CONTAINS(textOf(profile("summed", 0).notes),
                        "contention at 16: This line makes 512 atomic updates on x");
        QCOMPARE(textOf(profile("summed", 1).notes), "");
    }
};

WARPGLASS_SUITE(CounterTest)
#include "CounterTest.moc"
