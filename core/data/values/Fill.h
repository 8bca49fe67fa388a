#pragma once

#include "core/data/values/ValueWriter.h"

namespace warpglass {

/// The buffer that a list, a fill, a string or a file describes. Errors begin with the context's name.
Result<Buffer> makeBuffer(const Value &value, const Type &element, const ValueContext &context);

/// The extents that a fill such as `zeros(height, width)` asks for, without making it.
Result<std::vector<std::size_t>> extentsOfFill(const Value &fill, const NameLookup &lookup);

/// What each of some formulas comes to, as evaluateCount() gives it.
Result<std::vector<std::size_t>> evaluateCounts(std::span<const Value> formulas, const NameLookup &lookup);

/// The product of extents. It saturates, and so never wraps around.
std::uint64_t volumeOf(std::span<const std::size_t> extents);

/// Where the file of a value such as `@data.npy` lies.
std::string pathOfFile(const Value &file, const std::string &dataFolder);

} // namespace warpglass
