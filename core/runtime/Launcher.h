#pragma once

#include "core/analysis/notes/DeviceCallCheck.h"
#include "core/analysis/notes/FormatCheck.h"
#include "core/analysis/races/RaceCheck.h"
#include "core/runtime/LaunchTimes.h"
#include "core/runtime/Snapshots.h"
#include "core/runtime/StreamOperation.h"
#include "core/runtime/checks/AccessObserver.h"
#include "core/runtime/checks/DebugPass.h"

namespace warpglass::runtime {

class LaunchArguments;
class Runtime;

struct LaunchRequest
{
    const void *function = nullptr;
    Dim3 grid;
    Dim3 block;
    std::size_t sharedBytes = 0;
    void **arguments = nullptr;
    bool isCooperative = false;
    std::optional<Dim3> cluster;
};

inline Dim3 extentOf(dim3 extent)
{
    return {extent.x, extent.y, extent.z};
}

/// Runs kernels on the simulator, under the checks.
class Launcher
{
public:
    explicit Launcher(Runtime &runtime);

    /// Checks the launch as a GPU's driver would, and copies its arguments.
    ApiResult<StreamOperation> prepare(const LaunchRequest &request);

    /// For each line whose launches the `-G` build has not covered whole.
    std::vector<Finding> sampledNotes() const;

    /// Before memory is freed.
    void forget(const TrackedMemory &memory) { m_races.freeing(memory.address); }

private:
    /// The launches of one kernel from one place.
    struct LaunchLine
    {
        std::uint32_t index = 0;
        std::uint64_t rounds = 0;
        double lastMilliseconds = 0;
        DebugCoverage coverage;
        bool isLibrarysOwn = false;
    };

    ApiResult<> checkShape(const RegisteredKernel &kernel, const LaunchRequest &request) const;
    void run(const RegisteredKernel &kernel, KernelCall call, OperationContext &context);
    JobOutcome runChecked(const RegisteredKernel &kernel, const KernelCall &call, LaunchLine &line,
                          int device);
    JobOutcome runWithDebugBuild(const RegisteredKernel &kernel, const sim::Kernel &decoded,
                                 const KernelCall &call, LaunchLine &line, int device);
    JobOutcome runPlain(const RegisteredKernel &kernel, KernelCall &call, const LaunchLine &line, int device);
    void noteUnestimated(const OperationContext &context);
    void report(JobOutcome outcome, LaunchId id, const LaunchArguments &arguments,
                const OperationContext &context);

    Runtime &m_runtime;
    Snapshots m_snapshots;
    DebugPass m_debugPass;
    LaunchTimes m_times;
    std::map<const HostCall *, LaunchLine> m_lines;

    // These watch every launch's real build.
    analysis::FindingCollector m_findings;
    AccessObserver m_accesses;
    analysis::RaceCheck m_races{m_findings};
    analysis::FormatCheck m_formats{m_findings};
    analysis::DeviceCallCheck m_deviceCalls{m_findings};
    sim::ObserverList m_observers;
};

} // namespace warpglass::runtime
