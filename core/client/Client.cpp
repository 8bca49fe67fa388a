#include "core/client/Client.h"

#include "core/client/CompileService.h"
#include "core/client/RequestChannel.h"

namespace warpglass::client {

/// The compiler is used only by its queue's thread. The queues come last, so that they end first.
struct Client::Queues
{
    explicit Queues(ClientOptions options)
        : compiler(options.limits)
        , runChannel(std::move(options))
    {}

    CompileService compiler;
    TaskQueue compileQueue;
    RequestChannel runChannel;
};

Client::Client(ClientOptions options)
    : m_queues(std::make_shared<Queues>(std::move(options)))
{
    platform::SharedMemory::raiseDescriptorLimit();
}

Client::Client(ClientOptions options, const Client &shared)
    : m_queues(shared.m_queues)
    , m_simulator(std::make_unique<RequestChannel>(std::move(options)))
{}

Client::~Client() = default;

void Client::reroute(ClientOptions options)
{
    m_queues->runChannel.reroute(std::move(options));
}

QFuture<Result<MachineInfo>> Client::machine(Freshness freshness, std::stop_token stop)
{
    if (const std::optional<MachineInfo> known = m_queues->runChannel.knownMachine();
        known && freshness == Freshness::Remembered) {
        return QtFuture::makeReadyFuture(Result<MachineInfo>(*known));
    }
    return m_queues->runChannel.submit(
        std::move(stop),
        [](RunService &service, const std::stop_token &token) { return service.machine(token); });
}

QFuture<Result<std::vector<CompilerInfo>>> Client::compilers()
{
    return m_queues->compileQueue.submit({},
                                         std::bind_front(&CompileService::compilers, &m_queues->compiler));
}

QFuture<Result<std::shared_ptr<const Compilation>>> Client::compile(CompileRequest request,
                                                                    std::stop_token stop)
{
    return m_queues->compileQueue.submit(
        std::move(stop), std::bind_front(&CompileService::compile, &m_queues->compiler, std::move(request)));
}

QFuture<Result<JobResult>> Client::run(Job job, std::optional<std::chrono::milliseconds> timeout,
                                       std::stop_token stop)
{
    RequestChannel &channel = m_simulator && job.device.isSimulator() ? *m_simulator : m_queues->runChannel;
    return channel.submit(std::move(stop),
                          [job = std::move(job), timeout](RunService &service, const std::stop_token &token) {
                              return service.run(job, timeout, token);
                          });
}

RequestChannel &Client::runChannel()
{
    return m_queues->runChannel;
}

} // namespace warpglass::client
