#pragma once

#include "core/ptx/Program.h"

#include <string>
#include <string_view>

namespace warpglass::ptx {

/// Thrown by those of the lexer's functions that expect or skip something. parse() returns it as an Error.
struct SyntaxError
{
    int line = 0;
    std::string what;
};

struct PtxToken
{
    enum class Kind { End, Word, Directive, Number, String, Punctuation };

    Kind kind = Kind::End;
    std::string_view text; ///< A directive has its dot, and a string its quotes.
    int line = 1;
};

/// Hands out the tokens of a PTX text one at a time. A copy keeps the position.
///
/// Whatever reads PTX does so through this. Only the simulator goes on to parse(), which refuses what it does
/// not know. The compiler and the driver's side pick out the few directives that they need, so that any PTX
/// that a GPU takes can be listed and run. For them, next() takes any text.
class PtxLexer
{
public:
    explicit PtxLexer(std::string_view text);

    const PtxToken &peek() const { return m_token; }
    bool at(PtxToken::Kind kind) const { return m_token.kind == kind; }
    bool at(std::string_view text) const { return m_token.text == text; }
    PtxToken next();

    /// Takes the next token if it is `text`.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view expectWord();

    /// Without its quotes and escapes.
    std::string expectString();

    /// An integer or floating-point literal, with its sign.
    Operand expectNumber();
    std::int64_t expectInteger();

    /// An integer from 0 to 2³¹-1.
    std::uint32_t expectCount();

    /// Skips past the next semicolon.
    void skipStatement();
    void skipRestOfLine(int line);

    /// Skips the name and the braces that follow `.section`.
    void skipSection();

    [[noreturn]] void fail(std::string what) const;
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    void skipBlanks();
    void advanceTo(std::size_t position);
    std::size_t endOfWord() const;
    std::size_t endOfNumber() const;
    std::size_t endOfString() const;

    std::string_view m_text;
    std::size_t m_position = 0;
    int m_line = 1;
    PtxToken m_token;
};

} // namespace warpglass::ptx
