// Needs compute capability 9.0, which the simulator has.
#include <cooperative_groups.h>

constexpr int blocksPerCluster = 4;
constexpr int binsPerBlock = 64;

// A histogram with more bins than one block keeps. Each block of a cluster owns a quarter of them, and the
// others reach into its shared memory.
__global__ void __cluster_dims__(blocksPerCluster, 1, 1) histogram(int n, const int *values, int *bins)
{
    __shared__ int owned[binsPerBlock];
    auto cluster = cooperative_groups::this_cluster();
    for (int bin = threadIdx.x; bin < binsPerBlock; bin += blockDim.x) {
        owned[bin] = 0;
    }
    cluster.sync(); // Every block has started, and has cleared its bins.

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int *remote = cluster.map_shared_rank(owned, values[i] / binsPerBlock);
        atomicAdd(&remote[values[i] % binsPerBlock], 1);
    }
    cluster.sync(); // No block may read its bins, or leave, while another still adds to them.

    for (int bin = threadIdx.x; bin < binsPerBlock; bin += blockDim.x) {
        atomicAdd(&bins[cluster.block_rank() * binsPerBlock + bin], owned[bin]);
    }
}

__global__ void plain(int n, const int *values, int *bins)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&bins[values[i]], 1);
    }
}
