#pragma once

#include "core/base/Error.h"
#include "core/platform/Descriptor.h"

#include <filesystem>

namespace warpglass::platform {

/// A private folder in the user's cache, removed with this object. It is locked while its process lives,
/// which tells it from one that a killed process left behind.
class ScratchFolder
{
public:
    static Result<ScratchFolder> create();

    /// Removes the folders whose processes are gone.
    static void removeAbandoned();

    ScratchFolder(ScratchFolder &&) = default;
    ~ScratchFolder();

    const std::filesystem::path &path() const { return m_path; }

private:
    ScratchFolder(std::filesystem::path path, Descriptor lock)
        : m_path(std::move(path))
        , m_lock(std::move(lock))
    {}

    std::filesystem::path m_path;
    Descriptor m_lock;
};

} // namespace warpglass::platform
