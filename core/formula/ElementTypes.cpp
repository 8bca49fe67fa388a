#include "core/formula/ElementTypes.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <array>

namespace warpglass {
namespace {

struct Spellings
{
    ScalarKind kind;
    std::string_view vectorStem; ///< "uchar" of uchar4.
    std::string_view sized;      ///< As NumPy has it, and <cstdint> with "_t".
};

constexpr std::array typeSpellings{
    Spellings{ScalarKind::Float, "float", "float32"},  Spellings{ScalarKind::Double, "double", "float64"},
    Spellings{ScalarKind::Int32, "int", "int32"},      Spellings{ScalarKind::UInt32, "uint", "uint32"},
    Spellings{ScalarKind::Int8, "char", "int8"},       Spellings{ScalarKind::UInt8, "uchar", "uint8"},
    Spellings{ScalarKind::Int16, "short", "int16"},    Spellings{ScalarKind::UInt16, "ushort", "uint16"},
    Spellings{ScalarKind::Int64, "longlong", "int64"}, Spellings{ScalarKind::UInt64, "ulonglong", "uint64"},
    Spellings{ScalarKind::Half, "", "float16"},        Spellings{ScalarKind::BFloat16, "", "bfloat16"},
    Spellings{ScalarKind::Fp8E4M3, "", "float8_e4m3"}, Spellings{ScalarKind::Fp8E5M2, "", "float8_e5m2"},
    Spellings{ScalarKind::Bool, "", "bool"},
};

constexpr std::array<std::pair<std::string_view, ScalarKind>, 5> otherNames{{
    {"half", ScalarKind::Half},
    {"bf16", ScalarKind::BFloat16},
    {"unsigned", ScalarKind::UInt32},
    {"long", ScalarKind::Int64},
    {"size_t", ScalarKind::UInt64},
}};

constexpr std::array<std::size_t, 3> vectorLengths{2, 3, 4};

Type vectorOf(const Spellings &spelling, std::size_t length)
{
    const Type part = Type::of(spelling.kind);
    Type type{.kind = TypeKind::Struct,
              .name = fmt::format("{}{}", spelling.vectorStem, length),
              .size = part.size * length};
    for (std::size_t index = 0; index < length; ++index) {
        type.fields.push_back({std::string(1, "xyzw"[index]), index * part.size, part});
    }
    return type;
}

std::vector<Type> allTypes()
{
    auto types = mapped(typeSpellings, [](const Spellings &spelling) { return Type::of(spelling.kind); });
    for (const Spellings &spelling : typeSpellings) {
        for (const std::size_t length : vectorLengths) {
            if (!spelling.vectorStem.empty()) {
                types.push_back(vectorOf(spelling, length));
            }
        }
    }
    return types;
}

} // namespace

std::vector<std::string> elementTypeNames()
{
    return mapped(allTypes(), &Type::name);
}

Result<Type> elementTypeNamed(std::string_view name)
{
    name = trimmed(name);
    const std::string_view stem = name.substr(0, name.size() - (name.ends_with("_t") ? 2 : 0));
    for (const Spellings &spelling : typeSpellings) {
        if (!name.empty() && (stem == spelling.sized || name == spelling.vectorStem)) {
            return Type::of(spelling.kind);
        }
    }
    for (const auto &[other, kind] : otherNames) {
        if (name == other) {
            return Type::of(kind);
        }
    }
    for (const Type &type : allTypes()) {
        if (type.name == name) {
            return type;
        }
    }
    return fail(ErrorCode::BadArgument, fmt::format("There is no element type {}.", quotedText(name)),
                fmt::format("Choose one of: {}.", listText(elementTypeNames())));
}

} // namespace warpglass
