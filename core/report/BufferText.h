#pragma once

#include "core/model/Buffer.h"

namespace warpglass {

/// The buffer's extents, outermost first. A flat one has one.
std::vector<std::size_t> shapeOf(const Buffer &buffer);

/// A heading and a table of a result, abridged if it is long or wide.
std::string bufferText(const Buffer &input, const Buffer &result);

} // namespace warpglass
