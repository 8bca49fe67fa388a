#pragma once

#include <cstdint>
#include <vector>

namespace warpglass {

/// Which bytes of a buffer something has written. At first there are none.
struct WrittenBytes
{
    std::vector<std::uint64_t> bits; ///< One for each byte, up to the last that was written.

    void add(std::uint64_t offset, std::uint64_t bytes);
    void remove(std::uint64_t offset, std::uint64_t bytes);
    bool containsAny(std::uint64_t offset, std::uint64_t bytes) const;

    /// The first of these bytes that was not written. `offset + bytes` if all were.
    std::uint64_t firstGap(std::uint64_t offset, std::uint64_t bytes) const;

    /// The first of these bytes that was written. `offset + bytes` if none was.
    std::uint64_t firstWritten(std::uint64_t offset, std::uint64_t bytes) const;

    bool operator==(const WrittenBytes &) const = default;
};

} // namespace warpglass
