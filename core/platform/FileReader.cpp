#include "core/platform/FileReader.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpglass::platform {

FileReader::FileReader(std::string path, Progress progress)
    : m_path(std::move(path))
    , m_progress(std::move(progress))
{}

Result<> FileReader::open()
{
    std::error_code missing;
    if (const auto status = std::filesystem::status(m_path, missing); !is_regular_file(status)) {
        return fail(ErrorCode::BadFile, exists(status) ? fmt::format("{} is not a regular file.", m_path)
                                                       : fmt::format("There is no file {}.", m_path));
    }
    m_file = Descriptor(::open(m_path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat facts = {};
    if (!m_file.isOpen() || fstat(m_file.number(), &facts) != 0) {
        return failToRead(lastSystemError());
    }
    m_size = facts.st_size;
    return {};
}

Result<> FileReader::read(std::span<std::byte> bytes)
{
    constexpr std::size_t chunkBytes = 8 << 20;
    const std::string what = "Reading " + std::filesystem::path(m_path).filename().string();
    while (!bytes.empty()) {
        WARPGLASS_TRY(m_progress.reach(what, m_position, m_size));
        const ssize_t got =
            TEMP_FAILURE_RETRY(::read(m_file.number(), bytes.data(), std::min(bytes.size(), chunkBytes)));
        if (got <= 0) {
            return failToRead(got == 0 ? "it ends too soon" : lastSystemError());
        }
        bytes = bytes.subspan(got);
        m_position += got;
    }
    return {};
}

tl::unexpected<Error> FileReader::failToRead(std::string_view reason) const
{
    return fail(ErrorCode::BadFile, fmt::format("Could not read {}: {}.", m_path, reason));
}

Result<std::string> readFile(const std::string &path, std::uint64_t maxBytes, const Progress &progress)
{
    FileReader reader(path, progress);
    WARPGLASS_TRY(reader.open());
    if (reader.remaining() > maxBytes) {
        return fail(ErrorCode::BadFile, fmt::format("{} has {}, but the limit for such a file is {}.", path,
                                                    bytesText(reader.remaining()), bytesText(maxBytes)));
    }
    std::string bytes(reader.remaining(), '\0');
    WARPGLASS_TRY(reader.read(std::as_writable_bytes(std::span(bytes))));
    return bytes;
}

} // namespace warpglass::platform
