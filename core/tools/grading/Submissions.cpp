#include "core/tools/grading/Submissions.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/platform/FileReader.h"
#include "core/platform/Files.h"
#include "core/tools/lessons/Archive.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpglass::tools {
namespace {

namespace fs = std::filesystem;

constexpr auto noSource = "There is no .cu file in this folder.";

bool isHidden(const fs::path &path)
{
    return path.filename().string().starts_with('.');
}

bool endsInOneOf(const fs::path &path, std::initializer_list<std::string_view> endings)
{
    const std::string name = lowered(path.filename().string());
    return !isHidden(path) && std::ranges::any_of(endings, [&name](std::string_view ending) {
        return name.ends_with(ending);
    });
}

bool isCppSource(const fs::path &path)
{
    return endsInOneOf(path, {".cpp", ".cc", ".cxx", ".c"});
}

/// What macOS leaves in every folder and archive, and nobody handed in.
bool isFinderData(const fs::path &path)
{
    const std::string name = path.filename();
    return name == ".DS_Store" || name == "__MACOSX" || name.starts_with("._");
}

struct FolderListing
{
    fs::path path;
    fs::path name;               ///< What the instructor knows it by, below the folder that was given.
    std::vector<fs::path> files; ///< With the folders that are not entered.
    std::vector<FolderListing> folders;
    std::string refusal;
    std::optional<Student> student; ///< If its name does not tell.

    /// At any depth.
    std::size_t cudaSources() const
    {
        return std::ranges::count_if(files, isCudaSource)
               + sumOf<std::size_t>(folders, &FolderListing::cudaSources);
    }
};

FolderListing listingOf(const fs::path &folder, const fs::path &name = {})
{
    FolderListing listing{folder, name};
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable); !unreadable && entry != fs::directory_iterator();
         entry.increment(unreadable)) {
        std::error_code unknown;
        if (isFinderData(entry->path())) {
            continue;
        }
        if (fs::is_directory(entry->symlink_status(unknown)) && !isHidden(entry->path())) {
            listing.folders.push_back(listingOf(entry->path(), name / entry->path().filename()));
        } else {
            listing.files.push_back(entry->path());
        }
    }
    std::ranges::sort(listing.files);
    listing.refusal = unreadable ? fmt::format("This folder cannot be read: {}.", unreadable.message()) : "";
    return listing;
}

bool isPlainFile(const fs::path &path)
{
    std::error_code missing;
    return fs::is_regular_file(fs::symlink_status(path, missing));
}

/// "ada" for "ada.cu.txt".
Student studentNamedBy(const fs::path &entry, bool isFolder)
{
    fs::path name = entry.filename();
    while (!isFolder
           && (isCudaSource(name) || isCppSource(name) || isArchive(name) || name.extension() == ".toml"
               || name.extension() == ".warp")) {
        name = name.stem();
    }
    return {printableName(name), printableName(name)};
}

/// Sorts the files that were handed in into submissions and others.
class SubmissionSorter
{
public:
    SubmissionSorter(bool isAlone, const Progress &progress)
        : m_isAlone(isAlone)
        , m_progress(progress)
    {}

    Result<> add(const fs::path &given)
    {
        if (!isThere(given)) {
            return fail(ErrorCode::BadFile, fmt::format("There is no file or folder {}.", given.string()));
        }
        std::error_code missing;
        // A shell's *.cu names links too, and they must not be followed.
        const fs::path folder = fs::canonical(fs::absolute(given).parent_path(), missing);
        if (!platform::isFolder(given) && !isArchive(given)) {
            found.submissions.push_back(
                {given, folder / given.filename(), folder, {}, studentNamedBy(given, false)});
            return {};
        }
        const fs::path name = m_isAlone ? "" : given;
        auto top = platform::isFolder(given) ? listingOf(fs::canonical(given, missing), name)
                                             : unpacked(given, name);
        WARPGLASS_TRY(top);
        return m_isAlone ? addClass(std::move(*top), given) : addOneStudents(std::move(*top), given);
    }

    SubmissionSet found;

private:
    Result<fs::path> newFolder()
    {
        if (!found.scratch) {
            auto scratch = platform::ScratchFolder::create();
            WARPGLASS_TRY(scratch);
            found.scratch = std::make_shared<platform::ScratchFolder>(std::move(*scratch));
        }
        std::error_code reportedByItsUser;
        fs::path folder =
            fs::canonical(found.scratch->path(), reportedByItsUser) / std::to_string(++m_folderCount);
        fs::create_directory(folder, reportedByItsUser);
        return folder;
    }

