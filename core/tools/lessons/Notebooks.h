#pragma once

#include "core/tools/lessons/Pack.h"

namespace warpglass::tools {

/// A Jupyter notebook for each lesson. Unless those are built in, the folder `lessons` is beside them, with
/// what a pack without solutions has.
Result<ArchiveEntries> notebookEntries(const Course &course, const AttemptContext &context,
                                       const Progress &progress);

/// Into a folder that is new or empty, since notebooks that are there may hold someone's work.
Result<> writeFolder(const std::filesystem::path &folder, const ArchiveEntries &entries);

} // namespace warpglass::tools
