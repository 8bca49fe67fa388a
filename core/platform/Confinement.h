#pragma once

#include "core/base/Error.h"

#include <filesystem>
#include <vector>

namespace warpglass::platform {

/// Whether this system offers Landlock. Linux has it since 5.13, unless it is turned off or filtered out.
bool canConfineReading();

/// From now on the calling thread, and those that it starts, can read no file outside these folders. If it
/// fails, they can read as before.
Result<> confineReading(const std::vector<std::filesystem::path> &folders);

} // namespace warpglass::platform
