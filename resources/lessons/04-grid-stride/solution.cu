// Adds x to y, with a grid of any size.
__global__ void add(int n, const int *x, int *y)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        y[i] += x[i];
    }
}
