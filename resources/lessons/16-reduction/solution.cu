constexpr int SIZE = 256; // Threads in a block.

// Gives the sum of each block's part of `in`.
__global__ void total(int n, const int *in, int *sums)
{
    __shared__ int part[SIZE];
    int t = threadIdx.x;
    int i = blockIdx.x * SIZE + t;
    part[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int half = SIZE / 2; half > 0; half /= 2) {
        if (t < half) {
            part[t] += part[t + half];
        }
        __syncthreads();
    }

    if (t == 0) {
        sums[blockIdx.x] = part[0];
    }
}
