#pragma once

#include "core/base/Error.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

/// Holds every signed and unsigned integer of 64 bits.
__extension__ using Int128 = __int128;

enum class ScalarKind {
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Half,
    BFloat16,
    Float,
    Double,
    Fp8E4M3,
    Fp8E5M2,
};

std::size_t sizeOf(ScalarKind kind);
bool isFloating(ScalarKind kind);

/// The floats of 8 and 16 bits. C++ has them only as CUDA's structs, and a float holds each exactly.
bool isSmallFloat(ScalarKind kind);
bool isFp8(ScalarKind kind);

/// The C++ spelling: "unsigned int", "__half".
std::string_view nameOf(ScalarKind kind);

// Scalars are read and written in place, as the device holds them. `bytes` need not be aligned.

/// The shortest text that reads back as the same value, in any locale. An fp8 has all its digits, since the
/// shortest text for 448 would be 450.
std::string formatScalar(ScalarKind kind, const std::byte *bytes);

/// Takes decimal and hexadecimal numbers, exponents, `inf`, `nan`, `true`, `false` and a leading `+`.
/// Floats round to the nearest. Fails, writing nothing, if the value is out of range or is a fraction
/// for an integer.
Result<> parseScalar(ScalarKind kind, std::string_view text, std::byte *bytes);

/// Exact, except for 64-bit integers beyond 2^53.
double loadNumber(ScalarKind kind, const std::byte *bytes);

/// Those integers, exactly. Empty for any other kind than Int64 and UInt64.
std::optional<Int128> loadInteger64(ScalarKind kind, const std::byte *bytes);

/// These round and fail as parseScalar() does.
Result<> storeNumber(ScalarKind kind, double value, std::byte *bytes);
Result<> storeInteger(ScalarKind kind, Int128 value, std::byte *bytes);

} // namespace warpglass
