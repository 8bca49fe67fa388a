#include "core/cuda/DriverApi.h"

#include "core/platform/DynamicLibrary.h"
#include "core/platform/NvidiaFiles.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpglass::cuda {
namespace {

/// Returns the name of an entry point that the driver lacks, or null.
///
/// The names are spelt out, because cuda.h's macros pick the newest version of each. CUDA 13's headers would
/// ask for cuEventElapsedTime_v2, say, which most drivers of CUDA 12 lack.
const char *resolveEntryPoints(const platform::DynamicLibrary &library, DriverApi &api)
{
    const char *missing = nullptr;
    const auto need = [&](const char *name, auto &function) {
        if (!library.resolve(name, function)) {
            missing = name;
        }
    };
    need("cuInit", api.init);
    need("cuDriverGetVersion", api.driverGetVersion);
    need("cuGetErrorName", api.getErrorName);
    need("cuGetErrorString", api.getErrorString);
    need("cuDeviceGetCount", api.deviceGetCount);
    need("cuDeviceGet", api.deviceGet);
    need("cuDeviceGetName", api.deviceGetName);
    need("cuDeviceGetUuid_v2", api.deviceGetUuid);
    need("cuDeviceTotalMem_v2", api.deviceTotalMem);
    need("cuDeviceGetAttribute", api.deviceGetAttribute);
    need("cuDevicePrimaryCtxRetain", api.primaryCtxRetain);
    need("cuDevicePrimaryCtxRelease_v2", api.primaryCtxRelease);
    need("cuCtxPushCurrent_v2", api.ctxPushCurrent);
    need("cuCtxPopCurrent_v2", api.ctxPopCurrent);
    need("cuCtxGetLimit", api.ctxGetLimit);
    need("cuCtxSetLimit", api.ctxSetLimit);
    need("cuCtxSynchronize", api.ctxSynchronize);
    need("cuMemGetInfo_v2", api.memGetInfo);
    need("cuMemAlloc_v2", api.memAlloc);
    need("cuMemFree_v2", api.memFree);
    need("cuMemcpyHtoD_v2", api.memcpyHtoD);
    need("cuMemcpyDtoH_v2", api.memcpyDtoH);
    need("cuModuleLoadDataEx", api.moduleLoadDataEx);
    need("cuModuleUnload", api.moduleUnload);
    need("cuModuleGetFunction", api.moduleGetFunction);
    need("cuModuleGetGlobal_v2", api.moduleGetGlobal);
    need("cuFuncSetAttribute", api.funcSetAttribute);
    need("cuLaunchKernel", api.launchKernel);
    need("cuLaunchCooperativeKernel", api.launchCooperativeKernel);
    need("cuEventCreate", api.eventCreate);
    need("cuEventDestroy_v2", api.eventDestroy);
    need("cuEventRecord", api.eventRecord);
    need("cuEventElapsedTime", api.eventElapsedTime);
    need("cuDeviceCanAccessPeer", api.deviceCanAccessPeer);
    need("cuMemHostAlloc", api.memHostAlloc);
    need("cuMemFreeHost", api.memFreeHost);
    need("cuMemHostGetDevicePointer_v2", api.memHostGetDevicePointer);
    need("cuMemcpyHtoDAsync_v2", api.memcpyHtoDAsync);
    need("cuMemcpyDtoHAsync_v2", api.memcpyDtoHAsync);
    need("cuMemcpyDtoDAsync_v2", api.memcpyDtoDAsync);
    need("cuStreamCreate", api.streamCreate);
    need("cuStreamDestroy_v2", api.streamDestroy);
    need("cuStreamSynchronize", api.streamSynchronize);
    need("cuOccupancyMaxActiveBlocksPerMultiprocessor", api.occupancy);
    api.hasViews = library.resolve("cuArray3DCreate_v2", api.array3DCreate)
                   && library.resolve("cuArrayDestroy", api.arrayDestroy)
                   && library.resolve("cuMemcpy3D_v2", api.memcpy3D)
                   && library.resolve("cuTexObjectCreate", api.texObjectCreate)
                   && library.resolve("cuTexObjectDestroy", api.texObjectDestroy)
                   && library.resolve("cuSurfObjectCreate", api.surfObjectCreate)
                   && library.resolve("cuSurfObjectDestroy", api.surfObjectDestroy)
                   && library.resolve("cuTensorMapEncodeTiled", api.tensorMapEncodeTiled);
    api.hasLinker = library.resolve("cuLinkCreate_v2", api.linkCreate)
                    && library.resolve("cuLinkAddData_v2", api.linkAddData)
                    && library.resolve("cuLinkComplete", api.linkComplete)
                    && library.resolve("cuLinkDestroy", api.linkDestroy);
    library.resolve("cuFuncGetParamInfo", api.funcGetParamInfo);
    return missing;
}

ErrorCode codeFor(CUresult status)
{
    switch (status) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return ErrorCode::OutOfMemory;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_INVALID_DEVICE:
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_STUB_LIBRARY:
        return ErrorCode::NoDevice;
    case CUDA_ERROR_NOT_FOUND:
        return ErrorCode::BadArgument;
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_IMAGE:
        return ErrorCode::BadFile;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
        return ErrorCode::BadLaunch;
    default:
        return ErrorCode::DriverFailure;
    }
}

