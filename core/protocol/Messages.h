#pragma once

#include "core/model/Compilation.h"
#include "core/protocol/DebugMessages.h"
#include "core/protocol/ExamineMessages.h"
#include "core/protocol/MeasureMessages.h"
#include "core/protocol/RunMessages.h"

#include <variant>

/// What a client and its worker say to each other. The client sends one request at a time, and only Halt
/// and side requests while it waits. An Error may stand in for any reply, and ends the request.
///
/// A family of messages has a header of its own, with its field lists, and is named in Request and Reply.
namespace warpglass::protocol {

/// Both sides must have the same. Raise it with every released change to a message or to a field list.
constexpr int version = 8;

/// Holds for the rest of the worker's life. It has no reply.
struct SetLimits
{
    std::optional<std::uint64_t> memoryBytes; ///< Besides the buffers.
    std::uint64_t outputBytes = 64 << 20;     ///< Of printf, for all of a job's launches together.
    std::optional<std::uint32_t> idleSeconds; ///< With no request for this long, the worker exits.
    bool confinesIncludes = false;
};

/// Asks the work in hand to stop where it is, which a GPU's kernel cannot. It has no reply of its own.
struct Halt
{
};

/// A side request that shows that the link is alive. Answered by Done.
struct Ping
{
};

/// Answered by MachineInfo.
struct ListDevices
{
};

/// Opens a device ahead of its first run. Answered by Done.
struct OpenDevice
{
    DeviceId device;
};

/// Answered by CompilerList.
struct ListCompilers
{
};

struct CompilerList
{
    std::vector<CompilerInfo> compilers;
};

struct Done
{
};

WARPGLASS_FIELDS(SetLimits, memoryBytes, outputBytes, idleSeconds, confinesIncludes)
WARPGLASS_FIELDS(OpenDevice, device)
WARPGLASS_FIELDS(CompilerList, compilers)

// clang-format off
/// A CompileRequest is answered by a Compilation.
using Request = std::variant<
    SetLimits, Halt, Ping,
    ExamineDriver, ExamineCompilers,
    ListDevices, OpenDevice, Run,
    ReadGpuStatus, TestDevice,
    Explain, StartDebugging, DebugCommand,
    ListCompilers, CompileRequest>;

using Reply = std::variant<
    Error, Done,
    DriverFacts, CompilerFacts,
    MachineInfo, Started, JobOutcome, Results,
    GpuStatus, DeviceTest,
    Explanation, DebugView,
    CompilerList, Compilation>;
// clang-format on

} // namespace warpglass::protocol
