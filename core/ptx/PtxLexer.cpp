#include "core/ptx/PtxLexer.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace warpglass::ptx {
namespace {

bool isIdentifierPart(char character)
{
    return isNamePart(character) || character == '$';
}

std::optional<Operand> literal(Operand::Kind kind, std::string_view digits, int base)
{
    const auto bits = parseNumber<std::uint64_t>(digits, base);
    return bits ? std::optional(Operand{.kind = kind, .value = static_cast<std::int64_t>(*bits)})
                : std::nullopt;
}

std::optional<Operand> literal(std::string_view text)
{
    using enum Operand::Kind;
    if (text.ends_with('U')) {
        text.remove_suffix(1);
    }
    switch (text.size() > 2 && text[0] == '0' ? text[1] | ('a' - 'A') : 0) {
    case 'x':
        return literal(Integer, text.substr(2), 16);
    case 'b':
        return literal(Integer, text.substr(2), 2);
    case 'f':
        return text.size() == 10 ? literal(Float32, text.substr(2), 16) : std::nullopt;
    case 'd':
        return text.size() == 18 ? literal(Float64, text.substr(2), 16) : std::nullopt;
    default:
        break;
    }
    if (text.find_first_of(".eE") == std::string_view::npos) {
        return literal(Integer, text, text.starts_with('0') ? 8 : 10);
    }
    const auto real = parseNumber<double>(text);
    return real ? std::optional(Operand{.kind = Float64, .value = std::bit_cast<std::int64_t>(*real)})
                : std::nullopt;
}

std::int64_t negative(const Operand &number)
{
    const auto bits = static_cast<std::uint64_t>(number.value);
    if (number.kind == Operand::Kind::Integer) {
        return static_cast<std::int64_t>(0 - bits);
    }
    return static_cast<std::int64_t>(bits ^ (1ULL << (number.kind == Operand::Kind::Float32 ? 31 : 63)));
}

} // namespace

PtxLexer::PtxLexer(std::string_view text)
    : m_text(text)
{
    next();
}

PtxToken PtxLexer::next()
{
    const PtxToken current = m_token;
    skipBlanks();
    PtxToken::Kind kind = PtxToken::Kind::Punctuation;
    std::size_t end = m_position + 1;
    if (m_position == m_text.size()) {
        kind = PtxToken::Kind::End;
        end = m_position;
    } else if (const char first = m_text[m_position]; isDigit(first)) {
        kind = PtxToken::Kind::Number;
        end = endOfNumber();
    } else if (first == '.' || first == '%' || isIdentifierPart(first)) {
        kind = first == '.' ? PtxToken::Kind::Directive : PtxToken::Kind::Word;
        end = endOfWord();
    } else if (first == '"') {
        end = endOfString();
        kind = end > m_position + 1 ? PtxToken::Kind::String : kind;
    }
    m_token = {kind, m_text.substr(m_position, end - m_position), m_line};
    m_position = end;
    return current;
}

void PtxLexer::advanceTo(std::size_t position)
{
    const std::string_view passed = m_text.substr(m_position, position - m_position);
    m_line += static_cast<int>(std::ranges::count(passed, '\n'));
    m_position += passed.size();
}

void PtxLexer::skipBlanks()
{
    while (m_position < m_text.size()) {
        const std::string_view rest = m_text.substr(m_position);
        if (static_cast<unsigned char>(rest[0]) <= ' ') {
            m_line += rest[0] == '\n' ? 1 : 0;
            ++m_position;
        } else if (rest.starts_with("//")) {
            advanceTo(m_text.find('\n', m_position));
        } else if (rest.starts_with("/*")) {
            const std::size_t end = m_text.find("*/", m_position + 2);
            advanceTo(end == std::string_view::npos ? end : end + 2);
        } else {
            return;
        }
    }
}

