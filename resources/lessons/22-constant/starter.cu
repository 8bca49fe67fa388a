#include <cstdio>
#include <cstdlib>

constexpr int TERMS = 4;

// Gives a polynomial's value at 0, 1, 2 and so on.
__global__ void curve(int n, const int *factors,
                      int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = 0;
    for (int k = 0; k < TERMS; ++k) {
        y = y * x + factors[k];
    }
    if (x < n) {
        out[x] = y;
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 100;
    int chosen[TERMS] = {2, -n, 5, n % 7};
    int *out;
    cudaMalloc(&out, n * sizeof(int));

    int *factors;
    cudaMalloc(&factors, sizeof chosen);
    cudaMemcpy(factors, chosen, sizeof chosen,
               cudaMemcpyHostToDevice);
    curve<<<(n + 63) / 64, 64>>>(n, factors, out);
    cudaFree(factors);

    int last = 0;
    cudaMemcpy(&last, out + n - 1, sizeof(int),
               cudaMemcpyDeviceToHost);
    cudaFree(out);
    printf("the last value is %d\n", last);
}
