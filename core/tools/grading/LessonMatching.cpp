#include "core/tools/grading/LessonMatching.h"

#include "core/data/files/SourceFiles.h"
#include "core/tools/grading/Staging.h"

#include <QRegularExpression>
#include <QSet>

namespace warpglass::tools {
namespace {

/// Finds "Grid_Stride" and "gridstride" for "grid-stride", but not within another word.
QRegularExpression patternOfId(const std::string &id)
{
    QStringList words = QString::fromStdString(id).split(QRegularExpression("[-_ ]+"), Qt::SkipEmptyParts);
    std::ranges::transform(words, words.begin(),
                           [](const QString &word) { return QRegularExpression::escape(word); });
    return QRegularExpression(R"([-_ ]*(?<!\p{L}))" + words.join("[-_ ]?") + R"((?!\p{L})[-_ ]*)",
                              QRegularExpression::CaseInsensitiveOption);
}

/// The longest id, since "shared-memory" holds "memory".
std::optional<std::size_t> lessonNamedIn(const std::string &name, std::span<const Lesson> lessons)
{
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < lessons.size(); ++index) {
        if ((!found || lessons[index].id.size() > lessons[*found].id.size())
            && QString::fromStdString(name).contains(patternOfId(lessons[index].id))) {
            found = index;
        }
    }
    return found;
}

QSet<QString> kernelNamesIn(const std::string &source)
{
    static const QRegularExpression kernel(R"(__global__\s+void\s+(\w+))");
    QSet<QString> names;
    for (const QRegularExpressionMatch &match : kernel.globalMatch(QString::fromStdString(source))) {
        names.insert(match.captured(1));
    }
    return names;
}

std::optional<std::size_t> lessonByKernels(const Submission &submission, std::span<const Lesson> lessons)
{
    const QSet<QString> own =
        kernelNamesIn(readSource(submission.path, maxSubmittedBytes).value_or(StoredSource()).source.text);
    const auto fits = [&own](const Lesson &lesson) {
        const QSet<QString> wanted = kernelNamesIn(lesson.starter.source.text);
        return !wanted.isEmpty() && own.contains(wanted);
    };
    return std::ranges::count_if(lessons, fits) == 1
               ? std::optional<std::size_t>(std::ranges::find_if(lessons, fits) - lessons.begin())
               : std::nullopt;
}

} // namespace

LessonMatch matchLesson(const Submission &submission, std::span<const Lesson> lessons)
{
    if (lessons.size() == 1) {
        return {0, submission.student};
    }
    std::filesystem::path name = submission.name;
    LessonMatch match{lessonNamedIn(name.filename(), lessons), submission.student};
    const bool isNamedAfterFile = name.filename().string().starts_with(submission.student.id + '.');
    if (match.lesson && isNamedAfterFile) {
        const std::string rest = QString::fromStdString(submission.student.id)
                                     .remove(patternOfId(lessons[*match.lesson].id))
                                     .toStdString();
        match.student = rest.empty() ? Student{".", submission.folder.filename()} : Student{rest, rest};
    }
    // The topmost folder is the student's, or the assignment's.
    for (name = name.parent_path(); !match.lesson && name.has_parent_path() && name.has_relative_path();
         name = name.parent_path()) {
        match.lesson = lessonNamedIn(name.filename(), lessons);
    }
    if (!match.lesson && submission.refusal.empty()) {
        match.lesson = lessonByKernels(submission, lessons);
    }
    return match;
}

} // namespace warpglass::tools
