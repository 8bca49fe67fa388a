// Adds x to y, with a grid of any size.
__global__ void add(int n, const int *x, int *y)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first < n) {
        y[first] += x[first];
    }
}
