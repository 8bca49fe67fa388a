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

    /// One thread's means. It works on one buffer while the link works on the other, and then they swap.
    struct Lane
    {
        std::byte *hostBuffer;
        std::byte *linkBuffer;
        StreamHandle stream;
    };

    using LaneWork = std::function<Result<>(Lane &, Chunks &)>;

    /// Makes the lanes at the first copy that is worth them. Where no memory can be pinned, the driver
    /// copies.
    bool suits(std::size_t bytes);
    void makeLanes();
    Result<> inEveryLane(std::size_t bytes, const LaneWork &work);
    Result<> writeChunks(Lane &lane, Chunks &chunks, CUdeviceptr to, std::span<const std::byte> from) const;
    Result<> readChunks(Lane &lane, Chunks &chunks, std::span<std::byte> to, CUdeviceptr from) const;

    std::shared_ptr<PrimaryContext> m_context;
    std::optional<PinnedHandle> m_buffers; ///< Of all lanes.
    std::vector<Lane> m_lanes;
    bool m_hasTriedLanes = false;
};

} // namespace warpglass::cuda
