#include "core/experiment/Runner.h"

#include "core/base/Text.h"
#include "core/experiment/Run.h"
#include "core/hardware/GpuProfiles.h"

#include <algorithm>
#include <utility>

namespace warpglass::experiment {
namespace {

/// The threads mostly wait for workers, so a long run must not hold up binding on a small computer.
constexpr int runnerThreads = 8;

} // namespace

Runner::Runner(client::ClientOptions options)
    : m_client(std::move(options))
{
    m_pool.setMaxThreadCount(runnerThreads);
}

Runner::Runner(const client::Client &shared)
    : m_client({}, shared)
{
    m_pool.setMaxThreadCount(runnerThreads);
}

Runner::~Runner()
{
    m_closing.request_stop();
    m_pool.waitForDone();
}

QFuture<Result<MachineInfo>> Runner::machine()
{
    return m_client.machine(client::Client::Freshness::Latest);
}

QFuture<Result<std::vector<CompilerInfo>>> Runner::compilers()
{
    return m_client.compilers();
}

QFuture<Result<std::shared_ptr<const Compilation>>> Runner::compile(CompileRequest request,
                                                                    std::stop_token stop)
{
    return m_client.compile(std::move(request), std::move(stop));
}

QFuture<Binding> Runner::bind(Experiment experiment, std::shared_ptr<const Compilation> compilation,
                              DeviceInfo device, std::stop_token stop)
{
    return perform(std::move(stop), [experiment = std::move(experiment), compilation = std::move(compilation),
                                     device = std::move(device)](client::Client &, FillCache &fills,
                                                                 const Progress &progress) {
        return bindExperiment(experiment, *compilation, device, fills, progress);
    });
}

QFuture<RunRecord> Runner::run(Experiment experiment, RunOptions options, std::stop_token stop)
{
    return perform(std::move(stop), std::bind_front(runToEnd, std::move(experiment), std::move(options)));
}

Result<TargetDevice> chooseTarget(const Result<MachineInfo> &machine, const std::optional<DeviceId> &wanted)
{
    WARPGLASS_TRY(machine);
    const auto device = chooseDevice(*machine, wanted);
    WARPGLASS_TRY(device);
    return TargetDevice{*device, CompileTarget::forDevice(*device, machine->driver)};
}

Result<TargetDevice> chooseTarget(client::Client &client, const std::optional<DeviceId> &wanted,
                                  std::stop_token stop)
{
    return chooseTarget(client.machine(client::Client::Freshness::Remembered, std::move(stop)).result(),
                        wanted);
}

CompileRequest compileRequestFor(const Experiment &experiment, CompileTarget target)
{
    CompileRequest request{.source = experiment.source,
                           .options = experiment.options,
                           .target = target,
                           .unsavedHeaders = experiment.unsavedHeaders};
    // Only a template needs its name, and leaving the others out lets one compilation serve them all.
    const auto ask = [&request](const Launch &launch) {
        if (contains(launch.kernel, "<") && std::ranges::count(request.kernelNames, launch.kernel) == 0) {
            request.kernelNames.push_back(launch.kernel);
        }
    };
    std::ranges::for_each(experiment.launches, ask);
    for (const auto &[name, expectation] : experiment.expectations) {
        if (expectation.reference) {
            ask(*expectation.reference);
        }
    }
    return request;
}

} // namespace warpglass::experiment
