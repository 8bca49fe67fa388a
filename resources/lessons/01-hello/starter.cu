#include <cstdio>

// Every thread of the launch runs this.
__global__ void hello()
{
    printf("Hello from the GPU\n");
}
