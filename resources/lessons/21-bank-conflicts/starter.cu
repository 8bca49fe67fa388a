constexpr int TILE = 32; // Blocks are TILE x TILE.

// `in` has `height` rows, and `out` has `width`.
__global__ void transpose(int width, int height,
                          const float *in, float *out)
{
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    if (left + x < width && top + y < height) {
        tile[y][x] = in[(top + y) * width + left + x];
    }
    __syncthreads();
    if (top + x < height && left + y < width) {
        float value = tile[x][y];
        out[(left + y) * height + top + x] = value;
    }
}
