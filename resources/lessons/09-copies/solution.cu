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
    size_t bytes = n * sizeof(int);
    int *host = (int *)malloc(bytes);
    for (int i = 0; i < n; ++i) {
        host[i] = i * i % 101;
    }

    int *device;
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, host, bytes,
               cudaMemcpyHostToDevice);
    triple<<<(n + 127) / 128, 128>>>(n, device);
    cudaMemcpy(host, device, bytes,
               cudaMemcpyDeviceToHost);
    cudaFree(device);

    show(n, host);
    free(host);
}
