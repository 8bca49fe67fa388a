// The argument picks a mistake. The line that is to be blamed ends with its name, with what is to be found, and with
// words that the message has. The mistakes are model-labelled.
#include <cassert>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

constexpr int n = 1024;
constexpr size_t bytes = n * sizeof(float);

struct Table
{
    int rows;
    float *cells;
};

__device__ float weights[n];

__global__ void twice(float *x, int count = n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        x[i] *= 2;
    }
}

__global__ void fill(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void clear(Table table) { table.cells[threadIdx.x] = 0; }
__global__ void clearThrough(const Table *table) { table->cells[threadIdx.x] = 0; }
__global__ void accumulate(const float *x, float *sum) { atomicAdd(sum, x[threadIdx.x]); }
__global__ void hello() { printf("hello\n"); }

__global__ void shift(float *x)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    tile[threadIdx.x] = x[threadIdx.x] = tile[255 - threadIdx.x]; // kernel-race: race, `__syncthreads()`
}

__global__ void copy(const float *__restrict__ from, float *__restrict__ to)
{
    to[threadIdx.x] = from[threadIdx.x] + 1; // alias: aliasing, `from`
}

// Only the last block has threads past the end.
__global__ void smooth(float *x, int count)
{
    __shared__ float tile[256];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        tile[threadIdx.x] = x[i];
    }
    __syncthreads();
    if (i < count) {
        x[i] = tile[255 - threadIdx.x]; // last-block: uninitialized, tile[
    }
}

__global__ void unsetVariable(float *x)
{
    float sum;
    for (int i = 0; i < 4; ++i) {
        sum += x[i]; // unset-variable: uninitialized, sum
    }
    x[0] = sum;
}

