#include "core/data/Cell.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {

std::string cellText(std::string_view buffer, const Cell &cell, std::span<const std::size_t> shape)
{
    const bool isField = !cell.column.empty() && !cell.column.starts_with('[');
    return fmt::format("{}{}{}{}", buffer, indexText(static_cast<std::int64_t>(cell.element), shape),
                       isField ? "." : "", cell.column);
}

} // namespace warpglass