struct DriverCure
{
    CUresult status;
    std::string_view text;
};

constexpr auto cures = std::to_array<DriverCure>({
    {CUDA_ERROR_OUT_OF_MEMORY, "Use fewer elements, or end other programs that use this GPU."},
    {CUDA_ERROR_STUB_LIBRARY, "Take the toolkit's stubs folder out of LD_LIBRARY_PATH."},
    {CUDA_ERROR_DEVICE_UNAVAILABLE,
     "Another process holds this GPU in exclusive mode, or its compute mode is prohibited: see nvidia-smi."},
    {CUDA_ERROR_NO_DEVICE,
     "Check that nvidia-smi lists a GPU, and that CUDA_VISIBLE_DEVICES does not hide it."},
    {CUDA_ERROR_DEVICE_NOT_LICENSED, "This virtual GPU has no licence: ask its administrator."},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, "Compile for this GPU's compute capability."},
    {CUDA_ERROR_ECC_UNCORRECTABLE,
     "The GPU's memory is at fault, and not the kernel: see `nvidia-smi -q -d ECC`."},
    {CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "Install the driver's libnvidia-ptxjitcompiler, or load a cubin."},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
     "The driver is older than the compiler: update it, or load a cubin."},
    {CUDA_ERROR_JIT_COMPILATION_DISABLED, "Unset CUDA_DISABLE_PTX_JIT, or load a cubin."},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "Use fewer threads in a block, or cap the registers."},
    {CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
     "A grid that synchronises must fit on the GPU all at once: use fewer blocks."},
    {CUDA_ERROR_SYSTEM_NOT_READY,
     "A daemon of the driver is not running. With NVSwitch, start nvidia-fabricmanager."},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "The driver was probably updated: restart the computer."},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
     "This libcuda is newer than the kernel's driver, which only data centre GPUs allow. Take the "
     "cuda-compat folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, or update the driver. If it was just "
     "updated, restart the computer."},
    {CUDA_ERROR_MPS_CONNECTION_FAILED, "Start nvidia-cuda-mps-control, or check CUDA_MPS_PIPE_DIRECTORY."},
});

std::string hintFor(CUresult status)
{
    const auto *const cure = std::ranges::find(cures, status, &DriverCure::status);
    return cure != cures.end() ? std::string(cure->text) : "";
}

} // namespace

Result<DriverApi> DriverApi::load()
{
    const auto library = platform::DynamicLibrary::open(platform::cudaDriverLibrary, ErrorCode::NoDevice);
    if (!library) {
        return fail(ErrorCode::NoDevice, "NVIDIA's driver (libcuda.so.1) is not installed.",
                    "The simulator needs none. For an NVIDIA GPU, install driver 525 or later.");
    }
    DriverApi api;
    if (const char *missing = resolveEntryPoints(*library, api)) {
        return fail(ErrorCode::NoDevice, fmt::format("NVIDIA's driver is too old: it has no {}.", missing),
                    "Install driver 525 or later.");
    }
    int number = 0;
    WARPGLASS_TRY(api.check(api.driverGetVersion(&number), "read the driver's version"));
    api.version = {number / 1000, number % 1000 / 10};
    return api;
}

Result<> DriverApi::check(CUresult status, std::string_view action) const
{
    if (status == CUDA_SUCCESS) {
        return {};
    }
    return fail(codeFor(status), fmt::format("Could not {}: {}.", action, describe(status)), hintFor(status));
}

std::string DriverApi::describe(CUresult status) const
{
    const char *name = nullptr;
    const char *text = nullptr;
    if (getErrorName(status, &name) != CUDA_SUCCESS || getErrorString(status, &text) != CUDA_SUCCESS) {
        return fmt::format("CUDA error {}", static_cast<int>(status));
    }
    return fmt::format("{} ({})", text, name);
}

} // namespace warpglass::cuda
