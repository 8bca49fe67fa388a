#pragma once

#include "core/base/Progress.h"
#include "core/experiment/RunRecord.h"
#include "core/experiment/Suppressions.h"
#include "core/platform/program/Isolation.h"
#include "core/platform/program/WatchedProcess.h"

namespace warpglass::experiment {

struct ProgramRequest
{
    /// The sources and nvcc's flags. If there are none, `arguments` is a command that builds and runs.
    std::vector<std::string> nvccWords;
    std::vector<std::string> arguments;
    std::string
        mainSource; ///< The absolute path of the source whose lines need no file's name. It may be empty.
    std::filesystem::path folder; ///< Where both happen. Empty for the current one.

    MachineInfo machine; ///< Needed only for a GPU.
    DeviceId device = DeviceId::simulator();
    int deviceCount = 1; ///< Of simulated ones.
    bool checks = true;
    bool samples = true;
    std::optional<std::chrono::milliseconds> timeout; ///< The build of `nvccWords` does not count.
    protocol::CaptureRequest captures;
    bool skipsLaunches = false; ///< As in RunSettings.
    /// Unless this is set, comments silence nothing either.
    std::optional<std::vector<Suppression>> suppressions;

    /// For a stranger's code, which then runs only on the simulator, and may read only `folder`, the main
    /// source and `headerFolders`. Its output has a limit, and so has what it writes.
    std::optional<platform::Isolation> isolation;
    std::vector<std::filesystem::path> headerFolders;

    /// The record of an earlier run with the same `nvccWords` and isolation. Its program is run again.
    std::shared_ptr<const ProgramRecord> earlierBuild;

    platform::StreamRoute route = platform::StreamRoute::Inherited;
    platform::OutputHandler
        onOutput; ///< Optional. What nvcc prints comes as errors. The record has it all too.
    std::function<std::string()> takeInput; ///< For a terminal: what has been typed since it was last asked.
};

/// The most of each of a program's streams that a record keeps.
constexpr std::size_t maxProgramOutputBytes = 64 << 20;

/// An isolated program is ended when it has printed this much, or has written this much to files.
constexpr std::size_t maxIsolatedOutputBytes = 4 << 20;
constexpr std::uint64_t maxIsolatedFolderBytes = std::uint64_t{1} << 30;

/// The most simulated devices.
constexpr int maxSimulatedDevices = 16;

/// Builds and runs a whole program, and waits. No process of it is left afterwards.
RunRecord runProgram(const ProgramRequest &request, const Progress &progress);

/// What nvcc needs to build a source as these options say, with the libraries whose headers it includes.
std::vector<std::string> nvccFlagsFor(const SourceFile &source, const CompileOptions &options);

/// Finds nvcc and makes sure that it can build. The first time, that takes a few seconds.
Result<protocol::ToolkitSetup> prepareToolkit();

} // namespace warpglass::experiment
