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

    for (int e = threadIdx.x; e < 256; e += 32) {
        int row = top + e / 16;
        int col = left + e % 16;
        float sum = 0;
        for (int j = 0; j < k; ++j) {
            sum += float(a[row * k + j])
                 * float(b[j * n + col]);
        }
        c[row * n + col] = sum;
    }
}
