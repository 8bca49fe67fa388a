#pragma once

#include "core/runtime/HandleTable.h"
#include "core/runtime/VectorClock.h"

#include <thread>

namespace warpglass::runtime {

struct StreamCapture;

/// Where a stream or an event stands in the graph that is being captured.
struct CapturePoint
{
    std::shared_ptr<StreamCapture> capture; ///< Null if it is in none.
    std::vector<std::size_t> lastNodes;
};

enum class StreamKind : std::uint8_t {
    Legacy, ///< The default stream, which takes turns with all blocking ones.
    Blocking,
    NonBlocking,
};

/// Work runs as soon as it is submitted. A stream only keeps track of what a GPU would be sure to have
/// finished before it.
struct CudaStream
{
    StreamKind kind = StreamKind::Blocking;
    int device = 0;
    int priority = 0;
    std::string name;
    std::optional<std::uint32_t> row; ///< In Timeline::streams, once it has had work.
    ClockSlot slot{};
    VectorClock clock;
    bool isObserved = true; ///< Its clock has been passed on, so further work needs a new epoch.
    CapturePoint capturePoint;

    Epoch epoch() const { return {slot, clock.at(slot)}; }

    const VectorClock &observe()
    {
        isObserved = true;
        return clock;
    }
};

struct CudaEvent
{
    bool hasTiming = true;
    std::optional<double> time; ///< Of its last recording.
    VectorClock clock;
    CapturePoint capturePoint;
};

/// The happens-before relation between the host and the streams. The host's threads count as one, since what
/// orders them cannot be seen.
class Streams
{
public:
    cudaStream_t create(StreamKind kind, int device, std::string name);
    ApiResult<> destroy(cudaStream_t handle);

    /// Also takes the default stream's handles.
    ApiResult<CudaStream *> find(cudaStream_t handle, int device);

    /// Makes the null handle stand for the calling thread's own stream.
    void useStreamPerThread() { m_hasStreamPerThread = true; }

    /// Puts a stream's next operation after all that it has to wait for.
    void beginWork(CudaStream &stream);

    /// All that comes before whatever the stream does next.
    const VectorClock &clockOf(CudaStream &stream);
    VectorClock clockOfDevice(int device);

    /// Makes all later work of a device follow what the clock covers.
    void orderDeviceAfter(int device, const VectorClock &clock) { m_deviceClocks[device].join(clock); }

    const VectorClock &hostClock() const { return m_host; }
    void joinHost(const VectorClock &clock) { m_host.join(clock); }

    auto all() { return m_streams.objects(); }

    HandleTable<cudaEvent_t, CudaEvent> events{"event"};

private:
    struct RetiredStream
    {
        int device = 0;
        StreamKind kind = StreamKind::Blocking;
        Epoch last;
        VectorClock clock;
    };

    ClockSlot takeSlot();
    void joinImplicitly(CudaStream &stream);

    HandleTable<cudaStream_t, CudaStream> m_streams{"stream"};
    std::map<int, cudaStream_t> m_legacyStreams; ///< By device.
    std::map<std::pair<std::thread::id, int>, cudaStream_t> m_threadStreams;
    std::vector<RetiredStream> m_retired;
    std::uint32_t m_slotCount = 0;
    VectorClock m_host;
    std::map<int, VectorClock> m_deviceClocks;
    bool m_hasStreamPerThread = false;
};

} // namespace warpglass::runtime
