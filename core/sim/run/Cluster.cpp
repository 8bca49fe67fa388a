#include "core/sim/run/Cluster.h"

#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

namespace warpglass::sim {

Index3 ClusterGrid::blockAt(std::uint64_t position) const
{
    const Index3 outer = indexAt(clusters(), position / blocksPerCluster());
    const Index3 inner = indexAt(cluster, position % blocksPerCluster());
    return {outer.x * cluster.x + inner.x, outer.y * cluster.y + inner.y, outer.z * cluster.z + inner.z};
}

std::uint64_t ClusterGrid::positionOf(Index3 block) const
{
    return numberOf(clusters(), clusterIndexOf(block)) * blocksPerCluster()
           + numberOf(cluster, indexInCluster(block));
}

Index3 ClusterGrid::clusterIndexOf(Index3 block) const
{
    return {block.x / cluster.x, block.y / cluster.y, block.z / cluster.z};
}

Index3 ClusterGrid::indexInCluster(Index3 block) const
{
    return {block.x % cluster.x, block.y % cluster.y, block.z % cluster.z};
}

Result<> ClusterGrid::check() const
{
    if (cluster.volume() == 0
        || std::max<std::uint64_t>({cluster.x, cluster.y, cluster.z, cluster.volume()})
               > limits::clusterBlocks) {
        return fail(ErrorCode::BadLaunch, fmt::format("A cluster has {} blocks, but can have 1 to {}.",
                                                      toText(cluster), limits::clusterBlocks));
    }
    if (grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("A grid of {} blocks does not fall into clusters of {}.", toText(grid),
                                toText(cluster)),
                    "The grid counts blocks, so round it up to a multiple of the cluster.");
    }
    return {};
}

std::span<Block> clusterOf(const Context &context)
{
    return {context.block - context.block->clusterRank, context.launch->clusterGrid().blocksPerCluster()};
}

ClusterAddress resolveInCluster(const Context &context, std::uint64_t address)
{
    const auto shared = static_cast<std::uint32_t>(address);
    const std::uint32_t set = address::sharedVariableOf(shared) / context.sharedRangeCount;
    if (set == 0) {
        return {context.block, shared};
    }
    const std::span<Block> cluster = clusterOf(context);
    if (!context.kernel->mapsCluster || set > cluster.size()) {
        return {nullptr, shared};
    }
    return {&cluster[set - 1], shared - (set * context.sharedRangeCount << address::sharedShift)};
}

std::uint32_t mapToRank(const Context &context, std::uint32_t address, std::uint32_t rank)
{
    const ClusterAddress place = resolveInCluster(context, address);
    if (rank >= clusterOf(context).size() || place.block == nullptr) {
        return address | ~0U << address::sharedShift; // No block has that variable.
    }
    return place.local + ((rank + 1) * context.sharedRangeCount << address::sharedShift);
}

Region clusterRegionOf(const Context &context, std::uint64_t address)
{
    const auto [block, local] = resolveInCluster(context, address);
    if (block == nullptr) {
        return {};
    }
    const std::uint64_t own = address::genericOfShared(local);
    const Region region = sharedRegionOf(context, own);
    return {reinterpret_cast<std::byte *>(block->shared.data()) + (region.data - context.shared),
            region.start + (address - own), region.bytes};
}

} // namespace warpglass::sim
