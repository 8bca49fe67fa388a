#include "core/client/remote/LinkError.h"

#include "core/base/Wording.h"
#include "core/client/remote/ReplyValidation.h"
#include "core/client/remote/Route.h"
#include "core/protocol/Messages.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <array>

namespace warpglass::client {
namespace {

constexpr const char *nothingLost = "Nothing of yours was lost, and the next run starts a new worker.";
constexpr std::string_view copyHintStart = "Copy this release's worker there with `";

struct KnownFailure
{
    const char *pattern;
    const char *cure;
};

constexpr auto knownFailures = std::to_array<KnownFailure>({
    {"REMOTE HOST IDENTIFICATION HAS CHANGED|Host key for .* has changed",
     "The host's key is not the one that ssh remembers. Ask its administrator why, before you trust it."},
    {"Host key verification failed",
     "ssh does not know this host yet. Log in once from a terminal, and check its key."},
    {R"(Permission denied \(|Too many authentication failures)",
     "The host refused your key. Add it there with ssh-copy-id, or unlock it with ssh-add. Warpglass stores "
     "no password."},
    {"Could not resolve hostname", "Check the host's name, and whether you need a VPN."},
    {"Connection refused|No route to host|Network is unreachable|Connection timed out",
     "The host cannot be reached. Check the network, and whether you need a VPN."},
    {"Invalid generic resource|Requested node configuration is not available|[Ii]nvalid partition|Invalid "
     "account",
     "The cluster has nothing like what srun asked for. `sinfo -o '%P %G'` lists its partitions and GPUs."},
    {"DUE TO TIME LIMIT", "The allocation's time was up. The next run asks for a new one."},
    {"srun: (command )?not found|not found: srun", "srun is not on the PATH there. Give its whole path."},
});

bool matches(const std::string &text, const char *pattern)
{
    return QRegularExpression(pattern).match(QString::fromStdString(text)).hasMatch();
}

std::string copyHint(std::span<const std::string> via)
{
    const std::array<std::string, 5> copy{"warpglass", "remote", "copy", "--via", commandText(via)};
    return fmt::format("{}{}`.", copyHintStart, commandText(copy));
}

} // namespace

std::string quotation(const std::string &messages)
{
    // A banner comes first, and the reason last.
    constexpr qsizetype mostLines = 3;
    constexpr qsizetype mostCharacters = 400;
    const QStringList lines = QString::fromStdString(messages).remove('\r').split('\n', Qt::SkipEmptyParts);
    const QString last = lines.mid(std::max<qsizetype>(lines.size() - mostLines, 0))
                             .join(' ')
                             .simplified()
                             .right(mostCharacters);
    return last.isEmpty()
               ? ""
               : " It said: " + withoutControls(last.toStdString()) + (last.endsWith('.') ? "" : ".");
}

std::string cureFor(const std::string &messages)
{
    for (const KnownFailure &failure : knownFailures) {
        if (matches(messages, failure.pattern)) {
            return failure.cure;
        }
    }
    return {};
}

Error explainNoGreeting(platform::ChildProcess &process, std::span<const std::string> command,
                        const std::string &preamble)
{
    const std::string ending = process.end();
    const std::string errors = process.lastErrors();
    const std::span via = command.first(command.size() - 1);
    Error error{ErrorCode::WorkerLost,
                fmt::format("No worker answered: `{}` {}.{}", commandText(command), ending,
                            quotation(errors.empty() ? preamble : errors)),
                cureFor(errors)};
    const char *unfit =
        "not found|No such file or directory|Exec format error|error while loading shared libraries";
    if (error.hint.empty() && !via.empty() && matches(errors, unfit)) {
        error.hint = copyHint(via);
    }
    return error;
}

Error explainLoss(platform::ChildProcess &process, std::span<const std::string> via)
{
    const std::string ending = process.end();
    const std::string errors = process.lastErrors();
    if (via.empty()) {
        return {ErrorCode::WorkerLost, fmt::format("The worker process {}.{}", ending, quotation(errors)),
                nothingLost};
    }
    const std::string cure = cureFor(errors);
    return {ErrorCode::WorkerLost,
            fmt::format("The link dropped, or brought something unreadable: `{}` {}.{}", commandText(via),
                        ending, quotation(errors)),
            cure.empty() ? nothingLost : cure};
}

Error otherRelease(int theirProtocol, std::span<const std::string> via)
{
    return {
        ErrorCode::WorkerLost,
        fmt::format("The worker is of another release: it speaks protocol {}, and this program speaks {}.",
                    theirProtocol, protocol::version),
        via.empty() ? "Install Warpglass again." : copyHint(via)};
}

Error silentLink(std::span<const std::string> via, std::chrono::milliseconds silence)
{
    return {ErrorCode::WorkerLost,
            fmt::format("The link dropped: `{}` has not answered for {}.", commandText(via),
                        durationText(static_cast<double>(silence.count()))),
            nothingLost};
}

bool wantsWorkerCopied(const Error &error)
{
    return error.code == ErrorCode::WorkerLost && error.hint.starts_with(copyHintStart);
}

} // namespace warpglass::client
