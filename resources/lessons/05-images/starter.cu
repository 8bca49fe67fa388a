// Mirrors an image from left to right.
__global__ void mirror(int width, int height,
                       const int *in, int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    // So far this is only the top row.
    if (x < width && blockIdx.y + threadIdx.y == 0) {
        out[x] = in[width - 1 - x];
    }
}
