#pragma once

#include "core/base/Error.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <vector>

/// Small helpers for reading what users type, and for answering it. They know only ASCII, in any locale.
namespace warpglass {

constexpr bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

constexpr bool isLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

constexpr bool isNamePart(char letter)
{
    return isLetter(letter) || isDigit(letter) || letter == '_';
}

constexpr bool isSpace(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
}

constexpr std::string_view trimmed(std::string_view text)
{
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

constexpr bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

constexpr bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

/// The number that all of `text` spells, as std::from_chars() reads it. An integer may be given a base.
template <class T, class... Base>
std::optional<T> parseNumber(std::string_view text, Base... base)
{
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Lines count from 1. Past the last, it is the size.
std::size_t startOfLine(std::string_view text, int line);

std::string lowered(std::string_view text);

void eraseAll(std::string &text, std::string_view part);

/// Sixteen hexadecimal digits, for a cache to tell texts apart. It does not resist forgery.
std::string digestOf(std::string_view text);

/// The names that a text mentions, with their fields: "n" and "blockDim.x" in "n / blockDim.x".
std::vector<std::string_view> namesIn(std::string_view text);

/// "blockDim" of "blockDim.x".
constexpr std::string_view beforeDot(std::string_view name)
{
    return name.substr(0, name.find('.'));
}

/// "a, b, c", abridged if there are many.
std::string listText(const std::vector<std::string> &names);

/// The error with the place that it is about before its cause: "x[3]: 'a' is not a number."
Error located(std::string_view place, Error error);

} // namespace warpglass
