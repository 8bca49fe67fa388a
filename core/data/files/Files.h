#pragma once

#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"

namespace warpglass {

Result<std::string> readFile(const std::string &path, std::uint64_t maxBytes, const Progress &progress = {});

/// Replaces all of the files or, if one fails or the work is stopped, none.
Result<> writeFiles(const std::vector<platform::PendingFile> &files, const Progress &progress);

using platform::FileReader;
using platform::FileWriter;
using platform::writeFile;

} // namespace warpglass
