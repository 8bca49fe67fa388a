// Needs compute capability 9.0, which the simulator has.
#include <cuda.h>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

constexpr int side = 32; // A row of a tile is 128 bytes, which is the span of the swizzle.

// The swizzle XORs a row's number onto those of its chunks of 16 bytes. See the Matrix picture.
__device__ float &at(float (&tile)[side][side], int row, int column)
{
    return tile[row][column ^ (row % 8 * 4)];
}

// The tensor memory accelerator (TMA) moves whole tiles, and deals with those that hang over the edge.
// Take out the wait or the fence, and the checks find a race.
__global__ void transpose(const __grid_constant__ CUtensorMap from, const __grid_constant__ CUtensorMap to)
{
    __shared__ alignas(1024) float tile[side][side];
    __shared__ alignas(1024) float turned[side][side];
    __shared__ uint64_t arrival;
    int x = blockIdx.x * side;
    int y = blockIdx.y * side;

    if (threadIdx.x == 0) {
        ptx::mbarrier_init(&arrival, 1);
        ptx::fence_proxy_async();
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &arrival, sizeof tile);
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &from, {x, y}, &arrival);
    }
    __syncthreads();
    while (!ptx::mbarrier_try_wait_parity(&arrival, 0)) {
    }

    for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
        at(turned, i % side, i / side) = at(tile, i / side, i % side);
    }
    ptx::fence_proxy_async(); // Lets the TMA see what this thread has written.
    __syncthreads();

    if (threadIdx.x == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &to, {y, x}, turned);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
}
