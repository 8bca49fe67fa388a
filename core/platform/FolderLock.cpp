#include "core/platform/FolderLock.h"

#include "core/platform/Files.h"

#include <fcntl.h>
#include <sys/file.h>

namespace warpglass::platform {

FolderLock::FolderLock(const std::filesystem::path &folder)
{
    makeFolder(folder);
    m_folder = Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(m_folder.number(), LOCK_EX);
}

} // namespace warpglass::platform
