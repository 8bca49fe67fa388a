#pragma once

#include "core/cuda/DriverApi.h"

#include <array>
#include <memory>
#include <vector>

namespace warpglass::cuda {

/// One GPU's primary context, retained for as long as anything made in it lives.
class PrimaryContext
{
public:
    static Result<std::shared_ptr<PrimaryContext>> retain(const DriverApi &api, int ordinal);

    PrimaryContext(const DriverApi &api, CUdevice device, CUcontext handle);
    PrimaryContext(const PrimaryContext &) = delete;
    PrimaryContext &operator=(const PrimaryContext &) = delete;
    ~PrimaryContext();

private:
    friend class CurrentContext;

    DriverApi m_api;
    CUdevice m_device;
    CUcontext m_handle;
};

/// Makes a context the thread's current one for a scope, and then restores the one before.
///
/// The driver acts on whichever context is current. Entry points are reached only through this class, so a
/// call cannot land on the wrong GPU, nor disturb a program that uses CUDA itself.
class CurrentContext
{
public:
    explicit CurrentContext(const PrimaryContext &context);
    CurrentContext(const CurrentContext &) = delete;
    CurrentContext &operator=(const CurrentContext &) = delete;
    ~CurrentContext();

    const DriverApi *operator->() const { return &m_api; }

private:
    const DriverApi &m_api;
    bool m_pushed;
};

/// Owns a handle of the driver's, and destroys it in its own context with the entry point `Destroy`.
template <class Raw, auto Destroy>
class Handle
{
public:
    Handle(std::shared_ptr<PrimaryContext> context, Raw raw)
        : m_context(std::move(context))
        , m_raw(raw)
    {}
    Handle(Handle &&) noexcept = default;
    Handle &operator=(Handle &&) = delete;

    ~Handle()
    {
        if (m_context) {
            const CurrentContext driver(*m_context);
            (driver.operator->()->*Destroy)(m_raw);
        }
    }

    Raw get() const { return m_raw; }

private:
    std::shared_ptr<PrimaryContext> m_context;
    Raw m_raw;
};

using MemoryHandle = Handle<CUdeviceptr, &DriverApi::memFree>;
using ModuleHandle = Handle<CUmodule, &DriverApi::moduleUnload>;
using EventHandle = Handle<CUevent, &DriverApi::eventDestroy>;
using StreamHandle = Handle<CUstream, &DriverApi::streamDestroy>;
using PinnedHandle = Handle<void *, &DriverApi::memFreeHost>;

/// What the driver needs in order to compile PTX as NVRTC would have.
struct PtxOptions
{
    bool debug = false;
    std::optional<int> maxRegisters;
};

/// The same as the driver's compiler and linker take it, with room for their errors.
struct JitOptions
{
    explicit JitOptions(PtxOptions ptx);
    JitOptions(const JitOptions &) = delete;

    std::array<char, 1024> log{};
    std::vector<CUjit_option> names{CU_JIT_ERROR_LOG_BUFFER};
    std::vector<void *> values{log.data()};
};

/// Loads a cubin, or PTX that ends with a zero byte.
Result<ModuleHandle> loadCode(const std::shared_ptr<PrimaryContext> &context, const void *code,
                              PtxOptions ptx = {});

Result<EventHandle> createEvent(const std::shared_ptr<PrimaryContext> &context);
Result<StreamHandle> createStream(const std::shared_ptr<PrimaryContext> &context);

/// Host memory that the GPU can reach by itself.
Result<PinnedHandle> allocatePinned(const std::shared_ptr<PrimaryContext> &context, std::size_t bytes);

} // namespace warpglass::cuda
