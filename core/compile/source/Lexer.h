#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::compile {

enum class TokenKind : std::uint8_t { Word, Number, Literal, Punctuation };

/// An index into the files of a translation unit.
enum class FileId : std::uint16_t { Main = 0 };

/// `<` and `>` always stand alone, so that `>>`, `<<<` and `<< <` need no special cases.
struct Token
{
    std::string_view text;
    std::uint32_t begin = 0; ///< Its bytes in the file. If a macro made it, those of the macro's use.
    std::uint32_t end = 0;
    FileId file = FileId::Main;
    TokenKind kind = TokenKind::Punctuation;
    bool startsLine = false;
    bool followsSpace = false;
    bool fromMacro = false;
    bool isFinal = false; ///< It names a macro that was being expanded, and so is never expanded.

    bool isWord() const { return kind == TokenKind::Word; }
    bool is(std::string_view other) const { return text == other; }
    bool isOneOf(std::initializer_list<std::string_view> others) const
    {
        return std::ranges::find(others, text) != others.end();
    }
    bool isAssignment() const { return isOneOf({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}); }
};

using Tokens = std::span<const Token>;

/// Splits C++ text into tokens, which refer to it. Any text will do: an open quote ends with its line.
std::vector<Token> lex(std::string_view text, FileId file = FileId::Main);

/// The tokens' text, with a space where they had any or need one.
std::string spelling(Tokens tokens);

/// The token at `index`, or an empty one beyond either end.
const Token &tokenAt(Tokens tokens, std::size_t index);

bool mentions(Tokens tokens, std::string_view text);

/// Splits a list at the commas outside brackets. With `anglesNest`, `<` and `>` count as brackets.
std::vector<Tokens> splitAtCommas(Tokens list, bool anglesNest = false);

/// The index of what closes the bracket, or the `<` of a template, at `open`. The size if nothing does.
std::size_t closerOf(Tokens tokens, std::size_t open);

/// What lies between the bracket at `open` and closerOf() it.
Tokens insideOf(Tokens tokens, std::size_t open);

/// The index that follows the name at `name` and its template arguments, if it has any.
std::size_t afterTemplateId(Tokens tokens, std::size_t name);

/// Thrown at a limit of the host-code pass, and turned into a compile error at `where`.
struct LimitExceeded
{
    Token where;
    std::string message;
};

/// How deep brackets, macro arguments and includes may nest.
constexpr int maxNesting = 256;

} // namespace warpglass::compile
