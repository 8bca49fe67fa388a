constexpr unsigned ALL = 0xffffffff; // 32 lanes.

// Gives the sum of each 32 elements of `in`.
__global__ void total(int n, const int *in, int *sums)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    int value = i < n ? in[i] : 0;

    for (int step = 16; step > 0; step /= 2) {
        value += __shfl_down_sync(ALL, value, step);
    }

    if (lane == 0 && i < n) {
        sums[i / 32] = value;
    }
}
