#include <mma.h>

#include "twins.cuh"

using namespace nvcuda::wmma;
using Sum = fragment<accumulator, 16, 16, 16, float>;

__global__ void readAfterMatrixStore(int *data) // <<<1, 32>>>
{
    __shared__ alignas(32) float tile[256];
    Sum sum;
    fill_fragment(sum, 1.0f);
    store_matrix_sync(tile, sum, 16, mem_row_major);
    CURE(__syncwarp();)
    data[T] = tile[T]; // finds race: `__syncwarp()`
}

__global__ void transposedInPlace(int *data) // <<<1, 32>>>
{
    Sum sum;
    load_matrix_sync(sum, reinterpret_cast<float *>(data), 16, mem_row_major);
    store_matrix_sync(reinterpret_cast<float *>(data), sum, 16, mem_col_major);
}

__global__ void forbiddenStride(int *data) // <<<1, 32>>>
{
    Sum sum;
    fill_fragment(sum, 1.0f);
    store_matrix_sync(reinterpret_cast<float *>(data), sum, DEFECT(17) CURE(20), mem_row_major); // finds misaligned: which is 4 of these
}

__global__ void forbiddenAddress(int *data) // <<<1, 32>>>
{
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    load_matrix_sync(left, reinterpret_cast<half *>(data) + DEFECT(8) CURE(16), 32); // finds misaligned: aligned to 32 bytes
    data[512 + T] = __half_as_short(left.x[0]);
}

__global__ void productOverflows(int *data) // <<<1, 1>>>
{
    const half2 pair = __floats2half2_rn(1, data[DEFECT(256) CURE(255)]);
    data[0] = __high2float(__hmul2(pair, pair)); // notes overflow: overflowed to infinity
}

__global__ void conversionOverflows(int *data) // <<<1, 1>>>
{
    data[0] = __half_as_short(__float2half(data[DEFECT(66) CURE(65)] * 1000.0f)); // notes overflow: 65,504
}

__global__ void atomicSumOverflows(int *data) // <<<1, 32>>>
{
    atomicAdd(reinterpret_cast<half *>(data), __float2half(DEFECT(2048) CURE(1024))); // notes overflow: Thread 31
}

__global__ void oneHalfOfPairUnset(int *data) // <<<1, 1>>>
{
    __shared__ half2 pair;
    pair.x = __int2half_rn(data[1]);
    const half2 twice = __hadd2(pair, pair); // finds uninitialized: read pair
    data[0] = __half2int_rn(DEFECT(__high2half) CURE(__low2half)(twice));
}
