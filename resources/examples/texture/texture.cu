// Where a pixel lies after the image has turned about its centre.
__device__ float2 turned(int x, int y, int size, float angle)
{
    float centre = size / 2.0f;
    float u = x + 0.5f - centre;
    float v = y + 0.5f - centre;
    return {centre + u * cosf(angle) - v * sinf(angle), centre + u * sinf(angle) + v * cosf(angle)};
}

// The texture unit blends the four nearest texels, and deals with the edge. Try address=border or
// filter=point in the value of `image`.
__global__ void rotate(int size, float angle, cudaTextureObject_t image, float *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < size && y < size) {
        float2 from = turned(x, y, size, angle);
        out[y * size + x] = tex2D<float>(image, from.x, from.y);
    }
}

// The same by hand. The two differ a little, since a texture's weights have only 8 bits.
__global__ void plain(int size, float angle, const float *pixels, float *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size || y >= size) {
        return;
    }
    float2 from = turned(x, y, size, angle);
    float sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
        int column = floorf(from.x - 0.5f) + corner % 2;
        int row = floorf(from.y - 0.5f) + corner / 2;
        float weight = (1 - fabsf(column + 0.5f - from.x)) * (1 - fabsf(row + 0.5f - from.y));
        sum += weight * pixels[min(max(row, 0), size - 1) * size + min(max(column, 0), size - 1)];
    }
    out[y * size + x] = sum;
}
