#include "core/cuda/GpuModule.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/cuda/Faults.h"
#include "core/cuda/GpuMemory.h"
#include "core/cuda/PrintfGuard.h"
#include "core/cuda/StackLimit.h"
#include "core/platform/OutputCapture.h"

#include <fmt/format.h>

namespace warpglass::cuda {
namespace {

CUresult queueKernel(const CurrentContext &driver, CUfunction kernel, const KernelCall &call)
{
    std::vector<void *> arguments =
        mapped(call.arguments, [](const std::vector<std::byte> &argument) -> void * {
            return const_cast<std::byte *>(argument.data());
        });
    const auto &[grid, block, sharedBytes] = call.shape;
    if (call.cooperative) {
        return driver->launchCooperativeKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                               sharedBytes, nullptr, arguments.data());
    }
    return driver->launchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes,
                                nullptr, arguments.data(), nullptr);
}

class DriverModule : public GpuModule
{
public:
    struct Parts
    {
        std::shared_ptr<PrimaryContext> context;
        ModuleHandle module;
        EventHandle start;
        EventHandle end;
        bool canPrint = false;
        std::size_t printfRingBytes = 0;
        ModuleImage files; ///< Only the names of the user's files.
        std::optional<std::uint32_t> stackBytes;
    };

    explicit DriverModule(Parts parts)
        : m_parts(std::move(parts))
    {
        if (m_parts.canPrint) {
            m_printfCalls = DriverModule::variable(printfCounterSymbol).value_or(nullptr);
        }
        if (m_parts.stackBytes) {
            m_stackLimit.emplace(m_parts.context, *m_parts.stackBytes);
        }
    }

    Result<std::vector<std::size_t>> parameterSizes(const std::string &kernelSymbol) override
    {
        const CurrentContext driver(*m_parts.context);
        const auto kernel = findKernel(driver, kernelSymbol);
        WARPGLASS_TRY(kernel);
        if (driver->funcGetParamInfo == nullptr) {
            return fail(ErrorCode::Unsupported, "This driver cannot list a kernel's parameters.",
                        "Install driver 550 or later.");
        }
        std::vector<std::size_t> sizes;
        std::size_t offset = 0;
        std::size_t size = 0;
        while (driver->funcGetParamInfo(*kernel, sizes.size(), &offset, &size) == CUDA_SUCCESS) {
            sizes.push_back(size);
        }
        return sizes;
    }

    Result<std::unique_ptr<Allocation>> variable(const std::string &symbol) override
    {
        const CurrentContext driver(*m_parts.context);
        CUdeviceptr start = 0;
        std::size_t size = 0;
        const CUresult status = driver->moduleGetGlobal(&start, &size, m_parts.module.get(), symbol.c_str());
        WARPGLASS_TRY(driver->check(status, "find the variable " + quotedText(symbol)));
        return allocationAt(std::make_shared<Staging>(m_parts.context), start, size);
    }

    Result<LaunchOutcome> launch(const KernelCall &call, std::stop_token /*halt*/) override
    {
        const CurrentContext driver(*m_parts.context);
        const auto kernel = kernelFor(driver, call);
        WARPGLASS_TRY(kernel);
        if (!m_parts.canPrint) {
            return outcomeOf(call.id, driver, runTimed(driver, *kernel, call), {});
        }
        const auto capture = platform::OutputCapture::begin();
        WARPGLASS_TRY(capture);
        WARPGLASS_TRY(resetPrinting());
        const CUresult status = runTimed(driver, *kernel, call);
        return outcomeOf(call.id, driver, status, (*capture)->printed());
    }

    Result<> queue(const KernelCall &call) override
    {
        const CurrentContext driver(*m_parts.context);
        const auto kernel = kernelFor(driver, call);
        WARPGLASS_TRY(kernel);
        return driver->check(queueKernel(driver, *kernel, call), "launch the kernel");
    }

    Result<std::uint32_t> residentBlocks(const KernelCall &call) override
    {
        const CurrentContext driver(*m_parts.context);
        const auto kernel = kernelFor(driver, call);
        WARPGLASS_TRY(kernel);
        int blocks = 0;
        const auto threads = static_cast<int>(call.shape.block.volume());
        WARPGLASS_TRY(driver->check(driver->occupancy(&blocks, *kernel, threads, call.shape.sharedBytes),
                                    "work out the occupancy"));
        return blocks;
    }

