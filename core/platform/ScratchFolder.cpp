#include "core/platform/ScratchFolder.h"

#include "core/platform/Files.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;

fs::path parentFolder()
{
    return userCacheFolder() / "scratch";
}

/// Not open if the lock cannot be had.
Descriptor lock(const fs::path &folder, int how)
{
    Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return descriptor.isOpen() && flock(descriptor.number(), how) == 0 ? std::move(descriptor) : Descriptor();
}

} // namespace

Result<ScratchFolder> ScratchFolder::create()
{
    const fs::path parent = parentFolder();
    makeFolder(parent);
    // Nobody may sweep between the making of the folder and its locking.
    const Descriptor noSweeping = lock(parent, LOCK_SH);
    std::string path = parent / "XXXXXX";
    Descriptor held = mkdtemp(path.data()) != nullptr ? lock(path, LOCK_EX) : Descriptor();
    if (!held.isOpen()) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("No folder can be made in {}: {}.", parent.string(), lastSystemError()),
                    "XDG_CACHE_HOME names another place.");
    }
    return ScratchFolder(path, std::move(held));
}

void ScratchFolder::removeAbandoned()
{
    const fs::path parent = parentFolder();
    const Descriptor sweeping = lock(parent, LOCK_EX | LOCK_NB);
    if (!sweeping.isOpen()) {
        return;
    }
    for (const fs::path &folder : pathsIn(parent)) {
        if (lock(folder, LOCK_EX | LOCK_NB).isOpen()) {
            removeAll(folder);
        }
    }
}

ScratchFolder::~ScratchFolder()
{
    if (m_lock.isOpen()) {
        removeAll(m_path);
    }
}

} // namespace warpglass::platform
