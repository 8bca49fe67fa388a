// Thread block clusters: their registers, distributed shared memory, copies between blocks, and launches that fail.
#include "seeded.h"

#include <cooperative_groups.h>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__global__ void places(unsigned *out)
{
    __shared__ unsigned number;
    const cg::cluster_group cluster = cg::this_cluster();
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (threadIdx.x == 0) number = block;
    cluster.sync();
    unsigned *next = cluster.map_shared_rank(&number, (cluster.block_rank() + 1) % cluster.num_blocks());
    const dim3 at = __clusterRelativeBlockIdx(), size = __clusterDim(), index = __clusterIdx(), count = __clusterGridDimInClusters();
    const unsigned facts[] = {at.x, at.y, at.z, size.x, size.y, size.z, index.x, index.y, index.z, count.x, count.y, count.z,
                              cluster.block_rank(), *next, cluster.query_shared_rank(next), __clusterDimIsSpecified(),
                              cluster.query_shared_rank(&number), __isClusterShared(next), __isCtaShared(next)};
    out[block * 19 + threadIdx.x] = facts[threadIdx.x];
    cluster.sync();
}

/// One block fetches a tile for all, and each then sends its neighbour a changed copy, a number and a sum.
__global__ void __cluster_dims__(4) exchange(const int *in, int *out)
{
    __shared__ alignas(16) int tile[64], received[64], extra[4];
    __shared__ uint64_t fetched, sent;
    const cg::cluster_group cluster = cg::this_cluster();
    const unsigned next = (cluster.block_rank() + 1) % 4;
    if (threadIdx.x == 0) {
        extra[0] = 100;
        ptx::mbarrier_init(&fetched, 1);
        ptx::mbarrier_init(&sent, 2);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &fetched, sizeof tile);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &sent, sizeof received + 8);
        ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
    }
    cluster.sync();
    if (cluster.thread_rank() == 0) {
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in + blockIdx.x * 16, sizeof tile, &fetched, uint16_t(15));
    }
    while (!ptx::mbarrier_try_wait_parity(&fetched, 0)) {}
    tile[threadIdx.x] += blockIdx.x;
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 0) {
        uint64_t *barrier = cluster.map_shared_rank(&sent, next);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(received, next), tile, sizeof tile, barrier);
        ptx::red_async(ptx::op_add, cluster.map_shared_rank(&extra[0], next), int(blockIdx.x), barrier);
        ptx::st_async(cluster.map_shared_rank(&extra[1], next), int(7 * blockIdx.x), barrier);
        ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, barrier);
    }
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &sent, 0)) {}
    received[threadIdx.x] += extra[threadIdx.x % 2];
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out + blockIdx.x % 3 * 64, received, sizeof received);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
    cluster.sync();
}

/// Threads that have returned count as having arrived.
__global__ void __cluster_dims__(2) early(int *out)
{
    if (threadIdx.x >= 40 || blockIdx.x == 3) return;
    for (int round = 0; round < 3; ++round) {
        if (threadIdx.x == 0) out[blockIdx.x + 4 * round] = round + (round > 0 ? out[blockIdx.x / 2 * 2 + 4 * round - 4] : blockIdx.x);
        __cluster_barrier_arrive();
        __cluster_barrier_wait();
    }
}

__global__ void idle() {}
__global__ void __cluster_dims__(2) paired() {}

template <class... Arguments>
cudaError_t launch(void (*kernel)(Arguments...), dim3 grid, dim3 cluster, Arguments... arguments)
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t configuration = {grid, 19, 0, nullptr, &attribute, cluster.x != 0};
    return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

int main()
{
    unsigned *facts = randomOnDevice<unsigned>(96 * 19 * 4);
    for (const dim3 cluster : {dim3(0), dim3(1), dim3(2), dim3(1, 3), dim3(2, 2, 2), dim3(4, 1, 2)}) {
        launch(places, dim3(4, 6, 4), cluster, facts);
        printf("%u x %u x %u: %08x\n", cluster.x, cluster.y, cluster.z, digestOf(facts, 96 * 19 * 4));
    }
    int *in = randomOnDevice<int>(1024, 0xffff), *out = randomOnDevice<int>(1024, 0xffff);
    exchange<<<8, 64>>>(in, out);
    printf("exchange %08x\n", digestOf(out, 1024));
    early<<<4, 96>>>(out);
    printf("early %08x\n", digestOf(out, 1024));
    SHOW(launch(idle, 6, 4));
    SHOW(launch(idle, 16, 16));
    SHOW(launch(paired, 3, 0));
    SHOW(launch(paired, 4, 4));
    SHOW(launch(paired, 4, 2));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(idle, 16, 16));
    SHOW(launch(idle, 32, 32));
    cudaFree(facts);
    cudaFree(in);
    cudaFree(out);
}
