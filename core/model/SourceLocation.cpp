#include "core/model/SourceLocation.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {

std::string toText(const SourceLocation &location)
{
    return location.header.empty() ? fmt::format("line {}", location.line)
                                   : fmt::format("line {} of {}", location.line, fileNameOf(location.header));
}

std::string toText(const SourceLocation &one, const SourceLocation &other)
{
    if (!other || one == other) {
        return toText(one);
    }
    const auto [first, second] = std::minmax(one, other);
    if (first.header != second.header) {
        return fmt::format("{} and {}", toText(first), toText(second));
    }
    return fmt::format("lines {} and {}{}", first.line, second.line,
                       first.header.empty() ? "" : " of " + fileNameOf(first.header));
}

std::string briefTextOf(const SourceLocation &location)
{
    return location.header.empty() ? std::to_string(location.line)
                                   : fmt::format("{}:{}", fileNameOf(location.header), location.line);
}

std::string fileNameOf(const std::string &path)
{
    return path.substr(path.rfind('/') + 1);
}

} // namespace warpglass
