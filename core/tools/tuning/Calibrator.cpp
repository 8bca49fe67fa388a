#include "core/tools/tuning/Calibrator.h"

#include "core/base/Text.h"
#include "core/experiment/Run.h"
#include "core/hardware/GpuProfiles.h"
#include "core/tools/tuning/DeviceRequests.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace warpglass::tools {
namespace {

constexpr const char *microbenchmarks =
#include "Microbenchmarks.inc"
    ;

constexpr std::uint64_t lanes = 32;
constexpr std::uint64_t wordsPerLine = 32;

/// What a time is set to if noise has made it 0 or less.
constexpr double leastCost = 1e-6;

struct Microbenchmark
{
    std::string kernel;
    std::uint64_t blocks = 1;
    std::uint64_t threads = lanes;
    experiment::ValueTexts arguments;
};

/// The arguments of `walk`.
struct Walk
{
    std::uint64_t laneStride = 0;
    std::uint64_t stride = 0;
    std::uint64_t words = 0;
};

/// Each function keeps the first failure, and does nothing after it.
class Calibrator
{
public:
    Calibrator(const DeviceInfo &gpu, const ExperimentTimer &timer, const Progress &progress)
        : m_gpu(gpu)
        , m_timer(timer)
        , m_progress(progress)
        , m_withinL2(std::bit_floor(figuresOf(gpu).l2Kibibytes * 1024ULL / 32))
        , m_pastL2(std::bit_ceil(std::max(figuresOf(gpu).l2Kibibytes * 1024ULL, 16ULL << 20)))
    {}

    Result<Calibration> run(const DeviceTest &test)
    {
        measurePipes();
        measureLatencies();
        measureMultiprocessorsMemory();
        measureL2AndAtomics();
        measureLaunches();
        measureDram();
        takeHostCosts(test);
        for (double &cost : m_costs.values) {
            cost = std::max(cost, leastCost);
        }
        return m_error ? fail(*m_error) : Result<Calibration>(m_costs);
    }

private:
    /// In nanoseconds.
    double timeOf(const Microbenchmark &run, std::uint64_t rounds = 1)
    {
        constexpr std::size_t aboutAllRuns = 76;
        const experiment::Experiment experiment{
            .source = {"microbenchmarks.cu", microbenchmarks},
            .launches = {{run.kernel, std::to_string(run.blocks), std::to_string(run.threads), "",
                          run.arguments, std::to_string(rounds)}}};
        const Result<> mayGoOn =
            m_error ? fail(*m_error)
                    : m_progress.reach("Calibrating", std::min(m_runs++, aboutAllRuns), aboutAllRuns);
        const Result<double> milliseconds = mayGoOn.and_then([&] { return m_timer(experiment); });
        if (!milliseconds) {
            m_error = milliseconds.error();
        }
        return milliseconds.value_or(0) * nanosecondsPerMillisecond;
    }

    /// The difference between two runs leaves out launching and setting up.
    double stepTimeOf(Microbenchmark run, std::uint64_t steps)
    {
        run.arguments["steps"] = std::to_string(steps);
        const double shorter = timeOf(run);
        run.arguments["steps"] = std::to_string(2 * steps);
        return (timeOf(run) - shorter) / static_cast<double>(steps);
    }

    /// 32 warps on each multiprocessor, which every GPU holds.
    Microbenchmark filling(Microbenchmark run) const
    {
        run.blocks = 4ULL * m_gpu.multiprocessors;
        run.threads = 256;
        return run;
    }

    /// Of one warp's step, on a full multiprocessor and on the whole GPU.
    double ownTimeOf(const Microbenchmark &run, std::uint64_t steps)
    {
        return stepTimeOf(filling(run), steps) / lanes;
    }
    double sharedTimeOf(const Microbenchmark &run, std::uint64_t steps)
    {
        return ownTimeOf(run, steps) / m_gpu.multiprocessors;
    }

    static Microbenchmark computing(std::string_view operation, int chains)
    {
        return {.kernel = fmt::format("compute<{}, {}>", operation, chains),
                .arguments = {{"memory", "zeros(2048)"}}};
    }

    static Microbenchmark walking(std::string_view access, Walk walk, bool isChase = false)
    {
        return {
            .kernel = fmt::format("walk<{}, {}>", access, isChase),
            .arguments = {{"laneStride", std::to_string(walk.laneStride)},
                          {"stride", std::to_string(walk.stride)},
                          {"words", std::to_string(walk.words)},
                          {"memory", fmt::format("zeros({})", std::max<std::uint64_t>(walk.words, 2048))}}};
    }

    static Microbenchmark copying(std::uint64_t blocks, std::uint64_t threads)
    {
        return {"copy", blocks, threads, {{"memory", fmt::format("zeros({})", 2 * blocks * threads)}}};
    }

