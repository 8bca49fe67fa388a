// A correct program that uses much of the runtime. Each part prints what it computed.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

#define TRY(call) if (const cudaError_t code = (call)) { printf("%s: %s\n", #call, cudaGetErrorName(code)); exit(1); }

__constant__ int factors[4];
__device__ int launches = 10;

__global__ void add(int *data, int amount)
{
    data[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

__global__ void combine(const int *left, const int *right, int *sum)
{
    sum[threadIdx.x] = left[threadIdx.x] + right[threadIdx.x];
}

int sumOf(const int *device, int count)
{
    std::vector<int> host(count);
    TRY(cudaMemcpy(host.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost));
    return std::accumulate(host.begin(), host.end(), 0);
}

int *zeros(int count)
{
    int *memory;
    TRY(cudaMalloc(&memory, count * sizeof(int)));
    TRY(cudaMemset(memory, 0, count * sizeof(int)));
    TRY(cudaDeviceSynchronize());
    return memory;
}

__global__ void number(cudaPitchedPtr volume)
{
    char *row = static_cast<char *>(volume.ptr) + (blockIdx.y * volume.ysize + blockIdx.x) * volume.pitch;
    reinterpret_cast<int *>(row)[threadIdx.x] += 100 * blockIdx.y + 10 * blockIdx.x + threadIdx.x;
}

void pitched()
{
    int host[2][3][5] = {};
    const cudaExtent extent = make_cudaExtent(sizeof host[0][0], 3, 2);
    cudaPitchedPtr volume;
    TRY(cudaMalloc3D(&volume, extent));
    TRY(cudaMemset3D(volume, 0, extent));
    number<<<dim3(3, 2), 5>>>(volume);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = volume;
    copy.dstPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 5, 3);
    copy.extent = extent;
    copy.kind = cudaMemcpyDeviceToHost;
    TRY(cudaMemcpy3D(&copy));
    int corner[2][2];
    TRY(cudaMemcpy2D(corner, sizeof corner[0], volume.ptr, volume.pitch, sizeof corner[0], 2, cudaMemcpyDefault));
    printf("pitched %d %d\n", host[1][2][4], corner[1][1]);
    TRY(cudaFree(volume.ptr));
}

__global__ void scale(int *data)
{
    data[threadIdx.x] = factors[threadIdx.x] * launches;
}

void symbols()
{
    const int values[4] = {1, 2, 3, 4};
    int *data = zeros(4);
    size_t bytes;
    TRY(cudaMemcpyToSymbol(factors, values, sizeof values));
    TRY(cudaGetSymbolSize(&bytes, factors));
    scale<<<1, 4>>>(data);
    printf("symbols %d %zu\n", sumOf(data, 4), bytes);
    TRY(cudaFree(data));
}

// The host fills one part of a page while the device has another.
void pipeline()
{
    constexpr int part = 96, parts = 4;
    int *host, *device = zeros(part * parts);
    TRY(cudaMallocHost(&host, part * parts * sizeof(int)));
    cudaStream_t streams[parts];
    for (int p = 0; p < parts; ++p) {
        std::iota(host + p * part, host + (p + 1) * part, p);
        TRY(cudaStreamCreateWithFlags(&streams[p], cudaStreamNonBlocking));
        TRY(cudaMemcpyAsync(device + p * part, host + p * part, part * sizeof(int), cudaMemcpyHostToDevice, streams[p]));
        add<<<1, part, 0, streams[p]>>>(device + p * part, 1);
        TRY(cudaMemcpyAsync(host + p * part, device + p * part, part * sizeof(int), cudaMemcpyDeviceToHost, streams[p]));
    }
    FILE *file = tmpfile();
    setvbuf(file, nullptr, _IONBF, 0);
    printf("pipeline");
    for (int p = 0; p < parts; ++p) {
        TRY(cudaStreamSynchronize(streams[p]));
        printf(" %zu", fwrite(host + p * part, sizeof(int), part, file));
        printf(":%d", std::accumulate(host + p * part, host + (p + 1) * part, 0));
        TRY(cudaStreamDestroy(streams[p]));
    }
    printf("\n");
    TRY(cudaFreeHost(host));
    TRY(cudaFree(device));
}

void mappedAndRegistered()
{
    int *mapped, *view;
    std::vector<int> own(4096, 2);
    TRY(cudaHostAlloc(&mapped, 32 * sizeof(int), cudaHostAllocMapped));
    memset(mapped, 0, 32 * sizeof(int));
    add<<<1, 32>>>(mapped, 3);
    TRY(cudaHostRegister(own.data(), own.size() * sizeof(int), cudaHostRegisterMapped));
    TRY(cudaHostGetDevicePointer(&view, own.data(), 0));
    add<<<16, 256>>>(view, 5);
    int seen = 0;
    const auto look = [](void *pair) { *static_cast<int **>(pair)[0] = static_cast<int **>(pair)[1][31]; };
    int *pair[] = {&seen, mapped};
    TRY(cudaLaunchHostFunc(nullptr, look, pair));
    TRY(cudaDeviceSynchronize());
    printf("mapped %d %d\n", seen, own[2000]);
    TRY(cudaHostUnregister(own.data()));
    TRY(cudaFreeHost(mapped));
}

void capturedGraph()
{
    int *left = zeros(8), *right = zeros(8), *sum = zeros(8);
    cudaStream_t main, side;
    cudaEvent_t forked, joined;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    TRY(cudaStreamCreate(&main));
    TRY(cudaStreamCreate(&side));
    TRY(cudaEventCreate(&forked));
    TRY(cudaEventCreate(&joined));
    TRY(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
    TRY(cudaEventRecord(forked, main));
    TRY(cudaStreamWaitEvent(side, forked));
    add<<<1, 8, 0, main>>>(left, 1);
    add<<<1, 8, 0, side>>>(right, 10);
    TRY(cudaEventRecord(joined, side));
    TRY(cudaStreamWaitEvent(main, joined));
    combine<<<1, 8, 0, main>>>(left, right, sum);
    TRY(cudaStreamEndCapture(main, &graph));
    size_t nodes;
    TRY(cudaGraphGetNodes(graph, nullptr, &nodes));
    TRY(cudaGraphInstantiate(&executable, graph));
    printf("captured %zu %d", nodes, sumOf(sum, 8));
    for (int round = 0; round < 3; ++round) {
        TRY(cudaGraphLaunch(executable, main));
    }
    printf(" %d\n", sumOf(sum, 8));
    TRY(cudaGraphExecDestroy(executable));
    TRY(cudaGraphDestroy(graph));
    for (int *memory : {left, right, sum}) {
        TRY(cudaFree(memory));
    }
}

void builtGraph()
{
    int *data = zeros(8), amount = 2;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t fill, kernel;
    void *arguments[] = {&data, &amount};
    const cudaMemsetParams fillParameters = {data, 0, 7, sizeof(int), 8, 1};
    const cudaKernelNodeParams kernelParameters = {(void *)add, 1, 8, 0, arguments, nullptr};
    TRY(cudaGraphCreate(&graph, 0));
    TRY(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fillParameters));
    TRY(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &kernelParameters));
    TRY(cudaGraphInstantiate(&executable, graph));
    TRY(cudaGraphLaunch(executable, nullptr));
    printf("built %d", sumOf(data, 8));
    amount = 3;
    TRY(cudaGraphExecKernelNodeSetParams(executable, kernel, &kernelParameters));
    TRY(cudaGraphLaunch(executable, nullptr));
    printf(" %d\n", sumOf(data, 8));
    TRY(cudaFree(data));
}

