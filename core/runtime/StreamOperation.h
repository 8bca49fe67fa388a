#pragma once

#include "core/model/program/Timeline.h"
#include "core/runtime/HostCalls.h"
#include "core/runtime/Streams.h"
#include "core/runtime/WorkTime.h"

#include <functional>

namespace warpglass::runtime {

/// What an operation is given as it runs.
struct OperationContext
{
    CudaStream &stream;
    const HostCall &call;

    // It sets these for the timeline, where they apply.
    std::optional<ProgramLaunch> launch;
    std::optional<MemorySpan> hostReads; ///< Of memory that is not tracked.
    std::optional<MemorySpan> hostWrites;
    WorkTime time;
};

/// Work for a stream, or a node of a graph. All that can be refused has been checked when it is made.
struct StreamOperation
{
    CallKind kind = CallKind::Wait;
    const HostCall *call = nullptr;
    std::string subject;
    std::function<void(OperationContext &)> perform; ///< Empty for a node that only joins others.
};

} // namespace warpglass::runtime
