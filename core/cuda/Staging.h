#pragma once

#include "core/cuda/PrimaryContext.h"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace warpglass::cuda {

/// Copies between ordinary memory and a GPU.
///
/// A GPU can reach only pinned memory. The driver passes other memory through a pinned buffer with one
/// thread, which is several times slower than the link. For large copies this does the same with several.
/// Pinning the caller's memory instead would take longer than the copy.
class Staging
{
public:
    explicit Staging(std::shared_ptr<PrimaryContext> context);

    Result<> write(CUdeviceptr to, std::span<const std::byte> from);
    Result<> read(std::span<std::byte> to, CUdeviceptr from);

private:
    class Chunks;

    /// Double buffering for one thread: it works on one buffer while the link works on the other.
    struct Pipeline
    {
        std::byte *hostBuffer;
        std::byte *linkBuffer;
        StreamHandle stream;
    };

    using PipelineWork = std::function<Result<>(Pipeline &, Chunks &)>;

    /// Makes the pipelines at the first copy that is worth them. Where no memory can be pinned, the driver
    /// copies.
    bool suits(std::size_t bytes);
    void makePipelines();
    Result<> inEveryPipeline(std::size_t bytes, const PipelineWork &work);
    Result<> writeChunks(Pipeline &pipeline, Chunks &chunks, CUdeviceptr to,
                         std::span<const std::byte> from) const;
    Result<> readChunks(Pipeline &pipeline, Chunks &chunks, std::span<std::byte> to, CUdeviceptr from) const;

    std::shared_ptr<PrimaryContext> m_context;
    std::optional<PinnedHandle> m_buffers; ///< Of all pipelines.
    std::vector<Pipeline> m_pipelines;
    bool m_hasTriedPipelines = false;
};

} // namespace warpglass::cuda
