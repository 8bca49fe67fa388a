#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace warpglass {

std::size_t startOfLine(std::string_view text, int line)
{
    std::size_t position = 0;
    for (; line > 1 && position < text.size(); --line) {
        position = std::min(text.find('\n', position), text.size() - 1) + 1;
    }
    return position;
}

std::string lowered(std::string_view text)
{
    std::string lower(text);
    for (char &letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

void eraseAll(std::string &text, std::string_view part)
{
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        text.erase(at, part.size());
    }
}

std::string digestOf(std::string_view text)
{
    return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

std::vector<std::string_view> namesIn(std::string_view text)
{
    std::vector<std::string_view> names;
    for (std::size_t start = 0; start < text.size();) {
        std::size_t end = start;
        while (end < text.size() && (isNamePart(text[end]) || text[end] == '.')) {
            ++end;
        }
        if (isLetter(text[start]) || text[start] == '_') {
            names.push_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return names;
}

std::string listText(const std::vector<std::string> &names)
{
    constexpr std::size_t shown = 24;
    const std::span first(names.data(), std::min(names.size(), shown));
    return names.empty() ? "none"
                         : fmt::format("{}{}", fmt::join(first, ", "), names.size() > shown ? ", …" : "");
}

Error located(std::string_view place, Error error)
{
    if (error.code != ErrorCode::Stopped) {
        error.cause = fmt::format("{}: {}", place, error.cause);
    }
    return error;
}

} // namespace warpglass
