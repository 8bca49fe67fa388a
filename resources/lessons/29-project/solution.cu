constexpr int BINS = 256; // And threads in a block.

// Counts how often each brightness occurs in n pixels.
// The grid is small, and `pixels` begins on a word.
__global__ void histogram(int n,
                          const unsigned char *pixels,
                          int *bins)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;

    __shared__ int counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();

    const uchar4 *fours = (const uchar4 *)pixels;
    for (int i = thread; i < n / 4; i += threads) {
        uchar4 four = fours[i];
        atomicAdd(&counts[four.x], 1);
        atomicAdd(&counts[four.y], 1);
        atomicAdd(&counts[four.z], 1);
        atomicAdd(&counts[four.w], 1);
    }
    if (int i = n / 4 * 4 + thread; i < n) {
        atomicAdd(&counts[pixels[i]], 1);
    }
    __syncthreads();

    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
