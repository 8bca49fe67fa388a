#pragma once

#include "core/client/Client.h"
#include "core/client/Stopping.h"
#include "core/experiment/Background.h"
#include "core/experiment/Binding.h"
#include "core/experiment/Defaults.h"
#include "core/experiment/FillCache.h"
#include "core/experiment/RunRecord.h"
#include "core/experiment/Suppressions.h"

namespace warpglass::experiment {

struct RunOptions
{
    std::optional<DeviceId> device;                   ///< Empty takes the best GPU, else the simulator.
    unsigned hostThreads = 0;                         ///< For the simulator. 0 takes one for each core.
    std::optional<std::chrono::milliseconds> timeout; ///< For the kernels alone.
    Defaults defaults = Defaults::LaunchSite;
    Analyses analyses;                 ///< These need the simulator, which an empty `device` then stands for.
    bool checksWhereSimulated = false; ///< Adds the check if the device turns out to be the simulator.
    bool picturesWhereSimulated = false; ///< The same for the profile and the trace.
    std::optional<TimingPlan>
        timing; ///< Once a GPU's run has come out right, times it. See JobOutcome::timing.
    /// Unless this is set, comments silence nothing either.
    std::optional<std::vector<Suppression>> suppressions;
};

/// Compiles and runs experiments for the window and the command line alike. No call waits.
///
/// Each call takes a stop token. Work whose token is stopped ends early, or never begins, with
/// ErrorCode::Stopped: stop the token of a request that a newer one has made stale.
///
/// The futures of bind() and run() report progress as runInBackground() describes.
class Runner
{
public:
    explicit Runner(client::ClientOptions options = {});

    /// Uses the compiler, the GPUs and the link of `shared`. Its simulator and its fills are its own.
    explicit Runner(const client::Client &shared);

    /// Stops its work, and ends the workers that it shares with nobody.
    ~Runner();

    /// The devices where runs take place. It asks anew each time, once any run has ended.
    QFuture<Result<MachineInfo>> machine();

    /// The NVRTCs of this computer, newest first. Fails, saying what to install, if there is none.
    QFuture<Result<std::vector<CompilerInfo>>> compilers();

    /// Never waits for a run. An unchanged request is answered from the last result.
    QFuture<Result<std::shared_ptr<const Compilation>>> compile(CompileRequest request,
                                                                std::stop_token stop = {});

    /// The inputs that run() would use, and what is wrong with them. Unchanged fills are not made again.
    /// It adds no defaults: pass what withDefaults() gives.
    QFuture<Binding> bind(Experiment experiment, std::shared_ptr<const Compilation> compilation,
                          DeviceInfo device, std::stop_token stop = {});

    /// Compiles, binds, runs and checks the expectations. Runs take turns.
    QFuture<RunRecord> run(Experiment experiment, RunOptions options, std::stop_token stop = {});

    /// Calls `work(client, fills, progress)` on another thread, where it may wait. It must own all else that
    /// it uses. This is how anything that is made of several runs, or of other requests, is built.
    template <class Work>
    auto perform(std::stop_token stop, Work work)
    {
        using Outcome = std::invoke_result_t<Work, client::Client &, FillCache &, const Progress &>;
        return runInBackground<Outcome>(
            m_pool, std::move(stop), [this, work = std::move(work)](const Progress &progress) {
                const client::EitherStop either(progress.stop, m_closing.get_token());
                return work(m_client, m_fills, Progress{either.token(), progress.report});
            });
    }

    /// For requests that are no part of an experiment.
    client::Client &client() { return m_client; }

private:
    client::Client m_client;
    FillCache m_fills;
    std::stop_source m_closing;
    QThreadPool m_pool;
};

/// A device, and what code for it is compiled for.
struct TargetDevice
{
    DeviceInfo info;
    CompileTarget target;
};

/// Chooses as chooseDevice() does, unless the machine is an error.
Result<TargetDevice> chooseTarget(const Result<MachineInfo> &machine, const std::optional<DeviceId> &wanted);

/// The same on the machine that the client remembers. It waits.
Result<TargetDevice> chooseTarget(client::Client &client, const std::optional<DeviceId> &wanted,
                                  std::stop_token stop);

/// What Runner::run() compiles, for one who wants the same compilation sooner.
CompileRequest compileRequestFor(const Experiment &experiment, CompileTarget target);

} // namespace warpglass::experiment
