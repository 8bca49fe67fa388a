#pragma once

#include "core/base/Error.h"
#include "core/model/Type.h"

#include <optional>

namespace warpglass {

struct Parameter
{
    std::string name; ///< An unnamed one is called arg0, arg1 and so on, by its place.
    Type type;

    bool operator==(const Parameter &) const = default;
};

/// A compiled `__global__` function.
struct KernelInfo
{
    std::string name;   ///< "physics::drift", "scale<float>". Overloads add their parameters: "f(int*)".
    std::string symbol; ///< Its name in the PTX and the cubin.
    int line = 0;       ///< Of its definition. 0 if that is in a header.
    std::vector<Parameter> parameters;
    std::uint32_t registers = 0;                     ///< For each thread.
    std::uint32_t sharedBytes = 0;                   ///< Static, for each block.
    std::uint32_t localBytes = 0;                    ///< The stack frame of each thread.
    std::optional<std::uint32_t> maxThreadsPerBlock; ///< From `__launch_bounds__`.
    bool usesDynamicShared = false;
    bool usesGridSync = false;         ///< It needs a cooperative launch.
    int dimensions = 1;                ///< 2 if it reads a y index, 3 if it reads a z index.
    std::uint32_t spillStoreBytes = 0; ///< Of the instructions that move registers out to local memory.
    std::uint32_t spillLoadBytes = 0;
    std::uint32_t barriers = 0;      ///< How many of a block's 16 it uses.
    std::optional<Error> whyOmitted; ///< Its body was left out, so that the file's other kernels can run.

    /// "saxpy(int n, float a, const float *x, float *y)".
    std::string signatureText() const;
};

enum class VariableSpace { Constant, Device };

/// A `__constant__` or `__device__` variable of the user's.
struct VariableInfo
{
    std::string name;
    std::string symbol;
    VariableSpace space = VariableSpace::Device;
    Type type;
};

/// "const float *x" or "float w[9]".
std::string declarationText(const Type &type, const std::string &name);

} // namespace warpglass
