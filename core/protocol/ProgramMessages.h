#pragma once

#include "core/model/Compilation.h"
#include "core/model/JobOutcome.h"
#include "core/model/program/Timeline.h"
#include "core/protocol/FieldList.h"

#include <variant>

/// What Warpglass, its wrapper for nvcc and its runtime in a user's program leave for each other in files.
/// All three are of one build.
namespace warpglass::protocol {

/// NVIDIA's compiler, and what has been prepared for it.
struct ToolkitSetup
{
    Version version;
    std::string nvcc;
    std::string root;
    std::string mirror;   ///< Looks like `root`, but its `bin/nvcc` is the wrapper.
    std::string standIns; ///< The folder of the libraries that take the place of NVIDIA's.
    std::string cudart;   ///< NVIDIA's own libraries, by their paths. The second may be empty.
    std::string curand;
};

/// Which launches are saved with their arguments and buffers.
struct CaptureRequest
{
    std::vector<std::uint32_t> launches; ///< These are, whatever they take.
    std::uint64_t spareBytes = 0;        ///< And so are the first launches, as far as this goes.

    bool isWanted() const { return !launches.empty() || spareBytes != 0; }
};

struct RunSettings
{
    ToolkitSetup toolkit;
    std::string mainSource; ///< Its lines go without a header. It may be empty.
    DeviceId device;
    Version computeCapability;
    int deviceCount = 1;
    bool checks = true;
    bool samples = true; ///< The debug build's checks may leave out blocks and rounds.
    CaptureRequest captures;
    int parentId = 0;
    bool skipsLaunches = false; ///< Kernels do nothing, which shows what a result owes to them.
};

/// The device code of one `.cu` file.
struct CompiledUnit
{
    Compilation compilation;
    CompileOptions options;
};

/// What one call of the wrapper did.
struct BuildRecord
{
    bool succeeded = false;
    std::vector<std::string> outputs;
    std::vector<Diagnostic> diagnostics;
    std::optional<Error> refusal;
};

struct CapturedBuffer
{
    std::string name;
    std::string variableSymbol; ///< Set for a variable of the module.
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::string file; ///< Its bytes, in the run's folder. Empty if nothing had written any.
    bool isPartlyUnset = false;
};

/// A launch, and all memory that it could reach as it began.
struct CapturedLaunch
{
    std::uint32_t number = 0;
    std::string unitFile; ///< Holds its CompiledUnit.
    std::string symbol;
    LaunchShape shape;
    std::vector<std::vector<std::byte>> arguments;
    std::vector<CapturedBuffer> buffers;
    bool hasClusterAttribute = false; ///< Its clusters are the launch's choice, and not the kernel's.
};

/// All that the runtime has to say of one process.
struct ProcessRecord
{
    std::string executable;
    double startTime = 0; ///< In milliseconds of the system's steady clock.
    JobOutcome outcome;
    Timeline timeline;
    std::uint32_t launchCount = 0;
    bool readsEventTimes = false;
    bool hasExplainedCrash = false;
    SourceLocation interruptedCall; ///< The stack alone would give the line of a kernel, for its host stub.
    std::optional<Error> refusal;   ///< It was ended for needing something that the runtime lacks.
    std::vector<CapturedLaunch> captures;
};

using ProgramMessage =
    std::variant<Error, ToolkitSetup, RunSettings, CompiledUnit, BuildRecord, ProcessRecord>;

WARPGLASS_FIELDS(MemoryBlock, name, kind, bytes, device, location)
WARPGLASS_FIELDS(MemorySpan, block, begin, end)
WARPGLASS_FIELDS(ProgramLaunch, number, shape)
WARPGLASS_FIELDS(ProgramCall, kind, function, subject, location, stream, begin, end, reads, writes, launch)
WARPGLASS_FIELDS(Timeline, streams, blocks, calls, callCount)
WARPGLASS_FIELDS(ToolkitSetup, toolkitVersion, nvcc, root, mirror, standIns, cudart, curand)
WARPGLASS_FIELDS(CaptureRequest, launches, spareBytes)
WARPGLASS_FIELDS(RunSettings, toolkit, mainSource, device, computeCapability, deviceCount, checks, samples,
                 captures, parentId, skipsLaunches)
WARPGLASS_FIELDS(CompiledUnit, compilation, options)
WARPGLASS_FIELDS(BuildRecord, succeeded, outputs, diagnostics, refusal)
WARPGLASS_FIELDS(CapturedBuffer, name, variableSymbol, address, bytes, file, isPartlyUnset)
WARPGLASS_FIELDS(CapturedLaunch, number, unitFile, symbol, shape, arguments, buffers, hasClusterAttribute)
WARPGLASS_FIELDS(ProcessRecord, executable, startTime, outcome, timeline, launchCount, readsEventTimes,
                 hasExplainedCrash, interruptedCall, refusal, captures)

} // namespace warpglass::protocol
