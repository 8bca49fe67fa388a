#include "core/model/Column.h"

#include "core/base/Containers.h"
#include "core/model/Buffer.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace warpglass {
namespace {

void collectColumns(const Type &type, const std::string &path, std::size_t offset,
                    std::vector<Column> &columns)
{
    if (type.kind == TypeKind::Scalar) {
        columns.push_back({path, offset, type.scalar, type.enumerators});
    }
    for (const Field &field : type.fields) {
        const std::string fieldPath = path.empty() ? field.name : path + '.' + field.name;
        collectColumns(field.type, fieldPath, offset + field.offset, columns);
    }
    for (std::size_t index = 0; index < type.length && columns.size() <= maxColumns; ++index) {
        const Type &element = type.element();
        collectColumns(element, fmt::format("{}[{}]", path, index), offset + index * element.size, columns);
    }
}

} // namespace

std::string Column::format(const std::byte *element) const
{
    const double number = enumerators.empty() ? 0 : loadNumber(scalar, element + offset);
    for (const Enumerator &enumerator : enumerators) {
        if (static_cast<double>(enumerator.value) == number) {
            return enumerator.name;
        }
    }
    return formatScalar(scalar, element + offset);
}

Result<> Column::parse(std::string_view text, std::byte *element) const
{
    if (enumerators.empty()) {
        return parseScalar(scalar, text, element + offset);
    }
    const std::size_t scopeEnd = text.rfind(':');
    const std::string_view name = text.substr(scopeEnd == std::string_view::npos ? 0 : scopeEnd + 1);
    if (const Enumerator *named = findBy(enumerators, name, &Enumerator::name)) {
        return storeInteger(scalar, named->value, element + offset);
    }
    return parseScalar(scalar, text, element + offset).map_error([this](Error error) {
        error.hint =
            fmt::format("The enum's names are: {}.", fmt::join(mapped(enumerators, &Enumerator::name), ", "));
        return error;
    });
}

std::vector<Column> columnsOf(const Type &type)
{
    std::vector<Column> columns;
    collectColumns(type, {}, 0, columns);
    if (columns.size() > maxColumns) {
        columns.clear();
    }
    return columns;
}

bool isUnset(const Buffer &buffer, std::size_t element, const Column &column)
{
    return buffer.written && buffer.isUnset(element, column.offset, sizeOf(column.scalar));
}

double numberAt(const Buffer &buffer, std::size_t element, const Column &column)
{
    return isUnset(buffer, element, column) ? std::numeric_limits<double>::quiet_NaN()
                                            : loadNumber(column.scalar, buffer.at(element) + column.offset);
}

std::string formatCell(const Buffer &buffer, std::size_t element, const Column &column)
{
    return isUnset(buffer, element, column) ? std::string(unsetText) : column.format(buffer.at(element));
}

std::string formatValue(const Type &type, const std::byte *bytes)
{
    constexpr std::size_t shownOfArray = 16;
    std::vector<std::string> parts;
    switch (type.kind) {
    case TypeKind::Scalar:
        return Column{{}, 0, type.scalar, type.enumerators}.format(bytes);
    case TypeKind::Struct:
        for (const Field &field : type.fields) {
            parts.push_back(field.name + '=' + formatValue(field.type, bytes + field.offset));
        }
        return fmt::format("{{{}}}", fmt::join(parts, ", "));
    case TypeKind::Array:
        for (std::size_t index = 0; index < std::min(type.length, shownOfArray); ++index) {
            parts.push_back(formatValue(type.element(), bytes + index * type.element().size));
        }
        return fmt::format("[{}{}]", fmt::join(parts, ", "), type.length > shownOfArray ? ", …" : "");
    case TypeKind::Pointer:
        return "(pointer)";
    default:
        return "(opaque)";
    }
}

} // namespace warpglass
