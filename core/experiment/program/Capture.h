#pragma once

#include "core/base/Progress.h"
#include "core/experiment/Experiment.h"
#include "core/protocol/ProgramMessages.h"

namespace warpglass::experiment {

/// Writes a launch of a program as an experiment, with a `.bin` file beside it for each buffer. It names the
/// program's own source, or gets a copy of `transientSource` if that is the one. Returns the paths, the
/// experiment's first.
///
/// Fails if an argument is of a type that an experiment cannot spell, such as a lambda.
Result<std::vector<std::string>> saveCapture(const protocol::CapturedLaunch &launch, const std::string &path,
                                             const std::optional<SourceFile> &transientSource = {},
                                             const Progress &progress = {});

/// "heat-launch3.warp.toml".
Result<std::string> captureFileName(const protocol::CapturedLaunch &launch);

} // namespace warpglass::experiment
