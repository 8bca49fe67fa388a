#include "core/data/files/NpyHeader.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/ValueWriter.h"
#include "core/model/Column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace warpglass {
namespace {

using TypeCode = std::pair<std::string_view, ScalarKind>;
constexpr std::array<TypeCode, 12> typeCodes{{
    {"b1", ScalarKind::Bool},
    {"i1", ScalarKind::Int8},
    {"u1", ScalarKind::UInt8},
    {"i2", ScalarKind::Int16},
    {"u2", ScalarKind::UInt16},
    {"i4", ScalarKind::Int32},
    {"u4", ScalarKind::UInt32},
    {"i8", ScalarKind::Int64},
    {"u8", ScalarKind::UInt64},
    {"f2", ScalarKind::Half},
    {"f4", ScalarKind::Float},
    {"f8", ScalarKind::Double},
}};

constexpr std::size_t maxElementBytes = 1 << 24;

tl::unexpected<Error> damaged()
{
    return fail(ErrorCode::BadFile, "Its .npy header is damaged.");
}

/// A Python literal. A dictionary's keys and values alternate among its items.
struct Literal
{
    std::string_view word;
    std::vector<Literal> items;
    bool isGroup = false;
};

Result<Literal> takeLiteral(std::string_view &rest, int depth)
{
    constexpr std::string_view separators = " \t\r\n,:";
    const auto skipSeparators = [&] {
        rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
    };
    skipSeparators();
    if (rest.empty() || depth > 2 * maxValueDepth) {
        return damaged();
    }
    if (rest.find_first_of("([{") != 0) {
        const bool isQuoted = rest.front() == '\'' || rest.front() == '"';
        const std::size_t end = isQuoted ? rest.find(rest.front(), 1) : rest.find_first_of(" ,:)]}");
        if (end == 0 || end == std::string_view::npos) {
            return damaged();
        }
        Literal word{isQuoted ? rest.substr(1, end - 1) : rest.substr(0, end)};
        rest.remove_prefix(end + (isQuoted ? 1 : 0));
        return word;
    }
    Literal group{.isGroup = true};
    rest.remove_prefix(1);
    for (skipSeparators(); rest.substr(0, 1).find_first_of(")]}") != 0; skipSeparators()) {
        auto item = takeLiteral(rest, depth + 1);
        WARPGLASS_TRY(item);
        group.items.push_back(std::move(*item));
    }
    rest.remove_prefix(1);
    return group;
}

Result<std::size_t> numberOf(std::string_view word)
{
    // Python 2 wrote an L after long integers.
    const auto number = parseNumber<std::size_t>(word.substr(0, word.find('L')));
    return number ? Result<std::size_t>(*number) : damaged();
}

Result<> addPlainType(std::string_view code, const std::string &path, NpyHeader &header)
{
    const bool bigEndian = code.starts_with('>');
    const std::string_view bare = code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto add = [&](ScalarKind kind, const std::string &name) {
        header.fields.push_back({name, header.elementBytes, kind, bigEndian});
        header.elementBytes += sizeOf(kind);
    };
    if (const TypeCode *known = findBy(typeCodes, bare, &TypeCode::first)) {
        add(known->second, path);
    } else if (bare == "c8" || bare == "c16") {
        for (const char *part : {"real", "imag"}) {
            add(bare == "c8" ? ScalarKind::Float : ScalarKind::Double,
                path.empty() ? part : path + '.' + part);
        }
    } else if (bare.starts_with('V') && numberOf(bare.substr(1))) {
        header.elementBytes += std::min(*numberOf(bare.substr(1)), maxElementBytes + 1);
    } else {
        return fail(ErrorCode::BadFile,
                    fmt::format("NumPy's type {} is not one that a kernel can take.", quotedText(code)),
                    "Convert the array with astype().");
    }
    if (header.fields.size() > maxColumns || header.elementBytes > maxElementBytes) {
        return fail(ErrorCode::BadFile, fmt::format("An element has more than {} numbers, or more than {}.",
                                                    groupedText(maxColumns), bytesText(maxElementBytes)));
    }
    return {};
}

Result<> addType(const Literal &type, std::span<const Literal> extents, const std::string &path,
                 NpyHeader &header)
{
    if (!extents.empty()) {
        const auto length = numberOf(extents.front().word);
        WARPGLASS_TRY(length);
        for (std::size_t index = 0; index < *length; ++index) {
            const std::size_t before = header.elementBytes;
            WARPGLASS_TRY(addType(type, extents.subspan(1), fmt::format("{}[{}]", path, index), header));
            if (header.elementBytes == before) {
                break;
            }
        }
        return {};
    }
    if (!type.isGroup) {
        return addPlainType(type.word, path, header);
    }
    for (const Literal &field : type.items) {
        if (field.items.size() < 2
            || (field.items.size() > 2 && field.items[2].items.size() > maxValueDepth)) {
            return damaged();
        }
        const Literal &title = field.items[0];
        const std::string name(title.items.empty() ? title.word : title.items.back().word);
        const auto fieldExtents =
            field.items.size() > 2 ? std::span(field.items[2].items) : std::span<const Literal>();
        WARPGLASS_TRY(addType(field.items[1], fieldExtents,
                              path.empty() ? name : fmt::format("{}.{}", path, name), header));
    }
    return {};
}

std::string tupleText(const std::vector<std::size_t> &extents)
{
    return fmt::format("({}{})", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
}

std::vector<std::size_t> withArrayExtents(std::vector<std::size_t> extents, const Type &type)
{
    for (const Type *array = &type; array->kind == TypeKind::Array; array = &array->element()) {
        extents.push_back(array->length);
    }
    return extents;
}

std::string typeText(const Type &type)
{
    if (type.kind == TypeKind::Scalar) {
        const TypeCode *code = findBy(typeCodes, npyScalarFor(type.scalar), &TypeCode::second);
        return fmt::format("'{}{}'", type.size == 1 ? '|' : '<', code->first);
    }
    std::vector<std::string> fields;
    for (const Field &field : type.fields) {
        if (!columnsOf(field.type).empty()) {
            const std::vector<std::size_t> extents = withArrayExtents({}, field.type);
            fields.push_back(fmt::format("('{}', {}{})", field.name, typeText(baseOf(field.type)),
                                         extents.empty() ? "" : ", " + tupleText(extents)));
        }
    }
    return fmt::format("[{}]", fmt::join(fields, ", "));
}

} // namespace

Result<NpyHeader> parseNpyHeader(std::string_view text)
{
    const auto dictionary = takeLiteral(text, 0);
    WARPGLASS_TRY(dictionary);
    std::map<std::string_view, const Literal *> entries;
    for (std::size_t index = 0; index + 1 < dictionary->items.size(); index += 2) {
        entries[dictionary->items[index].word] = &dictionary->items[index + 1];
    }
    if (!entries["descr"] || !entries["fortran_order"] || !entries["shape"] || !entries["shape"]->isGroup) {
        return damaged();
    }
    NpyHeader header{.fortranOrder = entries["fortran_order"]->word == "True"};
    WARPGLASS_TRY(addType(*entries["descr"], {}, {}, header));
    for (const Literal &item : entries["shape"]->items) {
        const auto extent = numberOf(item.word);
        WARPGLASS_TRY(extent);
        header.shape.push_back(*extent);
    }
    return header.elementBytes > 0 && header.shape.size() <= maxValueDepth ? Result<NpyHeader>(header)
                                                                           : damaged();
}

std::string npyHeaderText(const Type &element, const std::vector<std::size_t> &shape)
{
    return fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", typeText(baseOf(element)),
                       tupleText(withArrayExtents(shape, element)));
}

ScalarKind npyScalarFor(ScalarKind kind)
{
    return kind == ScalarKind::BFloat16 || isFp8(kind) ? ScalarKind::Float : kind;
}

} // namespace warpglass
