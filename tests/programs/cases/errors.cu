// Calls that fail, and some that might be thought to. It prints CUDA's code for each, and asks about each error.
#include <cstdio>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define SHOW_LAUNCH(...) __VA_ARGS__; show(#__VA_ARGS__, cudaGetLastError())

__device__ int table[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
void callback(void *) {}

void show(const char *call, cudaError_t code)
{
    printf("%d %s\n", code, call);
    cudaGetLastError();
}

void copies()
{
    static char host[64], other[64];
    char *device, *second, *pinned;
    cudaMalloc(&device, 64);
    cudaMalloc(&second, 64);
    cudaMallocHost(&pinned, 64);
    cudaMemset(device, 0, 64);
    const struct { const char *name; char *target, *source; } sides[] = {
        {"host", host, other}, {"device", second, device}, {"pinned", pinned, pinned + 32}};
    for (const auto &to : sides) {
        for (const auto &from : sides) {
            printf("%s from %s:", to.name, from.name);
            for (int kind = 0; kind <= 5; ++kind) {
                const cudaError_t code = cudaMemcpy(to.target, from.source, 8, cudaMemcpyKind(kind));
                printf(" %d", code);
                cudaGetLastError();
            }
            printf("\n");
        }
    }
    SHOW(cudaMemcpy(device, host, 65, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device + 60, host, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned + 60, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, host, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 65));
    SHOW(cudaMemset(host, 0, 8));
    SHOW(cudaMemset(pinned, 0, 8));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 32, host, 8, 8, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device, 4, 0, 8, 2));
    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 16));
    SHOW(cudaMemcpyToSymbol(other, host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaFree(host));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFree(device + 8));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
    SHOW(cudaFree(second));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaMalloc(nullptr, 8));
    SHOW(cudaMalloc(&device, 0));
    printf("%s\n", device ? "a pointer" : "null");
    SHOW(cudaHostGetDevicePointer(&device, host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, 64, 0));
    SHOW(cudaHostRegister(host, 64, 0));
    SHOW(cudaHostUnregister(host));
    size_t pitch = 0;
    SHOW(cudaMallocPitch(&device, &pitch, 513, 3));
    printf("pitch %zu\n", pitch);
    cudaFree(device);
    cudaPointerAttributes attributes;
    SHOW(cudaPointerGetAttributes(nullptr, host));
    SHOW(cudaMallocPitch(&device, &pitch, size_t(-1), 1));
    SHOW(cudaPointerGetAttributes(&attributes, host));
    printf("type %d, device %d, %d %d\n", attributes.type, attributes.device, attributes.devicePointer != nullptr, attributes.hostPointer != nullptr);
}

void launches()
{
    SHOW_LAUNCH(nothing<<<1, 1025>>>());
    SHOW_LAUNCH(nothing<<<0, 1>>>());
    SHOW_LAUNCH(nothing<<<1, 0>>>());
    SHOW_LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    SHOW_LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(bounded<<<1, 65>>>());
    SHOW_LAUNCH(nothing<<<1, 1, 49153>>>());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    SHOW_LAUNCH(nothing<<<1, 1, 65536>>>());
    SHOW_LAUNCH(nothing<<<1, 1, 65537>>>());
    SHOW(cudaLaunchKernel((void *)callback, 1, 1, nullptr));
    SHOW(cudaLaunchCooperativeKernel((void *)nothing, 100000, 1024, nullptr));
    cudaFuncAttributes attributes;
    SHOW(cudaFuncGetAttributes(&attributes, bounded));
    printf("%d %d %zu\n", attributes.maxThreadsPerBlock, attributes.maxDynamicSharedSizeBytes, attributes.sharedSizeBytes);
    SHOW(cudaFuncGetAttributes(&attributes, (void *)callback));
    SHOW(cudaFuncGetAttributes(nullptr, bounded));
}

void streams()
{
    cudaStream_t stream, side;
    cudaEvent_t event, untimed;
    cudaGraph_t graph;
    float time;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaStreamWaitEvent(stream, event));
    cudaEventRecord(event);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&time, event, untimed));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaStreamDestroy(nullptr));
    SHOW(cudaStreamCreateWithFlags(&side, 7));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamSynchronize(stream));
    SHOW_LAUNCH(nothing<<<1, 1, 0, stream>>>());
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW_LAUNCH(nothing<<<1, 1>>>());
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    void *memory;
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(side, event);
    nothing<<<1, 1, 0, side>>>();
    SHOW(cudaStreamEndCapture(stream, &graph));
}

void capturedEvents()
{
    cudaStream_t stream, side;
    cudaEvent_t event;
    cudaGraph_t graph;
    float time;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, stream);
    SHOW(cudaEventQuery(event));
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, stream);
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamWaitEvent(side, event));
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventElapsedTime(&time, event, event));
    cudaEventRecord(event, stream);
    SHOW(cudaEventSynchronize(event));

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(side, event);
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaStreamSynchronize(side));
    SHOW(cudaStreamEndCapture(side, &graph));
}

void nullPointers()
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, nullptr));
    SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, nullptr));
    SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, nullptr));
    SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
    SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
    size_t count;
    cudaGraphGetNodes(graph, nullptr, &count);
    printf("%zu nodes\n", count);
    SHOW(cudaLaunchHostFunc(0, nullptr, nullptr));
    SHOW(cudaStreamAddCallback(0, nullptr, nullptr, 0));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    const cudaLaunchConfig_t lacksAttributes{dim3(1), dim3(1), 0, 0, nullptr, 1};
    SHOW(cudaLaunchKernelExC(&lacksAttributes, (void *)nothing, nullptr));
}

void graphs()
{
    cudaGraph_t graphs[2];
    cudaGraphNode_t nodes[2];
    const cudaKernelNodeParams launch{(void *)nothing, dim3(1), dim3(1)};
    for (int index = 0; index < 2; ++index) {
        cudaGraphCreate(&graphs[index], 0);
        cudaGraphAddKernelNode(&nodes[index], graphs[index], nullptr, 0, &launch);
    }
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graphs[0], 0);
    SHOW(cudaGraphExecKernelNodeSetParams(executable, nodes[0], &launch));
    SHOW(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
    SHOW(cudaGraphGetNodes(graphs[0], nullptr, nullptr));
}

void devices()
{
    int value;
    size_t limit;
    SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    printf("%d\n", value);
    for (const cudaLimit which : {cudaLimitStackSize, cudaLimitMallocHeapSize}) {
        cudaDeviceGetLimit(&limit, which);
        printf("limit %zu\n", limit);
    }
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    int least, greatest;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    printf("priorities %d %d\n", least, greatest);
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    copies();
    launches();
    streams();
    capturedEvents();
    nullPointers();
    graphs();
    devices();
}
