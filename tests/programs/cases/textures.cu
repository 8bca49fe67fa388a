// Textures and surfaces: seeded ones of every shape, format and mode, and calls that fail.
#include "seeded.h"

enum Shape { Line, Plane, Volume, Lines, Planes, Linear, Pitched, Gathered, ShapeCount };
constexpr int sampleCount = 128;

__global__ void sample(cudaTextureObject_t texture, Shape shape, const float4 *places, float4 *out)
{
    const float4 at = places[threadIdx.x];
    float4 &texel = out[threadIdx.x];
    if (shape == Line) texel = tex1D<float4>(texture, at.x);
    if (shape == Plane) texel = tex2D<float4>(texture, at.x, at.y);
    if (shape == Pitched) texel = tex2DLod<float4>(texture, at.x, at.y, 0);
    if (shape == Volume) texel = tex3D<float4>(texture, at.x, at.y, at.z);
    if (shape == Lines) texel = tex1DLayered<float4>(texture, at.x, at.w);
    if (shape == Planes) texel = tex2DLayered<float4>(texture, at.x, at.y, at.w);
    if (shape == Linear) texel = tex1Dfetch<float4>(texture, at.x);
    if (shape == Gathered) texel = tex2Dgather<float4>(texture, at.x, at.y);
}

cudaChannelFormatDesc formatOf(cudaChannelFormatKind kind, int bits, int channels)
{
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
}

cudaArray_t arrayOf(void *data, size_t pitch, cudaChannelFormatDesc format, cudaExtent extent, unsigned flags)
{
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format, extent, flags);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
    copy.srcPtr = {data, pitch, extent.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3D(&copy);
    return array;
}

cudaExtent randomExtent(Shape shape)
{
    const bool isFlat = shape == Line || shape == Lines || shape == Linear;
    const bool isDeep = shape == Volume || shape == Lines || shape == Planes;
    const size_t width = 1 + below(20), height = isFlat ? 0 : 1 + below(9);
    return {width, height, isDeep ? 1U + below(5) : 0};
}

void tryTexture(Shape shape)
{
    const auto kind = cudaChannelFormatKind(below(3));
    const int bits = kind == cudaChannelFormatKindFloat ? 16 << below(2) : 8 << below(3);
    const int channels = 1 << below(3);
    const cudaChannelFormatDesc format = formatOf(kind, bits, channels);
    const cudaExtent extent = randomExtent(shape);
    void *data = randomOnDevice(512 * 45, kind == cudaChannelFormatKindFloat && bits == 32 && below(4) ? 0x87ffffff : ~0U);
    cudaResourceDesc resource = {};
    if (shape == Linear) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {data, format, extent.width * bits / 8 * channels};
    } else if (shape == Pitched) {
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {data, format, extent.width, extent.height, 512};
    } else {
        const unsigned flags = shape == Lines || shape == Planes ? cudaArrayLayered : shape == Gathered ? cudaArrayTextureGather : 0;
        resource.res.array.array = arrayOf(data, 512, format, extent, flags);
    }
    cudaTextureDesc modes = {};
    for (auto &mode : modes.addressMode) mode = cudaTextureAddressMode(below(4));
    for (float &channel : modes.borderColor) channel = (below(300) - 100) / 128.0f;
    modes.readMode = cudaTextureReadMode(kind != cudaChannelFormatKindFloat && bits < 32 && below(4) != 0);
    modes.filterMode = cudaTextureFilterMode((kind == cudaChannelFormatKindFloat || modes.readMode) && shape != Linear && below(3) != 0);
    modes.normalizedCoords = shape != Linear && below(2);
    std::vector<float> places;
    for (int i = 0; i < sampleCount; ++i) {
        for (const size_t size : {extent.width, extent.height, extent.depth}) {
            places.push_back((below(1 << 22) - (1 << 20)) / 2097152.0f * (modes.normalizedCoords ? 1 : size));
        }
        places.push_back(below(7) - 1);
    }
    float4 *at = randomOnDevice<float4>(sampleCount * 16), *out = randomOnDevice<float4>(sampleCount * 16);
    cudaMemcpy(at, places.data(), sampleCount * 16, cudaMemcpyHostToDevice);
    cudaTextureObject_t texture;
    const int code = cudaCreateTextureObject(&texture, &resource, &modes, nullptr);
    sample<<<1, sampleCount>>>(texture, shape, at, out);
    printf("shape %d kind %d bits %d filter %d read %d: %d %08x\n", shape, kind, bits, modes.filterMode, modes.readMode, code, digestOf(out, sampleCount * 16));
    cudaDestroyTextureObject(texture);
    if (resource.resType == cudaResourceTypeArray) cudaFreeArray(resource.res.array.array);
    for (void *memory : {data, (void *)at, (void *)out}) cudaFree(memory);
}

