#pragma once

#include "core/estimate/BlockSample.h"
#include "core/runtime/ProgramMemory.h"
#include "core/runtime/WorkTime.h"
#include "core/runtime/checks/HostGuard.h"

namespace warpglass::runtime {

/// Estimates a program's launches. A small sample of a launch's blocks runs just before it, and is undone.
///
/// A launch that comes again with the same shape and arguments is estimated ever more rarely. So are all with
/// one shape, once a kernel has had many different arguments.
class LaunchTimes
{
public:
    LaunchTimes(const GpuProfile &profile, ProgramMemory &memory, HostGuard &guard)
        : m_memory(memory)
        , m_guard(guard)
        , m_estimator(profile)
    {}

    /// Empty if no block of the sample ran to its end.
    std::optional<WorkTime> timeOf(sim::LoadedModule &module, const KernelCall &call,
                                   const std::stop_token &halt);

private:
    struct KnownLaunch
    {
        std::uint64_t count = 0;
        std::optional<WorkTime> time;
    };

    struct KnownKernel
    {
        std::uint64_t samples = 0;
        std::map<std::string, KnownLaunch> launches;
    };

    std::optional<WorkTime> sample(sim::LoadedModule &module, const KernelCall &call,
                                   const std::stop_token &halt);

    ProgramMemory &m_memory;
    HostGuard &m_guard;
    estimate::Estimator m_estimator;
    std::map<std::pair<const sim::LoadedModule *, std::string>, KnownKernel> m_kernels;
};

} // namespace warpglass::runtime
