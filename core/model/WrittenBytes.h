#pragma once

#include <cstdint>
#include <vector>

namespace warpglass {

/// Which bytes of a buffer something has written. At first there are none.
struct WrittenBytes
{
    std::vector<std::uint64_t> bits; ///< One for each byte, up to the last that was written.

    void add(std::uint64_t offset, std::uint64_t bytes);
    bool containsAny(std::uint64_t offset, std::uint64_t bytes) const;
};

} // namespace warpglass
