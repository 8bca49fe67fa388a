#include "core/client/remote/Route.h"

#include "core/base/Containers.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::client {
namespace {

std::string_view programOf(std::string_view word)
{
    // ssh's command may be one word: ssh host 'srun --gres=gpu:1'.
    word = word.substr(0, word.find(' '));
    return word.substr(word.rfind('/') + 1);
}

std::string quoted(const std::string &word)
{
    static const QRegularExpression plain(R"(\A[\w@%+=:,./-]+\z)");
    QString text = QString::fromStdString(word);
    return plain.match(text).hasMatch() ? word : '\'' + text.replace('\'', R"('\'')").toStdString() + '\'';
}

} // namespace

std::vector<std::string> loginPart(std::span<const std::string> via)
{
    return {via.begin(), std::ranges::find(via, "srun", programOf)};
}

std::vector<std::string> withOneTask(std::vector<std::string> via)
{
    static const QRegularExpression srun(R"((?:^|[\s;&|(/])srun(?=\s|$))");
    for (auto word = via.begin(); word != via.end(); ++word) {
        if (*word == "srun" || word->ends_with("/srun")) {
            via.insert(word + 1, "-n1");
            break;
        }
        // A shell's command is one word: ssh host 'module load slurm; srun --gres=gpu:1'.
        QString command = QString::fromStdString(*word);
        if (const QRegularExpressionMatch match = srun.match(command); match.hasMatch()) {
            *word = command.insert(match.capturedEnd(), " -n1").toStdString();
            break;
        }
    }
    return via;
}

bool passesThroughShell(std::span<const std::string> via)
{
    return std::ranges::count(via, "ssh", programOf) > 0;
}

std::string commandText(std::span<const std::string> words)
{
    return fmt::format("{}", fmt::join(mapped(words, quoted), " "));
}

bool saysQueued(const std::string &messages)
{
    static const QRegularExpression waiting(
        "queued and waiting for resources|step creation (temporarily|still) disabled");
    return waiting.match(QString::fromStdString(messages)).hasMatch();
}

std::optional<std::string> queuedSlurmJob(const std::string &messages)
{
    static const QRegularExpression queued(R"(^srun: job (\d+) queued and waiting)",
                                           QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = queued.match(QString::fromStdString(messages));
    return match.hasMatch() ? std::optional(match.captured(1).toStdString()) : std::nullopt;
}

} // namespace warpglass::client