    bool canPrint() const override { return m_parts.canPrint; }

    Result<> resetPrinting() override
    {
        return m_printfCalls ? m_printfCalls->write(std::array<std::byte, sizeof maxPrintfCalls>{})
                             : Result<>();
    }

private:
    Result<CUfunction> kernelFor(const CurrentContext &driver, const KernelCall &call)
    {
        auto kernel = findKernel(driver, call.symbol);
        WARPGLASS_TRY(kernel);
        WARPGLASS_TRY(allowSharedBytes(driver, *kernel, call.shape.sharedBytes));
        WARPGLASS_TRY(m_stackLimit ? m_stackLimit->raise() : Result<>());
        return kernel;
    }

    Result<CUfunction> findKernel(const CurrentContext &driver, const std::string &symbol) const
    {
        CUfunction kernel = nullptr;
        const CUresult status = driver->moduleGetFunction(&kernel, m_parts.module.get(), symbol.c_str());
        WARPGLASS_TRY(driver->check(status, "find the kernel " + quotedText(symbol)));
        return kernel;
    }

    /// A kernel has to opt in to more than 48 KiB, static and dynamic together.
    static Result<> allowSharedBytes(const CurrentContext &driver, CUfunction kernel, std::uint32_t bytes)
    {
        if (bytes == 0) {
            return {};
        }
        const CUresult status = driver->funcSetAttribute(
            kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes));
        if (status == CUDA_ERROR_INVALID_VALUE) {
            return fail(ErrorCode::BadLaunch,
                        fmt::format("The GPU cannot give this kernel {} of dynamic shared memory.",
                                    bytesText(bytes)));
        }
        return driver->check(status, "reserve shared memory");
    }

    CUresult runTimed(const CurrentContext &driver, CUfunction kernel, const KernelCall &call) const
    {
        driver->eventRecord(m_parts.start.get(), nullptr);
        const CUresult queued = queueKernel(driver, kernel, call);
        driver->eventRecord(m_parts.end.get(), nullptr);
        const CUresult ran = driver->ctxSynchronize();
        return ran != CUDA_SUCCESS ? ran : queued;
    }

    Result<LaunchOutcome> outcomeOf(LaunchId launch, const CurrentContext &driver, CUresult status,
                                    platform::OutputCapture::Printed printed) const
    {
        LaunchOutcome outcome{.output = std::move(printed.output)};
        outcome.outputCut = printed.isCut || wasCut(outcome.output);
        if (auto fault = faultOf(status, printed.errors, m_parts.files)) {
            outcome.end = LaunchEnd::Faulted;
            fault->launch = launch;
            outcome.findings.push_back(std::move(*fault));
            return outcome;
        }
        WARPGLASS_TRY(driver->check(status, "launch the kernel"));
        float milliseconds = 0;
        WARPGLASS_TRY(
            driver->check(driver->eventElapsedTime(&milliseconds, m_parts.start.get(), m_parts.end.get()),
                          "time the kernel"));
        outcome.milliseconds = milliseconds;
        return outcome;
    }

    bool wasCut(std::string_view output) const
    {
        if (!m_parts.canPrint) {
            return false;
        }
        if (!m_printfCalls) {
            return fillsPrintfRing(output, m_parts.printfRingBytes);
        }
        // A fault leaves the counter unreadable.
        std::uint64_t calls = 0;
        const bool counted = m_printfCalls->read(std::as_writable_bytes(std::span(&calls, 1))).has_value();
        const std::uint64_t allowed = printfCallsFitting(m_parts.printfRingBytes);
        return counted ? calls > allowed
                       : static_cast<std::uint64_t>(std::ranges::count(output, '\n')) >= allowed;
    }

    Parts m_parts;
    std::unique_ptr<Allocation> m_printfCalls; ///< Null unless printf is guarded.
    std::optional<StackLimit> m_stackLimit;
};

bool canPrint(const ModuleImage &image)
{
    const std::string_view cubin(reinterpret_cast<const char *>(image.cubin.data()), image.cubin.size());
    const std::string_view code = cubin.empty() ? image.ptx : cubin;
    return contains(code, "vprintf") || contains(code, "__assertfail");
}

