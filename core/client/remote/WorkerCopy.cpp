#include "core/client/remote/WorkerCopy.h"

#include "core/client/Stopping.h"
#include "core/client/remote/LinkError.h"
#include "core/client/remote/ReplyValidation.h"
#include "core/client/remote/Route.h"
#include "core/platform/Host.h"
#include "core/protocol/Messages.h"

#include <QFile>
#include <fmt/format.h>

namespace warpglass::client {
namespace {

constexpr std::string_view successMark = "warpglass-worker copied to ";
constexpr std::string_view unfitMark = "It does not run there.";
constexpr std::size_t maxAnswerBytes = 64 << 10;

/// ssh hands its words to a shell and other programs do not, so no quoting suits all. The one word `sh`
/// does, and it reads this. The braces keep it from starting on a script that was cut short.
constexpr std::string_view scriptForm = R"sh({{
set -e
folder="$HOME/.local/share/warpglass"
worker="$folder/warpglass-worker-{protocol}"
mkdir -p "$folder"
trap 'rm -f "$worker.$$"' EXIT
base64 -d >"$worker.$$" <<'END-OF-WORKER'
{data}
END-OF-WORKER
chmod 755 "$worker.$$"
"$worker.$$" --version >/dev/null || {{ echo "{unfit}" >&2; exit 1; }}
mv -f "$worker.$$" "$worker"
echo "{success}$worker"
}}
)sh";

std::string readToEnd(platform::Stream &stream)
{
    std::string text;
    for (std::byte next{}; text.size() < maxAnswerBytes && stream.read({&next, 1});) {
        text.push_back(static_cast<char>(next));
    }
    return text;
}

std::optional<std::string> pathIn(const std::string &answer)
{
    const std::size_t mark = answer.rfind(successMark);
    if (mark == std::string::npos) {
        return std::nullopt;
    }
    const std::size_t start = mark + successMark.size();
    const std::string path = answer.substr(start, answer.find('\n', start) - start);
    return path.starts_with('/') && path == withoutControls(path) ? std::optional(path) : std::nullopt;
}

Error explainFailure(platform::ChildProcess &process, std::span<const std::string> command)
{
    const std::string ending = process.end();
    const std::string errors = process.lastErrors();
    return {ErrorCode::WorkerLost,
            fmt::format("The worker could not be copied: `{}` {}.{}", commandText(command), ending,
                        quotation(errors)),
            errors.ends_with(unfitMark)
                ? "The worker that comes with a release, or that packaging/build-remote-worker makes, needs "
                  "only glibc 2.28, and the kind of processor that this computer has."
                : cureFor(errors)};
}

} // namespace

std::filesystem::path workerToCopy()
{
    const std::filesystem::path forOldSystems = platform::helperPath("warpglass-remote-worker");
    return QFile(forOldSystems).exists() ? forOldSystems : platform::programFolder() / "warpglass-worker";
}

Result<std::string> copyWorker(const std::filesystem::path &file, std::span<const std::string> via,
                               const std::stop_token &stop)
{
    QFile worker(file);
    if (!worker.open(QIODevice::ReadOnly)) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} cannot be read: {}.", file.string(), worker.errorString().toStdString()));
    }
    const std::string script = fmt::format(scriptForm, fmt::arg("protocol", protocol::version),
                                           fmt::arg("data", worker.readAll().toBase64().toStdString()),
                                           fmt::arg("unfit", unfitMark), fmt::arg("success", successMark));
    std::vector<std::string> command = loginPart(via);
    command.emplace_back("sh");
    const auto process = platform::ChildProcess::start(command);
    WARPGLASS_TRY(process);
    platform::Stream &stream = (*process)->stream();
    const std::stop_callback interruption(stop, [&stream] { stream.hangUp(); });
    stream.write(std::as_bytes(std::span(script)));
    stream.endWriting();
    const std::optional<std::string> path = pathIn(readToEnd(stream));
    if (!path) {
        return stop.stop_requested() ? failAsStopped() : fail(explainFailure(**process, command));
    }
    return passesThroughShell(via) ? commandText({&*path, 1}) : *path;
}

} // namespace warpglass::client
