constexpr int SIZE = 64; // Threads in a block.

// Elements beyond the ends count as 0.
__device__ int fetch(const int *in, int n, int i)
{
    return i >= 0 && i < n ? in[i] : 0;
}

// Adds each element's two neighbours to it.
__global__ void smooth(int n, const int *in, int *out)
{
    __shared__ int tile[SIZE + 2];
    int t = threadIdx.x;
    int i = blockIdx.x * SIZE + t;

    tile[t + 1] = fetch(in, n, i);
    if (t == 0) {
        tile[0] = fetch(in, n, i - 1);
    }
    if (t == SIZE - 1) {
        tile[SIZE + 1] = fetch(in, n, i + 1);
    }
    __syncthreads();

    if (i < n) {
        out[i] = tile[t] + tile[t + 1] + tile[t + 2];
    }
}
