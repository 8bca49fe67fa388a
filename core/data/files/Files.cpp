#include "core/data/files/Files.h"

#include "core/base/Wording.h"

#include <QFileInfo>
#include <fmt/format.h>

#include <fcntl.h>
#include <filesystem>

namespace warpglass {

FileReader::FileReader(const std::string &path, Progress progress)
    : m_path(path)
    , m_progress(std::move(progress))
{}

Result<> FileReader::open()
{
    // Qt cannot spell a name that is not UTF-8, so it is given the open file.
    std::error_code missing;
    if (const auto status = std::filesystem::status(m_path, missing); !is_regular_file(status)) {
        return fail(ErrorCode::BadFile, exists(status) ? fmt::format("{} is not a regular file.", m_path)
                                                       : fmt::format("There is no file {}.", m_path));
    }
    const int descriptor = ::open(m_path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0
        || !m_file.open(descriptor, QIODevice::ReadOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Could not read {}: {}.", m_path, std::generic_category().message(errno)));
    }
    m_size = m_file.size();
    return {};
}

Result<> FileReader::read(std::span<std::byte> bytes)
{
    constexpr std::size_t chunkBytes = 8 << 20;
    const std::string what = "Reading " + std::filesystem::path(m_path).filename().string();
    while (!bytes.empty()) {
        WARPGLASS_TRY(m_progress.reach(what, m_file.pos(), m_size));
        const auto wanted = static_cast<qint64>(std::min(bytes.size(), chunkBytes));
        const qint64 got = m_file.read(reinterpret_cast<char *>(bytes.data()), wanted);
        if (got <= 0) {
            return fail(ErrorCode::BadFile,
                        fmt::format("Could not read {}: {}.", m_path,
                                    got == 0 ? "it ends too soon" : m_file.errorString().toStdString()));
        }
        bytes = bytes.subspan(got);
    }
    return {};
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

Result<> writeFiles(const std::vector<platform::PendingFile> &files, const Progress &progress)
{
    Result<> written = platform::writeFiles(files, [&progress] { return progress.reach({}, 0, 0); });
    if (!written && written.error().code == ErrorCode::Stopped) {
        written.error().cause = "Stopped before anything was saved.";
    }
    return written;
}

} // namespace warpglass
