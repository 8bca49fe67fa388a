#include "core/ptx/DataType.h"

#include <algorithm>
#include <array>

namespace warpglass::ptx {
namespace {

struct TypeEntry
{
    std::string_view name;
    unsigned bytes;
};

/// In the order of the enumeration.
constexpr auto types = std::to_array<TypeEntry>({
    {"pred", 0}, {"b8", 1},    {"b16", 2},    {"b32", 4},    {"b64", 8},  {"b128", 16},  {"u8", 1},
    {"u16", 2},  {"u32", 4},   {"u64", 8},    {"u16x2", 4},  {"s8", 1},   {"s16", 2},    {"s32", 4},
    {"s64", 8},  {"s16x2", 4}, {"f16", 2},    {"f16x2", 4},  {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4},
    {"f32", 4},  {"f64", 8},   {"e4m3x2", 2}, {"e5m2x2", 2},
});
static_assert(types.size() == static_cast<std::size_t>(DataType::E5M2x2) + 1);

} // namespace

std::optional<DataType> typeNamed(std::string_view name)
{
    const auto *found = std::ranges::find(types, name, &TypeEntry::name);
    return found == types.end() ? std::nullopt : std::optional(static_cast<DataType>(found - types.begin()));
}

std::optional<StateSpace> spaceNamed(std::string_view name)
{
    if (name == "global") {
        return StateSpace::Global;
    }
    if (name == "shared" || name == "shared::cta" || name == "shared::cluster") {
        return StateSpace::Shared;
    }
    if (name == "local") {
        return StateSpace::Local;
    }
    if (name == "const") {
        return StateSpace::Const;
    }
    if (name == "param" || name == "param::entry" || name == "param::func") {
        return StateSpace::Param;
    }
    return std::nullopt;
}

unsigned sizeOf(DataType type)
{
    return types[static_cast<std::size_t>(type)].bytes;
}

} // namespace warpglass::ptx
