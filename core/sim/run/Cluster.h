#pragma once

#include "core/sim/memory/Access.h"
#include "core/sim/run/Block.h"

/// Thread block clusters. The blocks of one start and leave together, and lie side by side in the order of
/// their ranks. A block of a launch without clusters is one by itself.
///
/// An address that `mapa` has made names a variable past the kernel's own: each rank has a further set of
/// them.
namespace warpglass::sim {

/// How a grid falls into clusters. Blocks start in the order of their positions: by cluster, and then by
/// rank.
struct ClusterGrid
{
    Dim3 grid;
    Dim3 cluster;

    std::uint32_t blocksPerCluster() const { return static_cast<std::uint32_t>(cluster.volume()); }
    Dim3 clusters() const { return {grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z}; }

    Index3 blockAt(std::uint64_t position) const;
    std::uint64_t positionOf(Index3 block) const;
    Index3 clusterIndexOf(Index3 block) const;
    Index3 indexInCluster(Index3 block) const;

    /// Fails if a GPU would refuse it even with the largest clusters allowed.
    Result<> check() const;
};

/// The blocks of the running block's cluster.
std::span<Block> clusterOf(const Context &context);

/// A place in a cluster's shared memory.
struct ClusterAddress
{
    Block *block = nullptr;  ///< Null if there is no such rank.
    std::uint32_t local = 0; ///< As that block has it itself.
};

/// Takes any shared address, in 32 bits or generic.
ClusterAddress resolveInCluster(const Context &context, std::uint64_t address);

/// The same place in the block of a rank: what `mapa` gives.
std::uint32_t mapToRank(const Context &context, std::uint32_t address, std::uint32_t rank);

/// For an address that `mapa` has made.
Region clusterRegionOf(const Context &context, std::uint64_t address);

} // namespace warpglass::sim