    /// A broken archive is its student's failure, and no reason to stop.
    Result<FolderListing> unpacked(const fs::path &archive, const fs::path &name)
    {
        constexpr std::uint64_t mostBytesOfOneStudent = 256 << 20;
        const auto folder = newFolder();
        WARPGLASS_TRY(folder);
        ArchiveAllowance own = m_allowance;
        if (!name.empty()) {
            own = {std::min(own.files, ArchiveAllowance().files / 10),
                   std::min(own.bytes, mostBytesOfOneStudent)};
        }
        const ArchiveAllowance before = own;
        const Result<> done = unpackArchive(archive, *folder, own, m_progress);
        if (done) {
            m_allowance = {m_allowance.files - (before.files - own.files),
                           m_allowance.bytes - (before.bytes - own.bytes)};
            return listingOf(*folder, name);
        }
        platform::removeAll(*folder);
        if (name.empty() || done.error().code == ErrorCode::Stopped) {
            return fail(done.error());
        }
        return FolderListing{.path = archive, .name = name, .refusal = done.error().cause};
    }

    /// An archive beside the one source of a student goes with that source, and is left alone.
    Result<> unpackWithin(FolderListing &folder, int levelsLeft)
    {
        for (FolderListing &inner : folder.folders) {
            WARPGLASS_TRY(unpackWithin(inner, levelsLeft));
        }
        if (levelsLeft == 0 || (folder.cudaSources() == 1 && !folder.name.empty())) {
            return {};
        }
        const auto archives = std::ranges::stable_partition(
            folder.files, [](const fs::path &file) { return !isArchive(file) || !isPlainFile(file); });
        for (const fs::path &archive : archives) {
            auto inner = unpacked(archive, folder.name / archive.filename());
            WARPGLASS_TRY(inner);
            inner->student = studentNamedBy(archive, false);
            WARPGLASS_TRY(unpackWithin(*inner, levelsLeft - 1));
            folder.folders.push_back(std::move(*inner));
        }
        folder.files.erase(archives.begin(), archives.end());
        return {};
    }

    /// Copies each student's files of a flat download into a folder, under the names that the student gave
    /// them.
    Result<> gatherFlatDownload(FolderListing &top)
    {
        std::map<std::string, std::vector<std::pair<DownloadEntry, fs::path>>> byStudent;
        std::erase_if(top.files, [&](const fs::path &file) {
            const auto entry = isPlainFile(file) ? parseDownloadName(file.filename()) : std::nullopt;
            if (entry) {
                found.system = entry->system;
                byStudent[entry->student.id].emplace_back(*entry, file);
            }
            return entry.has_value();
        });
        for (const auto &[id, files] : byStudent) {
            const auto folder = newFolder();
            WARPGLASS_TRY(folder);
            const auto student = copyLastAttempt(files, *folder);
            WARPGLASS_TRY(student);
            top.folders.push_back(
                listingOf(*folder, student->name == id ? id : fmt::format("{} ({})", student->name, id)));
            top.folders.back().student = student.value();
        }
        return {};
    }

    static Result<Student> copyLastAttempt(std::span<const std::pair<DownloadEntry, fs::path>> files,
                                           const fs::path &folder)
    {
        const DownloadEntry last =
            std::ranges::max(files, {}, [](const auto &file) { return file.first.attempt; }).first;
        Student student = last.student;
        for (const auto &[entry, path] : files) {
            // Canvas numbers a file that is handed in again: "helpers-1.h".
            const QRegularExpression number(
                entry.system == LearningSystem::Canvas ? R"(-\d+(?=\.(cuh|h|hpp|warp\.toml|cu)$))" : "^$");
            const fs::path plain =
                folder / QString::fromStdString(entry.fileName).remove(number).toStdString();
            std::error_code failure;
            if (entry.fileName.empty() && entry.system == LearningSystem::Blackboard) {
                const std::string name =
                    nameInBlackboardNotes(platform::readFile(path, 1 << 20).value_or(""));
                student.name = name.empty() ? student.name : name;
            } else if (!entry.fileName.empty() && entry.attempt == last.attempt) {
                fs::copy_file(path, fs::exists(plain, failure) ? folder / path.filename() : plain, failure);
            }
            if (failure) {
                return fail(ErrorCode::BadFile,
                            fmt::format("Could not copy {}: {}.", path.string(), failure.message()));
            }
        }
        return Student{printableName(student.id), printableName(student.name)};
    }

    /// `gh classroom clone` makes ASSIGNMENT-submissions/ASSIGNMENT-USER.
    Student studentOf(const FolderListing &folder, const std::string &topName)
    {
        constexpr std::string_view cloned = "submissions";
        const std::string name = folder.name.filename();
        const std::string prefix =
            topName.ends_with("-submissions") ? topName.substr(0, topName.size() - cloned.size()) : "/";
        if (const auto entry = parseDownloadName(name); entry && entry->system == LearningSystem::Moodle) {
            found.system = entry->system;
            return {entry->student.id, printableName(entry->student.name)};
        }
        if (name.starts_with(prefix) && !folder.student) {
            found.system = LearningSystem::GitHubClassroom;
            return studentNamedBy(name.substr(prefix.size()), true);
        }
        return folder.student.value_or(studentNamedBy(name, true));
    }

