#pragma once

#include "core/model/Compilation.h"
#include "core/sim/LoadedModule.h"
#include "tests/support/Suite.h"

#include <numeric>

namespace warpglass::test {

/// A buffer for a kernel's pointer. It is copied in before a launch and back after it.
struct RigArgument
{
    template <class T>
    RigArgument(std::vector<T> &buffer, std::string bufferName = "data")
        : name(std::move(bufferName))
        , elementBytes(sizeof(T))
        , storage(std::as_writable_bytes(std::span(buffer)))
    {}

    /// A value, for any other parameter.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    RigArgument(const T &value)
        : bytes(std::as_bytes(std::span(&value, 1)).begin(), std::as_bytes(std::span(&value, 1)).end())
    {}

    std::string name;
    std::size_t elementBytes = 0;
    std::span<std::byte> storage;
    std::vector<std::byte> bytes;
};

/// A module on a simulator of its own. A run fails if it changes the host's memory next to a buffer.
class Rig
{
public:
    explicit Rig(const Result<ModuleImage> &image);

    Result<LaunchOutcome> run(const std::string &kernel, LaunchShape shape,
                              const std::vector<RigArgument> &arguments);

    sim::LoadedModule &module() { return **m_module; }

    bool cooperative = false;
    unsigned hostThreads = 2;
    std::stop_token halt;
    sim::Observer *observer = nullptr;
    sim::LoweringOptions lowering; ///< Without an observer.

private:
    Result<LaunchOutcome> launchAsLowered(const KernelCall &call);

    sim::Memory m_memory;
    Result<std::unique_ptr<sim::LoadedModule>> m_module;
};

/// What NVRTC makes of a source, without the signatures that take the Compiler most of its time. There is a
/// cubin only for a GPU.
Result<ModuleImage> compiledFor(const DeviceInfo &device, const SourceFile &source,
                                const CompileOptions &options);

/// For the simulator. The text's first line is line 1, and its kernels become `extern "C"`.
Result<ModuleImage> cudaModule(const std::string &text, const CompileOptions &options = {});

/// A file of tests/sim/kernels.
SourceFile kernelFile(const std::string &name);

/// The number of the line that ends in a comment of just these words.
int lineMarked(const SourceFile &source, const std::string &mark);

/// Lane by lane, and then each instruction set that this processor has, interpreted and compiled.
std::vector<sim::LoweringOptions> waysToRun();

/// A module of what follows the usual PTX header.
ModuleImage ptxModule(const std::string &text);

template <class T>
std::vector<T> iota(std::size_t count, T first = 0)
{
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// "kind at line: message" for each finding, or else what troubleWith() says.
std::string findingsOf(const Result<LaunchOutcome> &outcome);

/// Nothing if the launch finished without findings.
std::string troubleWith(const Result<LaunchOutcome> &outcome);

} // namespace warpglass::test

#define VERIFY_FINISHES(outcome) QCOMPARE(warpglass::test::troubleWith(outcome), "")
