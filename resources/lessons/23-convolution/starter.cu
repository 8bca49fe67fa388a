constexpr int TILE = 16; // Blocks are TILE x TILE.
constexpr int REACH = 2;
constexpr int SPAN = 2 * REACH + 1;

__constant__ float weights[SPAN * SPAN];

// One pixel, or 0 outside the image.
__device__ float fetch(const float *in, int width,
                       int height, int x, int y)
{
    bool inside = x >= 0 && x < width
               && y >= 0 && y < height;
    return inside ? in[y * width + x] : 0;
}

__global__ void blur(int width, int height,
                     const float *in, float *out)
{
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int left = blockIdx.x * TILE - REACH;
    int top = blockIdx.y * TILE - REACH;

    float sum = 0;
    for (int dy = 0; dy < SPAN; ++dy) {
        for (int dx = 0; dx < SPAN; ++dx) {
            sum += weights[dy * SPAN + dx]
                 * fetch(in, width, height,
                         left + tx + dx, top + ty + dy);
        }
    }

    int x = left + REACH + tx;
    int y = top + REACH + ty;
    if (x < width && y < height) {
        out[y * width + x] = sum;
    }
}
