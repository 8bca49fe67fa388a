#include "core/base/Wording.h"

#include <fmt/format.h>

#include <array>
#include <vector>

namespace warpglass {

std::string groupedText(std::uint64_t number)
{
    return number < 1000 ? std::to_string(number)
                         : fmt::format("{},{:03}", groupedText(number / 1000), number % 1000);
}

std::string countText(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", groupedText(count), noun, count == 1 ? "" : "s");
}

std::string bytesText(std::uint64_t bytes)
{
    constexpr std::uint64_t step = 1024;
    if (bytes < step) {
        return countText(bytes, "byte");
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    double amount = static_cast<double>(bytes) / step;
    while (amount >= step) {
        amount /= step;
        ++unit;
    }
    return fmt::format("{:.4g} {}", amount, units.at(unit));
}

std::string durationText(double milliseconds)
{
    if (milliseconds < 0.9995) {
        return fmt::format("{:.3g} µs", milliseconds * 1000);
    }
    if (milliseconds < 999.5) {
        return fmt::format("{:.3g} ms", milliseconds);
    }
    return fmt::format("{:.1f} s", milliseconds / 1000);
}

std::string indexText(std::int64_t index, std::span<const std::size_t> extents)
{
    std::string inner;
    for (; index >= 0 && extents.size() > 1 && extents.back() != 0;
         extents = extents.first(extents.size() - 1)) {
        const auto extent = static_cast<std::int64_t>(extents.back());
        inner.insert(0, fmt::format("[{}]", index % extent));
        index /= extent;
    }
    return fmt::format("[{}]{}", index, inner);
}

std::string indexText(std::int64_t index, std::span<const std::uint32_t> extents)
{
    return indexText(index, std::vector<std::size_t>(extents.begin(), extents.end()));
}

std::string capitalised(std::string text)
{
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z') {
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    }
    return text;
}

std::string quotedText(std::string_view text)
{
    std::size_t shown = 40;
    if (text.size() <= shown) {
        return fmt::format("'{}'", text);
    }
    const auto continuesCharacter = [](char byte) { return (byte & 0xc0) == 0x80; };
    while (shown > 0 && continuesCharacter(text[shown])) {
        --shown;
    }
    return fmt::format("'{}…'", text.substr(0, shown));
}

} // namespace warpglass
