#include "core/client/RunService.h"

#include "core/client/RunExchange.h"
#include "core/hardware/GpuProfiles.h"

namespace warpglass::client {

RunService::RunService(ClientOptions options)
    : m_options(std::move(options))
{}

void RunService::reroute(ClientOptions options)
{
    closeLink(LinkState::Closed);
    m_spare.reset();
    m_spareDevice.reset();
    m_machine.reset();
    m_hasOwnSimulator = false;
    m_options = std::move(options);
}

Result<MachineInfo> RunService::machine(const std::stop_token &stop)
{
    return useWorker(stop, [&](Worker &worker) { return listDevices(worker, stop); });
}

Result<MachineInfo> RunService::listDevices(Worker &worker, const std::stop_token &stop)
{
    Result<MachineInfo> machine = worker.ask<MachineInfo>(protocol::ListDevices{}, stop);
    WARPGLASS_TRY(machine);
    if (worker.isRemote()) {
        WARPGLASS_TRY(addOwnSimulator(*machine, stop));
    }
    worker.machine() = *machine;
    m_machine = *machine;
    return machine;
}

/// The worker that is made for other computers has no simulator.
Result<> RunService::addOwnSimulator(MachineInfo &machine, const std::stop_token &stop)
{
    m_hasOwnSimulator = m_options.simulateHere || !chooseDevice(machine, DeviceId::simulator());
    if (!m_hasOwnSimulator) {
        return {};
    }
    const auto here = withWorker(m_simulator, {.limits = m_options.limits}, stop, [&](Worker &worker) {
        return worker.dropPendingReply(stop) ? worker.ask<MachineInfo>(protocol::ListDevices{}, stop)
                                             : failAsStopped();
    });
    WARPGLASS_TRY(here);
    std::erase_if(machine.devices, [](const DeviceInfo &device) { return device.id.isSimulator(); });
    machine.devices.push_back(here->devices.back());
    return {};
}

/// A scheduler may give each new link another kind of GPU, which the job was not compiled for.
Result<> RunService::checkSameGpu(Worker &worker, const DeviceId &device, const std::stop_token &stop)
{
    if (!worker.isRemote() || worker.machine() || !m_machine || device.isSimulator()) {
        return {};
    }
    const MachineInfo before = *m_machine;
    const Result<MachineInfo> now = listDevices(worker, stop);
    WARPGLASS_TRY(now);
    const Result<DeviceInfo> gpu = chooseDevice(*now, device);
    WARPGLASS_TRY(gpu);
    if (gpu->computeCapability != chooseDevice(before, device).value_or(*gpu).computeCapability
        || now->driver < before.driver) {
        return fail(ErrorCode::NoDevice, "The link now leads to another kind of GPU: " + gpu->name + '.',
                    "Run again, to compile for it.");
    }
    return {};
}

/// The pictures rely on a trace in more ways than can be checked, so none is taken from another computer.
bool RunService::simulatesHere(const Job &job) const
{
    return !m_options.via.empty() && job.device.isSimulator()
           && (m_options.simulateHere || m_hasOwnSimulator || job.analyses.trace);
}

Result<JobResult> RunService::run(const Job &job, std::optional<std::chrono::milliseconds> timeout,
                                  const std::stop_token &stop)
{
    if (simulatesHere(job)) {
        auto result = withWorker(m_simulator, {.limits = m_options.limits}, stop, [&](Worker &worker) {
            return worker.dropPendingReply(stop) ? runJob(worker, job, nullptr, timeout, stop)
                                                 : failAsStopped();
        });
        return !result && stop.stop_requested() ? failAsStopped() : result;
    }
    ResultMemory *recycled = job.device.isSimulator() ? nullptr : &m_resultMemory;
    auto result = useWorker(stop, [&](Worker &worker) -> Result<JobResult> {
        WARPGLASS_TRY(checkSameGpu(worker, job.device, stop));
        return runJob(worker, job, recycled, timeout, stop);
    });
    m_resultMemory.endJob();
    if (maySpare(job.device)) {
        m_spareDevice = job.device;
    }
    return result;
}

void RunService::finishSideRequests(const std::stop_token &stop)
{
    Result<> served =
        fail(ErrorCode::NoDevice, "The remote GPU is not in use.", "The next run connects to it.");
    if (m_options.via.empty() || (m_worker && m_worker->isConnected())) {
        served = withWorker(m_worker, m_options, stop, [&](Worker &worker) -> Result<> {
            worker.takeSideRequestsFrom(m_sideRequests);
            worker.finishSideRequests(stop);
            return {};
        });
    }
    if (served && !stop.stop_requested()) {
        // Any that came meanwhile have a call of their own behind this one.
        return;
    }
    while (const std::optional<SideRequest> sideRequest = m_sideRequests.take()) {
        sideRequest->deliver(served ? failAsStopped() : fail(served.error()));
    }
}

void RunService::prepareForNextRun()
{
    if (m_worker && m_worker->isRemote() && !m_worker->isConnected()) {
        closeLink(LinkState::Closed);
    }
    std::erase_if(m_exiting, [](const auto &worker) { return worker->hasEnded(); });
    if (!m_spareDevice) {
        return;
    }
    if (m_worker && !m_worker->isConnected()) {
        m_exiting.push_back(std::move(m_worker));
    }
    if (!m_worker) {
        m_worker = std::move(m_spare);
    }
    // One at a time: the driver makes a process that opens a GPU hold up the others.
    std::unique_ptr<Worker> &vacancy = m_worker ? m_spare : m_worker;
    if (!vacancy) {
        vacancy = Worker::start(m_options, {}).value_or(nullptr);
        if (vacancy) {
            std::ignore = vacancy->post(protocol::OpenDevice{*m_spareDevice});
        }
    }
}

std::optional<Clock::time_point> RunService::idleDeadline() const
{
    if (!m_worker || !m_worker->isRemote() || !m_options.idleLimit) {
        return std::nullopt;
    }
    return m_lastUsed + *m_options.idleLimit;
}

void RunService::releaseIdleWorker()
{
    if (idleDeadline().value_or(Clock::time_point::max()) <= Clock::now()) {
        closeLink(LinkState::GivenBack);
    }
}

void RunService::closeLink(LinkState state)
{
    const bool wasRemote = m_worker && m_worker->isRemote();
    m_worker.reset();
    if (wasRemote && m_options.onLinkState) {
        m_options.onLinkState(state);
    }
}

bool RunService::maySpare(const DeviceId &device) const
{
    const Result<DeviceInfo> info = chooseDevice(m_machine.value_or(MachineInfo()), device);
    return m_options.keepSpare && m_options.via.empty() && !device.isSimulator() && info && !info->exclusive;
}

} // namespace warpglass::client