    void measurePipes()
    {
        using enum Cost;
        constexpr std::uint64_t steps = 4096;
        for (const auto &[cost, operation] : {std::pair(Float, "Float"),
                                              {Integer, "Logic"},
                                              {Product, "Product"},
                                              {Double, "Double"},
                                              {Special, "Special"},
                                              {Shuffle, "Shuffle"},
                                              {Tensor, "Tensor"},
                                              {Barrier, "Barrier"}}) {
            m_costs[cost] = ownTimeOf(computing(operation, 4), steps);
        }
        m_costs[Issue] = ownTimeOf(computing("FloatAndLogic", 4), steps) / 2;
    }

    void measureLatencies()
    {
        using enum Cost;
        constexpr std::uint64_t steps = 8192;
        for (const auto &[cost, operation] : {std::pair(ArithmeticLatency, "Float"),
                                              {DoubleLatency, "Double"},
                                              {SpecialLatency, "Special"},
                                              {ShuffleLatency, "Shuffle"},
                                              {TensorLatency, "Tensor"},
                                              {BarrierLatency, "Barrier"}}) {
            m_costs[cost] = stepTimeOf(computing(operation, 1), steps);
        }
        m_costs[BranchLatency] = stepTimeOf({.kernel = "loop", .arguments = {{"memory", "zeros(32)"}}}, steps)
                                 - m_costs[ArithmeticLatency];

        // Four instructions make each address of the value before it.
        const auto chase = [this](std::string_view access, Walk walk, std::uint64_t loads) {
            return stepTimeOf(walking(access, walk, true), loads) - 4 * m_costs[ArithmeticLatency];
        };
        m_costs[SharedLatency] = chase("SharedLoad", {0, 1, 2048}, steps);
        m_costs[L1Latency] = chase("Load", {0, wordsPerLine, 2048}, steps);
        m_costs[L2Latency] = chase("LoadPastL1", {0, wordsPerLine, steps * wordsPerLine}, steps);

        // DRAM's latency varies, and a warp waits for the slower of its loads. So many warps load two lines
        // each.
        Microbenchmark fromDram = walking("Load", {2, 2 * wordsPerLine, m_pastL2}, true);
        fromDram.blocks = m_gpu.multiprocessors;
        fromDram.threads = 4 * lanes;
        m_costs[DramLatency] = stepTimeOf(fromDram, 128) - 4 * m_costs[ArithmeticLatency];
    }

    /// Lanes 32 words apart have one bank. Those 33 apart have a bank and a line each.
    void measureMultiprocessorsMemory()
    {
        using enum Cost;
        m_costs[Wavefront] = ownTimeOf(walking("SharedLoad", {32, 32, 2048}), 512) / lanes;
        m_costs[L1Line] = ownTimeOf(walking("Load", {33, 32, 4096}), 512) / lanes;
        m_costs[SharedFloatAtomic] = ownTimeOf(walking("SharedAddFloat", {1, 32, 2048}), 256);
        m_costs[SharedFloatAtomicLatency] = stepTimeOf(walking("SharedAddFloat", {1, 32, 2048}), 1024);
        const auto throughPort = [this](Microbenchmark run) {
            run.threads = lanes * lanes;
            return stepTimeOf(std::move(run), 1024) / lanes;
        };
        m_costs[PortRead] = throughPort(walking("LoadPastL1", {32, 1024, 1 << 16})) / lanes;
        m_costs[PortWrite] = throughPort(walking("Store", {8, 256, 1 << 16})) / packetsOfSectorStores;
    }

    void measureL2AndAtomics()
    {
        using enum Cost;
        m_costs[L2Sector] =
            sharedTimeOf(walking("LoadPastL1", {8, 9 * wordsPerLine, m_withinL2}), 256) / lanes;
        m_costs[L2Line] =
            sharedTimeOf(walking("LoadPastL1", {32, 33 * wordsPerLine, m_withinL2}), 256) / lanes;
        m_costs[L2Write] =
            sharedTimeOf(walking("Store", {8, 9 * wordsPerLine, m_withinL2}), 256) / packetsOfSectorStores;
        m_costs[Atomic] = sharedTimeOf(walking("AddInteger", {0, 0, 1}), 16) / lanes;
        m_costs[FloatAtomic] = sharedTimeOf(walking("AddFloat", {0, 0, 1}), 16) / lanes;
        m_costs[AtomicSector] = sharedTimeOf(walking("AddInteger", {1, 0, wordsPerLine}), 16) / 4;
    }

