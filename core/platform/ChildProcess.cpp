#include "core/platform/ChildProcess.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace warpglass::platform {
namespace {

using namespace std::chrono_literals;

/// Enough for ssh or srun to pass the end of input on, and to tidy up.
constexpr auto timeToExit = 1s;
constexpr off_t keptErrorBytes = 2000;

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> words)
{
    std::array<int, 2> ends{};
    Descriptor errors(memfd_create("warpglass-errors", MFD_CLOEXEC));
    if (!errors.isOpen() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return fail(startError(words.front()));
    }
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    auto process = Process::start({std::move(words)}, {&theirs, &theirs, &errors});
    WARPGLASS_TRY(process);
    return std::make_unique<ChildProcess>(std::move(*process), std::move(ours), std::move(errors));
}

ChildProcess::ChildProcess(Process process, Descriptor socket, Descriptor errors)
    : m_process(std::move(process))
    , m_stream(std::move(socket))
    , m_errors(std::move(errors))
{}

ChildProcess::~ChildProcess()
{
    end();
}

std::string ChildProcess::readToEnd(const std::stop_token &stop)
{
    constexpr auto pollInterval = 50ms;
    constexpr auto timeToTidyUp = 30s;
    m_stream.endWriting();
    std::string output;
    for (bool isOver = false; !isOver && !stop.stop_requested();) {
        // Its own children may keep the stream open after it has ended.
        const bool hadEnded = hasEnded();
        if (!m_stream.waitForInput(hadEnded ? 0ms : pollInterval)) {
            isOver = hadEnded;
        } else if (const std::string more = m_stream.readSome(); more.empty()) {
            isOver = waitForEnd(pollInterval);
        } else {
            output += more;
        }
    }
    if (!hasEnded()) {
        m_process.signal(SIGTERM);
        waitForEnd(timeToTidyUp);
    }
    return output;
}

std::string ChildProcess::end()
{
    m_stream.hangUp();
    // Asked politely, srun takes its job out of the queue.
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (!waitForEnd(timeToExit)) {
            m_process.signal(signal);
        }
    }
    return m_process.wait().text();
}

std::string ChildProcess::lastErrors() const
{
    const off_t start = std::max<off_t>(lseek(m_errors.number(), 0, SEEK_END) - keptErrorBytes, 0);
    std::string text(keptErrorBytes, '\0');
    text.resize(std::max<ssize_t>(pread(m_errors.number(), text.data(), text.size(), start), 0));
    text.erase(text.find_last_not_of(" \r\n") + 1);
    return text;
}

} // namespace warpglass::platform
