#pragma once

#include "core/debug/PreparedJob.h"
#include "core/model/debug/Explanation.h"

namespace warpglass::debug {

/// Runs the job once to find who writes an element, and again to see what the last of them reads. Nothing
/// else is recorded, so it takes no more memory for a large job than for a small one.
Result<Explanation> explain(PreparedJob preparedJob, const NamedElement &element,
                            const std::stop_token &halt);

} // namespace warpglass::debug
