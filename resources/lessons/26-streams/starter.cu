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
    constexpr int PARTS = 4;
    int part = argc > 1 ? atoi(argv[1]) : 500;
    int n = PARTS * part;
    size_t bytes = part * sizeof(int);
    int *host, *device;
    cudaMallocHost(&host, PARTS * bytes);
    cudaMalloc(&device, PARTS * bytes);
    for (int i = 0; i < n; ++i) {
        host[i] = i * i % 101;
    }

    for (int p = 0; p < PARTS; ++p) {
        int *h = host + p * part;
        int *d = device + p * part;
        int blocks = (part + 127) / 128;
        cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
        triple<<<blocks, 128>>>(part, d);
        cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
    }

    show(n, host);
    cudaFree(device);
    cudaFreeHost(host);
}