/// An opcode keeps its modifiers, but `.reg.b32` is two directives.
std::size_t PtxLexer::endOfWord() const
{
    const bool keepsDots = m_text[m_position] != '.';
    std::size_t end = m_position + 1;
    while (end < m_text.size()) {
        if (isIdentifierPart(m_text[end]) || (keepsDots && m_text[end] == '.')) {
            ++end;
        } else if (m_text.substr(end).starts_with("::")) {
            end += 2;
        } else {
            break;
        }
    }
    return end;
}

std::size_t PtxLexer::endOfNumber() const
{
    bool decimal = true;
    std::size_t end = m_position;
    for (; end < m_text.size(); ++end) {
        const char character = m_text[end];
        const bool isExponentSign = (character == '-' || character == '+') && decimal
                                    && (m_text[end - 1] == 'e' || m_text[end - 1] == 'E');
        if (!isIdentifierPart(character) && character != '.' && !isExponentSign) {
            break;
        }
        decimal = decimal && (isDigit(character) || character == '.' || character == 'e' || character == 'E');
    }
    return end;
}

/// A quote that is not closed stands alone.
std::size_t PtxLexer::endOfString() const
{
    for (std::size_t end = m_position + 1; end < m_text.size() && m_text[end] != '\n'; ++end) {
        if (m_text[end] == '"') {
            return end + 1;
        }
        end += m_text[end] == '\\' ? 1 : 0;
    }
    return m_position + 1;
}

bool PtxLexer::accept(std::string_view text)
{
    const bool found = at(text);
    if (found) {
        next();
    }
    return found;
}

void PtxLexer::expect(std::string_view text)
{
    if (!accept(text)) {
        failExpecting(quotedText(text));
    }
}

std::string_view PtxLexer::expectWord()
{
    if (!at(PtxToken::Kind::Word)) {
        failExpecting("a name");
    }
    return next().text;
}

std::string PtxLexer::expectString()
{
    if (!at(PtxToken::Kind::String)) {
        failExpecting("a string");
    }
    const std::string_view quoted = next().text;
    std::string text;
    for (std::size_t index = 1; index + 1 < quoted.size(); ++index) {
        if (quoted[index] != '\\') {
            text += quoted[index];
        } else if (const auto octal = parseNumber<unsigned char>(quoted.substr(index + 1, 3), 8)) {
            text += static_cast<char>(*octal);
            index += 3;
        } else {
            text += quoted[++index];
        }
    }
    return text;
}

Operand PtxLexer::expectNumber()
{
    const bool minus = accept("-");
    auto number = at(PtxToken::Kind::Number) ? literal(m_token.text) : std::nullopt;
    if (!number) {
        failExpecting("a number");
    }
    next();
    if (minus) {
        number->value = negative(*number);
    }
    return *number;
}

std::int64_t PtxLexer::expectInteger()
{
    const Operand number = expectNumber();
    if (number.kind != Operand::Kind::Integer) {
        fail("a whole number is needed");
    }
    return number.value;
}

std::uint32_t PtxLexer::expectCount()
{
    const std::int64_t count = expectInteger();
    if (count < 0 || count > std::numeric_limits<std::int32_t>::max()) {
        fail("a number is out of range");
    }
    return static_cast<std::uint32_t>(count);
}

void PtxLexer::skipStatement()
{
    while (!accept(";")) {
        if (at(PtxToken::Kind::End)) {
            failExpecting("';'");
        }
        next();
    }
}

void PtxLexer::skipRestOfLine(int line)
{
    while (!at(PtxToken::Kind::End) && m_token.line == line) {
        next();
    }
}

void PtxLexer::skipSection()
{
    next();
    const std::size_t end = m_text.find('}', m_position);
    if (!at("{") || end == std::string_view::npos) {
        failExpecting("a section in braces");
    }
    advanceTo(end + 1);
    next();
}

void PtxLexer::fail(std::string what) const
{
    throw SyntaxError{m_token.line, std::move(what)};
}

void PtxLexer::failExpecting(std::string_view what) const
{
    if (at("\"")) {
        fail("a string has no closing quote");
    }
    const std::string found = at(PtxToken::Kind::End) ? "the end" : quotedText(m_token.text);
    fail("expected " + std::string(what) + " but found " + found);
}

} // namespace warpglass::ptx
