#include "core/platform/Stream.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace warpglass::platform {
namespace {

/// Calls `transfer` on what is left of `bytes`, until nothing is.
template <class Byte, class Transfer>
bool transferAll(std::span<Byte> bytes, Transfer transfer)
{
    while (!bytes.empty()) {
        const ssize_t count = transfer(bytes);
        if (count > 0) {
            bytes = bytes.subspan(count);
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

} // namespace

Stream Stream::takeStandardStreams()
{
    Descriptor input(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    Descriptor output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    dup2(nothing.number(), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return {std::move(input), std::move(output)};
}

Stream::Stream(Descriptor socket)
    : m_input(std::move(socket))
{}

Stream::Stream(Descriptor input, Descriptor output)
    : m_input(std::move(input))
    , m_output(std::move(output))
{}

bool Stream::read(std::span<std::byte> to)
{
    return transferAll(to, [this](auto rest) { return ::read(m_input.number(), rest.data(), rest.size()); });
}

bool Stream::write(std::span<const std::byte> from)
{
    return transferAll(from, [this](auto rest) {
        return m_output.isOpen() ? ::write(m_output.number(), rest.data(), rest.size())
                                 : send(m_input.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    });
}

std::string Stream::readSome()
{
    std::string bytes(1 << 16, '\0');
    bytes.resize(
        std::max<ssize_t>(TEMP_FAILURE_RETRY(::read(m_input.number(), bytes.data(), bytes.size())), 0));
    return bytes;
}

bool Stream::waitForInput(std::chrono::milliseconds limit)
{
    pollfd watched{.fd = m_input.number(), .events = POLLIN};
    return poll(&watched, 1, static_cast<int>(limit.count())) > 0;
}

void Stream::limitStalls(std::chrono::milliseconds limit)
{
    const timeval time{.tv_sec = limit.count() / 1000, .tv_usec = limit.count() % 1000 * 1000};
    setsockopt(m_input.number(), SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time);
    setsockopt(m_input.number(), SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time);
}

void Stream::endWriting()
{
    shutdown(m_input.number(), SHUT_WR);
}

void Stream::hangUp()
{
    shutdown(m_input.number(), SHUT_RDWR);
}

} // namespace warpglass::platform
