#include "core/compile/reflect/DwarfEntry.h"

#include "core/platform/Host.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

namespace warpglass::compile {
namespace {

/// Structs behind more pointers than this are Opaque. That ends a list's or a tree's type.
constexpr int maxPointerDepth = 2;

/// A struct is Opaque once a type has this many parts, which nested templates can double at every level.
constexpr int maxPartsOfType = 100'000;

Type opaque(std::string name, std::size_t size)
{
    return {.kind = TypeKind::Opaque, .name = std::move(name), .size = size};
}

Type renamed(Type type, std::string name)
{
    type.name = std::move(name);
    return type;
}

Type integer(std::string name, std::size_t size, bool isSigned)
{
    using enum ScalarKind;
    for (const ScalarKind kind :
         isSigned ? std::array{Int8, Int16, Int32, Int64} : std::array{UInt8, UInt16, UInt32, UInt64}) {
        if (sizeOf(kind) == size) {
            return renamed(Type::of(kind), std::move(name));
        }
    }
    return opaque(std::move(name), size);
}

Type baseType(const DwarfEntry &entry)
{
    const std::size_t size = entry.number(DW_AT_byte_size);
    switch (entry.number(DW_AT_encoding)) {
    case DW_ATE_boolean:
        return renamed(Type::of(ScalarKind::Bool), entry.name());
    case DW_ATE_float:
        if (size == sizeof(float) || size == sizeof(double)) {
            return renamed(Type::of(size == sizeof(float) ? ScalarKind::Float : ScalarKind::Double),
                           entry.name());
        }
        return opaque(entry.name(), size);
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        // NVRTC says so of a plain `char` even where it is not.
        return integer(entry.name(), size, platform::isPlainCharSigned || entry.name() != "char");
    default:
        return integer(entry.name(), size, false);
    }
}

/// NVRTC does not name an enum's underlying type, so it is taken as signed unless a value needs the top bit.
Type enumeration(const DwarfEntry &entry)
{
    const std::size_t size = entry.number(DW_AT_byte_size);
    std::vector<Enumerator> enumerators;
    bool isSigned = true;
    for (const DwarfEntry &child : entry.children()) {
        const std::string name = child.name();
        const auto value = std::bit_cast<std::int64_t>(child.number(DW_AT_const_value));
        enumerators.push_back({name.substr(name.find_last_of(':') + 1), value});
        isSigned =
            isSigned
            && std::cmp_less(std::bit_width<std::uint64_t>(std::max<std::int64_t>(value, 0)), 8 * size);
    }
    Type type = integer(entry.name(), size, isSigned);
    type.enumerators = std::move(enumerators);
    return type;
}

/// CUDA's small floats are structs around their bits, which must never pass for the number. Those that have
/// no ScalarKind, such as fp4, are opaque.
std::optional<Type> smallFloat(const std::string &name, std::size_t size)
{
    using enum ScalarKind;
    for (const ScalarKind kind : {Half, BFloat16, Fp8E4M3, Fp8E5M2}) {
        if (name == nameOf(kind)) {
            return Type::of(kind);
        }
    }
    if (!name.starts_with("__nv_fp")) {
        return std::nullopt;
    }
    if (!name.starts_with("__nv_fp8x") || !(name.ends_with("_e4m3") || name.ends_with("_e5m2"))) {
        return opaque(name, size);
    }
    constexpr std::string_view laneNames = "xyzw";
    Type vector{.kind = TypeKind::Struct, .name = name, .size = size};
    for (std::size_t lane = 0; lane < std::min(size, laneNames.size()); ++lane) {
        vector.fields.push_back(
            {std::string(1, laneNames[lane]), lane, Type::of(name.ends_with("_e4m3") ? Fp8E4M3 : Fp8E5M2)});
    }
    return vector;
}

/// A field, and the base class that it comes from, if any.
struct Member
{
    Field field;
    std::string base;
};

/// "Base<a::b>" for "space::Base<a::b>", which is what a derived class may call it.
std::string withoutScope(const std::string &name)
{
    return name.substr(name.rfind(':', name.find('<')) + 1);
}

/// An inherited field that shares its name with another is named as C++ reaches it: "Base::x".
std::vector<Field> distinctFields(std::vector<Member> members)
{
    std::map<std::string, int> uses;
    for (const Member &member : members) {
        ++uses[member.field.name];
    }
    std::vector<Field> fields;
    for (Member &member : members) {
        if (!member.base.empty() && uses[member.field.name] > 1) {
            member.field.name = member.base + "::" + member.field.name;
        }
        fields.push_back(std::move(member.field));
    }
    return fields;
}

/// Makes one Type of the entries that describe it.
class TypeReader
{
public:
    Type typeOf(const DwarfEntry &owner, int pointerDepth = 0)
    {
        ++m_parts;
        const std::optional<DwarfEntry> entry = owner.type();
        switch (entry ? entry->tag() : DW_TAG_unspecified_type) {
        case DW_TAG_unspecified_type:
            return {.kind = TypeKind::Void, .name = "void"};
        case DW_TAG_base_type:
            return baseType(*entry);
        case DW_TAG_typedef:
            return renamed(typeOf(*entry, pointerDepth), entry->name());
        case DW_TAG_const_type:
            return constant(typeOf(*entry, pointerDepth));
        case DW_TAG_volatile_type:
        case DW_TAG_restrict_type:
            return typeOf(*entry, pointerDepth);
        case DW_TAG_pointer_type:
            return pointer(typeOf(*entry, pointerDepth + 1), '*');
        case DW_TAG_reference_type:
        case DW_TAG_rvalue_reference_type:
            return pointer(typeOf(*entry, pointerDepth + 1), '&');
        case DW_TAG_array_type:
            return array(*entry, pointerDepth);
        case DW_TAG_enumeration_type:
            return enumeration(*entry);
        case DW_TAG_structure_type:
        case DW_TAG_class_type:
        case DW_TAG_union_type:
            return record(*entry, pointerDepth);
        case DW_TAG_subroutine_type:
            return opaque("function", 1);
        default:
            return opaque(entry->name(), entry->number(DW_AT_byte_size));
        }
    }

private:
    static Type constant(Type type)
    {
        if (!std::exchange(type.isConst, true)) {
            type.name = type.name.ends_with('*') ? type.name + "const" : "const " + type.name;
        }
        return type;
    }

