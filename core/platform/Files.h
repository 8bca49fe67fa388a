#pragma once

#include <filesystem>
#include <vector>

/// The calls of std::filesystem whose failure needs no report. None throws.
namespace warpglass::platform {

/// These follow links, and are false for what cannot be examined.
bool pathExists(const std::filesystem::path &path);
bool isRegularFile(const std::filesystem::path &path);
bool isFolder(const std::filesystem::path &path);

/// In no order. Empty if it cannot be read.
std::vector<std::filesystem::path> pathsIn(const std::filesystem::path &folder);
/// The same by when they were last written, as a cache wants them.
std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>>
newestFirst(const std::filesystem::path &folder);

/// With those above it. If that fails, the first write into it says why.
void makeFolder(const std::filesystem::path &folder);
/// A file, or a folder with all that it holds, as far as that can be done.
void removeAll(const std::filesystem::path &path);

} // namespace warpglass::platform
