#pragma once

#include <map>
#include <span>
#include <string>

namespace warpglass {

struct Cell
{
    std::size_t element = 0;
    std::string column; ///< A Column's path.

    auto operator<=>(const Cell &) const = default;
};

/// A cell as C writes it: "x[5]", "bodies[2].at.y", or "c[1][2]" in a buffer of two dimensions.
std::string cellText(std::string_view buffer, const Cell &cell, std::span<const std::size_t> shape);

/// Single values typed over a buffer's fill. One that the buffer has no place for is kept, and has no effect.
using CellEdits = std::map<Cell, std::string>;

} // namespace warpglass
