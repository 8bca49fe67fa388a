#pragma once

#include "core/debug/SourceMap.h"
#include "core/debug/SteppedJob.h"
#include "core/model/debug/DebugView.h"

namespace warpglass::debug {

/// One of a kernel's shared variables, with the type that the source gives it. Its bytes are left empty.
struct SharedArray
{
    SharedArrayView view;
    std::uint32_t offset = 0; ///< In the block's shared memory.
    std::uint32_t bytes = 0;
    std::uint64_t address = 0;
    const Type *declared = nullptr; ///< In the source map. Null if it has only bytes.
};

std::vector<SharedArray> sharedArraysOf(const SourceMap &source, const sim::LaunchState &launch);

/// Whose line and calls a view gives, where the picked thread is not among the lanes that run next.
enum class ViewFocus { RunningLanes, PickedThread };

/// Fills in the warps, lanes, frames, variables and shared arrays for DebugView::picked.
void describeBlock(DebugView &view, const SteppedJob &steppedJob, const SourceMap &source, ViewFocus focus,
                   const DebugCommand &command);

} // namespace warpglass::debug
