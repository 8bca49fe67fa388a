#include "core/compile/source/Macros.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

/// Gives the tokens that a macro made the place of its use.
void placeAt(const Token &use, std::vector<Token> &replacement)
{
    for (Token &token : replacement) {
        token.begin = use.begin;
        token.end = use.end;
        token.file = use.file;
        token.startsLine = false;
        token.fromMacro = true;
    }
    if (!replacement.empty()) {
        replacement.front().startsLine = use.startsLine;
        replacement.front().followsSpace = use.followsSpace;
    }
}

} // namespace

/// What is left to read: the replacements that are being rescanned, and then the rest of the text.
class Macros::Input
{
public:
    explicit Input(Tokens text)
        : m_text(text)
    {}

    std::size_t size() const { return m_pending.size() + m_text.size(); }

    const Token &peek(std::size_t ahead) const
    {
        return ahead < m_pending.size() ? m_pending[m_pending.size() - 1 - ahead]
                                        : tokenAt(m_text, ahead - m_pending.size());
    }

    Token take()
    {
        closeFinished();
        const Token token = peek(0);
        if (m_pending.empty()) {
            m_text = m_text.subspan(1);
        } else {
            m_pending.pop_back();
        }
        return token;
    }

    /// A macro is not expanded again until its replacement has been read.
    void push(Macro &macro, Tokens replacement)
    {
        macro.isExpanding = true;
        m_open.emplace_back(&macro, m_pending.size());
        m_pending.insert(m_pending.end(), replacement.rbegin(), replacement.rend());
    }

    void closeFinished()
    {
        for (; !m_open.empty() && m_open.back().second >= m_pending.size(); m_open.pop_back()) {
            m_open.back().first->isExpanding = false;
        }
    }

    /// How far ahead the parenthesis that is next closes, or size().
    std::size_t closingParenthesis() const
    {
        std::size_t ahead = 0;
        for (int depth = 0; ahead < size(); ++ahead) {
            depth += static_cast<int>(peek(ahead).is("(")) - static_cast<int>(peek(ahead).is(")"));
            if (depth == 0) {
                break;
            }
        }
        return ahead;
    }

    /// Takes a call's parentheses and the `length` tokens between them.
    Arguments takeArguments(const Macro &macro, std::size_t length)
    {
        Arguments arguments(1);
        take();
        for (int depth = 0; length > 0; --length) {
            const Token token = take();
            depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
            const bool isRest = macro.isVariadic && arguments.size() == macro.parameters.size();
            if (depth == 0 && token.is(",") && !isRest) {
                arguments.emplace_back();
            } else {
                arguments.back().push_back(token);
            }
        }
        take();
        arguments.resize(macro.parameters.size());
        return arguments;
    }

private:
    Tokens m_text;
    std::vector<Token> m_pending; ///< The next one is last.
    std::vector<std::pair<Macro *, std::size_t>> m_open;
};

void Macros::define(Tokens definition)
{
    if (definition.empty()) {
        return;
    }
    Macro macro;
    macro.takesArguments = tokenAt(definition, 1).is("(") && !definition[1].followsSpace;
    std::size_t bodyStart = 1;
    if (macro.takesArguments) {
        for (const Tokens parameter : splitAtCommas(insideOf(definition, 1))) {
            const Token &name = tokenAt(parameter, 0);
            macro.parameters.push_back(name.is("...") ? "__VA_ARGS__" : name.text);
            macro.isVariadic = tokenAt(parameter, parameter.size() - 1).is("...");
        }
        bodyStart = std::min(closerOf(definition, 1) + 1, definition.size());
    }
    const Tokens body = definition.subspan(bodyStart);
    macro.body.assign(body.begin(), body.end());
    m_macros[definition.front().text] = std::move(macro);
}

