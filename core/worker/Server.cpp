#include "core/worker/Server.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"

namespace warpglass::worker {
namespace {

Result<> guardingMemory(const std::function<Result<>()> &work, const protocol::SetLimits &limits)
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return fail(ErrorCode::OutOfMemory, limits.memoryBytes ? "It needed more memory than the limit of "
                                                                     + bytesText(*limits.memoryBytes) + '.'
                                                               : "The worker ran out of memory.");
    }
}

} // namespace

Server::Server(OpenDevice openDevice)
    : m_openDevice(std::move(openDevice))
{
    accept<protocol::Halt>([this](protocol::Halt) { m_work.request_stop(); });
    answerSideRequest<protocol::Ping>([](protocol::Ping) { return Result<protocol::Done>(); });
    accept<protocol::SetLimits>([this](const protocol::SetLimits &limits) {
        m_limits = limits;
        if (limits.memoryBytes) {
            platform::limitOwnMemory(*limits.memoryBytes);
        }
    });
}

void Server::reply(const protocol::Reply &message, protocol::ReplyOrder turn)
{
    const std::scoped_lock lock(m_writing);
    protocol::sendReply(m_stream, message, turn);
}

void Server::replyWithResults(protocol::Results results, std::span<const protocol::Transfer> transfers,
                              std::span<const HostBuffer> buffers)
{
    const std::scoped_lock lock(m_writing);
    protocol::sendReply(m_stream, std::move(results));
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        if (transfers[index].isStreamed()) {
            protocol::sendBlock(m_stream, buffers[index].result->bytes());
        }
    }
}

Result<Device *> Server::device(const DeviceId &id)
{
    std::unique_ptr<Device> &known = m_devices[id.ordinal];
    if (!known) {
        auto opened = m_openDevice(id);
        WARPGLASS_TRY(opened);
        known = std::move(*opened);
    }
    return known.get();
}

void Server::serve()
{
    // Ctrl-C reaches every process of a terminal's job. The client answers it, with a Halt.
    platform::setInterruptAction(platform::InterruptAction::Ignore);
    platform::surviveFileSizeLimit();
    protocol::sendGreeting(m_stream);
    while (waitForRequest()) {
        std::optional<protocol::Request> request = protocol::receiveRequest(m_stream);
        if (!request) {
            break;
        }
        dispatch(*request);
    }
    std::_Exit(EXIT_SUCCESS);
}

/// False once the worker has been idle for too long. A laptop that is shut closes no link, and without
/// this would keep its GPU from the rest of the class.
bool Server::waitForRequest()
{
    while (m_limits.idleSeconds) {
        if (Clock::now() - std::chrono::seconds(*m_limits.idleSeconds) > m_idleSince.load()) {
            return false;
        }
        if (m_stream.waitForInput(std::chrono::milliseconds(250))) {
            break;
        }
    }
    return true;
}

void Server::dispatch(protocol::Request &request)
{
    const std::type_index type =
        std::visit([](const auto &message) { return std::type_index(typeid(message)); }, request);
    if (const auto acceptor = m_acceptors.find(type); acceptor != m_acceptors.end()) {
        acceptor->second(request);
    } else {
        reply(Error{ErrorCode::Unsupported, "This worker only runs kernels on GPUs."});
    }
}

void Server::begin(std::function<Result<>(const std::stop_token &)> work)
{
    // The last request has been answered, but its thread may still be freeing memory.
    if (m_work.joinable()) {
        m_work.join();
    }
    m_idleSince = Clock::time_point::max();
    m_work = std::jthread([this, work = std::move(work)](const std::stop_token &halt) {
        if (const Result<> done = guardingMemory([&] { return work(halt); }, m_limits); !done) {
            reply(done.error());
        }
        m_idleSince = Clock::now();
    });
}

} // namespace warpglass::worker
