#pragma once

#include "core/model/Buffer.h"

/// What stands in memory that nothing has written, so that a device which does not watch its stores still
/// shows which bytes it left alone.
namespace warpglass {

/// Floats become a NaN that no instruction makes, and all else a pattern that differs from place to place.
void fillWithGarbage(const Type &element, std::span<std::byte> bytes);

/// Which bytes of `result` are not the garbage of `input`. A few that match by chance count as written.
WrittenBytes writtenOver(const Buffer &input, std::span<const std::byte> result);

} // namespace warpglass
