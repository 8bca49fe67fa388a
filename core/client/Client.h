#pragma once

#include "core/client/ClientOptions.h"
#include "core/model/Compilation.h"
#include "core/model/Job.h"

#include <QFuture>

#include <chrono>
#include <memory>
#include <stop_token>

namespace warpglass::client {

class RequestChannel;

/// Starts, cancels and replaces the workers that compile and run users' code. No call waits, and any
/// thread may call. Work whose token is stopped ends with ErrorCode::Stopped, or as a halted launch.
class Client
{
public:
    enum class Freshness { Latest, Remembered };

    explicit Client(ClientOptions options);
    Client(const Client &) = delete;
    Client &operator=(const Client &) = delete;

    /// Shares the compiler, the GPUs and the link with another client, but simulates in a worker of its own,
    /// which `options` are for. So neither's simulations wait for the other's runs.
    Client(ClientOptions options, const Client &shared);

    /// Ends the workers that it shares with nobody, and stops their work.
    ~Client();

    /// Stops the runs that have been asked for. Later ones take place where these options say.
    void reroute(ClientOptions options);

    QFuture<Result<MachineInfo>> machine(Freshness freshness, std::stop_token stop = {});
    QFuture<Result<std::vector<CompilerInfo>>> compilers();
    QFuture<Result<std::shared_ptr<const Compilation>>> compile(CompileRequest request, std::stop_token stop);
    QFuture<Result<JobResult>> run(Job job, std::optional<std::chrono::milliseconds> timeout,
                                   std::stop_token stop);

    RequestChannel &runChannel();

private:
    struct Queues;
    std::shared_ptr<Queues> m_queues;
    std::unique_ptr<RequestChannel> m_simulator; ///< Null unless it began as a sharer.
};

} // namespace warpglass::client
