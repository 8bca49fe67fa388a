#include "core/client/Worker.h"

#include "core/client/Link.h"
#include "core/client/remote/LinkError.h"
#include "core/client/remote/ReplyValidation.h"
#include "core/protocol/Channel.h"

#include <utility>

namespace warpglass::client {
namespace {

/// The simulator answers a Halt within milliseconds. This allows for a slow link and a busy computer.
constexpr std::chrono::seconds haltLimit(3);

protocol::SetLimits limitsFor(const ClientOptions &options)
{
    protocol::SetLimits limits{.memoryBytes = options.limits.memoryBytes};
    limits.outputBytes = options.limits.outputBytes.value_or(limits.outputBytes);
    limits.confinesIncludes = options.limits.confinesIncludes;
    if (!options.via.empty() && options.idleLimit) {
        // The client ends an idle link itself. The worker does so only if the client has vanished.
        limits.idleSeconds = 2 * options.idleLimit->count();
    }
    return limits;
}

} // namespace

Result<std::unique_ptr<Worker>> Worker::start(const ClientOptions &options, const std::stop_token &stop)
{
    auto process = openLink(options, stop);
    WARPGLASS_TRY(process);
    auto worker = std::make_unique<Worker>(std::move(*process), options);
    WARPGLASS_TRY(worker->send(limitsFor(options)));
    return worker;
}

Worker::Worker(std::unique_ptr<platform::ChildProcess> process, ClientOptions options)
    : m_process(std::move(process))
    , m_options(std::move(options))
{
    if (isRemote()) {
        m_process->stream().limitStalls(m_options.silenceLimit);
    }
}

Worker::~Worker()
{
    answerSideRequest(failAsStopped());
}

Result<> Worker::send(const protocol::Request &request)
{
    m_lastActive = Clock::now();
    return protocol::sendRequest(m_process->stream(), request) ? Result<>() : lose();
}

Result<> Worker::sendBytes(std::span<const std::byte> bytes)
{
    const bool written = m_process->stream().write(bytes);
    m_lastActive = Clock::now();
    return written ? Result<>() : lose();
}

Result<> Worker::receiveBytes(std::span<std::byte> bytes)
{
    return protocol::receiveBlock(m_process->stream(), bytes) ? Result<>() : lose();
}

bool Worker::waitForReply(const std::stop_token &stop, Clock::time_point deadline)
{
    while (!m_arrived) {
        sendNextSideRequest();
        listen();
        if (!m_arrived && (stop.stop_requested() || Clock::now() >= deadline)) {
            return false;
        }
    }
    return true;
}

bool Worker::halt()
{
    const bool answered = send(protocol::Halt{}) && waitForReply({}, Clock::now() + haltLimit);
    if (!answered) {
        hangUp();
    }
    return answered;
}

Result<> Worker::post(const protocol::Request &request)
{
    m_hasPendingReply = true;
    return send(request);
}

bool Worker::dropPendingReply(const std::stop_token &stop, Clock::time_point deadline)
{
    if (m_hasPendingReply && waitForReply(stop, deadline)) {
        m_hasPendingReply = false;
        m_arrived.reset();
    }
    return !m_hasPendingReply;
}

void Worker::finishSideRequests(const std::stop_token &stop)
{
    for (sendNextSideRequest(); m_askedSideRequest && !stop.stop_requested(); sendNextSideRequest()) {
        listen();
    }
}

void Worker::hangUp()
{
    m_connected = false;
    m_process->stream().hangUp();
}

Result<protocol::Reply> Worker::receiveAny()
{
    waitForReply({});
    m_repliesReceived += m_arrived->has_value() ? 1 : 0;
    return *std::exchange(m_arrived, std::nullopt);
}

/// Waits a moment for a reply. A network can fail without closing the link, so a silent one is asked for a
/// sign of life.
void Worker::listen()
{
    const Clock::duration silence = Clock::now() - m_lastActive;
    if (m_process->stream().waitForInput(stopLatency)) {
        readOneReply();
    } else if (isRemote() && m_askedSideRequest && silence > m_options.silenceLimit) {
        m_arrived = lose(silentLink(m_options.via, m_options.silenceLimit));
    } else if (isRemote() && !m_askedSideRequest && silence > m_options.silenceLimit / 6) {
        m_askedSideRequest = SideRequest{protocol::Ping{}, [](const Result<protocol::Reply> &) {}};
        std::ignore = send(protocol::Ping{});
    }
}

void Worker::readOneReply()
{
    using enum protocol::ReplyOrigin;
    auto received = protocol::receiveReply(m_process->stream(), isRemote() ? Remote : Local);
    m_lastActive = Clock::now();
    if (!received) {
        m_arrived = lose();
        return;
    }
    if (const Result<> valid = isRemote() ? validate(received->reply) : Result<>(); !valid) {
        m_arrived = lose(valid.error());
        return;
    }
    const auto *error = std::get_if<Error>(&received->reply);
    Result<protocol::Reply> reply =
        error != nullptr ? fail(*error) : Result<protocol::Reply>(std::move(received->reply));
    if (received->turn == protocol::ReplyOrder::Aside) {
        answerSideRequest(std::move(reply));
    } else {
        m_arrived = std::move(reply);
    }
}

void Worker::sendNextSideRequest()
{
    if (m_sideRequests == nullptr || m_askedSideRequest || !m_connected) {
        return;
    }
    m_askedSideRequest = m_sideRequests->take();
    if (m_askedSideRequest) {
        std::ignore = send(m_askedSideRequest->question);
    }
}

void Worker::answerSideRequest(Result<protocol::Reply> answer)
{
    if (const std::optional<SideRequest> asked = std::exchange(m_askedSideRequest, std::nullopt)) {
        asked->deliver(std::move(answer));
    }
}

tl::unexpected<Error> Worker::lose()
{
    return lose(explainLoss(*m_process, m_options.via));
}

tl::unexpected<Error> Worker::lose(Error why)
{
    hangUp();
    answerSideRequest(fail(why));
    return fail(std::move(why));
}

} // namespace warpglass::client
