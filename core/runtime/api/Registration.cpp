// What the host code that nvcc generates calls: as a program starts, and for `<<<..>>>`.

#include "core/runtime/Entry.h"

namespace warpglass::runtime {
namespace {

struct LaunchConfiguration
{
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
};

/// A launch's arguments may hold launches of their own.
struct ConfigurationStack
{
    std::array<LaunchConfiguration, 16> entries;
    std::size_t depth = 0;
};

thread_local ConfigurationStack configurations;

FatBinary &binaryOf(void **handle)
{
    return *reinterpret_cast<FatBinary *>(handle);
}

} // namespace

WARPGLASS_EXPORTED void **__cudaRegisterFatBinary(void * /*fatBinary*/)
{
    return reinterpret_cast<void **>(&ApiCall(__func__).runtime().modules.addBinary());
}

WARPGLASS_EXPORTED void __cudaRegisterFatBinaryEnd(void ** /*handle*/) {}

WARPGLASS_EXPORTED void __cudaUnregisterFatBinary(void ** /*handle*/) {}

WARPGLASS_EXPORTED void __cudaRegisterFunction(void **handle, const char *hostFunction, char * /*address*/,
                                               const char *symbol)
{
    enterAlways(__func__, [&](Runtime &runtime) {
        runtime.modules.addKernel(binaryOf(handle), hostFunction, symbol);
        runtime.hostCalls.skipFunction(hostFunction);
    });
}

WARPGLASS_EXPORTED void __cudaRegisterVar(void **handle, char *hostVariable, char * /*address*/,
                                          const char *symbol)
{
    enterAlways(__func__, [&](Runtime &runtime) {
        runtime.modules.addVariable(binaryOf(handle), hostVariable, symbol);
        if (std::string_view(symbol).starts_with(program::streamPerThreadMarkerPrefix)) {
            runtime.streams.useStreamPerThread();
        }
    });
}

WARPGLASS_EXPORTED void __cudaRegisterManagedVar(void **handle, void **hostPointer, char * /*address*/,
                                                 const char *symbol)
{
    enterAlways(__func__, [&](Runtime &runtime) {
        binaryOf(handle).managedPointers[symbol] = hostPointer;
        runtime.memory.reserveForVariable();
    });
}

/// The host is about to use a `__managed__` variable.
WARPGLASS_EXPORTED char __cudaInitModule(void **handle)
{
    enterAlways(__func__, [&](Runtime &runtime) {
        runtime.require(runtime.modules.load(binaryOf(handle), runtime.device()));
    });
    return 1;
}

/// Returns 0 if the launch is to go ahead.
WARPGLASS_EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t sharedBytes,
                                                        cudaStream_t stream)
{
    if (configurations.depth == configurations.entries.size()) {
        ApiCall(__func__).runtime().refuse(
            {ErrorCode::Unsupported, "Launches are nested too deeply in each other's arguments."});
    }
    configurations.entries[configurations.depth++] = {grid, block, sharedBytes, stream};
    return 0;
}

WARPGLASS_EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, std::size_t *sharedBytes,
                                                          void *stream)
{
    if (configurations.depth == 0) {
        return enter("A kernel's call", [](Runtime &) -> ApiResult<> {
            return fail(cudaErrorMissingConfiguration, "A kernel is called like a function.",
                        "Launch it with `<<<grid, block>>>`.");
        });
    }
    const LaunchConfiguration &configuration = configurations.entries[--configurations.depth];
    *grid = configuration.grid;
    *block = configuration.block;
    *sharedBytes = configuration.sharedBytes;
    *static_cast<cudaStream_t *>(stream) = configuration.stream;
    return cudaSuccess;
}

/// A kernel's handle is its host function.
WARPGLASS_EXPORTED cudaError_t __cudaGetKernel(const void **handle, const void *hostFunction)
{
    *handle = hostFunction;
    return cudaSuccess;
}

} // namespace warpglass::runtime
