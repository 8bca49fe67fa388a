#pragma once

#include "core/client/Client.h"
#include "core/experiment/Binding.h"
#include "core/experiment/Defaults.h"
#include "core/experiment/FillCache.h"
#include "core/experiment/RunRecord.h"

#include <QFuture>
#include <QPromise>
#include <QThreadPool>

#include <utility>

namespace warpglass::experiment {

struct RunOptions
{
    std::optional<DeviceId> device;                   ///< Empty takes the best GPU, else the simulator.
    unsigned hostThreads = 0;                         ///< For the simulator. 0 takes one for each core.
    std::optional<std::chrono::milliseconds> timeout; ///< For the kernels alone.
    Defaults defaults = Defaults::LaunchSite;
    Analyses analyses;                 ///< These need the simulator, which an empty `device` then stands for.
    bool checksWhereSimulated = false; ///< Adds the check if the device turns out to be the simulator.
    std::optional<TimingPlan>
        timing; ///< Once a GPU's run has come out right, times it. See LaunchOutcome::timing.
};

/// Compiles and runs experiments for the window and the command line alike. No call waits.
///
/// Each call takes a stop token. Work whose token is stopped ends early, or never begins, with
/// ErrorCode::Stopped: stop the token of a request that a newer one has made stale.
///
/// The futures of bind() and run() report progress with a text, in a range that moves on with each step.
class Runner
{
public:
    explicit Runner(client::ClientOptions options = {});

    /// Stops all work and ends the workers.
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
        const auto promise = std::make_shared<QPromise<Outcome>>();
        promise->start();
        const auto report = [promise, lastBase = 0](int base, int value, const QString &what) mutable {
            if (std::exchange(lastBase, base) != base) {
                promise->setProgressRange(base - 1, base + stepsPerTask);
            }
            promise->setProgressValueAndText(value, what);
        };
        start(std::move(stop), report, [this, promise, work = std::move(work)](const Progress &progress) {
            promise->addResult(work(m_client, m_fills, progress));
            promise->finish();
        });
        return promise->future();
    }

    /// For requests that are no part of an experiment.
    client::Client &client() { return m_client; }

private:
    static constexpr int stepsPerTask = 1000;
    using Reporter = std::function<void(int base, int value, const QString &what)>;

    void start(std::stop_token stop, Reporter reporter, std::function<void(const Progress &)> work);

    client::Client m_client;
    FillCache m_fills;
    std::stop_source m_closing;
    QThreadPool m_pool;
};

/// What Runner::run() compiles, for one who wants the same compilation sooner.
CompileRequest compileRequestFor(const Experiment &experiment, CompileTarget target);

} // namespace warpglass::experiment
