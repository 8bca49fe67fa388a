#include "core/cuda/Staging.h"

#include "core/platform/Host.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>
#include <utility>

namespace warpglass::cuda {
namespace {

constexpr std::size_t chunkBytes = 2 << 20;
constexpr std::size_t leastBytes = 32 << 20;
constexpr unsigned fewestPipelines = 2;
constexpr unsigned mostPipelines = 12;

constexpr std::string_view writing = "copy to the GPU";
constexpr std::string_view reading = "copy from the GPU";

struct Chunk
{
    std::size_t offset;
    std::size_t bytes;
};

} // namespace

/// Hands out each piece of a copy once, to whichever thread asks first.
class Staging::Chunks
{
public:
    explicit Chunks(std::size_t bytes)
        : m_bytes(bytes)
    {}

    std::optional<Chunk> take()
    {
        const std::size_t offset = m_next.fetch_add(chunkBytes);
        if (offset >= m_bytes) {
            return std::nullopt;
        }
        return Chunk{offset, std::min(chunkBytes, m_bytes - offset)};
    }

private:
    std::size_t m_bytes;
    std::atomic<std::size_t> m_next = 0;
};

Staging::Staging(std::shared_ptr<PrimaryContext> context)
    : m_context(std::move(context))
{}

Result<> Staging::write(CUdeviceptr to, std::span<const std::byte> from)
{
    if (suits(from.size())) {
        return inEveryPipeline(from.size(), [&](Pipeline &pipeline, Chunks &chunks) {
            return writeChunks(pipeline, chunks, to, from);
        });
    }
    const CurrentContext driver(*m_context);
    return driver->check(driver->memcpyHtoD(to, from.data(), from.size()), writing);
}

Result<> Staging::read(std::span<std::byte> to, CUdeviceptr from)
{
    if (suits(to.size())) {
        return inEveryPipeline(to.size(), [&](Pipeline &pipeline, Chunks &chunks) {
            return readChunks(pipeline, chunks, to, from);
        });
    }
    const CurrentContext driver(*m_context);
    return driver->check(driver->memcpyDtoH(to.data(), from, to.size()), reading);
}

bool Staging::suits(std::size_t bytes)
{
    if (bytes < leastBytes) {
        return false;
    }
    if (!std::exchange(m_hasTriedPipelines, true)) {
        makePipelines();
    }
    return m_pipelines.size() >= fewestPipelines;
}

void Staging::makePipelines()
{
    const std::size_t count = std::clamp(platform::hostCores(), fewestPipelines, mostPipelines);
    auto buffers = allocatePinned(m_context, 2 * count * chunkBytes);
    if (!buffers) {
        return;
    }
    auto *const start = static_cast<std::byte *>(m_buffers.emplace(std::move(*buffers)).get());
    while (m_pipelines.size() < count) {
        auto stream = createStream(m_context);
        if (!stream) {
            return;
        }
        std::byte *const pair = start + 2 * m_pipelines.size() * chunkBytes;
        m_pipelines.push_back({pair, pair + chunkBytes, std::move(*stream)});
    }
}

Result<> Staging::inEveryPipeline(std::size_t bytes, const PipelineWork &work)
{
    Chunks chunks(bytes);
    std::vector<Result<>> outcomes(m_pipelines.size());
    std::vector<std::jthread> threads;
    threads.reserve(m_pipelines.size());
    for (std::size_t index = 0; index < m_pipelines.size(); ++index) {
        threads.emplace_back([&, index] { outcomes[index] = work(m_pipelines[index], chunks); });
    }
    threads.clear();
    for (const Result<> &outcome : outcomes) {
        WARPGLASS_TRY(outcome);
    }
    return {};
}

Result<> Staging::writeChunks(Pipeline &pipeline, Chunks &chunks, CUdeviceptr to,
                              std::span<const std::byte> from) const
{
    const CurrentContext driver(*m_context);
    while (const std::optional<Chunk> chunk = chunks.take()) {
        std::memcpy(pipeline.hostBuffer, &from[chunk->offset], chunk->bytes);
        WARPGLASS_TRY(driver->check(driver->streamSynchronize(pipeline.stream.get()), writing));
        std::swap(pipeline.hostBuffer, pipeline.linkBuffer);
        const CUresult queued = driver->memcpyHtoDAsync(to + chunk->offset, pipeline.linkBuffer, chunk->bytes,
                                                        pipeline.stream.get());
        WARPGLASS_TRY(driver->check(queued, writing));
    }
    return driver->check(driver->streamSynchronize(pipeline.stream.get()), writing);
}

Result<> Staging::readChunks(Pipeline &pipeline, Chunks &chunks, std::span<std::byte> to,
                             CUdeviceptr from) const
{
    const CurrentContext driver(*m_context);
    std::optional<Chunk> arrived;
    const auto deliver = [&] {
        if (arrived) {
            std::memcpy(&to[arrived->offset], pipeline.hostBuffer, arrived->bytes);
        }
    };
    while (const std::optional<Chunk> chunk = chunks.take()) {
        const CUresult queued = driver->memcpyDtoHAsync(pipeline.linkBuffer, from + chunk->offset,
                                                        chunk->bytes, pipeline.stream.get());
        WARPGLASS_TRY(driver->check(queued, reading));
        deliver();
        WARPGLASS_TRY(driver->check(driver->streamSynchronize(pipeline.stream.get()), reading));
        std::swap(pipeline.hostBuffer, pipeline.linkBuffer);
        arrived = chunk;
    }
    deliver();
    return {};
}

} // namespace warpglass::cuda