void Macros::expand(Tokens input, std::vector<Token> &output, int depth)
{
    if (depth > maxNesting && !input.empty()) {
        throw LimitExceeded{input.front(), fmt::format("macro calls nest more than {} deep", maxNesting)};
    }
    Input rest(input);
    while (rest.size() > 0) {
        Token use = rest.take();
        const auto found = use.isWord() && !use.isFinal ? m_macros.find(use.text) : m_macros.end();
        use.isFinal = use.isFinal || (found != m_macros.end() && found->second.isExpanding);
        if (found == m_macros.end() || use.isFinal
            || (found->second.takesArguments && !rest.peek(0).is("("))) {
            output.push_back(use);
            continue;
        }
        Macro &macro = found->second;
        Arguments arguments;
        if (macro.takesArguments) {
            const std::size_t close = rest.closingParenthesis();
            countTokens(close, use);
            if (close == rest.size()) {
                output.push_back(use);
                continue;
            }
            use.end = std::max(use.end, rest.peek(close).end);
            arguments = rest.takeArguments(macro, close - 1);
        }
        std::vector<Token> replacement = substitute(macro, arguments, depth);
        countTokens(replacement.size() + 1, use);
        placeAt(use, replacement);
        rest.push(macro, replacement);
    }
    rest.closeFinished();
}

std::vector<Token> Macros::substitute(const Macro &macro, const Arguments &arguments, int depth)
{
    const auto argumentFor = [&](const Token &token) {
        const auto parameter = std::ranges::find(macro.parameters, token.text);
        return parameter == macro.parameters.end() ? nullptr
                                                   : &arguments[parameter - macro.parameters.begin()];
    };
    const Tokens body = macro.body;
    std::vector<Token> result;
    std::size_t operandStart = 0; // Where the left side of a ## would start.
    for (std::size_t at = 0; at < body.size(); ++at) {
        const Token &next = tokenAt(body, at + 1);
        if (body[at].is("##") && at + 1 < body.size()) {
            const Tokens right = argumentFor(next) != nullptr ? Tokens(*argumentFor(next)) : Tokens(&next, 1);
            if (operandStart < result.size()) {
                paste(result, right);
            } else {
                result.insert(result.end(), right.begin(), right.end());
            }
            ++at;
            continue;
        }
        operandStart = result.size();
        const std::vector<Token> *argument = argumentFor(body[at]);
        if (body[at].is("#") && argumentFor(next) != nullptr) {
            result.push_back(stringize(*argumentFor(body[++at])));
        } else if (argument == nullptr) {
            result.push_back(body[at]);
        } else if (next.is("##")) {
            result.insert(result.end(), argument->begin(), argument->end());
        } else {
            countTokens(argument->size(), tokenAt(*argument, 0));
            expand(*argument, result, depth + 1);
        }
    }
    return result;
}

void Macros::paste(std::vector<Token> &left, Tokens right)
{
    // GNU's `, ## __VA_ARGS__` pastes nothing, but drops the comma if there are no arguments.
    if (left.back().is(",") && right.empty()) {
        left.pop_back();
    } else if (!left.back().is(",") && !right.empty()) {
        Token &joined = left.back();
        joined.text = keep(fmt::format("{}{}", joined.text, right.front().text));
        joined.isFinal = false;
        countTokens(joined.text.size(), joined);
        right = right.subspan(1);
    }
    left.insert(left.end(), right.begin(), right.end());
}

Token Macros::stringize(Tokens argument)
{
    std::string text = "\"";
    for (const char character : spelling(argument)) {
        text += character == '"' || character == '\\' ? "\\" : "";
        text += character;
    }
    countTokens(text.size(), tokenAt(argument, 0));
    return {.text = keep(text + '"'), .kind = TokenKind::Literal};
}

void Macros::countTokens(std::size_t tokens, const Token &where)
{
    m_spent += tokens;
    if (m_spent > maxExpandedTokens) {
        throw LimitExceeded{
            where, fmt::format("macros expand to more than {} tokens", groupedText(maxExpandedTokens))};
    }
}

} // namespace warpglass::compile
