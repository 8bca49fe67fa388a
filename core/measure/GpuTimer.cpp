#include "core/measure/GpuTimer.h"

#include "core/base/Bytes.h"
#include "core/measure/BenchKernels.h"
#include "core/model/Timing.h"

#include <algorithm>

namespace warpglass::measure {
namespace {

constexpr LaunchShape oneThread{{1}, {1}};

/// Below the 2 s after which a GPU that drives a display ends a kernel.
constexpr std::uint64_t longestHoldNanoseconds = 500'000'000;

} // namespace

Result<std::unique_ptr<GpuTimer>> GpuTimer::create(Device &device)
{
    auto *gpu = dynamic_cast<cuda::Gpu *>(&device);
    if (gpu == nullptr) {
        return fail(ErrorCode::BadArgument, "Only a GPU can be timed.",
                    "The simulator has counters instead.");
    }
    auto kernels = gpu->load({.ptx = benchKernels()});
    WARPGLASS_TRY(kernels);
    auto sink = gpu->allocate({.bytes = sizeof(double)});
    WARPGLASS_TRY(sink);
    auto flags = cuda::allocatePinned(gpu->context(), sizeof(Flags));
    auto start = cuda::createEvent(gpu->context());
    WARPGLASS_TRY(start);
    auto end = cuda::createEvent(gpu->context());
    WARPGLASS_TRY(end);
    auto timer =
        std::make_unique<GpuTimer>(*gpu, Parts{std::move(*kernels), std::move(*sink),
                                               flags ? std::optional(std::move(*flags)) : std::nullopt,
                                               std::move(*start), std::move(*end)});
    WARPGLASS_TRY(timer->calibrate());
    return timer;
}

GpuTimer::GpuTimer(cuda::Gpu &gpu, Parts parts)
    : m_gpu(gpu)
    , m_parts(std::move(parts))
    , m_wasReleasedEarly(!m_parts.flags)
    , m_canHold(m_parts.flags.has_value())
{}

template <class... Arguments>
Result<> GpuTimer::launch(const char *kernel, LaunchShape shape, Arguments... arguments)
{
    return static_cast<cuda::GpuModule &>(*m_parts.kernels)
        .queue({kernel, shape, {bytesOfValue(arguments)...}});
}

Result<double> GpuTimer::time(const Queue &queue)
{
    const cuda::CurrentContext driver(*m_gpu.context());
    WARPGLASS_TRY(hold());
    driver->eventRecord(m_parts.start.get(), nullptr);
    const Result<> queued = queue();
    driver->eventRecord(m_parts.end.get(), nullptr);
    flags().isReleased = 1;
    WARPGLASS_TRY(wait());
    WARPGLASS_TRY(queued);
    if (flags().hasTimedOut != 0) {
        // Queueing waits for the GPU, as it does under a profiler or with CUDA_LAUNCH_BLOCKING.
        m_canHold = false;
        m_wasReleasedEarly = true;
    }
    float milliseconds = 0;
    WARPGLASS_TRY(
        driver->check(driver->eventElapsedTime(&milliseconds, m_parts.start.get(), m_parts.end.get()),
                      "read the GPU's clock"));
    return std::max(milliseconds - m_timerMilliseconds, 0.0);
}

void GpuTimer::releaseEarly()
{
    flags().isReleased = 1;
    m_wasReleasedEarly = true;
}

Result<> GpuTimer::wait() const
{
    const cuda::CurrentContext driver(*m_gpu.context());
    return driver->check(driver->ctxSynchronize(), "finish the measurement");
}

Result<> GpuTimer::doNothing()
{
    return launch("nothing", oneThread);
}

Result<> GpuTimer::touch(const Allocation &memory)
{
    return launch("touch", fullDevice(), memory.address(),
                  std::uint64_t{memory.size() / sizeof(std::uint32_t)}, m_parts.sink->address());
}

Result<> GpuTimer::copy(const Allocation &to, const Allocation &from, std::size_t bytes) const
{
    const cuda::CurrentContext driver(*m_gpu.context());
    return driver->check(driver->memcpyDtoDAsync(pointerTo(to), pointerTo(from), bytes, nullptr),
                         "copy on the GPU");
}

Result<> GpuTimer::compute(Precision precision, std::uint32_t rounds)
{
    return launch(precision == Precision::Single ? "fmaSingle" : "fmaDouble", fullDevice(), rounds,
                  m_parts.sink->address());
}

double GpuTimer::operationsIn(std::uint32_t rounds) const
{
    const LaunchShape shape = fullDevice();
    return static_cast<double>(shape.grid.volume() * shape.block.volume()) * rounds * operationsPerRound;
}

Result<> GpuTimer::calibrate()
{
    constexpr int sampleCount = 31;
    Samples samples;
    for (int index = 0; index < sampleCount; ++index) {
        const Result<double> sample = time([] { return Result<>(); });
        WARPGLASS_TRY(sample);
        samples.add(static_cast<float>(*sample));
    }
    m_timerMilliseconds = samples.median();
    return {};
}

Result<> GpuTimer::hold()
{
    flags().isReleased = 0;
    flags().hasTimedOut = 0;
    if (!m_canHold) {
        return {};
    }
    const cuda::CurrentContext driver(*m_gpu.context());
    CUdeviceptr address = 0;
    WARPGLASS_TRY(
        driver->check(driver->memHostGetDevicePointer(&address, m_parts.flags->get(), 0), "map host memory"));
    return launch("hold", oneThread, address, longestHoldNanoseconds);
}

LaunchShape GpuTimer::fullDevice() const
{
    constexpr std::uint32_t threads = 256;
    const DeviceInfo &info = m_gpu.info();
    return {{info.multiprocessors * (info.limits.threadsPerMultiprocessor / threads)}, {threads}};
}

} // namespace warpglass::measure
