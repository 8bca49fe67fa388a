#include <chrono>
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

    using Clock = std::chrono::steady_clock;
    auto start = Clock::now();
    roots<<<(n + 127) / 128, 128>>>(n, data);
    auto stop = Clock::now();
    ms = (stop - start).count() / 1e6f;

    float last = 0;
    cudaMemcpy(&last, data + n - 1, sizeof(float),
               cudaMemcpyDeviceToHost);
    cudaFree(data);
    printf("the last root is %.3f\n", last);
    printf("the kernel took %.3f ms\n", ms);
}