/// Every thread reads a place of its own, some of them outside, and then writes it if it is inside or dropped.
template <class T, cudaSurfaceBoundaryMode mode>
__global__ void touch(cudaSurfaceObject_t surface, Shape shape, T *values)
{
    const int x = (int(threadIdx.x) - 2) * int(sizeof(T)), y = int(threadIdx.y) - 1, z = int(threadIdx.z) - (shape == Volume);
    T &value = values[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
    const T fresh = value;
    if (shape == Line) value = surf1Dread<T>(surface, x, mode);
    if (shape == Plane) value = surf2Dread<T>(surface, x, y, mode);
    if (shape == Volume) value = surf3Dread<T>(surface, x, y, z, mode);
    if (shape == Lines) value = surf1DLayeredread<T>(surface, x, z, mode);
    if (shape == Planes) value = surf2DLayeredread<T>(surface, x, y, z, mode);
    __syncthreads();
    if (shape == Line && y == 0 && z == 0) surf1Dwrite(fresh, surface, x, cudaBoundaryModeZero);
    if (shape == Plane && z == 0) surf2Dwrite(fresh, surface, x, y, cudaBoundaryModeZero);
    if (shape == Volume) surf3Dwrite(fresh, surface, x, y, z, cudaBoundaryModeZero);
    if (shape == Lines && y == 0) surf1DLayeredwrite(fresh, surface, x, z, cudaBoundaryModeZero);
    if (shape == Planes) surf2DLayeredwrite(fresh, surface, x, y, z, cudaBoundaryModeZero);
}

template <class T, cudaSurfaceBoundaryMode mode>
void trySurfaces()
{
    printf("surfaces of %zu bytes, mode %d:", sizeof(T), mode);
    for (const Shape shape : {Line, Plane, Volume, Lines, Planes}) {
        const cudaExtent extent = randomExtent(shape);
        void *data = randomOnDevice(512 * 45);
        T *values = randomOnDevice<T>(512 * sizeof(T));
        cudaResourceDesc resource = {};
        const cudaArray_t array = resource.res.array.array =
            arrayOf(data, 512, cudaCreateChannelDesc<T>(), extent, cudaArraySurfaceLoadStore | (shape >= Lines ? cudaArrayLayered : 0));
        cudaSurfaceObject_t surface;
        cudaCreateSurfaceObject(&surface, &resource);
        touch<T, mode><<<1, dim3(16, 8, 4)>>>(surface, shape, values);
        cudaMemcpy3DParms back = {array, {}, {}, nullptr, {}, {data, 512, 1, 9}, {extent.width, extent.height + !extent.height, extent.depth + !extent.depth}, cudaMemcpyDefault};
        cudaMemcpy3D(&back);
        printf(" %08x", digestOf(values, 512 * sizeof(T)));
        printf(" %08x", digestOf(data, 512 * 45));
        cudaDestroySurfaceObject(surface);
        cudaFreeArray(array);
        cudaFree(data);
        cudaFree(values);
    }
    printf("\n");
}

#define SHOW_TEXTURE(...) { cudaResourceDesc r = resource; cudaTextureDesc t = {}; cudaTextureObject_t made = 0; __VA_ARGS__; \
    printf("%d %s\n", cudaCreateTextureObject(&made, &r, &t, nullptr), #__VA_ARGS__); cudaGetLastError(); cudaDestroyTextureObject(made); }

void tryCalls()
{
    const cudaChannelFormatDesc one = cudaCreateChannelDesc<float>(), whole = cudaCreateChannelDesc<int>(), three = {32, 32, 32, 0, one.f};
    char *data = randomOnDevice<char>(8192);
    cudaArray_t array, other;
    SHOW(cudaMallocArray(&array, &three, 8, 8));
    SHOW(cudaMallocArray(&array, &one, 0, 8));
    SHOW(cudaMallocArray(&array, &one, 200000, 8));
    SHOW(cudaMalloc3DArray(&array, &one, {8, 0, 8}));
    SHOW(cudaMalloc3DArray(&array, &one, {8, 8, 0}, cudaArrayLayered));
    SHOW(cudaMallocArray(&array, &one, 8, 8));
    SHOW(cudaMallocArray(&other, &one, 8, 8));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, data, 32, 32, 8, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, data, 32, 32, 7, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DToArray(array, 0, 1, data, 32, 32, 8, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, data, 16, 32, 8, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 32, 8));
    SHOW(cudaMemcpyToArray(other, 8, 1, data + 512, 100, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy2DFromArray(data + 1024, 64, other, 4, 0, 24, 7, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyFromArray(data + 2048, other, 4, 2, 60, cudaMemcpyDeviceToDevice));
    printf("%08x\n", digestOf(data, 8192));
    SHOW(cudaMemcpyToArray(other, 0, 0, data, 260, cudaMemcpyDeviceToDevice));
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    SHOW_TEXTURE(t.readMode = cudaReadModeNormalizedFloat)
    SHOW_TEXTURE(r.res.array.array = nullptr)
    cudaSurfaceObject_t surface = 0;
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
    SHOW(cudaDestroySurfaceObject(surface));
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {data, one, 8, 8, 32};
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
    SHOW_TEXTURE(r.res.pitch2D.pitchInBytes = 64)
    SHOW_TEXTURE(r.res.pitch2D.pitchInBytes = 48)
    SHOW_TEXTURE(r.res.pitch2D.width = 9)
    SHOW_TEXTURE(r.res.pitch2D.devPtr = data + 256)
    SHOW_TEXTURE(r.res.pitch2D.desc = whole, t.filterMode = cudaFilterModeLinear)
    SHOW_TEXTURE(r.res.pitch2D.desc = whole, t.readMode = cudaReadModeNormalizedFloat)
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data, one, 64};
    SHOW_TEXTURE(r.res.linear.devPtr = data + 16)
    SHOW_TEXTURE(r.res.linear.devPtr = data + 512)
    SHOW_TEXTURE(r.res.linear.devPtr = nullptr)
    SHOW_TEXTURE(r.res.linear.sizeInBytes = 100000)
    SHOW_TEXTURE(r.res.linear.desc = three)
    SHOW_TEXTURE(t.filterMode = cudaFilterModeLinear)
    cudaFreeArray(array);
    cudaFreeArray(other);
    cudaFree(data);
}

int main()
{
    tryCalls();
    for (int round = 0; round < 30 * ShapeCount; ++round) tryTexture(Shape(round % ShapeCount));
    trySurfaces<unsigned char, cudaBoundaryModeZero>();
    trySurfaces<short2, cudaBoundaryModeClamp>();
    trySurfaces<float4, cudaBoundaryModeZero>();
    trySurfaces<int2, cudaBoundaryModeClamp>();
}
