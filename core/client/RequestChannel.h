#pragma once

#include "core/client/RunService.h"
#include "core/client/TaskQueue.h"

namespace warpglass::client {

/// The running worker, which may be remote, for families of requests that Client has no call for. No call
/// waits, and any thread may call. All but side requests take turns with runs.
class RequestChannel
{
public:
    explicit RequestChannel(ClientOptions options)
        : m_service(std::move(options))
    {}

    /// Stops all that has been asked so far. Later work takes place where these options say.
    void reroute(ClientOptions options);

    /// The devices that were last listed there.
    std::optional<MachineInfo> knownMachine() const;

    /// Queues `Result<T> work(RunService &, const std::stop_token &)`.
    template <class Work>
    auto submit(std::stop_token stop, Work work)
    {
        auto outcome = m_queue.submit(
            std::move(stop), [this, asked = route(), work = std::move(work)](const std::stop_token &token) {
                const EitherStop either(token, asked);
                auto done = asked.stop_requested() ? failAsStopped() : work(m_service, either.token());
                rememberMachine(asked);
                return done;
            });
        queueIdleWork();
        return outcome;
    }

    /// Queues `Result<T> use(Worker &, const std::stop_token &)`, as RunService::useWorker() describes it.
    template <class Use>
    auto useWorker(std::stop_token stop, Use use)
    {
        return submit(std::move(stop),
                      [use = std::move(use)](RunService &service, const std::stop_token &token) {
                          return service.useWorker(token, [&](Worker &worker) { return use(worker, token); });
                      });
    }

    /// For a request that Server::answer() serves.
    template <class Expected>
    QFuture<Result<Expected>> ask(protocol::Request question, std::stop_token stop = {})
    {
        return useWorker(std::move(stop),
                         [question = std::move(question)](Worker &worker, const std::stop_token &token) {
                             return worker.ask<Expected>(question, token);
                         });
    }

    /// For a request that Server::answerSideRequest() serves. It does not wait for a run, and neither opens a
    /// link nor keeps one open: without one it fails with ErrorCode::NoDevice.
    template <class Expected>
    QFuture<Result<Expected>> askSideRequest(protocol::Request question)
    {
        auto promise = std::make_shared<QPromise<Result<Expected>>>();
        promise->start();
        QFuture<Result<Expected>> future = promise->future();
        queueSideRequest({std::move(question), [promise](Result<protocol::Reply> reply) {
                              promise->addResult(replyAs<Expected>(std::move(reply)));
                              promise->finish();
                          }});
        return future;
    }

private:
    std::stop_token route() const;
    void rememberMachine(const std::stop_token &route);
    void queueIdleWork();
    void queueSideRequest(SideRequest sideRequest);

    mutable std::mutex m_mutex; ///< For the next two.
    std::stop_source m_route;
    std::optional<MachineInfo> m_machine;
    RunService m_service; ///< Only the queue's thread uses it.
    TaskQueue m_queue;    ///< Last, so that it ends first.
};

} // namespace warpglass::client
