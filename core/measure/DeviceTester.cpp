#include "core/measure/DeviceTester.h"

#include "core/base/Stopwatch.h"
#include "core/measure/GpuTimer.h"
#include "core/measure/Sampling.h"
#include "core/platform/Host.h"

#include <algorithm>
#include <bit>

namespace warpglass::measure {
namespace {

constexpr std::size_t smallestCopy = 4 << 10;
constexpr std::size_t largestHostCopy = 256 << 20;
constexpr std::size_t largestDeviceCopy = 1 << 30;
constexpr TimingPlan eachFigure{.noise = 0.005, .mostSeconds = 0.1};

/// Each is four times the one before, but for the last.
std::vector<std::size_t> sizesUpTo(std::size_t largest)
{
    std::vector<std::size_t> sizes;
    for (std::size_t bytes = smallestCopy; bytes < largest; bytes *= 4) {
        sizes.push_back(bytes);
    }
    sizes.push_back(largest);
    return sizes;
}

class DeviceTester
{
public:
    DeviceTester(GpuTimer &timer, const std::stop_token &halt)
        : m_timer(timer)
        , m_gpu(timer.gpu())
        , m_halt(halt)
    {}

    Result<DeviceTest> test(DeviceTestScope scope)
    {
        // This comes first because it also raises the clocks of an idle GPU.
        WARPGLASS_TRY(testArithmetic(GpuTimer::Precision::Single, m_test.singleOperationsPerSecond));
        WARPGLASS_TRY(testArithmetic(GpuTimer::Precision::Double, m_test.doubleOperationsPerSecond));
        const auto free = m_gpu.freeMemory();
        WARPGLASS_TRY(free);
        const std::size_t largest =
            std::clamp<std::size_t>(std::bit_floor(*free / 4), smallestCopy, largestDeviceCopy);
        if (scope == DeviceTestScope::Roofs) {
            WARPGLASS_TRY(testDeviceCopies({largest}));
            return m_test;
        }
        const std::size_t largestOnHost = std::clamp<std::size_t>(
            std::bit_floor(platform::availableHostMemory() / 4), smallestCopy, largestHostCopy);
        WARPGLASS_TRY(testHostCopies(sizesUpTo(std::min(largest, largestOnHost))));
        WARPGLASS_TRY(testDeviceCopies(sizesUpTo(largest)));
        WARPGLASS_TRY(testLaunches());
        return m_test;
    }

private:
    using Copy = std::function<Result<>(std::size_t bytes)>;

    Result<double> medianOf(const TakeSample &take) const
    {
        return sampleUntilSettled(eachFigure, take, m_halt).map(&Samples::median);
    }

    Result<double> byGpuClock(const GpuTimer::Queue &queue) const
    {
        // The driver may have something to load the first time, and cannot while the stream is held.
        WARPGLASS_TRY(queue());
        WARPGLASS_TRY(m_timer.wait());
        return medianOf([&] { return m_timer.time(queue); });
    }

    /// For what the host takes part in.
    Result<double> byHostClock(const GpuTimer::Queue &queue) const
    {
        return medianOf([&]() -> Result<double> {
            const Stopwatch watch;
            WARPGLASS_TRY(queue());
            WARPGLASS_TRY(m_timer.wait());
            return watch.elapsed();
        });
    }

    Result<> testArithmetic(GpuTimer::Precision precision, double &operationsPerSecond)
    {
        constexpr std::uint32_t trialRounds = 8;
        constexpr double wantedMilliseconds = 4;
        constexpr double mostRounds = 100'000;
        const Result<double> trial = byGpuClock([&] { return m_timer.compute(precision, trialRounds); });
        WARPGLASS_TRY(trial);
        const auto rounds = static_cast<std::uint32_t>(
            std::clamp(trialRounds * wantedMilliseconds / *trial, 1.0, mostRounds));
        const Result<double> milliseconds = byGpuClock([&] { return m_timer.compute(precision, rounds); });
        WARPGLASS_TRY(milliseconds);
        operationsPerSecond = perSecond(m_timer.operationsIn(rounds), *milliseconds);
        return {};
    }

