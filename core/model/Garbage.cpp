#include "core/model/Garbage.h"

#include "core/model/Column.h"

#include <algorithm>

namespace warpglass {
namespace {

bool hasOnlyFloats(const Type &element)
{
    const std::vector<Column> columns = columnsOf(element);
    return !columns.empty() && std::ranges::all_of(columns, [](const Column &column) {
        return isFloating(column.scalar) && sizeOf(column.scalar) > 1;
    });
}

std::byte scrambled(std::uint64_t offset)
{
    std::uint64_t mixed = (offset + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
    return static_cast<std::byte>(mixed >> 56);
}

} // namespace

void fillWithGarbage(const Type &element, std::span<std::byte> bytes)
{
    // Repeated, these are a NaN of 16, 32 and 64 bits.
    constexpr std::array nan{std::byte{0xf5}, std::byte{0xff}};
    const bool isFloats = hasOnlyFloats(element);
    for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
        bytes[offset] = isFloats ? nan[offset % nan.size()] : scrambled(offset);
    }
}

WrittenBytes writtenOver(const Buffer &input, std::span<const std::byte> result)
{
    const std::span<const std::byte> before = input.bytes();
    const std::size_t shortestRun = hasOnlyFloats(input.element) ? 2 : 4;
    WrittenBytes written = *input.written;
    std::size_t changeBegin = 0;
    std::size_t runBegin = 0;
    for (std::size_t offset = 0; offset <= before.size(); ++offset) {
        if (offset < before.size() && before[offset] == result[offset]) {
            continue;
        }
        if (offset - runBegin >= shortestRun || offset - runBegin == before.size()) {
            written.add(changeBegin, runBegin - changeBegin);
            changeBegin = offset;
        }
        runBegin = offset + 1;
    }
    written.add(changeBegin, before.size() - changeBegin);
    return written;
}

} // namespace warpglass
