#include "core/tools/lessons/Course.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"

#include <QDir>
#include <fmt/format.h>

#include <algorithm>

namespace warpglass::tools {
namespace {

/// "2-guards" comes before "10-scan".
std::vector<std::string> lessonFoldersIn(const QDir &course)
{
    QStringList names = course.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
    std::ranges::stable_sort(
        names, {}, [](const QString &name) { return std::strtoull(qPrintable(name), nullptr, 10); });
    std::vector<std::string> folders;
    for (const QString &name : names) {
        if (std::string folder = course.filePath(name).toStdString(); isLessonFolder(folder)) {
            folders.push_back(std::move(folder));
        }
    }
    return folders;
}

} // namespace

std::string builtInCourseFolder()
{
    return platform::programFolder().parent_path() / "share/warpglass/lessons";
}

Result<std::vector<Lesson>> loadCourse(const std::string &folder)
{
    const QDir course(QString::fromStdString(folder));
    if (!course.exists()) {
        return fail(ErrorCode::BadFile, fmt::format("There is no folder {}.", folder));
    }
    std::vector<Lesson> lessons;
    for (const std::string &place : isLessonFolder(folder) ? std::vector{folder} : lessonFoldersIn(course)) {
        auto lesson = loadLesson(place);
        WARPGLASS_TRY(lesson);
        if (const auto twin = std::ranges::find(lessons, lesson->id, &Lesson::id); twin != lessons.end()) {
            return fail(ErrorCode::BadFile,
                        fmt::format("{} and {} have the same id, {}.", twin->folder, lesson->folder,
                                    quotedText(lesson->id)),
                        "Rename one of the folders.");
        }
        lessons.push_back(std::move(*lesson));
    }
    if (lessons.empty()) {
        return fail(ErrorCode::BadFile, fmt::format("There are no lessons in {}.", folder),
                    "A lesson is a folder with a file named lesson.md.");
    }
    return lessons;
}

Result<Lesson> findLesson(const std::string &idOrFolder)
{
    // A folder of submissions may well be named after its lesson.
    if (isLessonFolder(idOrFolder) || idOrFolder.find('/') != std::string::npos) {
        return loadLesson(idOrFolder);
    }
    const auto course = loadCourse(builtInCourseFolder());
    WARPGLASS_TRY(course);
    const auto lesson = std::ranges::find(*course, idOrFolder, &Lesson::id);
    if (lesson == course->end()) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no lesson {}.", quotedText(idOrFolder)),
                    "Give an id that `warpglass lessons` lists, or a lesson's folder.");
    }
    return *lesson;
}

} // namespace warpglass::tools
