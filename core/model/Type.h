#pragma once

#include "core/model/Scalar.h"

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

enum class TypeKind {
    Scalar, ///< Enums too.
    Pointer,
    Struct,
    Array,
    Void,
    Opaque, ///< Bytes that Warpglass cannot read as values: a bit-field, __int128, a function.
};

struct Enumerator
{
    std::string name;
    std::int64_t value = 0;

    bool operator==(const Enumerator &) const = default;
};

struct Field;

/// A C++ type as the device lays it out.
struct Type
{
    TypeKind kind = TypeKind::Void;
    std::string name; ///< As the source spells it, typedefs kept: "const float *", "size_t".
    std::size_t size = 0;
    bool isConst = false;
    ScalarKind scalar = ScalarKind::UInt8; ///< Of a scalar.
    std::vector<Enumerator> enumerators;   ///< Of an enum.
    std::vector<Field> fields;             ///< Of a struct, inherited ones too, by offset.
    std::vector<Type> inner;               ///< Of a pointer or an array, exactly one: see element().
    std::size_t length = 0;                ///< Of an array.

    static Type of(ScalarKind kind);

    /// What a pointer points to, or an array is made of.
    const Type &element() const { return inner.front(); }

    /// The bytes of a struct that belong to no field, at any depth.
    std::size_t paddingBytes() const;

    bool operator==(const Type &other) const;
};

struct Field
{
    std::string name;
    std::size_t offset = 0;
    Type type;

    bool overlaps(const Field &other) const
    {
        return offset < other.offset + other.type.size && other.offset < offset + type.size;
    }

    bool operator==(const Field &) const = default;
};

} // namespace warpglass
