#pragma once

#include <cstdint>

namespace warpglass::sim::limits {

// The most that any of the GPU profiles has. A launch is held to its own profile's figures as well.
constexpr std::uint32_t threadsPerBlock = 1024;
constexpr std::uint32_t sharedBytesPerMultiprocessor = 228 * 1024;
constexpr std::uint32_t reservedSharedBytes = 1024;
constexpr std::uint32_t sharedBytesPerBlock = sharedBytesPerMultiprocessor - reservedSharedBytes;
constexpr std::uint32_t stackBytes = 512 * 1024;
constexpr std::uint32_t heapBytes = 8 << 20;
constexpr std::uint32_t barriers = 16;
constexpr std::uint32_t warpsPerWarpgroup = 4;
constexpr std::uint32_t warpgroups = 8;
constexpr std::uint32_t portableClusterBlocks = 8;
constexpr std::uint32_t clusterBlocks = 16;

// The simulator's own.
constexpr std::uint32_t hostThreads = 132;
constexpr std::uint32_t outputBytes = 16 << 20;
constexpr std::uint32_t printingBlocks = 1 << 20;
constexpr std::uint32_t printfBytes = 64 * 1024;
constexpr std::uint32_t recursionBytesPerBlock = 64 << 20;
constexpr std::uint32_t rowsPerWarp = 1 << 18;
constexpr std::uint32_t asyncOperationsPerBlock = 1024;
constexpr std::uint32_t queuedLaunches = 1 << 20;

} // namespace warpglass::sim::limits