int main(int, char **arguments)
{
    const std::string mistake = arguments[1];
    std::vector<float> host(n, 1);
    float *device, *other, *managed, *pinned;
    cudaMalloc(&device, bytes); cudaMalloc((void **)&other, bytes);
    cudaMallocManaged(&managed, bytes);
    cudaMallocHost(&pinned, bytes);
    cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
    cudaStream_t first, second;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);

    if (mistake == "host-pointer") {
        twice<<<4, 256>>>(host.data()); // host-pointer: wrong-memory, `host.data()`
    } else if (mistake == "in-struct") {
        clear<<<1, 32>>>({1, host.data()}); // in-struct: wrong-memory, table.cells
    } else if (mistake == "shallow-copy") {
        const Table table{1, host.data()};
        cudaMemcpy(other, &table, sizeof table, cudaMemcpyHostToDevice);
        clearThrough<<<1, 32>>>(reinterpret_cast<Table *>(other)); // shallow-copy: wrong-memory, not what it points to
    } else if (mistake == "placeholder") {
        fill<<<1, 32>>>(weights); // placeholder: wrong-memory, `cudaGetSymbolAddress`
    } else if (mistake == "host-writes") {
        other[3] = 1; // host-writes: wrong-memory, `other` is 4,096 bytes of device memory, allocated at line 77
    } else if (mistake == "host-memcpy") {
        memcpy(host.data(), device, mistake.size()); // host-memcpy: wrong-memory, `device`
    } else if (mistake == "free-device") {
        free(device); // free-device: wrong-memory, `cudaFree`
    } else if (mistake == "delete-pinned") {
        delete[] pinned; // delete-pinned: wrong-memory, `cudaFreeHost`
    } else if (mistake == "other-gpu") {
        cudaSetDevice(1);
        twice<<<4, 256>>>(device); // other-gpu: wrong-memory, cudaDeviceEnablePeerAccess(0, 0)
    } else if (mistake == "direction") {
        cudaMemcpy(host.data(), device, bytes, cudaMemcpyHostToDevice); // direction: api-error, swapped
    } else if (mistake == "length") {
        cudaMemcpy(device, host.data(), 4 * bytes, cudaMemcpyHostToDevice); // length: api-error, 16,384 bytes
    } else if (mistake == "double-free") {
        cudaFree(other);
        cudaFree(other); // double-free: api-error, freed already
    } else if (mistake == "swapped") {
        twice<<<256, 4096>>>(device); // swapped: api-error, swapped
    } else if (mistake == "empty-grid") {
        twice<<<100 / 256, 256>>>(device); // empty-grid: api-error, rounds up
    } else if (mistake == "shared") {
        twice<<<4, 256, 65536>>>(device); // shared: api-error, `cudaFuncSetAttribute`
    } else if (mistake == "destroyed") {
        cudaStreamDestroy(first);
        twice<<<4, 256, 0, first>>>(device); // destroyed: api-error, has been destroyed
    } else if (mistake == "asked") {
        twice<<<1, 2000>>>(device); // asked: note api-error, 2,000 threads
        cudaGetLastError();
    } else if (mistake == "tested") {
        if (cudaFree(host.data()) != cudaSuccess) { // tested: note api-error, not memory from CUDA
            puts("no");
        }
    } else if (mistake == "no-wait") {
        fill<<<4, 256>>>(managed);
        printf("%g\n", managed[1000]); // no-wait: race, managed[1000]
    } else if (mistake == "reused-buffer") {
        cudaMemcpyAsync(other, pinned + 16, 64, cudaMemcpyHostToDevice, first);
        pinned[0] = pinned[16];
        pinned[20] = 2; // reused-buffer: race, cudaMemcpyAsync
    } else if (mistake == "written-early") {
        cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, first);
        cudaStreamSynchronize(second);
        fwrite(pinned, 1, bytes, tmpfile()); // written-early: race, has not waited
    } else if (mistake == "two-streams") {
        fill<<<4, 256, 0, first>>>(other);
        twice<<<1, 1, 0, second>>>(other + 1023); // two-streams: race, other[1023]
    } else if (mistake == "early-event") {
        cudaEvent_t event;
        cudaEventCreate(&event);
        cudaEventRecord(event, first);
        fill<<<4, 256, 0, first>>>(other);
        cudaStreamWaitEvent(second, event);
        cudaMemcpyAsync(pinned, other, bytes, cudaMemcpyDeviceToHost, second); // early-event: race, another stream
    } else if (mistake == "freed-early") {
        twice<<<4, 256, 0, first>>>(device);
        cudaFreeAsync(device, second); // freed-early: race, frees
    } else if (mistake == "graph") {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaGraphNode_t node;
        cudaGraphCreate(&graph, 0);
        cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, other, device, bytes, cudaMemcpyDefault);
        cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pinned, other, bytes, cudaMemcpyDefault); // graph: race, `other`
        cudaGraphInstantiate(&executable, graph);
        cudaGraphLaunch(executable, first);
    } else if (mistake == "never-copied") {
        twice<<<4, 256>>>(other); // never-copied: uninitialized, Nothing was ever copied
    } else if (mistake == "elements") {
        cudaMemcpy(other, host.data(), n, cudaMemcpyHostToDevice);
        twice<<<4, 256>>>(other); // elements: uninitialized, count bytes
    } else if (mistake == "copied-on") {
        cudaMemcpy(device + 8, other, 16, cudaMemcpyDeviceToDevice);
        twice<<<4, 256>>>(device); // copied-on: uninitialized, x[8]
    } else if (mistake == "sum") {
        accumulate<<<1, 32>>>(device, other); // sum: uninitialized, atomic
    } else if (mistake == "small") {
        float *small;
        cudaMalloc(&small, n);
        cudaMemset(small, 0, n);
        twice<<<4, 256>>>(small, n); // small: out-of-bounds, count bytes
    } else if (mistake == "after-free") {
        cudaFree(device);
        twice<<<4, 256>>>(device); // after-free: out-of-bounds, freed by cudaFree
    } else if (mistake == "host-after-free") {
        cudaFree(managed);
        printf("%g\n", managed[2]); // host-after-free: out-of-bounds, has been freed
    } else if (mistake == "arena") {
        float *last;
        for (int i = 0; i < 60; ++i) {
            cudaMallocManaged(&last, 16);
        }
        fill<<<1, 5>>>(last); // arena: out-of-bounds, last[4]
    } else if (mistake == "kernel-race") {
        shift<<<1, 256>>>(device);
    } else if (mistake == "alias") {
        copy<<<1, 32>>>(device, device);
    } else if (mistake == "unset-variable") {
        unsetVariable<<<1, 1>>>(device);
    } else if (mistake == "last-block") {
        constexpr int many = (1 << 22) - 100;
        cudaMalloc(&other, many * sizeof(float));
        cudaMemset(other, 0, many * sizeof(float));
        smooth<<<(many + 255) / 256, 256>>>(other, many);
    } else if (mistake == "crash") {
        *static_cast<volatile int *>(nullptr) = 1; // crash: fault, Segmentation
    } else if (mistake == "abort") {
        assert(n == 0); // abort: fault, Aborted
    } else if (mistake == "leak") {
        cudaMalloc(&other, 2048); // leak: note leak, 2 KiB
    } else if (mistake == "uncollected") {
        twice<<<4, 256>>>(device); // uncollected: note uncollected, copies nothing back
    } else if (mistake == "unprinted") {
        hello<<<1, 1>>>(); // unprinted: note uncollected, never shown
        return 0;
    } else if (mistake == "timer") {
        const auto start = std::chrono::steady_clock::now();
        twice<<<4, 256>>>(device);
        printf("%d\n", std::chrono::steady_clock::now() < start); // timer: note host-timer, the launch of twice
    } else if (mistake == "copies") {
        for (int round = 0; round < 5; ++round) {
            cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice); // copies: note needless-copy, before the loop
        }
    } else if (mistake == "half-filled") {
        fill<<<2, 256>>>(other);
        cudaMemcpy(host.data(), other, bytes, cudaMemcpyDeviceToHost); // half-filled: note unwritten, other[512]
    }
    cudaDeviceSynchronize();
}
