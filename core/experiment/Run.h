#pragma once

#include "core/experiment/Runner.h"

namespace warpglass::experiment {

/// Takes an experiment from its source to its verdicts, and waits for each step.
RunRecord runToEnd(const Experiment &experiment, const RunOptions &options, client::Client &client,
                   FillCache &fills, const Progress &progress);

} // namespace warpglass::experiment
