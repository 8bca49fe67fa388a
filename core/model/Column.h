#pragma once

#include "core/model/Type.h"

namespace warpglass {

struct Buffer;

/// One scalar inside an element, which a table shows as a column.
struct Column
{
    std::string path; ///< "at.y" or "hits[2]". Empty if the element is itself a scalar.
    std::size_t offset = 0;
    ScalarKind scalar = ScalarKind::UInt8;
    std::vector<Enumerator> enumerators;

    /// The column's value in the element at `element`. An enum's value is shown by name.
    std::string format(const std::byte *element) const;

    /// Sets the column in the element at `element`, or fails and changes nothing.
    Result<> parse(std::string_view text, std::byte *element) const;
};

/// What stands for a value that nothing has written.
constexpr std::string_view unsetText = "unset";

/// No type with more scalars than this can be shown or filled value by value.
constexpr std::size_t maxColumns = 65'536;

/// The scalars of a type, by offset. Pointers and opaque parts have no column.
/// Empty if there are more than maxColumns.
std::vector<Column> columnsOf(const Type &type);

bool isUnset(const Buffer &buffer, std::size_t element, const Column &column);

/// A NaN if it is unset.
double numberAt(const Buffer &buffer, std::size_t element, const Column &column);

/// A column's value in one of a buffer's elements, or unsetText.
std::string formatCell(const Buffer &buffer, std::size_t element, const Column &column);

/// One value as `--arg` would take it: "1.5", "{x=1, y=2}", "[1, 2, 3]".
std::string formatValue(const Type &type, const std::byte *bytes);

} // namespace warpglass
