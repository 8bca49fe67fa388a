#pragma once

#include "core/base/Error.h"
#include "core/platform/Descriptor.h"

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <vector>

/// The one way to write a file: whole or not at all, and with errors that name the file and the cause.
///
/// QSaveFile, and QSettings with it, will not do: on a full disk its commit() can put an empty file in place
/// and report success (QTBUG-75077).
namespace warpglass::platform {

/// Writes a new file, which takes the place and the permissions of the old one only when it is committed.
/// A symbolic link stays, and the file that it names is replaced.
class FileWriter
{
public:
    explicit FileWriter(std::string path);
    FileWriter(const FileWriter &) = delete;
    FileWriter &operator=(const FileWriter &) = delete;

    /// Leaves nothing behind of a file that was not committed.
    ~FileWriter();

    Result<> open();
    Result<> write(std::span<const std::byte> bytes);
    Result<> write(std::string_view text) { return write(std::as_bytes(std::span(text))); }

    /// Waits until the bytes are on the disk. A network file system may only now say that they do not fit.
    Result<> sync();

    /// Call sync() first.
    Result<> commit();

private:
    Result<> check(bool succeeded) const;

    std::string m_path;
    std::filesystem::path m_target; ///< The path with its links followed.
    std::filesystem::path m_temporary;
    bool m_hasTemporaryName = false; ///< A file without a name goes even if the process is killed.
    Descriptor m_file;
};

/// A file that is yet to be written.
struct PendingFile
{
    std::string path;
    std::function<Result<>(FileWriter &)> writeTo;
};

PendingFile pendingFile(std::string path, std::string bytes);

/// Replaces none of the files until all are on the disk, and `mayReplace` has then succeeded.
Result<> writeFiles(const std::vector<PendingFile> &files, const std::function<Result<>()> &mayReplace = {});

Result<> writeFile(const std::string &path, std::string_view bytes);

/// Writes files by their paths within a folder, and makes the folders that they need.
Result<> writeFilesInto(const std::filesystem::path &folder, const std::map<std::string, std::string> &files);

/// Whether the paths lead to one file, however they are spelt or linked. It need not exist.
bool isSameFile(const std::filesystem::path &first, const std::filesystem::path &second);

/// Whether a path leads to a folder or into it, however the two are spelt or linked. Neither need exist.
bool liesWithin(const std::filesystem::path &path, const std::filesystem::path &folder);

} // namespace warpglass::platform
