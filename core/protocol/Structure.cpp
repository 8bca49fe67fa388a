#include "core/protocol/Structure.h"

#include <vector>

namespace warpglass::protocol {
namespace {

/// RFC 8949's major types.
enum class MajorType : std::uint8_t { Unsigned, Negative, Bytes, Text, Array, Map, Tag, Simple };

struct Head
{
    MajorType kind;
    std::uint64_t argument; ///< A string's bytes, or an array's elements.
};

std::optional<Head> takeHead(std::span<const std::uint8_t> &bytes)
{
    // An argument below 24 is in the first byte. 24 to 27 announce 1, 2, 4 or 8 more bytes.
    constexpr unsigned firstLong = 24;
    constexpr unsigned lastLong = 27;
    if (bytes.empty()) {
        return std::nullopt;
    }
    const unsigned low = bytes.front() & 31U;
    const std::size_t more = low < firstLong ? 0 : std::size_t{1} << (low - firstLong);
    if (low > lastLong || more >= bytes.size()) {
        return std::nullopt;
    }
    Head head{static_cast<MajorType>(bytes.front() >> 5U), more == 0 ? low : 0};
    for (const std::uint8_t byte : bytes.subspan(1, more)) {
        head.argument = head.argument << 8U | byte;
    }
    bytes = bytes.subspan(1 + more);
    return head;
}

} // namespace

std::optional<std::uint64_t> countItems(std::span<const std::uint8_t> bytes)
{
    std::uint64_t count = 0;
    std::vector<std::uint64_t> awaited{1}; // The elements that each open array still lacks.
    while (!awaited.empty()) {
        if (awaited.back() == 0) {
            awaited.pop_back();
            continue;
        }
        --awaited.back();
        ++count;
        const std::optional<Head> head = takeHead(bytes);
        if (!head || head->kind == MajorType::Map || head->kind == MajorType::Tag
            || awaited.size() > maxNesting) {
            return std::nullopt;
        }
        if (head->kind == MajorType::Array) {
            awaited.push_back(head->argument);
        } else if (head->kind == MajorType::Bytes || head->kind == MajorType::Text) {
            if (head->argument > bytes.size()) {
                return std::nullopt;
            }
            bytes = bytes.subspan(head->argument);
        }
    }
    return count;
}

} // namespace warpglass::protocol
