#include "core/data/files/Formats.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"

#include <fmt/format.h>

namespace warpglass {

Result<BufferBuilder> ImportRequest::allocate(std::size_t count) const
{
    WARPGLASS_TRY(checkFits(count, element, maxBytes));
    return BufferBuilder::create(element, count);
}

tl::unexpected<Error> ImportRequest::refuse(Error error) const
{
    error.code = error.code == ErrorCode::BadArgument ? ErrorCode::BadFile : error.code;
    return fail(located(path, std::move(error)));
}

Result<std::vector<Column>> requireColumns(const Type &element)
{
    std::vector<Column> columns = columnsOf(element);
    if (columns.empty()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} cannot be read or written number by number.", element.name),
                    "Use a .bin file.");
    }
    return columns;
}

Result<std::vector<std::size_t>> shapeOfElements(std::vector<std::size_t> extents, std::size_t columns,
                                                 const Type &element)
{
    const std::uint64_t numbers = volumeOf(extents);
    const std::size_t rowLength = extents.empty() ? 1 : extents.back();
    std::size_t wanted = columns;
    while (wanted > 1 && !extents.empty() && extents.back() > 0 && wanted % extents.back() == 0) {
        wanted /= extents.back();
        extents.pop_back();
    }
    if (wanted > 1 && (extents.empty() || extents.back() % wanted != 0)) {
        return fail(
            ErrorCode::BadFile,
            fmt::format("{}{} cannot fill whole elements of {}, which has {}.", countText(numbers, "number"),
                        rowLength > 1 && rowLength < numbers ? fmt::format(" in rows of {}", rowLength) : "",
                        element.name, countText(columns, "number")));
    }
    if (wanted > 1) {
        extents.back() /= wanted;
    }
    std::erase(extents, 1);
    while (extents.size() > 3) {
        extents[1] *= extents[0];
        extents.erase(extents.begin());
    }
    return extents.size() > 1 ? extents : std::vector<std::size_t>();
}

} // namespace warpglass
