#pragma once

#include "core/compile/source/Lexer.h"

#include <deque>
#include <unordered_map>

namespace warpglass::compile {

/// How many tokens the macros of one source may make, those of intermediate steps included.
constexpr std::size_t maxExpandedTokens = 8'000'000;

/// The macros that are defined at some point of a source. Tokens that it made refer to text that it owns.
class Macros
{
public:
    /// Takes what follows `#define`.
    void define(Tokens definition);
    void undefine(std::string_view name) { m_macros.erase(name); }
    bool isDefined(std::string_view name) const { return m_macros.contains(name); }

    /// Appends `input` to `output` with its macros expanded. Throws a LimitExceeded at a limit.
    void expand(Tokens input, std::vector<Token> &output, int depth = 0);

    /// Keeps a text alive for the tokens that will refer to it.
    std::string_view keep(std::string text) { return m_texts.emplace_back(std::move(text)); }

private:
    struct Macro
    {
        bool takesArguments = false;
        bool isVariadic = false;
        bool isExpanding = false;
        std::vector<std::string_view> parameters;
        std::vector<Token> body;
    };
    class Input;
    using Arguments = std::vector<std::vector<Token>>;

    std::vector<Token> substitute(const Macro &macro, const Arguments &arguments, int depth);
    void paste(std::vector<Token> &left, Tokens right);
    Token stringize(Tokens argument);
    void countTokens(std::size_t tokens, const Token &where);

    std::unordered_map<std::string_view, Macro> m_macros;
    std::deque<std::string> m_texts;
    std::size_t m_spent = 0;
};

} // namespace warpglass::compile
