#include "core/compile/source/Lexer.h"

#include "core/compile/Text.h"

namespace warpglass::compile {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The length of a backslash that joins the next line to this one, or 0.
std::size_t spliceLength(std::string_view rest)
{
    if (rest.starts_with("\\\r\n")) {
        return 3;
    }
    return rest.starts_with("\\\n") ? 2 : 0;
}

/// The length of a comment, a splice or one character of space. 0 if a token or a new line starts here.
std::size_t spaceLength(std::string_view rest)
{
    if (rest.starts_with("/*")) {
        const std::size_t close = rest.find("*/", 2);
        return close == nowhere ? 0 : close + 2;
    }
    if (rest.starts_with("//")) {
        std::size_t length = 2;
        while (length < rest.size() && rest[length] != '\n') {
            length += std::max<std::size_t>(spliceLength(rest.substr(length)), 1);
        }
        return length;
    }
    return contains(" \t\r\f\v", rest.substr(0, 1)) ? 1 : spliceLength(rest);
}

std::size_t quotedLength(std::string_view rest)
{
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != '\n') {
        if (rest[length] == rest.front()) {
            return length + 1;
        }
        length += rest[length] == '\\' ? std::max<std::size_t>(spliceLength(rest.substr(length)), 2) : 1;
    }
    return std::min(length, rest.size());
}

/// Of `"delimiter(..)delimiter"`.
std::size_t rawLength(std::string_view rest)
{
    constexpr std::size_t longestDelimiter = 16;
    const std::size_t open = rest.substr(0, longestDelimiter + 2).find('(');
    if (open == nowhere) {
        return quotedLength(rest);
    }
    const std::string closer = ')' + std::string(rest.substr(1, open - 1)) + '"';
    const std::size_t close = rest.find(closer, open);
    return close == nowhere ? rest.size() : close + closer.size();
}

std::size_t numberLength(std::string_view rest)
{
    std::size_t length = 1;
    for (; length < rest.size(); ++length) {
        const char next = rest[length];
        const bool isSign = (next == '+' || next == '-') && contains("eEpP", rest.substr(length - 1, 1));
        const bool isSeparator =
            next == '\'' && length + 1 < rest.size() && isWordCharacter(rest[length + 1]);
        if (!isWordCharacter(next) && next != '.' && !isSign && !isSeparator) {
            break;
        }
    }
    return length;
}

Token wordOrRawString(std::string_view rest)
{
    const Token word{.text = {rest.begin(), std::ranges::find_if_not(rest, isWordCharacter)},
                     .kind = TokenKind::Word};
    const std::string_view after = rest.substr(word.text.size());
    if (after.starts_with('"') && word.isOneOf({"R", "LR", "uR", "UR", "u8R"})) {
        return {.text = rest.substr(0, word.text.size() + rawLength(after)), .kind = TokenKind::Literal};
    }
    return word;
}

Token firstToken(std::string_view rest)
{
    if (isDigit(rest.front()) || (rest.size() > 1 && rest.front() == '.' && isDigit(rest[1]))) {
        return {.text = rest.substr(0, numberLength(rest)), .kind = TokenKind::Number};
    }
    if (isWordCharacter(rest.front())) {
        return wordOrRawString(rest);
    }
    if (rest.front() == '"' || rest.front() == '\'') {
        return {.text = rest.substr(0, quotedLength(rest)), .kind = TokenKind::Literal};
    }
    if (rest.starts_with("/*")) {
        return {.text = rest}; // A comment that never ends.
    }
    for (const std::string_view sign : {"...", "::", "->", "##", "&&", "||", "==", "!=", "<=", ">=",
                                        "++",  "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
        if (rest.front() == sign.front() && rest.starts_with(sign)) {
            return {.text = rest.substr(0, sign.size())};
        }
    }
    return {.text = rest.substr(0, 1)};
}

/// 1 for an opening bracket and -1 for a closing one.
int depthChange(const Token &token)
{
    return static_cast<int>(token.isOneOf({"(", "[", "{"}))
           - static_cast<int>(token.isOneOf({")", "]", "}"}));
}

} // namespace

std::vector<Token> lex(std::string_view text, FileId file)
{
    std::vector<Token> tokens;
    bool startsLine = true;
    bool followsSpace = false;
    for (std::size_t at = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (const std::size_t space = rest.front() == '\n' ? 1 : spaceLength(rest); space > 0) {
            startsLine = startsLine || rest.front() == '\n';
            followsSpace = true;
            at += space;
            continue;
        }
        Token token = firstToken(rest);
        token.begin = static_cast<std::uint32_t>(at);
        at += token.text.size();
        token.end = static_cast<std::uint32_t>(at);
        token.file = file;
        token.startsLine = std::exchange(startsLine, false);
        token.followsSpace = std::exchange(followsSpace, false);
        tokens.push_back(token);
    }
    return tokens;
}

std::string spelling(Tokens tokens)
{
    std::string text;
    for (const Token &token : tokens) {
        if (!text.empty()
            && (token.followsSpace
                || (isWordCharacter(text.back()) && isWordCharacter(token.text.front())))) {
            text += ' ';
        }
        text += token.text;
    }
    return text;
}

const Token &tokenAt(Tokens tokens, std::size_t index)
{
    static constexpr Token none;
    return index < tokens.size() ? tokens[index] : none;
}

bool mentions(Tokens tokens, std::string_view text)
{
    return std::ranges::count(tokens, text, &Token::text) > 0;
}

std::vector<Tokens> splitAtCommas(Tokens list, bool anglesNest)
{
    std::vector<Tokens> items;
    std::size_t start = 0;
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (depthChange(list[at]) > 0) {
            at = closerOf(list, at);
        } else if (anglesNest && list[at].is("<") && tokenAt(list, at - 1).isWord()) {
            const std::size_t close = closerOf(list, at);
            at = close < list.size() ? close : at;
        } else if (list[at].is(",")) {
            items.push_back(list.subspan(start, at - start));
            start = at + 1;
        }
    }
    if (!list.empty()) {
        items.push_back(list.subspan(start));
    }
    return items;
}

std::size_t closerOf(Tokens tokens, std::size_t open)
{
    // A `<` may be a comparison that nothing closes, so the search for its end is kept short.
    constexpr std::size_t longestTemplateList = 1024;
    const bool isAngle = tokens[open].is("<");
    const std::size_t end = isAngle ? std::min(tokens.size(), open + longestTemplateList) : tokens.size();
    int brackets = 0;
    int angles = 0;
    for (std::size_t at = open; at < end && brackets >= 0; ++at) {
        const Token &token = tokens[at];
        brackets += depthChange(token);
        if (isAngle && token.is(";")) {
            break;
        }
        if (isAngle && brackets == 0) {
            const bool opens = token.is("<") && (at == open || tokens[at - 1].isWord())
                               && (at == open || !tokenAt(tokens, at + 1).is("<"));
            angles += static_cast<int>(opens) - static_cast<int>(token.is(">"));
        }
        if (brackets == 0 && angles == 0) {
            return at;
        }
    }
    return tokens.size();
}

Tokens insideOf(Tokens tokens, std::size_t open)
{
    return tokens.subspan(open + 1, closerOf(tokens, open) - open - 1);
}

std::size_t afterTemplateId(Tokens tokens, std::size_t name)
{
    return tokenAt(tokens, name + 1).is("<") ? closerOf(tokens, name + 1) + 1 : name + 1;
}

} // namespace warpglass::compile
