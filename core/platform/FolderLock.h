#pragma once

#include "core/platform/Descriptor.h"

#include <filesystem>

namespace warpglass::platform {

/// Makes the processes that change a folder's files take turns, so that none undoes another's change. It
/// takes no room on the disk, and ends with its process. A file system that has no locks gives none.
class FolderLock
{
public:
    /// Makes the folder if it is missing, and waits for the lock.
    explicit FolderLock(const std::filesystem::path &folder);

private:
    Descriptor m_folder;
};

} // namespace warpglass::platform