/// Returns the size that the ring then has. The driver refuses once a kernel has printed, or if memory is
/// short.
Result<std::size_t> enlargePrintfRing(const PrimaryContext &context)
{
    const CurrentContext driver(context);
    driver->ctxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, wantedPrintfRingBytes);
    std::size_t bytes = 0;
    WARPGLASS_TRY(driver->check(driver->ctxGetLimit(&bytes, CU_LIMIT_PRINTF_FIFO_SIZE),
                                "read the size of printf's buffer"));
    return bytes;
}

/// Links relocatable code with the device runtime. PTX includes its zero byte.
Result<ModuleHandle> loadLinked(const std::shared_ptr<PrimaryContext> &context, CUjitInputType type,
                                std::span<const std::byte> code, std::span<const std::byte> deviceRuntime,
                                PtxOptions ptx)
{
    const CurrentContext driver(*context);
    if (!driver->hasLinker) {
        return fail(ErrorCode::Unsupported,
                    "The kernel needs the device runtime, which this driver cannot link.");
    }
    constexpr std::string_view action = "link the device runtime";
    CUlinkState state = nullptr;
    JitOptions options(ptx);
    WARPGLASS_TRY(driver->check(
        driver->linkCreate(options.names.size(), options.names.data(), options.values.data(), &state),
        action));
    const std::unique_ptr<CUlinkState_st, decltype(driver->linkDestroy)> linker(state, driver->linkDestroy);
    for (const auto &[kind, input] :
         {std::pair(type, code), std::pair(CU_JIT_INPUT_LIBRARY, deviceRuntime)}) {
        WARPGLASS_TRY(driver->check(driver->linkAddData(state, kind, const_cast<std::byte *>(input.data()),
                                                        input.size(), nullptr, 0, nullptr, nullptr),
                                    action));
    }
    void *cubin = nullptr;
    std::size_t bytes = 0;
    WARPGLASS_TRY(driver->check(driver->linkComplete(state, &cubin, &bytes), action));
    return loadCode(context, cubin);
}

Result<ModuleHandle> loadImage(const std::shared_ptr<PrimaryContext> &context, const ModuleImage &image,
                               std::uint64_t printfCalls)
{
    const PtxOptions options{.debug = contains(image.ptx, ", debug\n"), .maxRegisters = image.maxRegisters};
    const auto load = [&](CUjitInputType type, std::span<const std::byte> code, PtxOptions ptx) {
        return image.deviceRuntime.empty()
                   ? loadCode(context, code.data(), ptx)
                   : loadLinked(context, type, code, std::as_bytes(std::span(image.deviceRuntime)), ptx);
    };
    const auto loadPtx = [&](const std::string &ptx) {
        return load(CU_JIT_INPUT_PTX, std::as_bytes(std::span(ptx.c_str(), ptx.size() + 1)), options);
    };
    if (const std::string guarded = withGuardedPrintf(image.ptx, printfCalls); !guarded.empty()) {
        // A driver that is older than the compiler refuses its PTX, and gets the cubin.
        if (auto module = loadPtx(guarded)) {
            return module;
        }
    }
    return image.cubin.empty() ? loadPtx(image.ptx) : load(CU_JIT_INPUT_CUBIN, image.cubin, {});
}

} // namespace

Result<std::unique_ptr<Module>> loadModule(const std::shared_ptr<PrimaryContext> &context,
                                           const ModuleImage &image)
{
    const bool prints = canPrint(image);
    const Result<std::size_t> ringBytes = prints ? enlargePrintfRing(*context) : 0;
    WARPGLASS_TRY(ringBytes);
    auto module = loadImage(context, image, printfCallsFitting(*ringBytes));
    WARPGLASS_TRY(module);
    auto start = createEvent(context);
    WARPGLASS_TRY(start);
    auto end = createEvent(context);
    WARPGLASS_TRY(end);
    return std::make_unique<DriverModule>(
        DriverModule::Parts{context,
                            std::move(*module),
                            std::move(*start),
                            std::move(*end),
                            prints,
                            *ringBytes,
                            {.sourceName = image.sourceName, .headerNames = image.headerNames},
                            image.stackBytes});
}

} // namespace warpglass::cuda
