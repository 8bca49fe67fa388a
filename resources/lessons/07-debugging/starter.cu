// Finds the largest value in each row of `in`.
__global__ void largest(int width, int height,
                        const int *in, int *out)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= height) {
        return;
    }
    int best = 0;
    for (int x = 0; x < width - 1; ++x) {
        int value = in[row * width + x];
        if (value > best) {
            best = value;
        }
    }
    out[row] = best;
}
