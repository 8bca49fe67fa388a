#pragma once

#include "core/runtime/Modules.h"

namespace warpglass::runtime {

/// While it lasts, the simulator's findings call memory by the parameters that point to it. It then explains
/// them in the host's terms.
class LaunchArguments
{
public:
    LaunchArguments(const RegisteredKernel &kernel, const KernelCall &call, const HostCall &hostCall,
                    ProgramMemory &memory, const Modules &modules);
    LaunchArguments(const LaunchArguments &) = delete;
    ~LaunchArguments();

    /// Adds the host's name for the memory, where it was allocated, and a cure if the host code suggests one.
    /// To be called before the launch's accesses are committed.
    void explain(Finding &finding) const;

private:
    std::uint64_t valueOf(const PointerField &field) const;
    std::optional<std::string> nameHostPointer(std::uint64_t address) const;
    std::string hostPointerText(const PointerField *field) const;
    std::string cureFor(FindingKind kind, const TrackedMemory &memory) const;

    const RegisteredKernel &m_kernel;
    const KernelCall &m_call;
    const HostCall &m_hostCall;
    ProgramMemory &m_memory;
    const Modules &m_modules;
    std::vector<std::pair<const PointerField *, TrackedMemory *>> m_renamed;
};

} // namespace warpglass::runtime
