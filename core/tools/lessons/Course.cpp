#include "core/tools/lessons/Course.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/SourceFiles.h"
#include "core/experiment/files/TomlReader.h"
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
    const auto pathOf = [&course](const QString &name) { return course.filePath(name).toStdString(); };
    return filtered(mapped(names, pathOf), isLessonFolder);
}

class CourseReader : private experiment::TomlReader
{
public:
    CourseReader(const std::string &path, const std::vector<Lesson> &lessons)
        : experiment::TomlReader(path)
        , m_lessons(lessons)
    {}

    Result<std::vector<CoursePart>> read(const toml::table &root)
    {
        constexpr std::size_t mostParts = 100;
        checkVersion(root, 1);
        std::vector<CoursePart> parts;
        readKeys(root, {{"version", [](Node) {}},
                        {"part", eachTable(mostParts, [&](Node node) { parts.push_back(partOf(node)); })}});
        return unlessMistaken(std::move(parts));
    }

private:
    CoursePart partOf(Node table)
    {
        CoursePart part;
        readKeys(table, {{"title", [&](Node node) { part.title = stringOf(node); }},
                         {"hours", [&](Node node) { part.hours = toleranceOf(node); }},
                         {"first", [&](Node node) { part.firstLesson = stringOf(node); }}});
        if (std::ranges::count(m_lessons, part.firstLesson, &Lesson::id) == 0) {
            complain(table.source(), "A part needs 'first', the id of one of the lessons.");
        }
        return part;
    }

    const std::vector<Lesson> &m_lessons;
};

Result<std::vector<CoursePart>> partsOf(const QDir &course, const std::vector<Lesson> &lessons)
{
    const std::string path = course.filePath("course.toml").toStdString();
    if (!course.exists("course.toml")) {
        return {};
    }
    return readSource(path)
        .and_then(
            [&path](const StoredSource &stored) { return experiment::parseToml(stored.source.text, path); })
        .and_then([&](const toml::table &root) { return CourseReader(path, lessons).read(root); });
}

} // namespace

std::string CoursePart::text() const
{
    return hours > 0 ? fmt::format("{} ({:g} {})", title, hours, hours == 1 ? "hour" : "hours") : title;
}

std::string Course::id() const
{
    return lessons.size() == 1 ? lessons.front().id : fileNameOf(folder);
}

const CoursePart *Course::partStartingAt(const Lesson &lesson) const
{
    return findBy(parts, lesson.id, &CoursePart::firstLesson);
}

std::string builtInCourseFolder()
{
    return platform::programFolder().parent_path() / "share/warpglass/lessons";
}

Result<Course> loadCourse(const std::string &folder)
{
    const QDir course(QString::fromStdString(folder));
    if (!course.exists()) {
        return fail(ErrorCode::BadFile, fmt::format("There is no folder {}.", folder));
    }
    std::vector<Lesson> lessons;
    for (const std::string &place : isLessonFolder(folder) ? std::vector{folder} : lessonFoldersIn(course)) {
        auto lesson = loadLesson(place);
        WARPGLASS_TRY(lesson);
        if (const Lesson *twin = findBy(lessons, lesson->id, &Lesson::id)) {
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
    auto parts = partsOf(course, lessons);
    WARPGLASS_TRY(parts);
    return Course{QDir::cleanPath(course.absolutePath()).toStdString(), std::move(lessons),
                  std::move(*parts)};
}

Result<Course> findCourse(const std::string &idsOrFolder)
{
    // A folder of submissions may well be named after its lesson.
    if (isLessonFolder(idsOrFolder) || contains(idsOrFolder, "/")
        || !lessonFoldersIn(QDir(idsOrFolder.c_str())).empty()) {
        return loadCourse(idsOrFolder);
    }
    auto course = loadCourse(builtInCourseFolder());
    if (!course || idsOrFolder == "built-in") {
        return course;
    }
    const QStringList ids = QString::fromStdString(idsOrFolder).split(',');
    for (const QString &id : ids) {
        if (std::ranges::count(course->lessons, id.toStdString(), &Lesson::id) == 0) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("There is no lesson {}.", quotedText(id.toStdString())),
                        "Give an id that `warpglass lessons` lists, or a lesson's folder.");
        }
    }
    std::erase_if(course->lessons, [&ids](const Lesson &lesson) { return !ids.contains(lesson.id.c_str()); });
    course->parts.clear();
    return course;
}

} // namespace warpglass::tools
