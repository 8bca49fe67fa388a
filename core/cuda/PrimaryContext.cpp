#include "core/cuda/PrimaryContext.h"

#include <fmt/format.h>

#include <bit>

namespace warpglass::cuda {

Result<std::shared_ptr<PrimaryContext>> PrimaryContext::retain(const DriverApi &api, int ordinal)
{
    const std::string action = fmt::format("open GPU {}", ordinal);
    CUdevice device = 0;
    CUcontext handle = nullptr;
    WARPGLASS_TRY(api.check(api.deviceGet(&device, ordinal), action));
    WARPGLASS_TRY(api.check(api.primaryCtxRetain(&handle, device), action));
    return std::make_shared<PrimaryContext>(api, device, handle);
}

PrimaryContext::PrimaryContext(const DriverApi &api, CUdevice device, CUcontext handle)
    : m_api(api)
    , m_device(device)
    , m_handle(handle)
{}

PrimaryContext::~PrimaryContext()
{
    m_api.primaryCtxRelease(m_device);
}

CurrentContext::CurrentContext(const PrimaryContext &context)
    : m_api(context.m_api)
    , m_pushed(m_api.ctxPushCurrent(context.m_handle) == CUDA_SUCCESS)
{}

CurrentContext::~CurrentContext()
{
    if (CUcontext popped = nullptr; m_pushed) {
        m_api.ctxPopCurrent(&popped);
    }
}

JitOptions::JitOptions(PtxOptions ptx)
{
    const auto set = [this](CUjit_option option, std::size_t number) {
        names.push_back(option);
        values.push_back(std::bit_cast<void *>(number));
    };
    set(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size() - 1);
    if (ptx.debug) {
        set(CU_JIT_GENERATE_DEBUG_INFO, 1);
        set(CU_JIT_OPTIMIZATION_LEVEL, 0);
    }
    if (ptx.maxRegisters) {
        set(CU_JIT_MAX_REGISTERS, *ptx.maxRegisters);
    }
}

Result<ModuleHandle> loadCode(const std::shared_ptr<PrimaryContext> &context, const void *code,
                              PtxOptions ptx)
{
    JitOptions options(ptx);
    const CurrentContext driver(*context);
    CUmodule module = nullptr;
    const CUresult status = driver->moduleLoadDataEx(&module, code, options.names.size(),
                                                     options.names.data(), options.values.data());
    if (auto loaded = driver->check(status, "load the code on the GPU"); !loaded) {
        if (options.log.front() != '\0') {
            loaded.error().cause += fmt::format(" {}", options.log.data());
        }
        return fail(loaded.error());
    }
    return ModuleHandle(context, module);
}

Result<EventHandle> createEvent(const std::shared_ptr<PrimaryContext> &context)
{
    const CurrentContext driver(*context);
    CUevent event = nullptr;
    WARPGLASS_TRY(driver->check(driver->eventCreate(&event, CU_EVENT_DEFAULT), "create an event"));
    return EventHandle(context, event);
}

Result<StreamHandle> createStream(const std::shared_ptr<PrimaryContext> &context)
{
    const CurrentContext driver(*context);
    CUstream stream = nullptr;
    WARPGLASS_TRY(driver->check(driver->streamCreate(&stream, CU_STREAM_DEFAULT), "create a stream"));
    return StreamHandle(context, stream);
}

Result<PinnedHandle> allocatePinned(const std::shared_ptr<PrimaryContext> &context, std::size_t bytes)
{
    const CurrentContext driver(*context);
    void *start = nullptr;
    WARPGLASS_TRY(
        driver->check(driver->memHostAlloc(&start, bytes, CU_MEMHOSTALLOC_DEVICEMAP), "pin host memory"));
    return PinnedHandle(context, start);
}

} // namespace warpglass::cuda
