#pragma once

#include "core/base/Progress.h"
#include "core/platform/FileWriter.h"

#include <QFile>

#include <span>

namespace warpglass {

/// Reads a regular file from its start, with progress. Errors name the file.
class FileReader
{
public:
    FileReader(const std::string &path, Progress progress);

    Result<> open();
    std::uint64_t remaining() const { return static_cast<std::uint64_t>(m_size - m_file.pos()); }

    /// Fills all of `bytes`.
    Result<> read(std::span<std::byte> bytes);

private:
    std::string m_path;
    Progress m_progress;
    QFile m_file;
    qint64 m_size = 0;
};

Result<std::string> readFile(const std::string &path, std::uint64_t maxBytes, const Progress &progress = {});

/// Replaces all of the files or, if one fails or the work is stopped, none.
Result<> writeFiles(const std::vector<platform::PendingFile> &files, const Progress &progress);

using platform::FileWriter;
using platform::writeFile;

} // namespace warpglass
