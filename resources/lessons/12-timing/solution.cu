#include <cstdio>
#include <cstdlib>

__global__ void roots(int n, float *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = sqrtf(i + 1.0f);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    float *data;
    cudaMalloc(&data, n * sizeof(float));
    float ms = 0;

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    roots<<<(n + 127) / 128, 128>>>(n, data);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);

    float last = 0;
    cudaMemcpy(&last, data + n - 1, sizeof(float),
               cudaMemcpyDeviceToHost);
    cudaFree(data);
    printf("the last root is %.3f\n", last);
    printf("the kernel took %.3f ms\n", ms);
}
