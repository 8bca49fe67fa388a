#include "core/debug/Elements.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::debug {

LaneMask WatchedBytes::writersIn(const MemoryAccess &access) const
{
    if (access.kind == AccessKind::Read || access.region.start != region) {
        return 0;
    }
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::uint64_t begin = access.offsetOf(lane);
        lanes |= begin < offset + bytes && offset < begin + access.bytes ? laneBit(lane) : 0;
    }
    return lanes;
}

Result<std::size_t> findBuffer(const PreparedJob &preparedJob, const NamedElement &element)
{
    const auto found = std::ranges::find(preparedJob.buffers, element.buffer, &analysis::WatchedBuffer::name);
    if (found == preparedJob.buffers.end()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is no buffer {}.", quotedText(element.buffer)));
    }
    const std::uint64_t count = found->bytes / std::max<std::size_t>(found->element.size, 1);
    if (element.index >= count) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} has {}, so there is no element {}.", element.buffer,
                                countText(count, "element"), element.index));
    }
    return found - preparedJob.buffers.begin();
}

WatchedBytes targetOf(const SteppedJob &steppedJob, std::size_t buffer, std::uint64_t index)
{
    const analysis::WatchedBuffer &place = steppedJob.placeOf(buffer);
    const std::uint64_t bytes = steppedJob.prepared().buffers[buffer].element.size;
    return {static_cast<std::uint64_t>(place.address), index * bytes, bytes};
}

std::vector<std::byte> bytesAt(const SteppedJob &steppedJob, const WatchedBytes &target)
{
    const sim::HostExtent &extent =
        steppedJob.prepared().module.memory().extents()[sim::address::numberOf(target.region)];
    return {extent.data + target.offset, extent.data + target.offset + target.bytes};
}

std::string elementText(const PreparedJob &preparedJob, const NamedElement &element)
{
    const Result<std::size_t> buffer = findBuffer(preparedJob, element);
    return element.buffer
           + indexText(static_cast<std::int64_t>(element.index),
                       buffer ? preparedJob.job.buffers[*buffer].input.shape : std::vector<std::size_t>());
}

} // namespace warpglass::debug
