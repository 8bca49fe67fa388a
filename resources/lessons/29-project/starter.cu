constexpr int BINS = 256; // And threads in a block.

// Counts how often each brightness occurs in n pixels.
// The grid is small, and `pixels` begins on a word.
__global__ void histogram(int n,
                          const unsigned char *pixels,
                          int *bins)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;

    int share = (n + threads - 1) / threads;
    int end = min(n, (thread + 1) * share);
    for (int i = thread * share; i < end; ++i) {
        atomicAdd(&bins[pixels[i]], 1);
    }
}