__global__ void rotate(int *data)
{
    const auto grid = cooperative_groups::this_grid();
    data[grid.thread_rank()] = grid.thread_rank();
    grid.sync();
    const int next = data[(grid.thread_rank() + 32) % grid.size()];
    grid.sync();
    data[grid.thread_rank()] = next * blockIdx.x;
}

void cooperative()
{
    int *data, blocks, leastGrid, block;
    void *arguments[] = {&data};
    TRY(cudaMallocAsync(&data, 128 * sizeof(int), nullptr));
    TRY(cudaLaunchCooperativeKernel((void *)rotate, 4, 32, arguments));
    TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 1024, 0));
    TRY(cudaOccupancyMaxPotentialBlockSize(&leastGrid, &block, add));
    printf("cooperative %d %d %d\n", sumOf(data, 128), blocks > 0, block % 32);
    TRY(cudaFreeAsync(data, nullptr));
}

void threads()
{
    int sums[4];
    std::vector<std::thread> all;
    for (int t = 0; t < 4; ++t) {
        all.emplace_back([t, &sums] {
            int *data = zeros(64);
            add<<<2, 32, 0, cudaStreamPerThread>>>(data, t);
            sums[t] = sumOf(data, 64);
            TRY(cudaFree(data));
        });
    }
    for (std::thread &thread : all) {
        thread.join();
    }
    printf("threads %d %d\n", sums[1], sums[3]);
}

struct Shape
{
    __device__ virtual int corners() const = 0;
};

struct Triangle : Shape
{
    __device__ int corners() const override { return 3; }
};

// It has padding, which nothing writes.
struct Record
{
    double weight;
    char tag;
};

__global__ void makeShape(Shape **shape)
{
    *shape = new Triangle;
}

__global__ void useShape(Shape **shape, Record *records)
{
    records[threadIdx.x] = {1.5 * (*shape)->corners(), 'a'};
}

__global__ void reverse(const Record *from, Record *to)
{
    to[threadIdx.x] = from[blockDim.x - 1 - threadIdx.x];
}

void objects()
{
    Shape **shape;
    Record *records, first;
    TRY(cudaMalloc(&shape, sizeof *shape));
    TRY(cudaMalloc(&records, 8 * sizeof(Record)));
    makeShape<<<1, 1>>>(shape);
    useShape<<<1, 4>>>(shape, records);
    reverse<<<1, 4>>>(records, records + 4);
    TRY(cudaMemcpy(&first, records + 4, sizeof first, cudaMemcpyDeviceToHost));
    printf("objects %g %c\n", first.weight, first.tag);
    TRY(cudaFree(shape));
    TRY(cudaFree(records));
}

__global__ void say(int number)
{
    printf("device %d\n", number);
}

int main()
{
    pitched();
    symbols();
    pipeline();
    mappedAndRegistered();
    capturedGraph();
    builtGraph();
    cooperative();
    threads();
    objects();
    say<<<1, 1>>>(1);
    TRY(cudaDeviceSynchronize());
    puts("after the wait");
}
