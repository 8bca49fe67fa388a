#include "core/compile/Text.h"

#include <algorithm>
#include <charconv>

namespace warpglass::compile {

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close)
{
    const std::size_t start = text.find(open);
    if (start == std::string_view::npos) {
        return {};
    }
    text.remove_prefix(start + open.size());
    return contains(text, close) ? text.substr(0, text.find(close)) : std::string_view();
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::optional<int> leadingNumber(std::string_view text)
{
    text = trimmed(text);
    int number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<int> numberBefore(std::string_view text, std::string_view unit)
{
    if (!contains(text, unit)) {
        return std::nullopt;
    }
    const std::string_view before = trimmed(text.substr(0, text.find(unit)));
    return leadingNumber(before.substr(before.find_last_not_of("0123456789") + 1));
}

bool isWordCharacter(char character)
{
    const bool beyondAscii = static_cast<unsigned char>(character) >= 0x80;
    return isNamePart(character) || character == '$' || beyondAscii;
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

} // namespace warpglass::compile
