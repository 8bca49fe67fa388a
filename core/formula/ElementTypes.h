#pragma once

#include "core/model/Type.h"

namespace warpglass {

/// The types that can be chosen for what a `void *` points to: "float", "unsigned char", "float4".
std::vector<std::string> elementTypeNames();

/// One of those, or its name in <cstdint> or NumPy: "uint8_t", "float32".
Result<Type> elementTypeNamed(std::string_view name);

} // namespace warpglass