    void measureLaunches()
    {
        using enum Cost;
        const std::uint64_t blocks = 1000ULL * m_gpu.multiprocessors;
        const auto timeOfBlock = [&](std::uint64_t threads) {
            const double fewer = timeOf({"nothing", blocks, threads});
            return (timeOf({"nothing", 2 * blocks, threads}) - fewer) / static_cast<double>(blocks);
        };
        const std::uint32_t largeResidents =
            m_gpu.limits.threadsPerMultiprocessor / 1024 * m_gpu.multiprocessors;
        m_costs[BlockStart] = timeOfBlock(lanes);
        m_costs[BlockLatency] = timeOfBlock(1024) * largeResidents;

        constexpr std::uint64_t queued = 16;
        const Microbenchmark small = copying(m_gpu.multiprocessors, 4 * lanes);
        const double one = timeOf(small);
        const double each = (timeOf(small, 1 + queued) - one) / queued;
        m_costs[Launch] = one - m_costs[DramLatency] - m_costs[BlockLatency];
        m_costs[QueuedLaunch] = each - m_costs[L2Latency] - m_costs[BlockLatency];
    }

    void measureDram()
    {
        using enum Cost;
        constexpr std::uint64_t threads = 256;
        constexpr std::uint64_t wordsOfBlock = 2 * threads * 4;
        const auto bytes = static_cast<double>(4 * m_pastL2);
        const double smaller = timeOf(copying(m_pastL2 / wordsOfBlock, threads));
        const double perByte = (timeOf(copying(2 * m_pastL2 / wordsOfBlock, threads)) - smaller) / bytes;
        m_costs[DramFetch] = perByte * dramFetchBytes;
        m_costs[UnwrittenBytes] =
            std::clamp(bytes - (smaller - m_costs[Launch] - m_costs[DramLatency]) / perByte, 0.0,
                       figuresOf(m_gpu).l2Kibibytes * 1024.0 / 2);

        // An odd number of fetches apart, so that none is made twice.
        constexpr std::uint64_t far = 100'003 * dramFetchBytes / 4;
        m_costs[ScatteredFetch] =
            sharedTimeOf(walking("LoadPastL1", {far, lanes * far, 2 * m_pastL2}), 16) / lanes;
    }

    void takeHostCosts(const DeviceTest &test)
    {
        using enum Cost;
        const auto perByte = [&test](CopyRoute route, CopyRoute otherwise) {
            return 1e9 / (test.sustained(route) > 0 ? test.sustained(route) : test.sustained(otherwise));
        };
        m_costs[HostCall] = test.queuedMilliseconds * nanosecondsPerMillisecond;
        m_costs[PageableIn] = perByte(CopyRoute::PageableIn, CopyRoute::PinnedIn);
        m_costs[PageableOut] = perByte(CopyRoute::PageableOut, CopyRoute::PinnedOut);
        m_costs[PinnedIn] = perByte(CopyRoute::PinnedIn, CopyRoute::PageableIn);
        m_costs[PinnedOut] = perByte(CopyRoute::PinnedOut, CopyRoute::PageableOut);
        const CopyRate &smallest = test.copies.at(0);
        m_costs[CopyLatency] =
            1e9 * static_cast<double>(smallest.bytes) / smallest.bytesPerSecond - m_costs[HostCall];
    }

    /// A warp that stores to 32 neighbouring sectors sends one for each, and for each of their 8 lines.
    static constexpr double packetsOfSectorStores = 40;

    const DeviceInfo &m_gpu;
    const ExperimentTimer &m_timer;
    const Progress &m_progress;
    std::uint64_t m_withinL2; ///< In words: an eighth of it, and four times it.
    std::uint64_t m_pastL2;
    Calibration m_costs{.isMeasured = true};
    std::size_t m_runs = 0;
    std::optional<Error> m_error;
};

} // namespace

Result<Calibration> calibrateWith(const DeviceInfo &gpu, const ExperimentTimer &timer, const DeviceTest &test,
                                  const Progress &progress)
{
    if (test.copies.empty()) {
        return fail(ErrorCode::DriverFailure, "The device test measured no copies.");
    }
    return Calibrator(gpu, timer, progress).run(test);
}

Result<GpuProfile> calibrate(const DeviceInfo &gpu, client::Client &client, experiment::FillCache &fills,
                             const Progress &progress)
{
    WARPGLASS_TRY(progress.reach("Testing the copies", 0, 1));
    const auto test = testDevice(client, gpu.id, DeviceTestScope::All, progress.stop).result();
    WARPGLASS_TRY(test);
    const experiment::RunOptions options{.device = gpu.id,
                                         .timing = TimingPlan{.mostSeconds = 0.1, .withWarmCache = false}};
    const auto timer = [&](const experiment::Experiment &experiment) -> Result<double> {
        const experiment::RunRecord run = runToEnd(experiment, options, client, fills, {progress.stop});
        if (run.error) {
            return fail(located("The microbenchmark " + experiment.launches.front().kernel, *run.error));
        }
        return run.outcome->timing.value_or(Timing()).cold.median();
    };
    return calibrateWith(gpu, timer, *test, progress).map([&gpu](const Calibration &costs) {
        return GpuProfile{.label = gpu.name, .gpu = gpu, .calibration = costs};
    });
}

} // namespace warpglass::tools
