#include "core/compile/hints/MistakeSite.h"

#include "core/base/Text.h"
#include "core/compile/Text.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

std::size_t afterCharacters(std::string_view text, std::size_t position, int count)
{
    while (count > 0 && position < text.size()) {
        ++position;
        count -= position < text.size() && continuesCharacter(text[position]) ? 0 : 1;
    }
    return position;
}

std::size_t firstTokenEndingAfter(Tokens tokens, std::size_t position)
{
    return std::ranges::upper_bound(tokens, position, {}, &Token::end) - tokens.begin();
}

} // namespace

MistakeSite::MistakeSite(const Diagnostic &diagnostic, std::string_view text, Tokens allTokens,
                         SourceReading sourceReading)
    : tokens(allTokens)
    , reading(sourceReading)
    , m_message(diagnostic.message)
    , m_text(text)
{
    const std::size_t start = startOfLine(text, diagnostic.line);
    lineBegin = firstTokenEndingAfter(tokens, start);
    lineEnd = firstTokenEndingAfter(tokens, std::min(text.find('\n', start), text.size()));
    caret = firstTokenEndingAfter(tokens, afterCharacters(text, start, diagnostic.column - 1));
}

bool MistakeSite::says(std::string_view words) const
{
    return contains(m_message, words);
}

std::optional<std::size_t> MistakeSite::findOnLine(const std::function<bool(std::size_t)> &isWanted) const
{
    for (std::size_t index = lineBegin; index < lineEnd; ++index) {
        if (isWanted(index)) {
            return index;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> MistakeSite::findOnLine(std::string_view text) const
{
    return findOnLine([&](std::size_t index) { return tokens[index].is(text); });
}

int MistakeSite::lineOf(const Token &token) const
{
    return 1 + static_cast<int>(std::ranges::count(m_text.substr(0, token.begin), '\n'));
}

std::optional<SourceFix> MistakeSite::replacement(std::string title, TextRange range,
                                                  std::string inserted) const
{
    const std::string_view removed = textBetween(range.begin, range.end);
    if (contains(removed, "\n")) {
        return std::nullopt;
    }
    const std::string_view before = m_text.substr(0, range.begin);
    std::string_view inLine = before.substr(before.rfind('\n') + 1);
    inLine.remove_prefix(before.starts_with(byteOrderMark) && inLine == before ? byteOrderMark.size() : 0);
    return SourceFix{std::move(title), 1 + static_cast<int>(std::ranges::count(before, '\n')),
                     1 + static_cast<int>(std::ranges::count_if(inLine, std::not_fn(continuesCharacter))),
                     std::string(removed), std::move(inserted)};
}

std::optional<SourceFix> MistakeSite::replacement(const Token &token, std::string_view inserted) const
{
    return replacement(fmt::format("Write {}", inserted), {token.begin, token.end}, std::string(inserted));
}

std::optional<SourceFix> MistakeSite::insertion(std::string title, std::size_t position,
                                                std::string inserted) const
{
    return replacement(std::move(title), {position, position}, std::move(inserted));
}

} // namespace warpglass::compile
