// Prints what its events measure, in milliseconds: a line for each stretch, with its name first.
#include <chrono>
#include <cstdio>
#include <cstdlib>

constexpr int count = 1 << 21;
constexpr int parts = 4;
constexpr size_t bytes = count * sizeof(float);

__global__ void iterate(float *x, int steps)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i];
    for (int step = 0; step < steps; ++step) {
        value = value * value + 0.125f;
    }
    x[i] = value;
}

template <class Work>
void report(const char *name, Work work)
{
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("%s %f\n", name, milliseconds);
}

int main()
{
    float *pageable = static_cast<float *>(calloc(count, sizeof(float))), *pinned, *device;
    cudaMallocHost(&pinned, bytes);
    cudaMalloc(&device, bytes);
    cudaMemset(device, 0, bytes);
    iterate<<<1, 256>>>(device, 1);
    cudaMemcpy(pinned, device, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(pageable, device, bytes, cudaMemcpyDeviceToHost);
    cudaStream_t streams[parts];
    for (cudaStream_t &stream : streams) {
        cudaStreamCreate(&stream);
    }
    const auto inParts = [&](int streamCount) {
        for (int part = 0; part < parts; ++part) {
            const int first = part * (count / parts);
            const cudaStream_t stream = streams[part % streamCount];
            cudaMemcpyAsync(device + first, pinned + first, bytes / parts, cudaMemcpyHostToDevice, stream);
            iterate<<<count / parts / 256, 256, 0, stream>>>(device + first, 1024);
            cudaMemcpyAsync(pinned + first, device + first, bytes / parts, cudaMemcpyDeviceToHost, stream);
        }
    };
    report("pageable", [&] { cudaMemcpy(device, pageable, bytes, cudaMemcpyHostToDevice); });
    report("pinned", [&] { cudaMemcpy(device, pinned, bytes, cudaMemcpyHostToDevice); });
    report("short", [&] { iterate<<<count / 256, 256>>>(device, 512); });
    report("long", [&] { iterate<<<count / 256, 256>>>(device, 2048); });
    report("serial", [&] { inParts(1); });
    report("overlapped", [&] { inParts(parts); });
    report("host", [] {
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
        while (std::chrono::steady_clock::now() < end) {
        }
    });
    cudaFree(device);
    cudaFreeHost(pinned);
    free(pageable);
}
