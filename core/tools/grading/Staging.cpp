#include "core/tools/grading/Staging.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/Files.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/tools/grading/Includes.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warpglass::tools {
namespace {

namespace fs = std::filesystem;

/// Short enough that its copy can always be written.
constexpr std::size_t maxHeaderPathBytes = 200;

/// NVRTC writes paths into its PTX as they are, so a quote or a line's end in one fails the build.
fs::path compilablePath(const fs::path &path)
{
    return QString::fromStdString(path).replace(QRegularExpression(R"(["\\\p{Cc}])"), "_").toStdString();
}

bool leadsOut(const fs::path &relative)
{
    return relative.empty() || relative.is_absolute() || *relative.lexically_normal().begin() == "..";
}

/// Reads the files of one submission, by their paths within its folder.
class SubmissionReader
{
public:
    SubmissionReader(const Submission &submission, std::span<const Submission> all, SubmittedWork &work)
        : m_folder(submission.folder)
        , m_own(submission.path)
        , m_all(all)
        , m_work(work)
    {}

    /// Takes its dimensions, and the scalars that those may name. Gives the source that it names.
    Result<fs::path> readLaunches(const fs::path &path)
    {
        const auto file = read(path);
        WARPGLASS_TRY(file);
        const auto experiment = experiment::parseExperiment(file->text, path);
        WARPGLASS_TRY(experiment);
        m_work.attempt.launches = experiment->launches;
        m_work.attempt.scalars = experiment->scalars;
        const fs::path source = experiment->source.path;
        return source.is_absolute() ? source.lexically_relative(m_folder) : source;
    }

    Result<> readSourceAndHeaders(const fs::path &path)
    {
        const auto source = read(path);
        WARPGLASS_TRY(source);
        m_work.attempt.source = *source;
        return readHeadersOf(*source);
    }

private:
    Result<SourceFile> read(const fs::path &path)
    {
        const auto refuse = [&path](std::string_view why) {
            return fail(ErrorCode::BadFile, fmt::format("{} {}.", quotedText(path.string()), why));
        };
        if (leadsOut(path)) {
            return refuse("leads outside the submission's folder");
        }
        const fs::path whole = (m_folder / path).lexically_normal();
        std::error_code unresolved;
        if (fs::weakly_canonical(whole, unresolved) != whole) {
            return refuse("is a link, or lies behind one. Hand in the file itself");
        }
        if (whole != m_own && std::ranges::count(m_all, whole, &Submission::path) > 0) {
            return refuse("is another submission");
        }
        m_work.files.push_back(whole);
        auto stored = readSource(whole, maxSubmittedBytes);
        WARPGLASS_TRY(stored);
        return SourceFile{path, std::move(stored->source.text)};
    }

    /// A folder inside the submission's is a classmate's if it holds a source, unless it holds this one's.
    Result<> checkFolderIsOwn(const fs::path &header)
    {
        const fs::path folder = *header.begin();
        if (folder == header || folder == *fs::path(m_work.attempt.source.path).begin()
            || m_ownFolders.contains(folder)) {
            return {};
        }
        const auto liesThere = [&](const Submission &other) {
            return other.refusal.empty() && !leadsOut(other.path.lexically_relative(m_folder / folder));
        };
        if (std::ranges::any_of(m_all, liesThere) || holdsCudaSource(m_folder / folder)) {
            return fail(ErrorCode::BadFile, fmt::format("{} lies in the folder of another submission.",
                                                        quotedText(header.string())));
        }
        m_ownFolders.insert(folder);
        return {};
    }

    Result<> readHeadersOf(const SourceFile &file)
    {
        for (const IncludeMention &mention : includesIn(file.text)) {
            if (const Result<> done = follow(mention, fs::path(file.path).parent_path()); !done) {
                return fail(located(fmt::format("{}, line {}", file.path, mention.line), done.error()));
            }
        }
        return {};
    }

