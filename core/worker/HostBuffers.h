#pragma once

#include "core/platform/Stream.h"
#include "core/protocol/RunMessages.h"

namespace warpglass::worker {

/// One of a job's buffers as the worker's host sees it.
struct HostBuffer
{
    std::shared_ptr<const platform::SharedMemory> input;
    std::shared_ptr<platform::SharedMemory> result;
};

/// Gets hold of jobs' buffers, and keeps the last job's streamed inputs so that they need not travel again.
/// For a GPU it also keeps large shared buffers mapped, because mapping one takes longer than copying it.
class BufferReceiver
{
public:
    /// Reads all the bytes that follow the request, even if it fails.
    Result<std::vector<HostBuffer>>
    receive(const DeviceId &device, std::span<const protocol::Transfer> transfers, platform::Stream &stream);

private:
    struct Mapping
    {
        std::shared_ptr<platform::SharedMemory> memory;
        platform::SharedMemory::Access access;
        std::uint64_t lastJob;
    };

    Result<HostBuffer> mapShared(const protocol::Transfer &transfer);
    Result<std::shared_ptr<platform::SharedMemory>> map(const std::string &locator, std::uint64_t bytes,
                                                        platform::SharedMemory::Access access);
    Result<HostBuffer> receiveStreamed(const protocol::Transfer &transfer, platform::Stream &stream) const;

    std::vector<std::shared_ptr<const platform::SharedMemory>> m_kept;
    std::vector<Mapping> m_mappings;
    std::uint64_t m_jobNumber = 0;
    bool m_keepsMappings = false;
};

} // namespace warpglass::worker
