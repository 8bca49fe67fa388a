#include "twins.cuh"

#include <cuda/atomic>

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void lockWithoutFences(int *data) // <<<3, 32>>>
{
    while (atomicCAS(data, 0, 1) != 0) {}
    CURE(__threadfence();)
    data[1] += 1; // finds race: lock at line 9 is meant to, it needs a fence on each side
    CURE(__threadfence();)
    atomicExch(data, 0);
}

__global__ void lockThatOnlyReleases(int *data) // <<<3, 1>>>
{
    while (atomicCAS(data, 0, 1) != 0) {}
    CURE(__threadfence();)
    data[1] += 1; // finds race: after the load of the flag
    __threadfence();
    atomicExch(data, 0);
}

__global__ void releaseOfWrongScope(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 0) {
        data[1] = 42;
        DEFECT(__threadfence_block();) CURE(__threadfence();)
        atomicExch(data, 1);
    } else {
        while (atomicAdd(data, 0) == 0) {}
        __threadfence();
        data[2] = data[1]; // finds race: read data[1]
    }
}

__global__ void acquireOfWrongScope(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 0) {
        data[1] = 42;
        __threadfence();
        atomicExch(data, 1);
    } else {
        while (atomicAdd(data, 0) == 0) {}
        DEFECT(__threadfence_block();) CURE(__threadfence();)
        data[2] = data[1]; // finds race: after the load of the flag
    }
}

__global__ void writeAfterFence(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 1) {
        CURE(data[1] = 42;)
        __threadfence();
        DEFECT(data[1] = 42;)
        atomicExch(data, 1);
    } else {
        while (atomicAdd(data, 0) == 0) {}
        __threadfence();
        data[2] = data[1]; // finds race: read data[1]
    }
}

__global__ void releaseOfAnotherAddress(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 0) {
        data[1] = 42;
        Flag(data[5]).store(-1, cuda::memory_order_release);
        Flag(data[6]).store(-1, cuda::memory_order_relaxed);
    } else {
        while (Flag(data[DEFECT(6) CURE(5)]).load(cuda::memory_order_acquire) != -1) {}
        data[2] = data[1]; // finds race: read data[1]
    }
}

__global__ void acquireOfAnotherAddress(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 0) {
        data[1] = 42;
        Flag(data[5]).store(-1, cuda::memory_order_release);
    } else {
        while (Flag(data[5]).load(cuda::memory_order_relaxed) != -1) {}
        data[3] = Flag(data[DEFECT(6) CURE(5)]).load(cuda::memory_order_acquire);
        data[2] = data[1]; // finds race: read data[1]
    }
}

__global__ void flagThatIsIgnored(int *data) // <<<2, 1>>>
{
    if (blockIdx.x == 0) {
        data[1] = 42;
        __threadfence();
        atomicExch(data, 1);
    } else {
        CURE(while) (atomicAdd(data, 0) CURE(== 0));
        __threadfence();
        data[2] = data[1]; // finds race: read data[1]
    }
}

__global__ void lastBlockSums(int *data) // <<<4, 64>>>
{
    __shared__ bool isLast;
    data[1 + I] = I;
    __threadfence();
    __syncthreads();
    if (T == 0) isLast = atomicAdd(data, 1) == gridDim.x - 1;
    __syncthreads();
    CURE(__threadfence();)
    if (isLast) data[512 + T] = data[1 + T]; // finds race: read data[1]
    if (isLast && T == 0) data[0] = 0;
}

__global__ void lastBlockWithVolatileParts(int *data) // <<<4, 64>>>
{
    __shared__ bool isLast;
    volatile int *parts = data + 1;
    if (T == 0) {
        parts[blockIdx.x] = I;
        CURE(__threadfence();)
        isLast = atomicAdd(data, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && T < gridDim.x) data[512 + T] = parts[T]; // finds race: a fence on each side
    CURE(if (isLast && T == 0) data[0] = 0;)
}

__global__ void chainOfBlocks(int *data) // <<<200, 2>>>
{
    int *flags = data + 512;
    if (T == 0 && blockIdx.x > 0) {
        while (atomicAdd(&flags[blockIdx.x - 1], 0) != -1) {}
        __threadfence();
    }
    CURE(__syncthreads();)
    data[I] = blockIdx.x > 0 ? data[T] + 1 : 7; // finds race: `__syncthreads()`
    __syncthreads();
    if (T == 0) {
        __threadfence();
        atomicExch(&flags[blockIdx.x], -1);
    }
}

__global__ void oneFlagOfManyLeftOut(int *data) // <<<101, 1>>>
{
    int *flags = data + 512;
    if (blockIdx.x < 100) {
        data[I] = 1;
        __threadfence();
        atomicExch(&flags[I], -1);
        return;
    }
    for (int block = DEFECT(1) CURE(0); block < 100; ++block)
        while (atomicAdd(&flags[block], 0) != -1) {}
    __threadfence();
    for (int block = 0; block < 100; ++block)
        data[100] += data[block]; // finds race: read data[0]
}

__global__ void readOnlyLoadAfterBarrier(int *data) // <<<1, 32>>>
{
    data[T] = __ldg(&data[T + 32]);
    __syncthreads();
    data[64 + T] = DEFECT(__ldg) CURE(*)(&data[T ^ 1]); // finds race: read-only cache
}

// The block that waits is the first to run.
__global__ void plainFlag(int *data) // <<<2, 1>>>
{
    CURE(volatile) int *flag = data;
    if (blockIdx.x == 0) {
        while (*flag == 0) { __threadfence(); } // finds race: Make it `volatile`
    } else {
        *flag = 1;
    }
}

__global__ void swapLoopOnFloats(int *data) // <<<1, 1>>>
{
    data[0] = 0x7fffffff;
    DEFECT(float guess; float found = 1;) CURE(int guess; int found = 1;)
    do {
        guess = found;
    } while ((found = DEFECT(__int_as_float)(atomicCAS(data, 5, 6))) != guess); // finds deadlock: a NaN is not equal
}
