#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warpglass {

/// "1,048,576", in any locale.
std::string groupedText(std::uint64_t number);

/// "1 thread", "2,048 threads". The noun's plural must end in a plain s.
std::string countText(std::uint64_t count, std::string_view noun);

/// "12 bytes", "48 KiB", "1.5 GiB".
std::string bytesText(std::uint64_t bytes);

/// "12.3 µs", "4.56 ms", "1.2 s".
std::string durationText(double milliseconds);

/// "[7][0]" for element 224 of 32 × 32. With fewer than two extents, or before the start, "[224]".
std::string indexText(std::int64_t index, std::span<const std::size_t> extents);
std::string indexText(std::int64_t index, std::span<const std::uint32_t> extents);

/// With its first letter in upper case, to begin a sentence.
std::string capitalised(std::string text);

/// A user's text in quotes, abridged if it is long.
std::string quotedText(std::string_view text);

} // namespace warpglass
