#pragma once

#include <QString>

#include <cstdint>
#include <string_view>

namespace warpglass {

inline QString qtText(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

/// At most five characters: "999", "12.3k", "4.1M".
QString briefText(std::uint64_t number);

/// For a page. Quotes are escaped too, so it may stand in an attribute.
std::string escapedHtml(std::string_view text);

/// The same, with what stands between backticks set as code.
std::string messageHtml(std::string_view message);

} // namespace warpglass
