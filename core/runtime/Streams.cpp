#include "core/runtime/Streams.h"

namespace warpglass::runtime {
namespace {

bool takeTurns(StreamKind one, StreamKind other)
{
    return one != other && one != StreamKind::NonBlocking && other != StreamKind::NonBlocking;
}

} // namespace

cudaStream_t Streams::create(StreamKind kind, int device, std::string name)
{
    return m_streams.add(
        {.kind = kind, .device = device, .name = std::move(name), .slot = takeSlot(), .clock = m_host});
}

ClockSlot Streams::takeSlot()
{
    const auto finished = std::ranges::find_if(
        m_retired, [this](const RetiredStream &stream) { return m_host.covers(stream.last); });
    if (finished == m_retired.end()) {
        return static_cast<ClockSlot>(m_slotCount++);
    }
    const ClockSlot slot = finished->last.slot;
    m_retired.erase(finished);
    return slot;
}

ApiResult<> Streams::destroy(cudaStream_t handle)
{
    const auto stream = m_streams.find(handle);
    WARPGLASS_TRY(stream);
    m_retired.push_back({(*stream)->device, (*stream)->kind, (*stream)->epoch(), (*stream)->clock});
    return m_streams.remove(handle);
}

ApiResult<CudaStream *> Streams::find(cudaStream_t handle, int device)
{
    const std::string suffix = device == 0 ? "" : fmt::format(" of GPU {}", device);
    if (handle == cudaStreamPerThread || (handle == nullptr && m_hasStreamPerThread)) {
        cudaStream_t &own = m_threadStreams[{std::this_thread::get_id(), device}];
        own = own != nullptr ? own
                             : create(StreamKind::Blocking, device,
                                      fmt::format("Thread {}'s stream{}", m_threadStreams.size(), suffix));
        return m_streams.find(own);
    }
    if (handle == nullptr || handle == cudaStreamLegacy) {
        cudaStream_t &legacy = m_legacyStreams[device];
        legacy = legacy != nullptr ? legacy : create(StreamKind::Legacy, device, "Default stream" + suffix);
        return m_streams.find(legacy);
    }
    return m_streams.find(handle);
}

void Streams::joinImplicitly(CudaStream &stream)
{
    stream.clock.join(m_deviceClocks[stream.device]);
    for (CudaStream &other : all()) {
        if (other.device == stream.device && takeTurns(stream.kind, other.kind)) {
            stream.clock.join(other.observe());
        }
    }
    for (const RetiredStream &other : m_retired) {
        if (other.device == stream.device && takeTurns(stream.kind, other.kind)) {
            stream.clock.join(other.clock);
        }
    }
}

void Streams::beginWork(CudaStream &stream)
{
    stream.clock.join(m_host);
    joinImplicitly(stream);
    if (std::exchange(stream.isObserved, false)) {
        stream.clock.add({stream.slot, stream.clock.at(stream.slot) + 1});
    }
}

const VectorClock &Streams::clockOf(CudaStream &stream)
{
    joinImplicitly(stream);
    return stream.observe();
}

VectorClock Streams::clockOfDevice(int device)
{
    VectorClock clock = m_deviceClocks[device];
    for (CudaStream &stream : all()) {
        if (stream.device == device) {
            clock.join(stream.observe());
        }
    }
    for (const RetiredStream &stream : m_retired) {
        if (stream.device == device) {
            clock.join(stream.clock);
        }
    }
    return clock;
}

} // namespace warpglass::runtime
