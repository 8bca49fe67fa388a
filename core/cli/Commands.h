#pragma once

#include "core/cli/Command.h"

#include <array>

namespace warpglass::cli {

/// What `warpglass` does with no command.
std::unique_ptr<Command> makeWindowCommand();

std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeCompileCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeExecCommand();
std::unique_ptr<Command> makeBenchCommand();
std::unique_ptr<Command> makeSweepCommand();
std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeExportCommand();
std::unique_ptr<Command> makeLessonsCommand();
std::unique_ptr<Command> makeGradeCommand();
std::unique_ptr<Command> makeWebCommand();
std::unique_ptr<Command> makeRemoteCommand();
std::unique_ptr<Command> makeDoctorCommand();

struct CommandEntry
{
    const char *name;
    const char *description;
    std::unique_ptr<Command> (*make)();
};

/// In the order of the help.
inline constexpr auto commands = std::to_array<CommandEntry>({
    {"devices", "List the GPUs and the simulator", makeDevicesCommand},
    {"compile", "Compile a file and list its kernels", makeCompileCommand},
    {"run", "Run a kernel and print its buffers", makeRunCommand},
    {"exec", "Build and run a whole program, and check its host code too", makeExecCommand},
    {"bench", "Time a kernel on a GPU, and place it on the roofline", makeBenchCommand},
    {"sweep", "Try a kernel with several blocks, scalars or macros", makeSweepCommand},
    {"compare", "Run on a GPU and on the simulator, and show where they differ", makeCompareCommand},
    {"export", "Write a standalone CUDA program that does the same", makeExportCommand},
    {"lessons", "List the lessons, review your own, or hand them out as a pack or as notebooks",
     makeLessonsCommand},
    {"grade", "Grade a class's submissions, and write reports", makeGradeCommand},
    {"web", "Serve the window to a browser", makeWebCommand},
    {"remote", "Save ways to other computers' GPUs, and copy the worker there", makeRemoteCommand},
    {"doctor", "Check the driver and NVRTC, run a kernel, and say what to mend", makeDoctorCommand},
});

} // namespace warpglass::cli
