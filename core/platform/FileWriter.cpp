#include "core/platform/FileWriter.h"

#include "core/platform/Files.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <list>
#include <random>

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::weakly_canonical(), this also follows a link to a file that does not exist yet.
fs::path withLinksFollowed(fs::path path)
{
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int link = 0; link < mostLinks && fs::is_symlink(path, ignored); ++link) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

fs::path folderOf(const fs::path &file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

void copyPermissions(const struct stat &from, const Descriptor &to)
{
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (fchown(to.number(), from.st_uid, from.st_gid) != 0) {
        [[maybe_unused]] const int ignored = fchown(to.number(), geteuid(), from.st_gid);
    }
    fchmod(to.number(), from.st_mode & ACCESSPERMS);
}

} // namespace

FileWriter::FileWriter(std::string path)
    : m_path(std::move(path))
    , m_target(withLinksFollowed(m_path))
    , m_temporary(folderOf(m_target) / fmt::format(".warpglass-{}-{:08x}", getpid(), std::random_device()()))
{}

FileWriter::~FileWriter()
{
    if (m_hasTemporaryName) {
        unlink(m_temporary.c_str());
    }
}

Result<> FileWriter::open()
{
    struct stat old = {};
    const bool exists = stat(m_path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return fail(ErrorCode::BadFile, fmt::format("{} is not a regular file.", m_path));
    }
    WARPGLASS_TRY(check(exists ? access(m_path.c_str(), W_OK) == 0 : errno == ENOENT));

    m_file = Descriptor(::open(folderOf(m_target).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
    if (!m_file.isOpen()) { // NFS, for one, has no files without a name.
        m_file =
            Descriptor(::open(m_temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
        m_hasTemporaryName = m_file.isOpen();
    }
    WARPGLASS_TRY(check(m_file.isOpen()));
    if (exists) {
        copyPermissions(old, m_file);
    }
    return {};
}

Result<> FileWriter::write(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_file.number(), bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(count);
        } else {
            WARPGLASS_TRY(check(errno == EINTR));
        }
    }
    return {};
}

Result<> FileWriter::sync()
{
    // EINVAL comes from a file system that has nothing to wait for.
    WARPGLASS_TRY(check(fsync(m_file.number()) == 0 || errno == EINVAL));
    if (!m_hasTemporaryName) { // A name takes room too.
        const std::string unnamed = fmt::format("/proc/self/fd/{}", m_file.number());
        m_hasTemporaryName =
            linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, m_temporary.c_str(), AT_SYMLINK_FOLLOW) == 0;
        return check(m_hasTemporaryName);
    }
    return {};
}

Result<> FileWriter::commit()
{
    m_file = {};
    WARPGLASS_TRY(check(rename(m_temporary.c_str(), m_target.c_str()) == 0));
    m_hasTemporaryName = false;
    return {};
}

Result<> FileWriter::check(bool succeeded) const
{
    if (succeeded) {
        return {};
    }
    const bool isFull = errno == ENOSPC || errno == EDQUOT;
    const std::string cause = lastSystemError();
    return fail(ErrorCode::BadFile, fmt::format("Could not write {}: {}.", m_path, cause),
                isFull ? "Make room on that disk, and try again." : "");
}

PendingFile pendingFile(std::string path, std::string bytes)
{
    return {std::move(path), [bytes = std::move(bytes)](FileWriter &writer) { return writer.write(bytes); }};
}

Result<> writeFiles(const std::vector<PendingFile> &files, const std::function<Result<>()> &mayReplace)
{
    std::list<FileWriter> writers;
    for (const PendingFile &file : files) {
        FileWriter &writer = writers.emplace_back(file.path);
        WARPGLASS_TRY(writer.open());
        WARPGLASS_TRY(file.writeTo(writer));
        WARPGLASS_TRY(writer.sync());
    }
    if (mayReplace) {
        WARPGLASS_TRY(mayReplace());
    }
    for (FileWriter &writer : writers) {
        WARPGLASS_TRY(writer.commit());
    }
    return {};
}

Result<> writeFile(const std::string &path, std::string_view bytes)
{
    return writeFiles({{path, [bytes](FileWriter &writer) { return writer.write(bytes); }}});
}

Result<> writeFilesInto(const std::filesystem::path &folder, const std::map<std::string, std::string> &files)
{
    for (const auto &[name, bytes] : files) {
        makeFolder((folder / name).parent_path());
        WARPGLASS_TRY(writeFile(folder / name, bytes));
    }
    return {};
}

bool liesWithin(const std::filesystem::path &path, const std::filesystem::path &folder)
{
    std::error_code unresolved;
    const std::filesystem::path inner = std::filesystem::relative(path, folder, unresolved);
    return !inner.empty() && *inner.begin() != "..";
}

bool isSameFile(const fs::path &first, const fs::path &second)
{
    const fs::path one = withLinksFollowed(first);
    const fs::path other = withLinksFollowed(second);
    std::error_code missing;
    return fs::equivalent(one, other, missing)
           || (one.filename() == other.filename() && fs::equivalent(folderOf(one), folderOf(other), missing));
}

} // namespace warpglass::platform
