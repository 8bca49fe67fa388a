#include "core/client/Client.h"

#include "core/client/CompileService.h"
#include "core/client/RequestChannel.h"

namespace warpglass::client {

/// The compiler is used only by its queue's thread. The queues come last, so that they end first.
struct Client::Lanes
{
    explicit Lanes(ClientOptions options)
        : compiler(options.limits)
        , running(std::move(options))
    {}

    CompileService compiler;
    TaskQueue compileQueue;
    RequestChannel running;
};

Client::Client(ClientOptions options)
    : m_lanes(std::make_shared<Lanes>(std::move(options)))
{
    platform::SharedMemory::raiseDescriptorLimit();
}

Client::Client(ClientOptions options, const Client &shared)
    : m_lanes(shared.m_lanes)
    , m_simulator(std::make_unique<RequestChannel>(std::move(options)))
{}

Client::~Client() = default;

void Client::reroute(ClientOptions options)
{
    m_lanes->running.reroute(std::move(options));
}

QFuture<Result<MachineInfo>> Client::machine(Freshness freshness, std::stop_token stop)
{
    if (const std::optional<MachineInfo> known = m_lanes->running.knownMachine();
        known && freshness == Freshness::Remembered) {
        return QtFuture::makeReadyFuture(Result<MachineInfo>(*known));
    }
    return m_lanes->running.submit(std::move(stop), [](RunService &service, const std::stop_token &token) {
        return service.machine(token);
    });
}

QFuture<Result<std::vector<CompilerInfo>>> Client::compilers()
{
    Lanes &lanes = *m_lanes;
    return lanes.compileQueue.submit(
        {}, [&lanes](const std::stop_token &token) { return lanes.compiler.compilers(token); });
}

QFuture<Result<std::shared_ptr<const Compilation>>> Client::compile(CompileRequest request,
                                                                    std::stop_token stop)
{
    Lanes &lanes = *m_lanes;
    return lanes.compileQueue.submit(std::move(stop),
                                     [&lanes, request = std::move(request)](const std::stop_token &token) {
                                         return lanes.compiler.compile(request, token);
                                     });
}

QFuture<Result<JobResult>> Client::run(Job job, std::optional<std::chrono::milliseconds> timeout,
                                       std::stop_token stop)
{
    RequestChannel &channel = m_simulator && job.device.isSimulator() ? *m_simulator : m_lanes->running;
    return channel.submit(std::move(stop),
                          [job = std::move(job), timeout](RunService &service, const std::stop_token &token) {
                              return service.run(job, timeout, token);
                          });
}

RequestChannel &Client::runLane()
{
    return m_lanes->running;
}

} // namespace warpglass::client
