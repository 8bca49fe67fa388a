#pragma once

#include "core/base/Progress.h"

#include <filesystem>
#include <map>

namespace warpglass::tools {

/// What may still be unpacked. One archive within another draws on the same allowance.
struct ArchiveAllowance
{
    std::uint64_t files = 100'000;
    std::uint64_t bytes = std::uint64_t{2} << 30;
};

/// By its name.
bool isArchive(const std::filesystem::path &path);

/// Unpacks a zip, tar, 7z or rar file into a new folder. Only plain files are made, and none of a `.git`
/// folder. Fails if a path would leave the folder or comes twice, and past the allowance.
Result<> unpackArchive(const std::filesystem::path &archive, const std::filesystem::path &folder,
                       ArchiveAllowance &allowance, const Progress &progress = {});

struct ArchiveEntry
{
    std::string bytes;
    bool isExecutable = false;
};

/// By their paths within the archive.
using ArchiveEntries = std::map<std::string, ArchiveEntry>;

/// Whole or not at all.
Result<> writeZip(const std::string &path, const ArchiveEntries &entries);

} // namespace warpglass::tools
