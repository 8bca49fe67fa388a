#pragma once

#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"

namespace warpglass {

/// Replaces all of the files or, if one fails or the work is stopped, none.
Result<> writeFiles(const std::vector<platform::PendingFile> &files, const Progress &progress);

using platform::FileReader;
using platform::FileWriter;
using platform::readFile;
using platform::writeFile;

} // namespace warpglass
