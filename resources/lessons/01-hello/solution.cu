#include <cstdio>

// Every thread of the launch runs this.
__global__ void hello()
{
    printf("Hello from thread %u of block %u\n",
           threadIdx.x, blockIdx.x);
}