    Result<> testRoute(CopyRoute route, const std::vector<std::size_t> &sizes, const Copy &copy)
    {
        const bool isOnDevice = route == CopyRoute::OnDevice;
        for (const std::size_t bytes : sizes) {
            const auto queue = [&] { return copy(bytes); };
            const Result<double> milliseconds = isOnDevice ? byGpuClock(queue) : byHostClock(queue);
            WARPGLASS_TRY(milliseconds);
            const std::size_t moved = isOnDevice ? 2 * bytes : bytes;
            m_test.copies.push_back({route, bytes, perSecond(static_cast<double>(moved), *milliseconds)});
        }
        return {};
    }

    Result<> testHostCopies(std::vector<std::size_t> sizes)
    {
        const auto memory = m_gpu.allocate({.bytes = sizes.back(), .name = "the device test"});
        WARPGLASS_TRY(memory);
        std::vector<std::byte> pageable(sizes.back(), std::byte{1});
        const cuda::CurrentContext driver(*m_gpu.context());
        const auto into = [&](const void *host) -> Copy {
            return [&, host](std::size_t bytes) {
                return driver->check(driver->memcpyHtoDAsync(pointerTo(**memory), host, bytes, nullptr),
                                     "copy to the GPU");
            };
        };
        const auto outTo = [&](void *host) -> Copy {
            return [&, host](std::size_t bytes) {
                return driver->check(driver->memcpyDtoHAsync(host, pointerTo(**memory), bytes, nullptr),
                                     "copy from the GPU");
            };
        };
        using enum CopyRoute;
        WARPGLASS_TRY(testRoute(PageableIn, sizes, into(pageable.data())));
        WARPGLASS_TRY(testRoute(PageableOut, sizes, outTo(pageable.data())));
        // WSL2 and virtual machines pin only so much.
        for (; !sizes.empty(); sizes.pop_back()) {
            if (const auto pinned = cuda::allocatePinned(m_gpu.context(), sizes.back())) {
                WARPGLASS_TRY(testRoute(PinnedIn, sizes, into(pinned->get())));
                return testRoute(PinnedOut, sizes, outTo(pinned->get()));
            }
        }
        return {};
    }

    Result<> testDeviceCopies(const std::vector<std::size_t> &sizes)
    {
        const auto from = m_gpu.allocate({.bytes = sizes.back(), .name = "the device test"});
        WARPGLASS_TRY(from);
        const auto to = m_gpu.allocate({.bytes = sizes.back(), .name = "the device test"});
        WARPGLASS_TRY(to);
        return testRoute(CopyRoute::OnDevice, sizes,
                         [&](std::size_t bytes) { return m_timer.copy(**to, **from, bytes); });
    }

    Result<> testLaunches()
    {
        constexpr int inRow = 200;
        const Result<double> one = byHostClock([this] { return m_timer.doNothing(); });
        WARPGLASS_TRY(one);
        const Result<double> many = byHostClock([this]() -> Result<> {
            for (int index = 0; index < inRow; ++index) {
                WARPGLASS_TRY(m_timer.doNothing());
            }
            return {};
        });
        WARPGLASS_TRY(many);
        m_test.launchMilliseconds = *one;
        m_test.queuedMilliseconds = *many / inRow;
        return {};
    }

    static double perSecond(double amount, double milliseconds)
    {
        return milliseconds > 0 ? amount * 1000 / milliseconds : 0;
    }

    GpuTimer &m_timer;
    cuda::Gpu &m_gpu;
    const std::stop_token &m_halt;
    DeviceTest m_test;
};

} // namespace

Result<DeviceTest> testDevice(Device &device, DeviceTestScope scope, const std::stop_token &halt)
{
    const auto timer = GpuTimer::create(device);
    WARPGLASS_TRY(timer);
    return DeviceTester(**timer, halt).test(scope);
}

} // namespace warpglass::measure
