#pragma once

#include "core/model/Compilation.h"
#include "core/ptx/DataType.h"

#include <filesystem>

/// The differential suite: cases that run on a real GPU once, and on the simulator in every test run.
/// docs/instructions.md describes it. A mistake in the suite's own files throws std::runtime_error.
namespace warpglass::differential {

using Bytes = std::vector<std::byte>;

/// How far an answer may be from the GPU's. It passes if it is within either distance.
struct Tolerance
{
    double ulps = 0;
    double absolute = 0;
    bool anyNaN = false; ///< One NaN is as good as another. That goes without saying if there is a distance.

    bool isExact() const { return ulps == 0 && absolute == 0 && !anyNaN; }
};

/// One launch. The kernel's parameters are the output, which starts as zeros, and then the inputs.
struct Case
{
    std::string name;
    std::string symbol;
    LaunchShape shape;
    bool cooperative = false;
    bool prints = false; ///< The answer is what it prints, not the output.
    std::vector<std::shared_ptr<const Bytes>> inputs;
    ptx::DataType outputType = ptx::DataType::B32;
    std::size_t outputCount = 0;
    Tolerance tolerance;
    double otherNvrtcUlps = 0; ///< The math library changes from one NVRTC to the next.
};

/// Cases that share a module.
struct Batch
{
    std::string group; ///< Its file, and for CUDA C++ its build.
    std::string source;
    std::optional<CompileOptions> options; ///< Empty if the source is PTX.
    std::vector<Case> cases;
};

/// All that the `forms` and `kernels` of a folder describe.
std::vector<Batch> loadBatches(const std::filesystem::path &folder);

} // namespace warpglass::differential
