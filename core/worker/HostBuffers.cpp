#include "core/worker/HostBuffers.h"

#include <algorithm>

namespace warpglass::worker {
namespace {

using platform::SharedMemory;

void skip(platform::Stream &stream, std::uint64_t bytes)
{
    std::vector<std::byte> chunk(std::size_t{1} << 20);
    while (bytes > 0) {
        const std::size_t count = std::min<std::uint64_t>(bytes, chunk.size());
        bytes = stream.read(std::span(chunk).first(count)) ? bytes - count : 0;
    }
}

Result<std::shared_ptr<const SharedMemory>> readInput(platform::Stream &stream, std::uint64_t bytes)
{
    auto memory = SharedMemory::create(bytes);
    if (!memory) {
        skip(stream, bytes);
        return fail(memory.error());
    }
    if (!stream.read((*memory)->bytes())) {
        return fail(ErrorCode::WorkerLost, "The link ended in the middle of a buffer.");
    }
    return std::move(*memory);
}

} // namespace

Result<std::vector<HostBuffer>> BufferReceiver::receive(const DeviceId &device,
                                                        std::span<const protocol::Transfer> transfers,
                                                        platform::Stream &stream)
{
    m_keepsMappings = !device.isSimulator();
    std::vector<HostBuffer> buffers;
    std::vector<std::shared_ptr<const SharedMemory>> kept;
    std::optional<Error> problem;
    ++m_jobNumber;
    for (const protocol::Transfer &transfer : transfers) {
        auto buffer = transfer.isStreamed() ? receiveStreamed(transfer, stream) : mapShared(transfer);
        if (buffer) {
            kept.push_back(transfer.isStreamed() ? buffer->input : nullptr);
            buffers.push_back(std::move(*buffer));
        } else if (!problem) {
            problem = buffer.error();
        }
    }
    m_kept = std::move(kept);
    // A client that shows one run's results has the next written elsewhere, so two sets take turns.
    std::erase_if(m_mappings, [this](const Mapping &mapping) { return mapping.lastJob + 1 < m_jobNumber; });
    if (problem) {
        return fail(*problem);
    }
    return buffers;
}

Result<HostBuffer> BufferReceiver::mapShared(const protocol::Transfer &transfer)
{
    auto input = map(transfer.input, transfer.bytes, SharedMemory::Access::Read);
    WARPGLASS_TRY(input);
    auto result = map(transfer.result, transfer.bytes, SharedMemory::Access::ReadWrite);
    WARPGLASS_TRY(result);
    return HostBuffer{std::move(*input), std::move(*result)};
}

Result<std::shared_ptr<SharedMemory>> BufferReceiver::map(const std::string &locator, std::uint64_t bytes,
                                                          SharedMemory::Access access)
{
    if (!m_keepsMappings || bytes < protocol::largeBufferBytes) {
        return SharedMemory::open(locator, bytes, access);
    }
    for (Mapping &mapping : m_mappings) {
        if (mapping.access == access && mapping.memory->isAt(locator)) {
            mapping.lastJob = m_jobNumber;
            return mapping.memory;
        }
    }
    auto memory = SharedMemory::open(locator, bytes, access);
    if (memory) {
        m_mappings.push_back({*memory, access, m_jobNumber});
    }
    return memory;
}

Result<HostBuffer> BufferReceiver::receiveStreamed(const protocol::Transfer &transfer,
                                                   platform::Stream &stream) const
{
    auto input = transfer.kept ? m_kept.at(*transfer.kept) : readInput(stream, transfer.bytes);
    WARPGLASS_TRY(input);
    auto result = SharedMemory::create(transfer.bytes);
    WARPGLASS_TRY(result);
    return HostBuffer{std::move(*input), std::move(*result)};
}

} // namespace warpglass::worker
