#pragma once

#include "core/client/ClientOptions.h"
#include "core/client/SideRequests.h"
#include "core/client/Stopping.h"
#include "core/platform/ChildProcess.h"

#include <atomic>

namespace warpglass::client {

/// The reply as an `Expected`. A worker that sends any other cannot be trusted further.
template <class Expected>
Result<Expected> replyAs(Result<protocol::Reply> reply)
{
    WARPGLASS_TRY(reply);
    if (auto *expected = std::get_if<Expected>(&*reply)) {
        return std::move(*expected);
    }
    return fail(ErrorCode::WorkerLost, "The worker answered a question that was not asked.");
}

/// One worker process and the link to it. Its calls wait, and one thread at a time may make them.
class Worker
{
public:
    /// Starts a worker where the options say, and waits for its greeting. `{}` is one on this computer.
    static Result<std::unique_ptr<Worker>> start(const ClientOptions &options, const std::stop_token &stop);

    Worker(std::unique_ptr<platform::ChildProcess> process, ClientOptions options);
    ~Worker();

    Result<> send(const protocol::Request &request);
    Result<> sendBytes(std::span<const std::byte> bytes);
    Result<> receiveBytes(std::span<std::byte> bytes);

    /// The next reply, or the Error that came in its place.
    template <class Expected>
    Result<Expected> receive()
    {
        Result<Expected> reply = replyAs<Expected>(receiveAny());
        if (!reply && reply.error().code == ErrorCode::WorkerLost) {
            hangUp();
        }
        return reply;
    }

    /// Waits until a reply, or the end of the link, can be received. False if stopped or out of time first.
    bool waitForReply(const std::stop_token &stop, Clock::time_point deadline = Clock::time_point::max());

    /// Sends a request that has one reply. If stopped, it sends Halt and leaves that reply pending.
    template <class Expected>
    Result<Expected> ask(const protocol::Request &request, const std::stop_token &stop)
    {
        WARPGLASS_TRY(post(request));
        if (!waitForReply(stop)) {
            std::ignore = send(protocol::Halt{});
            return failAsStopped();
        }
        m_hasPendingReply = false;
        return receive<Expected>();
    }

    /// Like ask(), for a request that answers a Halt with how far it got. That answer is the result.
    template <class Expected>
    Result<Expected> askUntilHalted(const protocol::Request &request, const std::stop_token &stop)
    {
        WARPGLASS_TRY(send(request));
        return waitForReply(stop) || halt() ? receive<Expected>() : failAsStopped();
    }

    /// Sends Halt, and waits a little for a reply. If none comes, it hangs up and returns false.
    bool halt();

    /// Sends a request whose one reply nobody wants, and leaves it pending.
    Result<> post(const protocol::Request &request);

    /// Drops the pending reply, if any. False if stopped or out of time first.
    bool dropPendingReply(const std::stop_token &stop, Clock::time_point deadline = Clock::time_point::max());

    /// Sends these side requests, one at a time, whenever it waits for a reply. They must outlive it.
    void takeSideRequestsFrom(SideRequests &sideRequests) { m_sideRequests = &sideRequests; }

    /// Has all the side requests answered that are waiting.
    void finishSideRequests(const std::stop_token &stop);

    /// Ends the link, which makes the worker exit and every call fail. Any thread may call it.
    void hangUp();

    /// Hangs up if `stop` is requested while the returned object lives.
    auto hangUpOn(const std::stop_token &stop)
    {
        return std::stop_callback(stop, [this] { hangUp(); });
    }

    bool isRemote() const { return !m_options.via.empty(); }
    bool isConnected() const { return m_connected; }
    bool hasEnded() { return m_process->hasEnded(); }

    /// How many replies receive() has had. Until this rises, a request has done nothing that matters.
    std::uint64_t repliesReceived() const { return m_repliesReceived; }

    /// The devices that it last listed.
    std::optional<MachineInfo> &machine() { return m_machine; }

    /// The inputs of its last job, which a worker on another computer still has.
    std::vector<std::weak_ptr<const platform::SharedMemory>> &keptInputs() { return m_keptInputs; }

private:
    Result<protocol::Reply> receiveAny();
    void readOneReply();
    void listen();
    void sendNextSideRequest();
    void answerSideRequest(Result<protocol::Reply> answer);

    /// Ends the process, and explains why the link failed.
    tl::unexpected<Error> lose();
    tl::unexpected<Error> lose(Error why);

    std::unique_ptr<platform::ChildProcess> m_process;
    ClientOptions m_options;
    std::atomic<bool> m_connected = true;
    bool m_hasPendingReply = false;
    std::uint64_t m_repliesReceived = 0;
    std::optional<Result<protocol::Reply>> m_arrived; ///< Read from the link, and not yet received.
    std::optional<MachineInfo> m_machine;
    SideRequests *m_sideRequests = nullptr;
    std::optional<SideRequest> m_askedSideRequest;
    Clock::time_point m_lastActive = Clock::now(); ///< When a request last left or a reply last came.
    std::vector<std::weak_ptr<const platform::SharedMemory>> m_keptInputs;
};

/// Calls `attempt` with the worker in `slot`, starting one with `options` if there is none.
///
/// A worker may have died while it was idle. So if one that was not fresh is lost before it has said
/// anything, the attempt is made once more with a new one.
template <class Attempt>
auto withWorker(std::unique_ptr<Worker> &slot, const ClientOptions &options, const std::stop_token &stop,
                Attempt attempt) -> decltype(attempt(*slot))
{
    if (slot && slot->isConnected()) {
        const std::uint64_t repliesBefore = slot->repliesReceived();
        auto result = attempt(*slot);
        if (result || result.error().code != ErrorCode::WorkerLost || slot->repliesReceived() != repliesBefore
            || stop.stop_requested()) {
            return result;
        }
    }
    slot.reset();
    auto started = Worker::start(options, stop);
    WARPGLASS_TRY(started);
    slot = std::move(*started);
    return attempt(*slot);
}

} // namespace warpglass::client
