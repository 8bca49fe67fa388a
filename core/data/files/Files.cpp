#include "core/data/files/Files.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {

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
