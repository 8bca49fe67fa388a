#pragma once

#include "core/compile/hints/Hints.h"
#include "core/compile/source/Lexer.h"

namespace warpglass::compile {

struct Hint
{
    std::string text;
    std::optional<SourceFix> fix;
};

/// A diagnostic, with the tokens around it.
class MistakeSite
{
public:
    /// All must outlive it. `allTokens` are those of `text`.
    MistakeSite(const Diagnostic &diagnostic, std::string_view text, Tokens allTokens,
                SourceReading sourceReading);

    bool says(std::string_view words) const;
    std::string_view message() const { return m_message; }

    /// Empty beyond either end.
    const Token &token(std::size_t index) const { return tokenAt(tokens, index); }

    /// The index of the line's first token that meets a condition, or that has this text.
    std::optional<std::size_t> findOnLine(const std::function<bool(std::size_t)> &isWanted) const;
    std::optional<std::size_t> findOnLine(std::string_view text) const;

    std::string_view textBetween(std::size_t begin, std::size_t end) const
    {
        return m_text.substr(begin, end - begin);
    }
    int lineOf(const Token &token) const;

    /// Nothing if the bytes do not lie in one line.
    std::optional<SourceFix> replacement(std::string title, TextRange range, std::string inserted) const;
    std::optional<SourceFix> replacement(const Token &token, std::string_view inserted) const;
    std::optional<SourceFix> insertion(std::string title, std::size_t position, std::string inserted) const;

    Tokens tokens;
    SourceReading reading;
    std::size_t lineBegin = 0; ///< These three are indices of tokens.
    std::size_t lineEnd = 0;
    std::size_t caret = 0;

private:
    std::string_view m_message;
    std::string_view m_text;
};

using HintRule = std::optional<Hint> (*)(const MistakeSite &);

// Each file of rules has one of these.
std::span<const HintRule> syntaxRules();
std::span<const HintRule> nameRules();
std::span<const HintRule> usageRules();

} // namespace warpglass::compile
