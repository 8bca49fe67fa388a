// CUB selects in place, with flags between its blocks. With an argument, its input is never filled.
#include <cub/device/device_select.cuh>

#include <cstdio>
#include <numeric>
#include <vector>

struct IsOdd
{
    __device__ bool operator()(int number) const { return number % 2 != 0; }
};

int main(int argumentCount, char **)
{
    std::vector<int> host(30000);
    std::iota(host.begin(), host.end(), 0);
    int *numbers, *count, kept;
    void *scratch = nullptr;
    size_t scratchBytes = 0;
    cudaMalloc(&numbers, host.size() * sizeof(int));
    cudaMalloc(&count, sizeof(int));
    cub::DeviceSelect::If(scratch, scratchBytes, numbers, count, host.size(), IsOdd());
    cudaMalloc(&scratch, scratchBytes);
    if (argumentCount == 1) {
        cudaMemcpy(numbers, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice);
    }
    cub::DeviceSelect::If(scratch, scratchBytes, numbers, count, host.size(), IsOdd());
    cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost);
    printf("%d\n", kept);
    cudaDeviceReset();
}
