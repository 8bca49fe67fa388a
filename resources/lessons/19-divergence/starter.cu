// Even elements creep towards 2, and odd ones
// towards 1. Blocks have 64 threads.
__global__ void settle(int n, int rounds, float *data)
{
    int place = threadIdx.x;
    int i = blockIdx.x * blockDim.x + place;
    if (i >= n) {
        return;
    }
    float value = data[i];
    if (i % 2 == 0) {
        for (int r = 0; r < rounds; ++r) {
            value = 0.5f * value + 1;
        }
    } else {
        for (int r = 0; r < rounds; ++r) {
            value = sqrtf(value);
        }
    }
    data[i] = value;
}
