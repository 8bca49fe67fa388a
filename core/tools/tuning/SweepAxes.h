#pragma once

#include "core/base/Error.h"

#include <vector>

namespace warpglass::tools {

/// No sweep has more runs than this.
constexpr std::size_t mostSweepPoints = 1000;

enum class AxisKind { Block, Scalar, Define };

/// One thing that a sweep varies.
struct SweepAxis
{
    AxisKind kind = AxisKind::Block;
    std::string name; ///< "block", a scalar or a parameter, or a macro.
    std::vector<std::string> values;
};

/// Reads values with commas or spaces between them. `32..256+32` and `32..1024*2` stand for whole numbers in
/// steps, and `1..4` for each of them. A block is `256`, `16x16`, or `8x8x4`.
Result<SweepAxis> parseAxis(AxisKind kind, std::string_view name, std::string_view values);

/// Every combination, with a value for each axis. The last axis changes fastest.
Result<std::vector<std::vector<std::string>>> pointsOf(const std::vector<SweepAxis> &axes);

} // namespace warpglass::tools
