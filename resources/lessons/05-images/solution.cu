// Mirrors an image from left to right.
__global__ void mirror(int width, int height,
                       const int *in, int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int row = y * width;
        out[row + x] = in[row + width - 1 - x];
    }
}
