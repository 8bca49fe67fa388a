constexpr int TILE = 16; // Blocks are TILE x TILE.

// One element of a matrix, or 0 outside it.
__device__ float fetch(const float *matrix, int rows,
                       int cols, int row, int col)
{
    bool inside = row < rows && col < cols;
    return inside ? matrix[row * cols + col] : 0;
}

// c = a b, where a is m x k and b is k x n.
__global__ void multiply(int m, int n, int k,
                         const float *a,
                         const float *b, float *c)
{
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int col = blockIdx.x * TILE + x;

    float sum = 0;
    for (int j = 0; j < k; ++j) {
        sum += fetch(a, m, k, row, j)
             * fetch(b, k, n, j, col);
    }
    if (row < m && col < n) {
        c[row * n + col] = sum;
    }
}
