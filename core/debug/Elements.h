#pragma once

#include "core/debug/SteppedJob.h"

namespace warpglass::debug {

/// Some bytes of one buffer or shared variable.
struct WatchedBytes
{
    std::uint64_t region = 0; ///< The address at which that begins.
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;

    /// The lanes that write any of them.
    LaneMask writersIn(const MemoryAccess &access) const;
};

/// The place of the element's buffer in the job. Fails if there is no such buffer or element.
Result<std::size_t> findBuffer(const PreparedJob &preparedJob, const NamedElement &element);

/// An element of one of the job's buffers, in the memory that it has after the swaps so far.
WatchedBytes targetOf(const SteppedJob &steppedJob, std::size_t buffer, std::uint64_t index);

/// What such a target holds now.
std::vector<std::byte> bytesAt(const SteppedJob &steppedJob, const WatchedBytes &target);

/// "out[5]", or "c[2][3]" where the buffer has a shape.
std::string elementText(const PreparedJob &preparedJob, const NamedElement &element);

} // namespace warpglass::debug
