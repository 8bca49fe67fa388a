#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

// c = a b, where a is m x k and b is k x n. All three
// sizes are multiples of 16. A block is one warp, and
// makes one 16 x 16 tile of c.
__global__ void product(int m, int n, int k,
                        const half *a, const half *b,
                        float *c)
{
    int top = blockIdx.y * 16;
    int left = blockIdx.x * 16;

    fragment<matrix_a, 16, 16, 16, half, row_major> fa;
    fragment<matrix_b, 16, 16, 16, half, row_major> fb;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int j = 0; j < k; j += 16) {
        load_matrix_sync(fa, a + top * k + j, k);
        load_matrix_sync(fb, b + j * n + left, n);
        mma_sync(sum, fa, fb, sum);
    }
    store_matrix_sync(c + top * n + left, sum, n,
                      mem_row_major);
}
