#include "scale.cuh"

#include <cuda_runtime_api.h>

#include <cstdio>

int main()
{
    int devices = 0;
    cudaGetDeviceCount(&devices);
    std::printf("%d\n", devices > 0 ? scaled(7) : -1);
}
