#pragma once

#include "core/nvcc/UnitCache.h"
#include "core/protocol/ProgramMessages.h"

namespace warpglass::nvcc {

struct BuiltUnit
{
    std::optional<CachedUnit> unit; ///< Empty if the source does not compile.
    std::string log;                ///< What the user would have had from nvcc.

    bool succeeded() const { return unit.has_value(); }
};

/// Compiles one source for a run, or finds it compiled.
///
/// For the simulator, a `.cu` file also gets a CompiledUnit: its PTX, and beside it that of a `-G` build,
/// which is made at the same time.
Result<BuiltUnit> buildUnit(const NvccInput &source, const NvccCommand &command,
                            const protocol::RunSettings &settings);

/// nvcc, the user's common flags, and the architecture of the run's device.
Words commonWords(const NvccCommand &command, const protocol::RunSettings &settings);

} // namespace warpglass::nvcc
