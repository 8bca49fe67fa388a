// What a host sees of a kernel's fault, and when.
#include <cstdio>

#define SHOW(call) printf("%d %s\n", call, #call)

__global__ void fail(int *nowhere)
{
    *nowhere = 1;
}

int main()
{
    int *memory, number;
    cudaMalloc(&memory, 4);
    fail<<<1, 1>>>(nullptr);
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetDevice(&number));
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaFree(memory));
    puts(cudaGetErrorString(cudaPeekAtLastError()));
}
