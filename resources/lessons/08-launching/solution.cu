#include <cstdio>
#include <cstdlib>

__global__ void square(int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        printf("%d squared is %d\n", i, i * i);
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 10;
    int threads = 4;
    int blocks = (n + threads - 1) / threads;

    square<<<blocks, threads>>>(n);
    cudaDeviceSynchronize();
}
