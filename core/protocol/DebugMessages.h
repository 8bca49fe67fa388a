#pragma once

#include "core/model/Compilation.h"
#include "core/model/debug/DebugView.h"
#include "core/protocol/RunMessages.h"

/// These are for a worker on this computer, whose buffers the client can map.
namespace warpglass::protocol {

/// Answered by an Explanation.
struct Explain
{
    Job job;
    std::vector<Transfer> transfers;
    NamedElement element;
};

/// Answered by Started. From then on each DebugCommand is answered by a DebugView, and the transfers' results
/// hold the buffers as they are in that view.
struct StartDebugging
{
    Job job;
    std::vector<Transfer> transfers;
    std::vector<SourceFile>
        files; ///< The source that the job's image was compiled from, and then its headers.
};

WARPGLASS_FIELDS(Explain, job, transfers, element)
WARPGLASS_FIELDS(StartDebugging, job, transfers, files)

WARPGLASS_FIELDS(NamedElement, buffer, index)
WARPGLASS_FIELDS(Explanation::Write, thread, location, launch, earlierLaunches)
WARPGLASS_FIELDS(Explanation::Read, element, location)
WARPGLASS_FIELDS(Explanation, element, writes, writeCount, reads, sharedReads, readsAreCut, bytes)

WARPGLASS_FIELDS(ThreadId, block, thread)
WARPGLASS_FIELDS(Breakpoint, location, condition)
WARPGLASS_FIELDS(moves::Begin, launch)
WARPGLASS_FIELDS(moves::Step, kind, direction, scope)
WARPGLASS_FIELDS(moves::Continue, direction)
WARPGLASS_FIELDS(moves::ToLine, location)
WARPGLASS_FIELDS(moves::ToBarrier, scope)
WARPGLASS_FIELDS(moves::ToMoment, moment)
WARPGLASS_FIELDS(moves::ToThread, thread)
WARPGLASS_FIELDS(moves::ToLastWrite, element, seen)
WARPGLASS_FIELDS(moves::ToFinding, finding)
WARPGLASS_FIELDS(DebugCommand, move, breakpoints, watchpoints, frame, expanded)

WARPGLASS_FIELDS(LaneView, state, location)
WARPGLASS_FIELDS(FrameView, function, location)
WARPGLASS_FIELDS(LaneValue, availability, text)
WARPGLASS_FIELDS(VariableView, path, name, type, depth, hasParts, values)
WARPGLASS_FIELDS(SharedArrayView, name, element, shape, bytes, written)
WARPGLASS_FIELDS(BufferState, place, revision, written)
WARPGLASS_FIELDS(DatedFinding, finding, moment)
WARPGLASS_FIELDS(DebugView, now, horizon, horizonIsEnd, hasEnded, reason, caveat, launch, shape, picked,
                 leadingLane, location, ptxLine, warps, lanes, frames, frame, variables, shared, buffers,
                 output, findings, checkpointBytes)

} // namespace warpglass::protocol
