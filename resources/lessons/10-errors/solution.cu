#include <cstdio>
#include <cstdlib>

void check(cudaError_t code)
{
    if (code != cudaSuccess) {
        printf("error: %s\n", cudaGetErrorString(code));
        exit(1);
    }
}

__global__ void number(int n, int *data)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = n + i;
    }
}

// The argument is the size of a block.
int main(int argc, char **argv)
{
    int threads = argc > 1 ? atoi(argv[1]) : 2048;
    int n = 3 * threads;
    int *data;
    int last = 0;

    check(cudaMalloc(&data, n * sizeof(int)));
    number<<<3, threads>>>(n, data);
    check(cudaGetLastError());
    check(cudaMemcpy(&last, data + n - 1, sizeof(int),
                     cudaMemcpyDeviceToHost));
    check(cudaFree(data));

    printf("the last is %d\n", last);
}
