// Turns an image upside down. Each block turns its
// tile round, and puts it in the opposite corner.
__global__ void turn(int width, int height,
                     const float *in, float *out)
{
    extern __shared__ float tile[];
    int count = blockDim.x * blockDim.y;
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        tile[t] = in[y * width + x];
    }
    __syncthreads();

    x = width - (blockIdx.x + 1) * blockDim.x;
    y = height - (blockIdx.y + 1) * blockDim.y;
    x += threadIdx.x;
    y += threadIdx.y;
    if (x >= 0 && y >= 0) {
        out[y * width + x] = tile[count - 1 - t];
    }
}
