#include "core/client/Link.h"

#include "core/client/remote/LinkError.h"
#include "core/client/remote/Route.h"
#include "core/platform/Host.h"
#include "core/protocol/Channel.h"

namespace warpglass::client {
namespace {

using namespace std::chrono_literals;

/// Of what login scripts print.
constexpr std::size_t maxBytesBeforeGreeting = 64 << 10;

void announce(const ClientOptions &options, LinkState state)
{
    if (!options.via.empty() && options.onLinkState) {
        options.onLinkState(state);
    }
}

struct Greeting
{
    std::optional<int> version;
    std::string preamble; ///< All that came before it, or in its place.
};

Greeting awaitGreeting(platform::ChildProcess &process, const ClientOptions &options,
                       const std::stop_token &stop)
{
    Greeting greeting;
    std::size_t lineStart = 0;
    bool isQueued = false;
    while (!greeting.version && greeting.preamble.size() < maxBytesBeforeGreeting && !stop.stop_requested()) {
        if (!process.stream().waitForInput(5 * stopLatency)) {
            if (!isQueued && saysQueued(process.lastErrors() + greeting.preamble)) {
                isQueued = true;
                announce(options, LinkState::Queued);
            }
            continue;
        }
        std::byte next{};
        if (!process.stream().read({&next, 1})) {
            break;
        }
        greeting.preamble.push_back(static_cast<char>(next));
        if (greeting.preamble.back() == '\n') {
            greeting.version =
                protocol::versionInGreeting(std::string_view(greeting.preamble).substr(lineStart));
            lineStart = greeting.preamble.size();
        }
    }
    return greeting;
}

/// The end of ssh tells an srun behind it nothing, and the job would keep its place in the queue.
void leaveQueue(platform::ChildProcess &process, const ClientOptions &options)
{
    const std::optional<std::string> job = queuedSlurmJob(process.lastErrors());
    std::vector<std::string> cancel = loginPart(options.via);
    if (job && cancel.size() < options.via.size()) {
        cancel.insert(cancel.end(), {"scancel", *job});
        if (const auto cancelling = platform::ChildProcess::start(std::move(cancel))) {
            (*cancelling)->waitForEnd(5s);
        }
    }
}

Result<std::unique_ptr<platform::ChildProcess>> connect(const ClientOptions &options,
                                                        const std::stop_token &stop)
{
    std::vector<std::string> command = withOneTask(options.via);
    command.push_back(command.empty() ? (platform::programFolder() / "warpglass-worker").string()
                                      : options.remoteWorker);
    auto started = platform::ChildProcess::start(command);
    WARPGLASS_TRY(started);
    platform::ChildProcess &process = **started;
    const Greeting greeting = awaitGreeting(process, options, stop);
    if (stop.stop_requested()) {
        leaveQueue(process, options);
        return failAsStopped();
    }
    if (!greeting.version) {
        return fail(explainNoGreeting(process, command, greeting.preamble));
    }
    if (*greeting.version != protocol::version) {
        return fail(otherRelease(*greeting.version, options.via));
    }
    if (greeting.preamble.ends_with("\r\n")) {
        return fail(ErrorCode::WorkerLost, "The link goes through a terminal, which would change the data.",
                    "Leave out ssh's -t and srun's --pty, or add ssh's -T.");
    }
    return started;
}

} // namespace

Result<std::unique_ptr<platform::ChildProcess>> openLink(const ClientOptions &options,
                                                         const std::stop_token &stop)
{
    announce(options, LinkState::Connecting);
    auto process = connect(options, stop);
    announce(options, process ? LinkState::Connected : LinkState::Closed);
    return process;
}

} // namespace warpglass::client
