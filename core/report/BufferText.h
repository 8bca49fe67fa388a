#pragma once

#include "core/model/Buffer.h"
#include "core/report/TextTable.h"

namespace warpglass {

/// The buffer's extents, outermost first. A flat one has one.
std::vector<std::size_t> shapeOf(const Buffer &buffer);

bool holdSameBytes(const Buffer &first, const Buffer &second);

/// Its name, type and shape, and statistics if it is long.
std::string bufferHeading(const Buffer &input, const Buffer &result);

/// Abridged if it is long or wide.
TextTable bufferTable(const Buffer &input, const Buffer &result);

} // namespace warpglass
