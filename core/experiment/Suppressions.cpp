#include "core/experiment/Suppressions.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/SourceFiles.h"

#include <QRegularExpression>
#include <QStringList>

#include <fmt/ranges.h>
#include <map>
#include <ranges>

namespace warpglass::experiment {

namespace {

constexpr std::array silenceableKinds{
    FindingKind::Race,       FindingKind::Uninitialized,  FindingKind::Aliasing,    FindingKind::ApiError,
    FindingKind::Unwritten,  FindingKind::DivisionByZero, FindingKind::NotANumber,  FindingKind::Overflow,
    FindingKind::Format,     FindingKind::DiscardedRead,  FindingKind::Leak,        FindingKind::Uncollected,
    FindingKind::HostTimer,  FindingKind::NeedlessCopy,   FindingKind::Uncoalesced, FindingKind::BankConflict,
    FindingKind::Divergence, FindingKind::Contention};

QStringList textLinesOf(const std::string &text)
{
    static const QRegularExpression lineEnd("\r\n|\r|\n");
    return QString::fromStdString(text).split(lineEnd);
}

Result<Suppression> parseSuppression(const QString &line)
{
    static const QRegularExpression form(R"(^(\S+)\s+(?:\./)?([^:]*[^:\s])(?:\s*:\s*([1-9][0-9]{0,8}))?$)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    const QRegularExpressionMatch parts = form.match(line);
    if (!parts.hasMatch()) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} is not a suppression.", quotedText(line.toStdString())),
                    "Write a kind and a place, as in `race kernel.cu:12`.");
    }
    const std::string word = parts.captured(1).toLower().toStdString();
    const auto wordOf = [](FindingKind each) { return kindWord(each); };
    const auto *kind = std::ranges::find(silenceableKinds, word, wordOf);
    if (kind == silenceableKinds.end()) {
        return fail(
            ErrorCode::BadFile, fmt::format("{} is not a kind that can be silenced.", quotedText(word)),
            fmt::format("These can: {}.", fmt::join(silenceableKinds | std::views::transform(wordOf), ", ")));
    }
    return Suppression{*kind, parts.captured(2).replace('\\', '/').toStdString(), parts.captured(3).toInt()};
}

bool commentIgnores(const QString &line, FindingKind kind)
{
    static const QRegularExpression comment(
        R"((?://|/\*).*?warpglass:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*))",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    const QStringList words = comment.match(line).captured(1).simplified().remove(' ').toLower().split(',');
    return words.contains(QString::fromUtf8(kindWord(kind)));
}

} // namespace

Result<std::vector<Suppression>> readSuppressions(const std::string &path)
{
    const auto stored = readSource(path);
    WARPGLASS_TRY(stored);
    std::vector<Suppression> suppressions;
    int number = 0;
    for (const QString &line : textLinesOf(stored->source.text)) {
        ++number;
        const QString content = line.section('#', 0, 0).trimmed();
        if (content.isEmpty()) {
            continue;
        }
        const auto suppression = parseSuppression(content);
        if (!suppression) {
            return fail(located(fmt::format("{}, line {}", path, number), suppression.error()));
        }
        suppressions.push_back(*suppression);
    }
    return suppressions;
}

std::vector<Finding> silence(JobOutcome &outcome, const std::vector<Suppression> &suppressions,
                             const std::string &sourceName, const SourceTexts &texts)
{
    std::map<std::string, QStringList> files;
    const auto isSilencedAt = [&](const SourceLocation &location, FindingKind kind) {
        const std::string path = location.file(sourceName);
        if (location && !files.contains(path)) {
            files[path] = textLinesOf(texts(path));
        }
        const auto covers = [&](const Suppression &rule) {
            return rule.kind == kind && (rule.line == 0 || rule.line == location.line)
                   && (path == rule.file || path.ends_with('/' + rule.file));
        };
        return location
               && (std::ranges::any_of(suppressions, covers)
                   || commentIgnores(files[path].value(location.line - 1), kind));
    };
    const auto stays = [&](const Finding &finding) {
        return std::ranges::count(silenceableKinds, finding.kind) == 0
               || !(isSilencedAt(finding.location, finding.kind)
                    || isSilencedAt(finding.otherLocation, finding.kind));
    };
    std::vector<Finding> silenced;
    for (std::vector<Finding> *list : {&outcome.findings, &outcome.notes}) {
        const auto rest = std::ranges::stable_partition(*list, stays);
        std::ranges::move(rest, std::back_inserter(silenced));
        list->erase(rest.begin(), rest.end());
    }
    return silenced;
}

} // namespace warpglass::experiment
