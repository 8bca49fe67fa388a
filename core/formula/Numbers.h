#pragma once

#include "core/model/Scalar.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

/// Reading and writing scalars in the inner loops of fills, imports and comparisons.
namespace warpglass {

/// storeNumber(), with the types that large buffers have taken first.
inline Result<> storeDouble(ScalarKind kind, double number, std::byte *bytes)
{
    if (kind == ScalarKind::Float && std::abs(number) <= std::numeric_limits<float>::max()) {
        const auto rounded = static_cast<float>(number);
        std::memcpy(bytes, &rounded, sizeof rounded);
        return {};
    }
    if (kind == ScalarKind::Double) {
        std::memcpy(bytes, &number, sizeof number);
        return {};
    }
    if (kind == ScalarKind::Int32 && std::abs(number) <= std::numeric_limits<std::int32_t>::max()) {
        const auto whole = static_cast<std::int32_t>(number);
        std::memcpy(bytes, &whole, sizeof whole);
        return whole == number ? Result<>() : storeNumber(kind, number, bytes);
    }
    return storeNumber(kind, number, bytes);
}

/// Floats round to the nearest. Fails if the value is out of range, or is a fraction for an integer.
inline Result<> convertNumber(ScalarKind fromKind, const std::byte *from, ScalarKind toKind, std::byte *to)
{
    if (fromKind == toKind) {
        std::memcpy(to, from, sizeOf(toKind));
        return {};
    }
    if (const auto integer = loadInteger64(fromKind, from)) {
        return storeInteger(toKind, *integer, to);
    }
    return storeDouble(toKind, loadNumber(fromKind, from), to);
}

} // namespace warpglass
