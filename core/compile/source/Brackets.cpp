#include "core/compile/source/Brackets.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

struct OpenBracket
{
    std::size_t index = 0;
    bool isScope = false;
};

/// The bracket that this token closes, or nothing.
std::string_view openerFor(const Token &token)
{
    const std::size_t kind =
        token.text.size() == 1 ? std::string_view(")]}").find(token.text) : std::string_view::npos;
    return kind == std::string_view::npos ? "" : std::string_view("([{").substr(kind, 1);
}

} // namespace

Brackets::Brackets(Tokens tokens)
    : m_closers(tokens.size(), 0)
{
    std::vector<OpenBracket> open;
    const auto innermostIs = [&](std::string_view text) {
        return !open.empty() && tokens[open.back().index].is(text);
    };
    std::optional<std::size_t> nextScopeBrace;
    bool inFriend = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token &token = tokens[at];
        inFriend = token.is("friend") || (inFriend && !token.isOneOf({";", "{"}));
        if (token.isOneOf({"namespace", "extern"})) {
            nextScopeBrace = scopeBrace(tokens, at);
        } else if (token.isOneOf({"(", "[", "{"})) {
            open.push_back({at, at == nextScopeBrace});
        }
        if (open.size() > maxNesting) {
            throw LimitExceeded{token, fmt::format("brackets nest more than {} deep", maxNesting)};
        }
        // A kernel cannot stand inside anything but a namespace, so whatever else is open was never closed.
        const bool startsKernel =
            token.is("__global__") && !inFriend && !tokenAt(tokens, at + 1).is("friend");
        while (!open.empty() && (startsKernel ? !open.back().isScope : token.is("}") && !innermostIs("{"))) {
            open.pop_back();
        }
        if (innermostIs(openerFor(token))) {
            m_closers[open.back().index] = static_cast<std::uint32_t>(at);
            open.pop_back();
        }
    }
}

std::optional<std::size_t> Brackets::closer(std::size_t open) const
{
    return m_closers[open] == 0 ? std::nullopt : std::optional<std::size_t>(m_closers[open]);
}

std::optional<std::size_t> scopeBrace(Tokens tokens, std::size_t start)
{
    std::size_t at = start + (tokenAt(tokens, start).is("inline") ? 1 : 0);
    if (tokenAt(tokens, at).is("extern") && tokenAt(tokens, at + 1).kind == TokenKind::Literal) {
        at += 2;
    } else if (tokenAt(tokens, at).is("namespace")) {
        at += tokenAt(tokens, at + 1).isWord() ? 2 : 1;
        while (tokenAt(tokens, at).is("::")) {
            at += 2;
        }
    } else {
        return std::nullopt;
    }
    return tokenAt(tokens, at).is("{") ? std::optional(at) : std::nullopt;
}

} // namespace warpglass::compile
