#include "core/tools/grading/Submissions.h"

#include "core/base/Text.h"
#include "core/experiment/files/ExperimentFile.h"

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

std::string refusalOf(const fs::path &path)
{
    const bool isArchive =
        endsInOneOf(path, {".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"});
    return isArchive ? "This is an archive. Unpack it, and grade what it holds." : "";
}

/// What macOS leaves in every folder and archive, and nobody handed in.
bool isFinderData(const fs::path &path)
{
    const std::string name = path.filename();
    return name == ".DS_Store" || name == "__MACOSX" || name.starts_with("._");
}

struct FolderListing
{
    std::vector<fs::path> files; ///< With the folders that are not entered.
    std::vector<FolderListing> folders;
    fs::path path;
    std::error_code unreadable;
    std::size_t cudaSources = 0; ///< At any depth.
};

FolderListing listingOf(const fs::path &folder)
{
    FolderListing listing{.path = folder};
    for (fs::directory_iterator entry(folder, listing.unreadable);
         !listing.unreadable && entry != fs::directory_iterator(); entry.increment(listing.unreadable)) {
        std::error_code unknown;
        if (isFinderData(entry->path())) {
            continue;
        }
        if (fs::is_directory(entry->symlink_status(unknown)) && !isHidden(entry->path())) {
            listing.cudaSources += listing.folders.emplace_back(listingOf(entry->path())).cudaSources;
        } else {
            listing.cudaSources += isCudaSource(listing.files.emplace_back(entry->path())) ? 1 : 0;
        }
    }
    return listing;
}

/// Sorts the files of one folder that was given into submissions and others.
class FolderSorter
{
public:
    FolderSorter(const fs::path &given, bool isAlone)
        : m_given(given)
        , m_isAlone(isAlone)
    {}

    Result<SubmissionSet> sort() &&
    {
        std::error_code reportedBelow;
        const FolderListing top = listingOf(fs::canonical(m_given, reportedBelow));
        m_top = top.path;
        add(top);
        if (m_isAlone
            && std::ranges::none_of(m_found.submissions, &std::string::empty, &Submission::refusal)) {
            return fail(ErrorCode::BadFile, fmt::format("There is no .cu file in {}.", m_given.string()),
                        "Unpack any archives first.");
        }
        // One student's empty folder among many is that student's failure.
        if (m_found.submissions.empty()) {
            m_found.submissions.push_back({m_given, m_top, m_top, noSource});
        }
        std::ranges::sort(m_found.submissions, {}, &Submission::path);
        std::ranges::sort(m_found.otherFiles, {}, &Submission::path);
        return std::move(m_found);
    }

private:
    Submission entryFor(const fs::path &path, std::string refusal = {}) const
    {
        const fs::path within = path.lexically_relative(m_top);
        return {m_isAlone ? within : m_given / within, path, path.parent_path(), std::move(refusal)};
    }

    void add(const FolderListing &folder)
    {
        if (folder.unreadable) {
            m_found.submissions.push_back(entryFor(
                folder.path, fmt::format("This folder cannot be read: {}.", folder.unreadable.message())));
        }
        // A folder with one CUDA source is one student's, and a main.cpp or an archive there goes with that.
        const bool isClass = m_isAlone && folder.path == m_top;
        const bool isOneStudents = folder.cudaSources == 1 && !isClass;
        const std::size_t before = m_found.submissions.size();
        for (const fs::path &file : folder.files) {
            const std::string refusal = refusalOf(file);
            const bool isWork =
                isCudaSource(file) || (!isOneStudents && (isCppSource(file) || !refusal.empty()));
            (isWork ? m_found.submissions : m_found.otherFiles).push_back(entryFor(file, refusal));
        }
        const bool hasFolderForEach = isClass && m_found.submissions.size() == before;
        for (const FolderListing &inner : folder.folders) {
            const std::size_t count = m_found.submissions.size();
            add(inner);
            if (hasFolderForEach && m_found.submissions.size() == count) {
                m_found.submissions.push_back(entryFor(inner.path, noSource));
            }
        }
    }

    fs::path m_given;
    bool m_isAlone;
    fs::path m_top;
    SubmissionSet m_found;
};

Result<SubmissionSet> handInAt(const fs::path &given, bool isAlone)
{
    std::error_code missing;
    if (!fs::exists(fs::symlink_status(given, missing))) {
        return fail(ErrorCode::BadFile, fmt::format("There is no file or folder {}.", given.string()));
    }
    if (fs::is_directory(given, missing)) {
        return FolderSorter(given, isAlone).sort();
    }
    // A shell's *.cu names links too, and they must not be followed.
    const fs::path folder = fs::canonical(fs::absolute(given).parent_path(), missing);
    return SubmissionSet{{{given, folder / given.filename(), folder, refusalOf(given)}}};
}

} // namespace

bool isCudaSource(const fs::path &path)
{
    return endsInOneOf(path, {".cu", ".cu.txt"});
}

bool holdsCudaSource(const fs::path &folder)
{
    return listingOf(folder).cudaSources > 0;
}

Result<SubmissionSet> findSubmissions(const std::vector<std::string> &paths)
{
    SubmissionSet all;
    std::set<fs::path> sources;
    for (const std::string &path : paths) {
        auto found = handInAt(path, paths.size() == 1);
        WARPGLASS_TRY(found);
        // A shell's * names a source and its experiment file, which are one submission.
        for (Submission &each : found->submissions) {
            const bool isNew = sources
                                   .insert(experiment::isExperimentPath(each.path)
                                               ? fs::path(experiment::sourcePathFor(each.path))
                                               : each.path)
                                   .second;
            if (isNew) {
                all.submissions.push_back(std::move(each));
            }
        }
        std::ranges::move(found->otherFiles, std::back_inserter(all.otherFiles));
    }
    return all;
}

} // namespace warpglass::tools
