#include "scale.cuh"

extern __device__ int addend;
__device__ int multiply(int number);

template <class T>
__device__ __noinline__ T same(T value) { return value; }

static __global__ void scale(int *number)
{
    *number = same(multiply(*number)) + addend;
}

int scaled(int number)
{
    int *device;
    cudaMalloc(&device, sizeof number);
    cudaMemcpy(device, &number, sizeof number, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(device);
    cudaMemcpy(&number, device, sizeof number, cudaMemcpyDeviceToHost);
    cudaFree(device);
    return number;
}
