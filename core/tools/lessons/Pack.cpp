#include "core/tools/lessons/Pack.h"

#include "core/base/Text.h"
#include "core/data/files/Files.h"
#include "core/data/files/SourceFiles.h"
#include "core/experiment/files/TomlReader.h"
#include "core/experiment/program/ForeignCode.h"
#include "core/platform/Files.h"
#include "core/platform/FolderLock.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <set>
#include <sstream>

namespace warpglass::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t maxPackedFileBytes = 64 << 20;

/// It loses its comments too, which may tell of the solution.
Result<std::string> checkFileWith(std::size_t cases, const std::string &path)
{
    auto root = readSource(path).and_then(
        [&path](const StoredSource &stored) { return experiment::parseToml(stored.source.text, path); });
    WARPGLASS_TRY(root);
    root->erase("withheld_case");
    for (toml::array *list = (*root)["case"].as_array(); list != nullptr && list->size() > cases;) {
        list->pop_back();
    }
    std::ostringstream text;
    text << *root << '\n';
    return text.str();
}

std::set<fs::path> filesNeededBy(const Lesson &lesson)
{
    std::set<fs::path> files;
    std::ranges::copy(lesson.files().paths(), std::inserter(files, files.end()));
    const QString markdown = QString::fromStdString(
        platform::readFile(lesson.folder + "/lesson.md", maxPackedFileBytes).value_or(""));
    for (const QRegularExpressionMatch &picture : QRegularExpression(picturePattern).globalMatch(markdown)) {
        files.insert(fs::path(lesson.folder) / picture.captured(2).trimmed().toStdString());
    }
    std::error_code missing;
    for (const fs::path &folder : lesson.headerFolders()) {
        std::ranges::copy(fs::recursive_directory_iterator(folder, missing),
                          std::inserter(files, files.end()));
    }
    std::erase_if(files, std::not_fn(platform::isRegularFile));
    return files;
}

Result<> addLesson(Lesson lesson, Solutions solutions, const AttemptContext &context, ArchiveEntries &entries)
{
    const fs::path name = fs::path(lesson.folder).filename();
    const auto checker = Checker::create(lesson, context);
    WARPGLASS_TRY(checker);
    if (solutions == Solutions::Withhold || !lesson.solution) {
        lesson.rules.cases.resize(lesson.solution ? lesson.rules.handedOutCases()
                                                  : lesson.rules.cases.size());
        lesson.solution.reset();
        Answers answers = checker->answers();
        answers.cases.resize(lesson.caseCount());
        const auto rules = checkFileWith(lesson.rules.cases.size(), lesson.folder + "/check.toml");
        WARPGLASS_TRY(rules);
        entries[name / "check.toml"] = {*rules};
        entries[name / "answers.json"] = {answersText(answers)};
    }
    for (const fs::path &file : filesNeededBy(lesson)) {
        if (!platform::liesWithin(file, lesson.folder)) {
            return fail(ErrorCode::BadFile,
                        fmt::format("The lesson {} needs {}, which lies outside its folder.", lesson.id,
                                    file.string()),
                        "Move it there.");
        }
        auto bytes = platform::readFile(file, maxPackedFileBytes);
        WARPGLASS_TRY(bytes);
        entries.try_emplace(name / fs::relative(file, lesson.folder), ArchiveEntry{std::move(*bytes)});
    }
    return {};
}

} // namespace

bool isPackPath(const std::string &path)
{
    return lowered(path).ends_with(packExtension);
}

Result<ArchiveEntries> packEntries(const Course &course, Solutions solutions, const AttemptContext &context,
                                   const Progress &progress)
{
    ArchiveEntries entries;
    std::size_t done = 0;
    for (const Lesson &lesson : course.lessons) {
        WARPGLASS_TRY(progress.reach("Running the solutions", done++, course.lessons.size()));
        WARPGLASS_TRY(addLesson(lesson, solutions, context, entries));
    }
    if (!course.parts.empty()) {
        const auto parts = platform::readFile(course.folder + "/course.toml", maxPackedFileBytes);
        WARPGLASS_TRY(parts);
        entries["course.toml"] = {*parts};
    }
    return entries;
}

Result<std::string> installPack(const std::string &path, const Progress &progress)
{
    // A second download is called "week-1 (1)", and is the same course. "built-in" is the name of another.
    const QString stem =
        QString::fromStdString(fs::path(path).stem()).remove(QRegularExpression(R"(^\.+| ?\(\d+\)$)"));
    const fs::path folder =
        experiment::packsFolder() / (stem.isEmpty() || stem == "built-in" ? "pack" : stem.toStdString());
    const fs::path fresh = experiment::packsFolder() / ".new";
    const platform::FolderLock lock(experiment::packsFolder());
    platform::removeAll(fresh);
    ArchiveAllowance allowance;
    const Result<Course> course =
        unpackArchive(path, fresh, allowance, progress).and_then([&fresh] { return loadCourse(fresh); });
    if (!course || isLessonFolder(fresh)) {
        platform::removeAll(fresh);
        return course ? fail(ErrorCode::BadFile, path + " is no pack of lessons.")
                      : fail(located(path, course.error()));
    }
    platform::removeAll(folder);
    std::error_code failure;
    fs::rename(fresh, folder, failure);
    if (failure) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Could not make {}: {}.", folder.string(), failure.message()));
    }
    return folder.string();
}

} // namespace warpglass::tools
