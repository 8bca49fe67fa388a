//: naive --grid 32,32 --block 16,16 --arg n=512 --arg a=zeros(2^18) --arg b=zeros(2^18) --arg c=zeros(2^18)
//: naive --grid 8,8 --block 16,16 --arg n=128 --arg a=zeros(2^18) --arg b=zeros(2^18) --arg c=zeros(2^18)
//: tiles<8> --grid 64,64 --block 8,8 --arg n=512 --arg a=zeros(2^18) --arg b=zeros(2^18) --arg c=zeros(2^18)
//: tiles<32> --grid 16,16 --block 32,32 --arg n=512 --arg a=zeros(2^18) --arg b=zeros(2^18) --arg c=zeros(2^18)
//: strips --grid 16,16 --block 64,8 --arg n=1024 --arg a=zeros(2^20) --arg b=zeros(2^20) --arg c=zeros(2^20)
//: tensor --grid 8,32 --block 128 --arg n=512 --arg a=zeros(2^18) --arg b=zeros(2^18) --arg c=zeros(2^18)
#include <mma.h>

__global__ void naive(int n, const float *a, const float *b, float *c)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

template <int Tile>
__global__ void tiles(int n, const float *a, const float *b, float *c)
{
    __shared__ float as[Tile][Tile], bs[Tile][Tile];
    const int u = threadIdx.x, v = threadIdx.y, x = blockIdx.x * Tile + u, y = blockIdx.y * Tile + v;
    float sum = 0;
    for (int start = 0; start < n; start += Tile) {
        as[v][u] = a[y * n + start + u];
        bs[v][u] = b[(start + v) * n + x];
        __syncthreads();
        for (int k = 0; k < Tile; ++k) sum += as[v][k] * bs[k][u];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

// Each thread makes eight results of one column.
__global__ void strips(int n, const float *a, const float *b, float *c)
{
    __shared__ float as[64][8], bs[8][64];
    const int u = threadIdx.x, v = threadIdx.y, t = v * 64 + u;
    float sums[8] = {};
    for (int start = 0; start < n; start += 8) {
        as[t / 8][t % 8] = a[(blockIdx.y * 64 + t / 8) * n + start + t % 8];
        bs[v][u] = b[(start + v) * n + blockIdx.x * 64 + u];
        __syncthreads();
        for (int k = 0; k < 8; ++k)
            for (int r = 0; r < 8; ++r) sums[r] += as[v * 8 + r][k] * bs[k][u];
        __syncthreads();
    }
    for (int r = 0; r < 8; ++r) c[(blockIdx.y * 64 + v * 8 + r) * n + blockIdx.x * 64 + u] = sums[r];
}

__global__ void tensor(int n, const half *a, const half *b, float *c)
{
    using namespace nvcuda::wmma;
    const int x = (blockIdx.x * 4 + threadIdx.x / 32) * 16, y = blockIdx.y * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + y * n + k, n);
        load_matrix_sync(right, b + k * n + x, n);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + y * n + x, sum, n, mem_row_major);
}
