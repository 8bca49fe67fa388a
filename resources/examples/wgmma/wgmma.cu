// Needs sm_90a, which the simulator has.
#include <cuda.h>
#include <cuda/ptx>
#include <cuda_fp16.h>

namespace ptx = cuda::ptx;

constexpr int tileRows = 64;
constexpr int tileColumns = 16;
constexpr int depth = 64; // 128 bytes, which is the span of the swizzle.

// Tells wgmma where a tile is, that 8 rows take 1,024 bytes, and that it is swizzled in 128 bytes.
__device__ uint64_t descriptorOf(const __half *start)
{
    return __cvta_generic_to_shared(start) / 16 | 1ull << 16 | (1024ull / 16) << 32 | 1ull << 62;
}

// C = A times B transposed. The four warps of a block multiply straight from shared memory, and do not wait
// for the result until they say so. The Matrix picture shows the tiles, and which lane gets which sum.
__global__ void product(int n, const __grid_constant__ CUtensorMap mapOfA,
                        const __grid_constant__ CUtensorMap mapOfB, float *c)
{
    __shared__ alignas(1024) __half a[tileRows][depth];
    __shared__ alignas(1024) __half b[tileColumns][depth];
    __shared__ uint64_t arrival;
    int top = blockIdx.y * tileRows;
    int left = blockIdx.x * tileColumns;

    if (threadIdx.x == 0) {
        ptx::mbarrier_init(&arrival, 1);
        ptx::fence_proxy_async();
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &arrival,
                                       sizeof a + sizeof b);
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, a, &mapOfA, {0, top}, &arrival);
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, b, &mapOfB, {0, left}, &arrival);
    }
    __syncthreads();
    while (!ptx::mbarrier_try_wait_parity(&arrival, 0)) {
    }

    float sums[8] = {};
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
        asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 "
                     "{%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1, 0, 0;"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]), "+f"(sums[4]), "+f"(sums[5]),
                       "+f"(sums[6]), "+f"(sums[7])
                     : "l"(descriptorOf(&a[0][k])), "l"(descriptorOf(&b[0][k])));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");

    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        int row = top + warp * 16 + lane / 4 + i / 2 % 2 * 8;
        int column = left + i / 4 * 8 + lane % 4 * 2 + i % 2;
        c[row * n + column] = sums[i];
    }
}

__global__ void plain(int n, const __half *a, const __half *b, float *c)
{
    for (int i = threadIdx.x; i < tileRows * tileColumns; i += blockDim.x) {
        int row = blockIdx.y * tileRows + i / tileColumns;
        int column = blockIdx.x * tileColumns + i % tileColumns;
        float sum = 0;
        for (int k = 0; k < depth; ++k) {
            sum += __half2float(a[row * depth + k]) * __half2float(b[column * depth + k]);
        }
        c[row * n + column] = sum;
    }
}
