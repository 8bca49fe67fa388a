#pragma once

#include <cstdint>
#include <string>

namespace warpglass {

/// The extent of a grid in blocks, or of a block in threads.
struct Dim3
{
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
    bool operator==(const Dim3 &) const = default;
};

/// A block's place in its grid, or a thread's in its block.
struct Index3
{
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t z = 0;

    bool operator==(const Index3 &) const = default;
};

/// Blocks and threads are numbered with x running fastest. These convert between a place and its number.
Index3 indexAt(Dim3 extent, std::uint64_t number);
std::uint64_t numberOf(Dim3 extent, Index3 index);

/// "256", "16×16" or "8×8×4": trailing ones are left out.
std::string toText(Dim3 extent, std::string_view separator = "×");

/// "4", "(4, 1)" or "(4, 1, 2)": trailing zeros are left out.
std::string toText(Index3 index);

} // namespace warpglass
