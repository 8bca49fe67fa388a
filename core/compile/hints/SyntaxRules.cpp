// Hints for what keeps the compiler from reading a line at all.

#include "core/compile/Text.h"
#include "core/compile/hints/MistakeSite.h"

#include <fmt/format.h>

#include <array>

namespace warpglass::compile {
namespace {

/// What word processors and web pages put in place of a character of C++.
struct Lookalike
{
    std::string_view character;
    std::string_view meant;
    std::string_view name;
};

constexpr auto lookalikes = std::to_array<Lookalike>({
    {"\u00a0", " ", "a no-break space (U+00A0)"},
    {"\u2002", " ", "a wide space (U+2002)"},
    {"\u2003", " ", "a wide space (U+2003)"},
    {"\u2009", " ", "a thin space (U+2009)"},
    {"\u3000", " ", "a wide space (U+3000)"},
    {"\u200b", "", "an invisible space (U+200B)"},
    {"\u00ad", "", "an invisible hyphen (U+00AD)"},
    {"“", "\"", "a curly quote"},
    {"”", "\"", "a curly quote"},
    {"„", "\"", "a curly quote"},
    {"‘", "'", "a curly quote"},
    {"’", "'", "a curly quote"},
    {"–", "-", "a dash in place of a minus"},
    {"—", "-", "a dash in place of a minus"},
    {"−", "-", "a typeset minus (U+2212)"},
    {"×", "*", "a multiplication sign"},
    {"∗", "*", "a typeset asterisk (U+2217)"},
    {"≤", "<=", "a typeset `<=`"},
    {"≥", ">=", "a typeset `>=`"},
    {"≠", "!=", "a typeset `!=`"},
    {"ﬁ", "fi", "the ligature of f and i"},
    {"ﬂ", "fl", "the ligature of f and l"},
    {"；", ";", "a full-width semicolon"},
    {"，", ",", "a full-width comma"},
    {"（", "(", "a full-width bracket"},
    {"）", ")", "a full-width bracket"},
});

const Lookalike *lookalikeIn(const Token &token)
{
    const auto *found = std::ranges::find_if(
        lookalikes, [&](const Lookalike &one) { return contains(token.text, one.character); });
    return token.kind != TokenKind::Literal && found != lookalikes.end() ? found : nullptr;
}

std::string withPlainCharacters(const Token &token)
{
    std::string text(token.text);
    for (const Lookalike &one : lookalikeIn(token) != nullptr ? lookalikes : std::span<const Lookalike>()) {
        for (std::size_t at = 0; (at = text.find(one.character, at)) != std::string::npos;) {
            text.replace(at, one.character.size(), one.meant);
        }
    }
    return text;
}

std::optional<Hint> pastedCharacter(const MistakeSite &site)
{
    const auto first =
        site.findOnLine([&](std::size_t index) { return lookalikeIn(site.token(index)) != nullptr; });
    if (!first) {
        return std::nullopt;
    }
    const TextRange range{site.token(*first).begin, site.token(site.lineEnd - 1).end};
    std::string mended;
    std::size_t copied = range.begin;
    for (const Token &token : site.tokens.subspan(*first, site.lineEnd - *first)) {
        mended.append(site.textBetween(std::exchange(copied, token.end), token.begin));
        mended += withPlainCharacters(token);
    }
    return Hint{fmt::format("The line has {}, as text that is copied from a page or a slide often has. C++ "
                            "knows only the plain characters of a keyboard.",
                            lookalikeIn(site.token(*first))->name),
                site.replacement("Use plain characters", range, mended)};
}

std::string withoutUnderscores(std::string_view word)
{
    std::string bare = lowered(word);
    std::erase(bare, '_');
    return bare;
}

/// `global` is also a fine name for a variable, so it counts only before another word.
std::optional<Hint> misspeltSpecifier(const MistakeSite &site)
{
    for (const std::string_view specifier :
         {"__global__", "__device__", "__host__", "__shared__", "__constant__", "__restrict__"}) {
        const auto found = site.findOnLine([&](std::size_t index) {
            const Token &word = site.token(index);
            return !word.is(specifier) && !word.is("__restrict") && site.token(index + 1).isWord()
                   && withoutUnderscores(word.text) == withoutUnderscores(specifier);
        });
        if (found && (site.says("expected") || site.says("undefined") || site.says("no storage class"))) {
            return Hint{
                fmt::format("The word is `{}`, in small letters and with two underscores on each side.",
                            specifier),
                site.replacement(site.token(*found), specifier)};
        }
    }
    return std::nullopt;
}

/// Whether the token is the `}` of a struct or a class.
bool endsClass(const MistakeSite &site, std::size_t index)
{
    int depth = 0;
    do {
        depth += static_cast<int>(site.token(index).is("}")) - static_cast<int>(site.token(index).is("{"));
    } while (depth > 0 && index-- > 0);
    return site.token(index).is("{") && site.token(index - 2).isOneOf({"struct", "class", "enum", "union"});
}

/// The compiler misses a semicolon only where it finds something else, which is mostly a line later.
std::optional<Hint> missingSemicolon(const MistakeSite &site)
{
    if (!site.says("expected a \";\"") || site.lineBegin == 0) {
        return std::nullopt;
    }
    const Token &last = site.token(site.lineBegin - 1);
    const auto fix = site.insertion("Add the semicolon", last.end, ";");
    if (last.is("}") && endsClass(site, site.lineBegin - 1)) {
        return Hint{
            fmt::format("A struct needs a semicolon after its closing brace, at line {}.", site.lineOf(last)),
            fix};
    }
    if (site.caret == site.lineBegin && !last.isOneOf({";", "{", "}"})) {
        return Hint{fmt::format("Line {} lacks the semicolon at its end.", site.lineOf(last)), fix};
    }
    return Hint{"The statement seems to end before this. Is a semicolon, a comma or an operator missing?"};
}

std::optional<Hint> unbalancedBracket(const MistakeSite &site)
{
    if (site.says("expected a \"}\"")) {
        return Hint{
            "A `{` is never closed. Look for the place where the indentation stops matching the braces."};
    }
    if (site.says("expected a declaration")
        && site.token(site.caret).isOneOf({"}", "if", "for", "while", "return"})) {
        return Hint{"This lies outside every function. Is there a `}` too many above it?"};
    }
    if (site.says("expected a \")\"") || site.says("expected a \"]\"")) {
        return Hint{"A bracket is opened and not closed before this. Count the brackets of the statement."};
    }
    if (site.says("missing closing quote") || site.says("missing terminating")) {
        return Hint{"A text in quotes must end on its line, with a second quote."};
    }
    return std::nullopt;
}

std::optional<Hint> strayElse(const MistakeSite &site)
{
    if (site.says("expected a statement") && site.token(site.caret).is("else")) {
        return Hint{"This `else` follows no `if`. Is there a semicolon after the `if (…)`, or do two "
                    "statements before it lack their braces?"};
    }
    return std::nullopt;
}

/// `kernel<<grid, block>>(…)` reads as two shifts.
std::optional<Hint> shortChevrons(const MistakeSite &site)
{
    const auto isPair = [&site](std::size_t index, std::string_view sign) {
        return site.token(index).is(sign) && site.token(index + 1).is(sign) && !site.token(index + 2).is(sign)
               && !site.token(index - 1).is(sign);
    };
    const auto open = site.findOnLine([&](std::size_t index) { return isPair(index, "<"); });
    const auto close = site.findOnLine(
        [&](std::size_t index) { return isPair(index, ">") && site.token(index + 2).is("("); });
    if (!open || !close || *open != site.lineBegin + 1 || *close < *open) {
        return std::nullopt;
    }
    const TextRange inside{site.token(*open + 1).end, site.token(*close).begin};
    return Hint{"A launch has three angle brackets on each side: `kernel<<<blocks, threads>>>(…)`.",
                site.replacement("Write <<< and >>>", inside,
                                 fmt::format("<{}>", site.textBetween(inside.begin, inside.end)))};
}

std::optional<Hint> assignmentInCondition(const MistakeSite &site)
{
    if (!site.says("\"==\" may have been intended")) {
        return std::nullopt;
    }
    const auto sign =
        site.findOnLine([&](std::size_t index) { return index >= site.caret && site.token(index).is("="); });
    return Hint{"One `=` assigns, and two compare.",
                sign ? site.replacement(site.token(*sign), "==") : std::nullopt};
}

} // namespace

std::span<const HintRule> syntaxRules()
{
    static constexpr auto rules =
        std::to_array<HintRule>({pastedCharacter, misspeltSpecifier, shortChevrons, missingSemicolon,
                                 unbalancedBracket, strayElse, assignmentInCondition});
    return rules;
}

} // namespace warpglass::compile