    /// A name that is not in the folder is left to the compiler, which looks in the toolkit.
    Result<> follow(const IncludeMention &mention, const fs::path &beside)
    {
        if (mention.name.empty()) {
            return fail(ErrorCode::BadFile, "An #include must spell out its file's name.");
        }
        const fs::path name(mention.name);
        const fs::path near = (beside / name).lexically_normal();
        const bool climbs = std::count(name.begin(), name.end(), "..") > 0;
        if (leadsOut(near) || (climbs && (!mention.isQuoted || !isThere(m_folder / near)))) {
            return fail(ErrorCode::BadFile,
                        fmt::format("{} lies outside the submission's folder and the toolkit.",
                                    quotedText(mention.name)));
        }
        WARPGLASS_TRY(addHeader(near));
        return climbs ? Result<>() : addHeader(name.lexically_normal());
    }

    Result<> addHeader(const fs::path &path)
    {
        if (!isThere(m_folder / path)
            || std::ranges::count(m_work.headers, path.string(), &SourceFile::path) > 0) {
            return {};
        }
        if (isCudaSource(path)) {
            return fail(ErrorCode::BadFile,
                        fmt::format("{} is a submission, not a header.", quotedText(path.string())));
        }
        if (path.string().size() > maxHeaderPathBytes) {
            return fail(ErrorCode::BadFile,
                        fmt::format("A header's path has at most {} characters.", maxHeaderPathBytes));
        }
        if (m_work.headers.size() == maxSubmittedHeaders) {
            return fail(ErrorCode::BadFile,
                        fmt::format("There are more than {} headers.", maxSubmittedHeaders));
        }
        const auto header = read(path);
        WARPGLASS_TRY(header);
        WARPGLASS_TRY(checkFolderIsOwn(path));
        m_work.headers.push_back(*header);
        return readHeadersOf(*header);
    }

    fs::path m_folder;
    fs::path m_own;
    std::span<const Submission> m_all;
    std::set<fs::path> m_ownFolders; ///< Those in its folder that hold no source.
    SubmittedWork &m_work;
};

} // namespace

Result<> readSubmission(const Submission &submission, std::span<const Submission> all, LaunchUse launchUse,
                        SubmittedWork &work)
{
    if (!submission.refusal.empty()) {
        return fail(ErrorCode::BadFile, submission.refusal);
    }
    SubmissionReader reader(submission, all, work);
    const fs::path given = submission.path.filename();
    if (experiment::isExperimentPath(given)) {
        return reader.readLaunches(given).and_then(
            [&](const fs::path &source) { return reader.readSourceAndHeaders(source); });
    }
    // NAME.cu.txt has its launch in NAME.warp.toml too.
    const fs::path beside = experiment::experimentPathFor(isCudaSource(given.stem()) ? given.stem() : given);
    work.files.push_back(submission.folder / beside);
    WARPGLASS_TRY(reader.readSourceAndHeaders(given));
    if (launchUse == LaunchUse::Take && isThere(submission.folder / beside)) {
        WARPGLASS_TRY(reader.readLaunches(beside));
    }
    return {};
}

Result<experiment::Experiment> stage(const SubmittedWork &work, const fs::path &folder)
{
    if (compilablePath(folder) != folder) {
        return fail(ErrorCode::BadFile,
                    fmt::format("NVRTC cannot compile in a folder named {}.", folder.string()));
    }
    for (const SourceFile &header : work.headers) {
        const fs::path copy = folder / compilablePath(header.path);
        std::error_code failure;
        fs::create_directories(copy.parent_path(), failure);
        if (failure) {
            return fail(ErrorCode::BadFile, fmt::format("Could not make {}: {}.", copy.parent_path().string(),
                                                        failure.message()));
        }
        WARPGLASS_TRY(writeFile(copy, header.text));
    }
    experiment::Experiment attempt = work.attempt;
    attempt.source.path =
        folder / compilablePath(fs::path(attempt.source.path).parent_path()) / "submission.cu";
    return attempt;
}

} // namespace warpglass::tools
