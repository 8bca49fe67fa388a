// Launches from a kernel: their streams, their order, and the device's runtime calls.
#include "seeded.h"

struct Wide { char tag; double weight; int *cell; };

__global__ void append(int *cell, int digit) { *cell = *cell * 10 + digit; }
__global__ void weigh(short factor, Wide wide) { *wide.cell = factor * wide.weight + wide.tag; }
__global__ void report(const int *cells) { printf("%d %d %d %d %d %d\n", cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]); }
__global__ void idle() {}

__global__ void reverse(int *cells)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = cells[threadIdx.x];
    __syncthreads();
    cells[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

/// A tail launch follows all else, and a child's own tail belongs to the child.
__global__ void descend(int *cell, int depth)
{
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(cell, depth);
    if (depth < 4) descend<<<1, 1>>>(cell, depth + 1);
}

__global__ void ordered(int *cells)
{
    report<<<1, 1, 0, cudaStreamTailLaunch>>>(cells);
    reverse<<<1, 6, 24, cudaStreamTailLaunch>>>(cells);
    report<<<1, 1, 0, cudaStreamTailLaunch>>>(cells);
    cells[0] = 9;
    append<<<1, 1>>>(cells, 1);
    append<<<1, 1>>>(cells, 2);
    descend<<<1, 1, 0, cudaStreamFireAndForget>>>(cells + 1, 1);
    weigh<<<1, 1>>>(3, {5, 2.5, cells + 2});
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    cells[3] = 5;
    cudaMemsetAsync(cells + 3, 0, 1, first);
    append<<<1, 1, 0, first>>>(cells + 3, 7);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    cudaMemcpyAsync(cells + 4, cells + 3, 4, cudaMemcpyDeviceToDevice, second);
    append<<<1, 1, 0, second>>>(cells + 4, 8);
    cudaEventDestroy(done);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void calls()
{
    idle<<<1, 2000>>>();
    const cudaError_t peeked = cudaPeekAtLastError(), got = cudaGetLastError();
    printf("large block %d %d %d\n", peeked, got, cudaGetLastError());
    printf("%s: %s\n", cudaGetErrorName(got), cudaGetErrorString(got));
    printf("%s: %s\n", cudaGetErrorName(cudaSuccess), cudaGetErrorString(cudaSuccess));
    idle<<<0, 1>>>();
    printf("empty grid %d\n", cudaGetLastError());
    idle<<<1, 1, 100000>>>();
    printf("much shared memory %d\n", cudaGetLastError());
    cudaStream_t stream;
    printf("blocking stream %d\n", cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    cudaEvent_t event;
    printf("timed event %d\n", cudaEventCreateWithFlags(&event, cudaEventDefault));
    cudaGetLastError();
    int device = 5, count = 0, lanes = 0, *memory;
    cudaGetDevice(&device);
    cudaGetDeviceCount(&count);
    cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
    const cudaError_t allocated = cudaMalloc(&memory, 64);
    memory[15] = 4;
    printf("%d %d %d %d %d\n", device, count > 0, lanes, allocated, memory[15]);
    printf("free %d\n", cudaFree(memory));
}

__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void many(int *total) { count<<<2, 3>>>(total); }
__global__ void deep(int *cell, int depth) { *cell = depth; if (depth < 100) deep<<<1, 1>>>(cell, depth + 1); }

int main()
{
    int *cells = randomOnDevice<int>(24, 0);
    ordered<<<1, 1>>>(cells);
    SHOW(cudaDeviceSynchronize());
    calls<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    many<<<3, 40>>>(cells);
    deep<<<1, 1>>>(cells + 1, 0);
    report<<<1, 1>>>(cells);
    SHOW(cudaDeviceSynchronize());
    size_t limit = 0;
    cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
    printf("%zu may be pending\n", limit);
    cudaFree(cells);
}
