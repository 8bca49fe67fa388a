#pragma once

#include "core/base/Text.h"

#include <optional>
#include <string_view>
#include <vector>

/// Small steps for reading what compilers write.
namespace warpglass::compile {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// The lines of a text, without their line feeds.
std::vector<std::string_view> linesOf(std::string_view text);

/// What lies between the first `open` and the next `close`. Empty if either is missing.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes);

/// The decimal number that the text starts with, after any spaces.
std::optional<int> leadingNumber(std::string_view text);

/// The decimal number that stands just before `unit`, as in "16 bytes smem".
std::optional<int> numberBefore(std::string_view text, std::string_view unit);

/// Letters, digits, `_`, `$` and every byte of a character beyond ASCII.
bool isWordCharacter(char character);

/// Whether this is the second or a later byte of a UTF-8 character.
bool continuesCharacter(char byte);

} // namespace warpglass::compile
