#include "core/platform/FolderLock.h"

#include <fcntl.h>
#include <sys/file.h>

namespace warpglass::platform {

FolderLock::FolderLock(const std::filesystem::path &folder)
{
    std::error_code reportedByWriting;
    std::filesystem::create_directories(folder, reportedByWriting);
    m_folder = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(m_folder.number(), LOCK_EX);
}

} // namespace warpglass::platform
