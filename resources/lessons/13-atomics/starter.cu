// Counts how many values end in each digit.
__global__ void count(int n, const int *values,
                      int *bins)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int b = values[i] % 10;
        bins[b] += 1;
    }
}
