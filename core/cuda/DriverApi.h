#pragma once

#include "core/model/DeviceInfo.h"

#include <cuda.h>

namespace warpglass::cuda {

/// The driver's entry points.
struct DriverApi
{
    /// Loads the driver, without initialising it.
    static Result<DriverApi> load();

    /// Fails with "Could not <action>: <the driver's reason>."
    Result<> check(CUresult status, std::string_view action) const;

    /// "an illegal memory access was encountered (CUDA_ERROR_ILLEGAL_ADDRESS)".
    std::string describe(CUresult status) const;

    Version version;

    decltype(&cuInit) init = nullptr;
    decltype(&cuDriverGetVersion) driverGetVersion = nullptr;
    decltype(&cuGetErrorName) getErrorName = nullptr;
    decltype(&cuGetErrorString) getErrorString = nullptr;
    decltype(&cuDeviceGetCount) deviceGetCount = nullptr;
    decltype(&cuDeviceGet) deviceGet = nullptr;
    decltype(&cuDeviceGetName) deviceGetName = nullptr;
    decltype(&cuDeviceGetUuid) deviceGetUuid = nullptr;
    decltype(&cuDeviceTotalMem) deviceTotalMem = nullptr;
    decltype(&cuDeviceGetAttribute) deviceGetAttribute = nullptr;
    decltype(&cuDevicePrimaryCtxRetain) primaryCtxRetain = nullptr;
    decltype(&cuDevicePrimaryCtxRelease) primaryCtxRelease = nullptr;
    decltype(&cuCtxPushCurrent) ctxPushCurrent = nullptr;
    decltype(&cuCtxPopCurrent) ctxPopCurrent = nullptr;
    decltype(&cuCtxGetLimit) ctxGetLimit = nullptr;
    decltype(&cuCtxSetLimit) ctxSetLimit = nullptr;
    decltype(&cuCtxSynchronize) ctxSynchronize = nullptr;
    decltype(&cuMemGetInfo) memGetInfo = nullptr;
    decltype(&cuMemAlloc) memAlloc = nullptr;
    decltype(&cuMemFree) memFree = nullptr;
    decltype(&cuMemcpyHtoD) memcpyHtoD = nullptr;
    decltype(&cuMemcpyDtoH) memcpyDtoH = nullptr;
    decltype(&cuModuleLoadDataEx) moduleLoadDataEx = nullptr;
    decltype(&cuModuleUnload) moduleUnload = nullptr;
    decltype(&cuModuleGetFunction) moduleGetFunction = nullptr;
    decltype(&cuModuleGetGlobal) moduleGetGlobal = nullptr;
    decltype(&cuFuncSetAttribute) funcSetAttribute = nullptr;
    decltype(&cuLaunchKernel) launchKernel = nullptr;
    decltype(&cuLaunchCooperativeKernel) launchCooperativeKernel = nullptr;
    decltype(&cuEventCreate) eventCreate = nullptr;
    decltype(&cuEventDestroy) eventDestroy = nullptr;
    decltype(&cuEventRecord) eventRecord = nullptr;
    decltype(&cuEventElapsedTime) eventElapsedTime = nullptr;
    decltype(&cuDeviceCanAccessPeer) deviceCanAccessPeer = nullptr;
    decltype(&cuMemHostAlloc) memHostAlloc = nullptr;
    decltype(&cuMemFreeHost) memFreeHost = nullptr;
    decltype(&cuMemHostGetDevicePointer) memHostGetDevicePointer = nullptr;
    decltype(&cuMemcpyHtoDAsync) memcpyHtoDAsync = nullptr;
    decltype(&cuMemcpyDtoHAsync) memcpyDtoHAsync = nullptr;
    decltype(&cuMemcpyDtoDAsync) memcpyDtoDAsync = nullptr;
    decltype(&cuStreamCreate) streamCreate = nullptr;
    decltype(&cuStreamDestroy) streamDestroy = nullptr;
    decltype(&cuStreamSynchronize) streamSynchronize = nullptr;
    decltype(&cuOccupancyMaxActiveBlocksPerMultiprocessor) occupancy = nullptr;

    /// These may be null unless `hasViews`. Only textures and tensor maps need them.
    decltype(&cuArray3DCreate) array3DCreate = nullptr;
    decltype(&cuArrayDestroy) arrayDestroy = nullptr;
    decltype(&cuMemcpy3D) memcpy3D = nullptr;
    decltype(&cuTexObjectCreate) texObjectCreate = nullptr;
    decltype(&cuTexObjectDestroy) texObjectDestroy = nullptr;
    decltype(&cuSurfObjectCreate) surfObjectCreate = nullptr;
    decltype(&cuSurfObjectDestroy) surfObjectDestroy = nullptr;
    decltype(&cuTensorMapEncodeTiled) tensorMapEncodeTiled = nullptr;
    bool hasViews = false;

    /// These may be null unless `hasLinker`. Only kernels that call the device runtime need them.
    decltype(&cuLinkCreate) linkCreate = nullptr;
    decltype(&cuLinkAddData) linkAddData = nullptr;
    decltype(&cuLinkComplete) linkComplete = nullptr;
    decltype(&cuLinkDestroy) linkDestroy = nullptr;
    bool hasLinker = false;

    /// Null before CUDA 12.4, whose headers do not declare it either.
    CUresult (*funcGetParamInfo)(CUfunction, std::size_t index, std::size_t *offset,
                                 std::size_t *size) = nullptr;
};

} // namespace warpglass::cuda
