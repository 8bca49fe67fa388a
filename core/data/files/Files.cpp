#include "core/data/files/Files.h"

namespace warpglass {

Result<> writeFiles(const std::vector<platform::PendingFile> &files, const Progress &progress)
{
    Result<> written = platform::writeFiles(files, [&progress] { return progress.reach({}, 0, 0); });
    if (!written && written.error().code == ErrorCode::Stopped) {
        written.error().cause = "Stopped before anything was saved.";
    }
    return written;
}

} // namespace warpglass
