#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpglass::ptx {

// clang-format off
enum class DataType : std::uint8_t {
    Pred,
    B8, B16, B32, B64, B128,
    U8, U16, U32, U64, U16x2,
    S8, S16, S32, S64, S16x2,
    F16, F16x2, BF16, BF16x2, TF32, F32, F64, E4M3x2, E5M2x2,
};
// clang-format on

enum class StateSpace : std::uint8_t { Generic, Global, Shared, Local, Const, Param };

/// These take a modifier without its dot, such as "f32" or "shared::cta".
std::optional<DataType> typeNamed(std::string_view name);
std::optional<StateSpace> spaceNamed(std::string_view name);

/// A predicate has no size in memory, and gives 0.
unsigned sizeOf(DataType type);

/// The bit and integer types of one element. Packed pairs are not among them.
constexpr bool isInteger(DataType type)
{
    return type >= DataType::B8 && type <= DataType::S64 && type != DataType::B128 && type != DataType::U16x2;
}

constexpr bool isSigned(DataType type)
{
    return type >= DataType::S8 && type <= DataType::S64;
}

constexpr bool isFloat(DataType type)
{
    return type >= DataType::F16;
}

} // namespace warpglass::ptx
