#include <cuda/barrier>
#include <cuda_pipeline.h>

#include "twins.cuh"

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void readBeforeWait(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[T], &data[T], sizeof(int));
    __pipeline_commit();
    CURE(__pipeline_wait_prior(0);)
    __syncthreads();
    data[32 + T] = tile[T]; // finds race: began at line 11 was still pending
}

__global__ void neverCommitted(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[T], &data[T], sizeof(int));
    CURE(__pipeline_commit();)
    __pipeline_wait_prior(0);
    data[32 + T] = tile[T]; // finds race: still pending
}

__global__ void newestGroupLeftPending(int *data) // <<<1, 32>>>
{
    __shared__ int stages[2][32];
    for (int stage = 0; stage < 2; ++stage) {
        __pipeline_memcpy_async(&stages[stage][T], &data[32 * stage + T], sizeof(int));
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    data[64 + T] = stages[DEFECT(1) CURE(0)][T]; // finds race: read stages[1][0]
}

__global__ void barrierBeforeWait(int *data) // <<<1, 64>>>
{
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[T], &data[T], sizeof(int));
    __pipeline_commit();
    DEFECT(__syncthreads();)
    __pipeline_wait_prior(0);
    CURE(__syncthreads();)
    if (T >= 32) data[64 + T] = tile[T - 32]; // finds race: waits only for its own copies
}

__global__ void refilledWhileRead(int *data) // <<<1, 64>>>
{
    __shared__ int tile[64];
    tile[T] = T;
    __syncthreads();
    if (T < 32) data[64 + T] = tile[T + 32]; // finds race: tile[32]
    CURE(__syncthreads();)
    if (T >= 32) __pipeline_memcpy_async(&tile[T], &data[T], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

template <int alignment>
__device__ void copyUnderBarrier(int *data)
{
    __shared__ alignas(16) int tile[32];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ Barrier barrier;
    if (T == 0) init(&barrier, 32);
    __syncthreads();
    if (T == 0) cuda::memcpy_async(tile, data, cuda::aligned_size_t<alignment>(sizeof tile), barrier);
    CURE(barrier.arrive_and_wait();)
    __syncthreads();
    if (alignment == 4) data[32 + T] = tile[T]; // finds race in trackedByBarrier: still pending
    if (alignment == 16) data[32 + T] = tile[T]; // finds race in inBulk: could still write it
}

__global__ void trackedByBarrier(int *data) // <<<1, 32>>>
{
    copyUnderBarrier<4>(data);
}

__global__ void inBulk(int *data) // <<<1, 32>>>
{
    copyUnderBarrier<16>(data);
}

__global__ void sourceOverwritten(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[T], &data[T], sizeof(int));
    __pipeline_commit();
    CURE(__pipeline_wait_prior(0);)
    data[T] = 0; // finds race: could still read it
    __pipeline_wait_prior(0);
    data[32 + T] = tile[T];
}

__global__ __cluster_dims__(2) void neighbourHasLeft(int *data) // <<<2, 32>>>
{
    __shared__ int tile[32];
    tile[T] = T;
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    if (blockIdx.x == 0) data[T] = *(int *)__cluster_map_shared_rank(&tile[T], 1); // finds race: may have left
    CURE(__cluster_barrier_arrive(); __cluster_barrier_wait();)
}
