#include "core/platform/ChildProcess.h"

#include "core/platform/Host.h"

#include <fmt/format.h>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

namespace warpglass::platform {
namespace {

using namespace std::chrono_literals;

/// Enough for ssh or srun to pass the end of input on, and to tidy up.
constexpr auto timeToExit = 1s;
constexpr off_t keptErrorBytes = 2000;

/// Returns 0 or the error's number.
int spawn(pid_t &id, std::vector<std::string> &words, const Descriptor &socket, const Descriptor &errors)
{
    std::vector<char *> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string &word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
    const int error = posix_spawnp(&id, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> words)
{
    const auto failToStart = [&] {
        const std::string reason = lastSystemError();
        return fail(ErrorCode::WorkerLost, fmt::format("Could not start {}: {}.", words.front(), reason));
    };
    std::array<int, 2> ends{};
    Descriptor errors(memfd_create("warpglass-errors", MFD_CLOEXEC));
    if (!errors.isOpen() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return failToStart();
    }
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    pid_t id = 0;
    if (const int error = spawn(id, words, theirs, errors); error != 0) {
        errno = error;
        return failToStart();
    }
    return std::make_unique<ChildProcess>(id, std::move(ours), std::move(errors));
}

ChildProcess::ChildProcess(int id, Descriptor socket, Descriptor errors)
    : m_id(id)
    , m_stream(std::move(socket))
    , m_errors(std::move(errors))
{}

ChildProcess::~ChildProcess()
{
    end();
}

bool ChildProcess::hasEnded()
{
    if (int status = 0; !m_status && waitpid(m_id, &status, WNOHANG) != 0) {
        m_status = status;
    }
    return m_status.has_value();
}

bool ChildProcess::waitForEnd(std::chrono::milliseconds limit)
{
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!hasEnded() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(500us);
    }
    return hasEnded();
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
        kill(m_id, SIGTERM);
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
            kill(m_id, signal);
        }
    }
    while (!waitForEnd(timeToExit)) {
    }
    if (WIFSIGNALED(*m_status)) {
        const int signal = WTERMSIG(*m_status);
        return signal == SIGKILL ? "was killed"
                                 : fmt::format("ended with signal {} ({})", signal, strsignal(signal));
    }
    return fmt::format("exited with status {}", WEXITSTATUS(*m_status));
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
