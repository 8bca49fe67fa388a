#pragma once

#include "core/client/ResultMemory.h"
#include "core/client/Worker.h"

namespace warpglass::client {

/// Runs jobs in a worker, and replaces it when a fault, a halt or a kill has cost it. Its calls wait.
class RunService
{
public:
    explicit RunService(ClientOptions options);

    /// Ends the workers. The next is started with these options.
    void reroute(ClientOptions options);

    Result<MachineInfo> machine(const std::stop_token &stop);
    Result<JobResult> run(const Job &job, std::optional<std::chrono::milliseconds> timeout,
                          const std::stop_token &stop);

    /// What the worker last listed.
    const std::optional<MachineInfo> &knownMachine() const { return m_machine; }

    /// Calls `use` with a worker with no reply pending, and gives its Result. If `use` leaves in the middle
    /// of anything but Worker::ask(), it must hang up.
    template <class Use>
    auto useWorker(const std::stop_token &stop, Use use) -> std::invoke_result_t<Use, Worker &>
    {
        using Outcome = std::invoke_result_t<Use, Worker &>;
        Outcome outcome = withWorker(m_worker, m_options, stop, [&](Worker &worker) {
            worker.takeSideRequestsFrom(m_sideRequests);
            return worker.dropPendingReply(stop) ? use(worker) : Outcome(failAsStopped());
        });
        m_lastUsed = Clock::now();
        if (!outcome && outcome.error().code == ErrorCode::DriverFailure && m_worker) {
            m_worker->hangUp();
        }
        return !outcome && stop.stop_requested() ? Outcome(failAsStopped()) : std::move(outcome);
    }

    /// Any thread may add to these. useWorker() sends them as it waits, and finishSideRequests() the rest.
    SideRequests &sideRequests() { return m_sideRequests; }

    /// Side requests never open a link, because that might take a GPU from someone who has a use for it.
    void finishSideRequests(const std::stop_token &stop);

    /// Replaces a lost worker, and warms a spare, once a result has been handed over.
    void prepareForNextRun();

    /// When the present link will have been idle for too long, if that is limited.
    std::optional<Clock::time_point> idleDeadline() const;

    /// Ends a link whose idleDeadline() has passed.
    void releaseIdleWorker();

private:
    Result<MachineInfo> listDevices(Worker &worker, const std::stop_token &stop);
    Result<> checkSameGpu(Worker &worker, const DeviceId &device, const std::stop_token &stop);
    Result<> addOwnSimulator(MachineInfo &machine, const std::stop_token &stop);
    bool simulatesHere(const Job &job) const;
    bool maySpare(const DeviceId &device) const;
    void closeLink(LinkState state);

    ClientOptions m_options;
    std::optional<MachineInfo> m_machine;
    bool m_hasOwnSimulator = false; ///< In m_machine, in place of a remote one.
    Clock::time_point m_lastUsed;
    SideRequests m_sideRequests;
    ResultMemory m_resultMemory;
    std::optional<DeviceId> m_spareDevice; ///< Of the last run that a spare could have served.
    std::unique_ptr<Worker> m_worker;
    std::unique_ptr<Worker> m_spare;
    std::unique_ptr<Worker> m_simulator;            ///< On this computer, while m_worker is on another.
    std::vector<std::unique_ptr<Worker>> m_exiting; ///< A GPU's process is slow to exit. Nobody need wait.
};

} // namespace warpglass::client
