#include "core/platform/program/WatchedProcess.h"

#include "core/base/Text.h"
#include "core/platform/Files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

namespace warpglass::platform {
namespace {

using namespace std::chrono_literals;

/// The two ends of a pipe or of a terminal.
struct StreamEnds
{
    Descriptor ours;
    Descriptor theirs;
};

StreamEnds openPipe()
{
    std::array<int, 2> ends{-1, -1};
    return pipe2(ends.data(), O_CLOEXEC) == 0 ? StreamEnds{Descriptor(ends[0]), Descriptor(ends[1])}
                                              : StreamEnds();
}

StreamEnds openTerminal()
{
    Descriptor ours(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
    std::array<char, 64> name{};
    if (unlockpt(ours.number()) != 0 || ptsname_r(ours.number(), name.data(), name.size()) != 0) {
        return {};
    }
    Descriptor theirs(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes{};
    tcgetattr(theirs.number(), &modes);
    modes.c_oflag &= ~static_cast<tcflag_t>(OPOST); // A line's end stays one byte.
    tcsetattr(theirs.number(), TCSANOW, &modes);
    return {std::move(ours), std::move(theirs)};
}

bool wasStartedWith(const std::filesystem::path &process, const std::string &entry)
{
    std::ifstream variables(process / "environ");
    for (std::string next; std::getline(variables, next, '\0');) {
        if (next == entry) {
            return true;
        }
    }
    return false;
}

} // namespace

Result<WatchedProcess> WatchedProcess::start(Invocation invocation, StreamRoute route, OutputHandler onOutput)
{
    using enum StreamRoute;
    StreamEnds output;
    const bool hasErrorsApart = route == Captured || route == Detached;
    StreamEnds errors = hasErrorsApart ? openPipe() : StreamEnds();
    const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    StandardStreams streams;
    if (route != Inherited) {
        output = route == Terminal ? openTerminal() : openPipe();
        streams.input = route == Logged || route == Detached ? &nothing : nullptr;
        streams.input = route == Terminal ? &output.theirs : streams.input;
        streams.output = &output.theirs;
        streams.errors = hasErrorsApart ? &errors.theirs : &output.theirs;
        if (!streams.output->isOpen() || !streams.errors->isOpen()) {
            return fail(startError(invocation.words.front()));
        }
    }
    auto process = Process::start(std::move(invocation), streams);
    WARPGLASS_TRY(process);
    return WatchedProcess(std::move(*process), std::move(output.ours), std::move(errors.ours),
                          std::move(onOutput));
}

WatchedProcess::WatchedProcess(Process process, Descriptor output, Descriptor errors, OutputHandler onOutput)
    : m_process(std::move(process))
    , m_output(std::move(output))
    , m_errors(std::move(errors))
    , m_onOutput(std::move(onOutput))
{}

std::optional<ExitCode> WatchedProcess::poll(std::chrono::milliseconds limit)
{
    if (m_output.isOpen() || m_errors.isOpen()) {
        passOutputOn(limit);
    } else {
        m_process.waitForEnd(limit);
    }
    if (!m_process.hasEnded()) {
        return std::nullopt;
    }
    // Its own children may write on for ever, so this takes no more than a pipe can have held.
    constexpr int mostReads = 256;
    for (int read = 0; read < mostReads && passOutputOn(0ms); ++read) {
    }
    return m_process.wait();
}

bool WatchedProcess::passOutputOn(std::chrono::milliseconds limit)
{
    std::array<pollfd, 2> wanted{{{m_output.number(), POLLIN}, {m_errors.number(), POLLIN}}};
    if (::poll(wanted.data(), wanted.size(), static_cast<int>(limit.count())) <= 0) {
        return false;
    }
    const OutputChannel channel = wanted[0].revents != 0 ? OutputChannel::Output : OutputChannel::Errors;
    Descriptor &stream = channel == OutputChannel::Output ? m_output : m_errors;
    std::array<char, 1 << 16> bytes;
    const ssize_t count = ::read(stream.number(), bytes.data(), bytes.size());
    if (count > 0) {
        m_onOutput(channel, {bytes.data(), static_cast<std::size_t>(count)});
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        stream = {};
    }
    return true;
}

std::size_t WatchedProcess::type(std::string_view text)
{
    return std::max<ssize_t>(::write(m_output.number(), text.data(), text.size()), 0);
}

void WatchedProcess::kill()
{
    m_process.signal(SIGKILL);
}

Result<ToolOutcome> runTool(Invocation invocation)
{
    std::string log;
    auto process = WatchedProcess::start(std::move(invocation), StreamRoute::Logged,
                                         [&log](OutputChannel, std::string_view text) { log += text; });
    WARPGLASS_TRY(process);
    std::optional<ExitCode> exitCode;
    while (!exitCode) {
        exitCode = process->poll(100ms);
    }
    return ToolOutcome{*exitCode, std::move(log)};
}

std::size_t terminateProcessesWith(const std::string &variable, const std::string &value, Termination how)
{
    const std::string entry = variable + '=' + value;
    std::size_t count = 0;
    for (const std::filesystem::path &process : pathsIn("/proc")) {
        if (const auto id = parseNumber<int>(process.filename().string());
            id && wasStartedWith(process, entry)) {
            kill(*id, how == Termination::Kill ? SIGKILL : SIGINT);
            ++count;
        }
    }
    return count;
}

void endWithParent(int parentId)
{
    if (getppid() == parentId) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
}

} // namespace warpglass::platform
