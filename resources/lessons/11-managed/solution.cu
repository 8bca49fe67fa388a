#include <cstdio>
#include <cstdlib>

__global__ void triple(int n, int *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] *= 3;
    }
}

void show(int n, const int *data)
{
    long sum = 0;
    for (int i = 0; i < n; ++i) {
        sum += data[i];
    }
    printf("last %d, sum %ld\n", data[n - 1], sum);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    int *data;
    cudaMallocManaged(&data, n * sizeof(int));
    for (int i = 0; i < n; ++i) {
        data[i] = i * i % 101;
    }

    triple<<<(n + 127) / 128, 128>>>(n, data);
    cudaDeviceSynchronize();

    show(n, data);
    cudaFree(data);
}
