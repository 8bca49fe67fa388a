#include "core/tools/grading/Students.h"

#include <QRegularExpression>

namespace warpglass::tools {
namespace {

/// Archives from Windows leave names in Latin-1.
QString decodedName(const std::string &name)
{
    const QByteArrayView bytes(name);
    return bytes.isValidUtf8() ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes);
}

} // namespace

std::optional<DownloadEntry> parseDownloadName(const std::string &name)
{
    static const std::array<std::pair<LearningSystem, QRegularExpression>, 3> patterns{{
        {LearningSystem::Moodle,
         QRegularExpression(R"(^(?<name>.+?)_(?<id>\d+)_assignsubmission_[a-z]+_?(?<file>.*)$)")},
        {LearningSystem::Blackboard,
         QRegularExpression(
             R"(^.+?_(?<id>[^_]+)_attempt_(?<attempt>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$)")},
        {LearningSystem::Canvas,
         QRegularExpression(
             R"(^(?<name>[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\d_]*?)(?:_LATE|_late)?_(?<id>\d{2,})_(?:\d{4,}_(?<file>.+)|(?:text|link)\.html)$)")},
    }};
    for (const auto &[system, pattern] : patterns) {
        if (const QRegularExpressionMatch match = pattern.match(decodedName(name)); match.hasMatch()) {
            const auto part = [&match](const char *group) { return match.captured(group).toStdString(); };
            return DownloadEntry{system,
                                 {part("id"), part(system == LearningSystem::Blackboard ? "id" : "name")},
                                 part("file"),
                                 part("attempt")};
        }
    }
    return std::nullopt;
}

std::string nameInBlackboardNotes(const std::string &notes)
{
    return QRegularExpression(R"(^Name: *(.+) \()").match(decodedName(notes)).captured(1).toStdString();
}

std::string nameKeyOf(const std::string &name)
{
    static const QRegularExpression others(R"([^\p{L}\p{N}])");
    return decodedName(name)
        .normalized(QString::NormalizationForm_KD)
        .remove(others)
        .toCaseFolded()
        .toStdString();
}

std::string printableName(const std::string &name)
{
    constexpr qsizetype maxLength = 1000;
    const QString text = decodedName(name);
    const QString line = QString::fromStdString(printableLines(text.left(maxLength).toStdString()))
                             .replace('\n', ' ')
                             .replace('\t', ' ');
    return (text.size() > maxLength ? line + "…" : line).toStdString();
}

/// Control characters and bidirectional overrides would act on a terminal, or on the text around.
std::string printableLines(const std::string &text)
{
    static const QRegularExpression controls(
        R"((?![\t\n])[\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}\x{FFFE}\x{FFFF}])");
    static const QRegularExpression lineEnds("\r\n?");
    return QString::fromStdString(text)
        .replace(lineEnds, "\n")
        .replace(controls, QChar(QChar::ReplacementCharacter))
        .toStdString();
}

} // namespace warpglass::tools
