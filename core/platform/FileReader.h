#pragma once

#include "core/base/Progress.h"
#include "core/platform/Descriptor.h"

#include <span>

namespace warpglass::platform {

/// Reads a regular file from its start, with progress. Errors name the file, whose name need not be UTF-8.
class FileReader
{
public:
    FileReader(std::string path, Progress progress);

    Result<> open();
    std::uint64_t remaining() const { return m_size - std::min(m_position, m_size); }

    /// Fills all of `bytes`.
    Result<> read(std::span<std::byte> bytes);

private:
    tl::unexpected<Error> failToRead(std::string_view reason) const;

    std::string m_path;
    Progress m_progress;
    Descriptor m_file;
    std::uint64_t m_size = 0;
    std::uint64_t m_position = 0;
};

Result<std::string> readFile(const std::string &path, std::uint64_t maxBytes, const Progress &progress = {});

} // namespace warpglass::platform
