#pragma once

#include "core/model/Compilation.h"

/// The wrapper that stands in for nvcc while a whole program is built.
namespace warpglass::nvcc {

using Words = std::vector<std::string>;

enum class NvccPhase {
    Link,    ///< Also the archive of `-lib`, and the device link of `-dlink`.
    Compile, ///< `-c`, `-dc` or `-dw`.
    Other,   ///< It makes no code that would run: `--version`, `-E`, `-ptx`.
};

enum class InputKind { Cuda, Host, Binary };

struct NvccInput
{
    std::string path;
    InputKind kind = InputKind::Binary;
    std::size_t place = 0; ///< How many of NvccCommand::linkFlags come before it.
};

/// What `-MD` or `-MMD` asks for.
struct DependencyRequest
{
    bool isWanted = false;
    std::string file;
    std::string target;
};

/// A call of nvcc, less the flags that the wrapper chooses for itself: the architecture, the runtime library
/// and where intermediate files go.
struct NvccCommand
{
    NvccPhase phase = NvccPhase::Link;
    std::vector<NvccInput> inputs;
    std::string output;
    std::string outputFolder;
    Words flags;        ///< For every step.
    Words linkFlags;    ///< In order.
    Words phaseFlags;   ///< Those that chose NvccPhase::Other.
    Words optimisation; ///< Of host code.
    Words language;     ///< From `-x`.
    DependencyRequest dependencies;
    CompileOptions options; ///< What the flags would be for NVRTC.
    bool isRelocatable = false;
    bool linksDeviceCodeOnly = false;
    bool hasStreamPerThread = false;
    bool wantsSpecificFeatures = false; ///< It named an architecture such as sm_90a.
    bool wantsResourceUsage = false;
    bool isVerbose = false;
};

/// Fails only if a file of options cannot be read. What is wrong with a flag is for nvcc to say.
Result<NvccCommand> parseNvccCommand(Words words);

} // namespace warpglass::nvcc
