#pragma once

#include "core/model/Compilation.h"

#include <filesystem>

namespace warpglass::worker {

/// Compilations on disk, for later processes. Each file holds all that went into one, and is used only if
/// that is the same byte for byte. Past a size, those that were used longest ago go. Any number of processes
/// may share the folder, and a failure to read or write it only costs time.
class CompileCache
{
public:
    static constexpr std::uint64_t usualBytes = 256 << 20;

    explicit CompileCache(std::filesystem::path folder, std::uint64_t mostBytes = usualBytes)
        : m_folder(std::move(folder))
        , m_mostBytes(mostBytes)
    {}

    /// The request, each header of the user's that it might include, and the identities of NVRTC, of its
    /// headers and of this program. Empty if the result depends on more than can be listed.
    static std::optional<std::string> keyOf(const CompileRequest &request);

    std::optional<Compilation> find(const std::string &key) const;
    void store(const std::string &key, const Compilation &compilation) const;

private:
    std::filesystem::path fileOf(const std::string &key) const;
    void trim() const;

    std::filesystem::path m_folder;
    std::uint64_t m_mostBytes;
};

} // namespace warpglass::worker