    static Type pointer(Type target, char sign)
    {
        std::string name = fmt::format("{}{}{}", target.name, target.name.ends_with('*') ? "" : " ", sign);
        return {.kind = TypeKind::Pointer,
                .name = std::move(name),
                .size = sizeof(std::uint64_t),
                .inner = {std::move(target)}};
    }

    Type array(const DwarfEntry &entry, int pointerDepth)
    {
        Type type = typeOf(entry, pointerDepth);
        const std::vector<DwarfEntry> extents = entry.children();
        for (const DwarfEntry &extent : std::views::reverse(extents)) {
            const std::size_t length = extent.has(DW_AT_upper_bound) ? extent.number(DW_AT_upper_bound) + 1
                                                                     : extent.number(DW_AT_count);
            std::string name = type.name;
            name.insert(std::min(name.find('['), name.size()), fmt::format("[{}]", length));
            type = Type{.kind = TypeKind::Array,
                        .name = std::move(name),
                        .size = length * type.size,
                        .isConst = type.isConst,
                        .inner = {type},
                        .length = length};
        }
        return type;
    }

    Type record(const DwarfEntry &entry, int pointerDepth)
    {
        std::string name = entry.name();
        const std::size_t size = entry.number(DW_AT_byte_size);
        if (std::optional<Type> number = smallFloat(name, size)) {
            return std::move(*number);
        }
        if (size == 0 || pointerDepth > maxPointerDepth || m_parts > maxPartsOfType) {
            return opaque(std::move(name), size);
        }
        std::vector<Member> members;
        for (const DwarfEntry &child : entry.children()) {
            addMember(members, child, pointerDepth);
        }
        // DWARF has no namespaces here, so aten.h marks its small floats by the type of their bits.
        if (members.size() == 1 && members.front().field.type.name == "AtenBits") {
            return renamed(Type::of(name == "Half" ? ScalarKind::Half : ScalarKind::BFloat16), "at::" + name);
        }
        Type type{.kind = TypeKind::Struct,
                  .name = std::move(name),
                  .size = size,
                  .fields = distinctFields(std::move(members))};
        std::ranges::stable_sort(type.fields, {}, &Field::offset);
        return type;
    }

    void addMember(std::vector<Member> &members, const DwarfEntry &member, int pointerDepth)
    {
        const bool isStatic = member.has(DW_AT_external) || member.has(DW_AT_declaration);
        if ((member.tag() != DW_TAG_member && member.tag() != DW_TAG_inheritance) || isStatic) {
            return;
        }
        Field field{member.name(), member.offset(), typeOf(member, pointerDepth)};
        if (member.has(DW_AT_bit_size)) {
            field.type = opaque(fmt::format("{} : {}", field.type.name, member.number(DW_AT_bit_size)),
                                field.type.size);
        }
        // The fields of a base and of an unnamed union are named as if they were the struct's own.
        const bool isBase = member.tag() == DW_TAG_inheritance || field.name.starts_with("__b_");
        if (!isBase && !field.name.empty()) {
            members.push_back({std::move(field), {}});
            return;
        }
        for (Field &inherited : field.type.fields) {
            inherited.offset += field.offset;
            members.push_back({std::move(inherited), isBase ? withoutScope(field.type.name) : std::string()});
        }
    }

    int m_parts = 0;
};

} // namespace

Type typeOf(const DwarfEntry &owner)
{
    return TypeReader().typeOf(owner);
}

} // namespace warpglass::compile
