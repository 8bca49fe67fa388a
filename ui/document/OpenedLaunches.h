#pragma once

#include <filesystem>

/// A launch of a program opens as an experiment in a folder among the user's data. That folder goes after a
/// week, unless the user has saved something that needs its buffers.
namespace warpglass::ui {

/// It also removes those whose week is over.
std::filesystem::path newLaunchFolder();

/// Does nothing to any other folder.
void keepLaunchFolder(const std::filesystem::path &folder);

} // namespace warpglass::ui
