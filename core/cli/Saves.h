#pragma once

#include "core/cli/Overrides.h"

/// The flag --save NAME=FILE.
namespace warpglass::cli {

/// Fails if a file is of no known format, or is named twice.
Result<std::vector<Assignment>> parseSaves(const std::vector<std::string> &words);

/// Writes the buffers of a run whose launches all finished: all of the files, or none.
///
/// No file replaces the source, a header or the experiment. A run that passed may replace its data, which is
/// how a script iterates. One that failed leaves those files out, and then fails with its own error.
Result<> saveResults(const std::vector<Assignment> &saves, const experiment::RunRecord &run,
                     experiment::InputFiles inputs, Waiter &waiter);

} // namespace warpglass::cli
