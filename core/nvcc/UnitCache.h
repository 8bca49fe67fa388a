#pragma once

#include "core/nvcc/NvccCommand.h"

#include <filesystem>

namespace warpglass::nvcc {

/// A source that has been compiled. Its folder holds its object and what the compiler printed.
struct CachedUnit
{
    std::string id;
    Words files; ///< The source and the user's headers.

    /// One with an empty folder. Old units make room for it.
    static Result<CachedUnit> create();

    std::filesystem::path folder() const;
    std::filesystem::path objectFile() const { return folder() / "unit.o"; }
    std::filesystem::path logFile() const { return folder() / "log"; }
};

/// The unit that was last stored under a key, if its files still hold what they held then.
std::optional<CachedUnit> findCachedUnit(const std::string &key);

/// Does nothing if one of the unit's files has changed since `start`, when the compiler may have read it.
void storeCachedUnit(const std::string &key, const CachedUnit &unit, std::filesystem::file_time_type start);

/// The files that a rule of make's depends on, as absolute paths.
Words prerequisitesIn(std::string_view rule);

std::string makeRule(const std::string &target, const Words &prerequisites);

} // namespace warpglass::nvcc
