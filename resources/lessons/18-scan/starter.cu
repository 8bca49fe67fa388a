constexpr int SIZE = 256; // Threads in a block.

// Gives the running totals of each row of `in`.
__global__ void scan(int width, const int *in, int *out)
{
    __shared__ int sums[SIZE];
    int t = threadIdx.x;
    int i = blockIdx.x * width + t;
    sums[t] = t < width ? in[i] : 0;
    __syncthreads();

    int reach = 1;
    int left = t >= reach ? sums[t - reach] : 0;
    __syncthreads();
    sums[t] += left;
    __syncthreads();

    if (t < width) {
        out[i] = sums[t];
    }
}