    Result<> addClass(FolderListing top, const fs::path &given)
    {
        // A folder that is zipped lies within its archive.
        while (isArchive(given) && top.files.empty() && top.folders.size() == 1
               && !parseDownloadName(top.folders.front().name)
               && top.folders.front().files.size() + top.folders.front().folders.size() > 1) {
            top = listingOf(top.folders.front().path);
        }
        WARPGLASS_TRY(gatherFlatDownload(top));
        WARPGLASS_TRY(unpackWithin(top, 2));
        if (top.cudaSources() == 0 && std::ranges::none_of(top.files, isCppSource)
            && std::ranges::none_of(top.folders, holdsCppSource)) {
            return fail(ErrorCode::BadFile, top.refusal.empty()
                                                ? fmt::format("There is no .cu file in {}.", given.string())
                                                : top.refusal);
        }
        addFiles(top, std::nullopt);
        const bool hasFolderForEach = found.submissions.empty() || found.system != LearningSystem::None;
        for (const FolderListing &inner : top.folders) {
            const Student student = studentOf(inner, top.path.filename());
            if (!addFolder(inner, student) && hasFolderForEach) {
                found.submissions.push_back({inner.name, inner.path, inner.path, noSource, student});
            }
        }
        std::ranges::sort(found.submissions, {}, [](const Submission &each) { return fs::path(each.name); });
        std::ranges::sort(found.otherFiles, {}, [](const Submission &each) { return fs::path(each.name); });
        return {};
    }

    /// One student's empty folder among many is that student's failure.
    Result<> addOneStudents(FolderListing folder, const fs::path &given)
    {
        WARPGLASS_TRY(unpackWithin(folder, 2));
        folder.student = studentNamedBy(isArchive(given) ? given : folder.path, !isArchive(given));
        if (const Student student = studentOf(folder, {}); !addFolder(folder, student)) {
            found.submissions.push_back({given, folder.path, folder.path, noSource, student});
        }
        return {};
    }

    static bool holdsCppSource(const FolderListing &folder)
    {
        return std::ranges::any_of(folder.files, isCppSource)
               || std::ranges::any_of(folder.folders, holdsCppSource);
    }

    /// A student's folder with one CUDA source has that as its submission, and a main.cpp there goes with it.
    void addFiles(const FolderListing &folder, const std::optional<Student> &student)
    {
        const bool hasOneSource = student && folder.cudaSources() == 1;
        for (const fs::path &file : folder.files) {
            const bool isWork = isCudaSource(file) || (!hasOneSource && isCppSource(file));
            (isWork ? found.submissions : found.otherFiles)
                .push_back({folder.name / file.filename(),
                            file,
                            folder.path,
                            {},
                            student.value_or(studentNamedBy(file, false))});
        }
    }

    /// False if it holds no submission.
    bool addFolder(const FolderListing &folder, const Student &student)
    {
        const std::size_t before = found.submissions.size();
        if (!folder.refusal.empty()) {
            found.submissions.push_back({folder.name, folder.path, folder.path, folder.refusal, student});
        }
        addFiles(folder, student);
        for (const FolderListing &inner : folder.folders) {
            addFolder(inner, student);
        }
        return found.submissions.size() != before;
    }

    bool m_isAlone;
    const Progress &m_progress;
    ArchiveAllowance m_allowance;
    int m_folderCount = 0;
};

} // namespace

bool isThere(const fs::path &path)
{
    std::error_code missing;
    return fs::exists(fs::symlink_status(path, missing));
}

bool isCudaSource(const fs::path &path)
{
    return endsInOneOf(path, {".cu", ".cu.txt"});
}

bool holdsCudaSource(const fs::path &folder)
{
    return listingOf(folder).cudaSources() > 0;
}

Result<SubmissionSet> findSubmissions(const std::vector<std::string> &paths, const Progress &progress)
{
    SubmissionSorter sorter(paths.size() == 1, progress);
    for (const std::string &path : paths) {
        WARPGLASS_TRY(sorter.add(path));
    }
    // A shell's * names a source and its experiment file, which are one submission.
    std::set<fs::path> sources;
    std::erase_if(sorter.found.submissions, [&sources](const Submission &each) {
        return !sources
                    .insert(experiment::isExperimentPath(each.path)
                                ? fs::path(experiment::sourcePathFor(each.path))
                                : each.path)
                    .second;
    });
    return std::move(sorter.found);
}

} // namespace warpglass::tools
