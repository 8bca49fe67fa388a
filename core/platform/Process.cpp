#include "core/platform/Process.h"

#include "core/platform/Host.h"

#include <fmt/format.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

namespace warpglass::platform {
namespace {

std::vector<std::string> environmentWith(const std::map<std::string, std::string> &changes)
{
    std::vector<std::string> entries;
    for (char **entry = environ; *entry != nullptr; ++entry) {
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
            entries.emplace_back(*entry);
        }
    }
    for (const auto &[name, value] : changes) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

/// Returns 0 or the error's number.
int spawn(pid_t &id, Invocation &invocation, StandardStreams streams)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = STDIN_FILENO;
    for (const Descriptor *stream : {streams.input, streams.output, streams.errors}) {
        if (stream != nullptr) {
            posix_spawn_file_actions_adddup2(&actions, stream->number(), number);
        }
        ++number;
    }
#if __GLIBC_PREREQ(2, 29) // The remote worker, which is built for older systems, starts nothing.
    if (!invocation.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, invocation.folder.c_str());
    }
#endif
    // What this process ignores for its own sake, a child would go on ignoring.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> variables = environmentWith(invocation.environment);
    const int error = posix_spawnp(&id, invocation.words.front().c_str(), &actions, &attributes,
                                   pointersTo(invocation.words).data(), pointersTo(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

} // namespace

bool ExitCode::isInterrupt() const
{
    return value == -SIGINT;
}

std::string ExitCode::text() const
{
    if (!isSignal()) {
        return fmt::format("exited with status {}", value);
    }
    return value == -SIGKILL ? "was killed"
                             : fmt::format("ended with signal {} ({})", -value, strsignal(-value));
}

Result<Process> Process::start(Invocation invocation, StandardStreams streams)
{
    // If that was ignored where this process was started, children would end without a status.
    if (struct sigaction action{};
        sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) {
        std::signal(SIGCHLD, SIG_DFL);
    }
    pid_t id = 0;
    if (const int error = spawn(id, invocation, streams); error != 0) {
        errno = error;
        return fail(startError(invocation.words.front()));
    }
    return Process(id);
}

Process::Process(Process &&other) noexcept
    : m_id(other.m_id)
    , m_exitCode(std::exchange(other.m_exitCode, ExitCode()))
{}

Process::~Process()
{
    signal(SIGKILL);
    wait();
}

void Process::collect(int options)
{
    int status = 0;
    if (!m_exitCode && TEMP_FAILURE_RETRY(waitpid(m_id, &status, options)) != 0) {
        m_exitCode = ExitCode{WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status)};
    }
}

bool Process::hasEnded()
{
    collect(WNOHANG);
    return m_exitCode.has_value();
}

bool Process::waitForEnd(std::chrono::milliseconds limit)
{
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!hasEnded() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    return hasEnded();
}

ExitCode Process::wait()
{
    collect(0);
    return *m_exitCode;
}

void Process::signal(int number)
{
    if (!hasEnded()) {
        kill(m_id, number);
    }
}

std::vector<char *> pointersTo(std::vector<std::string> &texts)
{
    std::vector<char *> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string &text) { return text.data(); });
    return pointers;
}

Error startError(const std::string &program)
{
    const std::string reason = lastSystemError();
    return {ErrorCode::WorkerLost, fmt::format("Could not start {}: {}.", program, reason)};
}

int processId()
{
    return getpid();
}

} // namespace warpglass::platform
