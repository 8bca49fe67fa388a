#pragma once

#include "core/runtime/ProgramMemory.h"
#include "core/runtime/Recorder.h"
#include "core/sim/LoadedModule.h"

namespace warpglass::runtime {

/// A fat binary's code on one device.
struct LoadedBinary
{
    std::unique_ptr<sim::LoadedModule> optimised;
    std::optional<Result<std::unique_ptr<sim::LoadedModule>>> debug; ///< Once it has been asked for.
    std::map<std::string, TrackedMemory *> variables;                ///< By symbol.
};

/// What nvcc's code registers as a program starts: one source's device code, or with `-rdc` all that was
/// linked.
struct FatBinary
{
    std::vector<std::string> unitIds;
    std::vector<protocol::CompiledUnit> units; ///< Read when they are first needed.
    std::map<std::string, void **>
        managedPointers; ///< Through which the host reaches each `__managed__` variable.
    std::map<std::string, TrackedMemory *> managedVariables; ///< All devices share them.
    std::map<int, LoadedBinary> devices;
};

/// A pointer among a kernel's parameters, or inside one of them.
struct PointerField
{
    std::string name; ///< "x", or "m.elements". Empty if there is no debug information.
    std::size_t parameter = 0;
    std::size_t offset = 0;
    Type element;
};

struct RegisteredKernel
{
    FatBinary *binary = nullptr;
    std::string symbol;
    std::optional<std::uint32_t> dynamicSharedLimit; ///< From cudaFuncSetAttribute().
    bool allowsLargeClusters = false;                ///< Likewise.

    // These are set by Modules::kernel().
    std::optional<std::size_t> unit;
    KernelInfo info;
    std::vector<std::size_t> parameterBytes;
    std::vector<PointerField> pointers;
    std::optional<Dim3> requiredCluster;

    const Compilation &compilation() const { return binary->units[*unit].compilation; }
};

/// The program's device code. Nothing is loaded until it is used.
class Modules
{
public:
    Modules(ProgramMemory &memory, Recorder &recorder, std::string mainSource)
        : m_memory(memory)
        , m_recorder(recorder)
        , m_mainSource(std::move(mainSource))
    {}

    FatBinary &addBinary() { return m_binaries.emplace_back(); }
    void addKernel(FatBinary &binary, const void *hostFunction, const char *symbol);
    void addVariable(FatBinary &binary, const void *hostVariable, const char *symbol);

    /// Null if the function is no kernel. A failure, here and below, means that the program cannot go on.
    Result<RegisteredKernel *> kernel(const void *hostFunction, int device);

    /// Null if the address is not that of a `__device__`, `__constant__` or `__managed__` variable.
    Result<TrackedMemory *> variable(const void *hostVariable, int device);

    /// Whether this is the host's placeholder for a variable on the device.
    bool isPlaceholder(const void *address) const { return m_variables.contains(address); }

    Result<LoadedBinary *> load(FatBinary &binary, int device);

    /// Fails if there is no `-G` build, which is no reason to stop.
    Result<sim::LoadedModule *> debugBuildOf(FatBinary &binary, int device);

    void setStackBytes(int device, std::uint32_t bytes);

    Result<> resetVariables(int device);

private:
    Result<> readUnits(FatBinary &binary);
    Result<std::unique_ptr<Allocation>> allocateVariable(const ptx::Variable &variable, FatBinary &binary,
                                                         int device);

    ProgramMemory &m_memory;
    Recorder &m_recorder;
    std::string m_mainSource;
    std::deque<FatBinary> m_binaries;
    std::deque<RegisteredKernel> m_kernels;
    std::unordered_map<const void *, RegisteredKernel *> m_kernelsByFunction;
    std::map<const void *, std::pair<FatBinary *, std::string>> m_variables;
    std::map<int, std::uint32_t> m_stackBytes;
};

} // namespace warpglass::runtime
