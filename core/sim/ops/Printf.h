#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace warpglass::sim {

/// Reads 1, 4 or 8 bytes of device memory, or fails.
using DeviceReader = std::function<std::optional<std::uint64_t>(std::uint64_t address, unsigned bytes)>;

/// The zero-terminated text at an address, up to `limit` bytes of it.
std::optional<std::string> readText(const DeviceReader &read, std::uint64_t address, std::size_t limit);

struct PrintedText
{
    std::string text;
    bool isCut = false;
    int arguments = 0;       ///< Which is what printf returns on a GPU.
    std::string problem;     ///< What went wrong, if anything did. Goes on from "called printf with".
    std::string unsupported; ///< A conversion that a GPU garbles, if there was one.
};

/// Formats as a GPU's printf does. The arguments lie one after the other, each aligned to its size.
PrintedText formatPrintf(const DeviceReader &read, std::uint64_t format, std::uint64_t arguments);

} // namespace warpglass::sim
