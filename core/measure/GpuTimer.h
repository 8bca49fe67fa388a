#pragma once

#include "core/cuda/Gpu.h"
#include "core/cuda/GpuModule.h"

#include <functional>

namespace warpglass::measure {

/// Times work on a GPU by its own clock, with the host kept out of it.
///
/// Two events around a launch also measure how long the host takes to make that launch. So a small kernel
/// holds the stream up while the events and the work are queued behind it, and then all run without a gap.
class GpuTimer
{
public:
    /// Queues work in the default stream, and does not wait for it.
    using Queue = std::function<Result<>()>;

    /// Fails for the simulator.
    static Result<std::unique_ptr<GpuTimer>> create(Device &device);

    struct Parts
    {
        std::unique_ptr<Module> kernels;
        std::unique_ptr<Allocation> sink;
        std::optional<cuda::PinnedHandle> flags; ///< Without them the GPU cannot be held back.
        cuda::EventHandle start;
        cuda::EventHandle end;
    };

    GpuTimer(cuda::Gpu &gpu, Parts parts);

    cuda::Gpu &gpu() const { return m_gpu; }

    /// In milliseconds, without timerMilliseconds().
    Result<double> time(const Queue &queue);

    /// Lets the GPU begin while time() is still queueing, as it must before the driver's queue is full.
    void releaseEarly();

    /// Whether any time so far may include waiting for the host.
    bool wasReleasedEarly() const { return m_wasReleasedEarly; }

    /// What the events measure around nothing.
    double timerMilliseconds() const { return m_timerMilliseconds; }

    Result<> wait() const;

    // These only queue.

    Result<> doNothing();
    Result<> touch(const Allocation &memory);
    Result<> copy(const Allocation &to, const Allocation &from, std::size_t bytes) const;

    enum class Precision { Single, Double };
    Result<> compute(Precision precision, std::uint32_t rounds);

    /// The floating-point operations that compute() makes.
    double operationsIn(std::uint32_t rounds) const;

private:
    struct Flags
    {
        volatile std::uint32_t isReleased;
        volatile std::uint32_t hasTimedOut;
    };

    template <class... Arguments>
    Result<> launch(const char *kernel, LaunchShape shape, Arguments... arguments);

    Result<> calibrate();
    Result<> hold();
    Flags &flags() { return m_parts.flags ? *static_cast<Flags *>(m_parts.flags->get()) : m_unpinnedFlags; }
    LaunchShape fullDevice() const;

    cuda::Gpu &m_gpu;
    Parts m_parts;
    double m_timerMilliseconds = 0;
    Flags m_unpinnedFlags{};
    bool m_wasReleasedEarly;
    bool m_canHold;
};

inline CUdeviceptr pointerTo(const Allocation &memory)
{
    return static_cast<CUdeviceptr>(memory.address());
}

} // namespace warpglass::measure
