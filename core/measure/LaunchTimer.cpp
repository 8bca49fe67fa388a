#include "core/measure/LaunchTimer.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/cuda/Nvml.h"
#include "core/measure/GpuTimer.h"
#include "core/measure/Sampling.h"
#include "core/platform/OutputCapture.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::measure {
namespace {

/// The driver's queue holds about a thousand launches, and fewer with long arguments.
constexpr std::size_t mostHeldLaunches = 256;

enum class CacheState { Cold, Warm };

/// Polls the GPU's clock and throttle reasons. Without NVML it does nothing.
class ThrottleMonitor
{
public:
    explicit ThrottleMonitor(std::string uuid)
        : m_uuid(std::move(uuid))
    {}

    void poll(Timing &timing)
    {
        constexpr double pauseSeconds = 0.02;
        if (!m_nvml || steadySeconds() < m_nextPoll) {
            return;
        }
        const GpuStatus status = m_nvml->clockStatus(m_uuid);
        m_nextPoll = steadySeconds() + pauseSeconds;
        for (const Throttle reason : status.throttling.value_or(std::vector<Throttle>())) {
            addOnce(timing.throttling, reason);
        }
        if (status.clockHertz) {
            timing.lowestClockHertz =
                std::min(timing.lowestClockHertz.value_or(*status.clockHertz), *status.clockHertz);
        }
    }

private:
    std::string m_uuid;
    std::unique_ptr<cuda::Nvml> m_nvml = cuda::Nvml::open().value_or(nullptr);
    double m_nextPoll = 0;
};

class LaunchTimer
{
public:
    LaunchTimer(const TimedWork &work, GpuTimer &bench)
        : m_work(work)
        , m_module(static_cast<cuda::GpuModule &>(work.module))
        , m_bench(bench)
        , m_throttling(work.device.info().uuid)
    {}

    Result<Timing> time(const TimingPlan &plan, const std::stop_token &halt)
    {
        WARPGLASS_TRY(keepInputs());
        // The driver loads a kernel at its first launch, and cannot while the stream is held.
        WARPGLASS_TRY(silently([this] { return queueAll().and_then([this] { return m_bench.wait(); }); }));
        auto cold = sampleUntilSettled(plan, [this] { return sample(CacheState::Cold); }, halt);
        WARPGLASS_TRY(cold);
        m_timing.cold = std::move(*cold);
        if (plan.withWarmCache) {
            auto warm = sampleUntilSettled(plan, [this] { return sample(CacheState::Warm); }, halt);
            WARPGLASS_TRY(warm);
            m_timing.warm = std::move(*warm);
        }
        m_timing.timerMilliseconds = m_bench.timerMilliseconds();
        m_timing.includesLaunching = m_bench.wasReleasedEarly();
        m_timing.includesPrinting = m_module.canPrint();
        return m_timing;
    }

private:
    Result<> keepInputs()
    {
        for (const Allocation *buffer : m_work.buffers) {
            auto kept = m_work.device.allocate(
                {.bytes = buffer->size(), .name = "the copy of an input that timing restores"});
            WARPGLASS_TRY(kept);
            WARPGLASS_TRY(m_bench.copy(**kept, *buffer, buffer->size()));
            m_inputs.push_back(std::move(*kept));
        }
        // A cache does not always replace its oldest line, so its own size would leave some behind.
        auto evictor = m_work.device.allocate(
            {.bytes = 3 * m_work.device.info().l2Bytes.value_or(0), .name = "the memory that empties L2"});
        WARPGLASS_TRY(evictor);
        m_evictor = std::move(*evictor);
        return {};
    }

    /// L2 is emptied by reading. Writing would leave lines that the timed kernel has to write back.
    Result<> prepare(CacheState cache)
    {
        for (std::size_t index = 0; index < m_inputs.size(); ++index) {
            WARPGLASS_TRY(m_bench.copy(*m_work.buffers[index], *m_inputs[index], m_inputs[index]->size()));
        }
        WARPGLASS_TRY(m_bench.touch(*m_evictor));
        if (cache == CacheState::Warm) {
            for (const Allocation *buffer : m_work.buffers) {
                // A variable of single bytes may lie anywhere.
                if (pointerTo(*buffer) % sizeof(std::uint32_t) == 0) {
                    WARPGLASS_TRY(m_bench.touch(*buffer));
                }
            }
        }
        return m_bench.wait();
    }

    Result<> queueAll()
    {
        for (std::size_t index = 0; index < m_work.calls.size(); ++index) {
            if (index == mostHeldLaunches) {
                m_bench.releaseEarly();
            }
            WARPGLASS_TRY(m_module.queue(m_work.calls[index]));
        }
        return {};
    }

    /// Drops what the kernels print. The run that came before the timing has shown it.
    template <class Work>
    std::invoke_result_t<Work> silently(Work work)
    {
        if (!m_module.canPrint()) {
            return work();
        }
        const auto capture = platform::OutputCapture::begin();
        WARPGLASS_TRY(capture);
        WARPGLASS_TRY(m_module.resetPrinting());
        return work();
    }

    Result<double> sample(CacheState cache)
    {
        WARPGLASS_TRY(prepare(cache));
        const auto queue = [this] { return queueAll(); };
        Result<double> milliseconds = silently([&] { return m_bench.time(queue); });
        m_throttling.poll(m_timing);
        return milliseconds;
    }

    const TimedWork &m_work;
    cuda::GpuModule &m_module;
    GpuTimer &m_bench;
    ThrottleMonitor m_throttling;
    std::vector<std::unique_ptr<Allocation>> m_inputs;
    std::unique_ptr<Allocation> m_evictor;
    Timing m_timing;
};

} // namespace

Result<JobOutcome> timeLaunches(const TimedWork &work, const TimingPlan &plan, const std::stop_token &halt)
{
    if (work.calls.size() > mostTimedLaunches) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("No more than {} launches can be timed together.", groupedText(mostTimedLaunches)),
            "Repeat them fewer times.");
    }
    const auto bench = GpuTimer::create(work.device);
    WARPGLASS_TRY(bench);
    auto timing = LaunchTimer(work, **bench).time(plan, halt);
    WARPGLASS_TRY(timing);
    return JobOutcome{.milliseconds = timing->cold.median(), .timing = std::move(*timing)};
}

} // namespace warpglass::measure
