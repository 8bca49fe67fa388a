#include "core/compile/source/Outline.h"

#include "core/compile/source/Brackets.h"

namespace warpglass::compile {
namespace {

/// Words whose parentheses hold no parameters.
bool isAttribute(const Token &word)
{
    return word.isOneOf({"__launch_bounds__", "__align__", "__builtin_align__", "alignas", "__attribute__",
                         "__declspec", "decltype", "__cluster_dims__", "__maxnreg__", "__block_size__",
                         "_Pragma"});
}

bool isDeviceSpace(const Token &word)
{
    return word.isOneOf({"__global__", "__device__", "__constant__", "__shared__", "__managed__"});
}

bool isClassKey(const Token &word)
{
    return word.isOneOf({"struct", "class", "union", "enum"});
}

class DeclarationSplitter
{
public:
    explicit DeclarationSplitter(const TranslationUnit &unit)
        : m_unit(unit)
        , m_tokens(unit.tokens)
        , m_brackets(unit.tokens)
    {}

    Outline split()
    {
        Outline outline;
        std::vector<std::string> scopes{""};
        for (std::size_t at = 0; at < m_tokens.size();) {
            if (const auto brace = scopeBrace(m_tokens, at)) {
                scopes.push_back(scopes.back());
                for (; at <= *brace; ++at) {
                    if (token(at).isWord() && !token(at).isOneOf({"inline", "namespace", "extern"})) {
                        outline.namespaces.push_back(token(at).text);
                        scopes.back().append(token(at).text).append("::");
                    }
                }
            } else if (token(at).isOneOf({"}", ";"})) {
                scopes.resize(token(at++).is("}") ? std::max<std::size_t>(scopes.size() - 1, 1)
                                                  : scopes.size());
            } else {
                outline.declarations.push_back(read(at, m_tokens.size()));
                outline.declarations.back().scope = scopes.back();
                at += outline.declarations.back().tokens.size();
            }
        }
        return outline;
    }

private:
    /// What has been seen of the declaration that is being read.
    struct Scan
    {
        Declaration declaration;
        std::size_t start = 0;     ///< After `template <..>`.
        std::size_t at = 0;        ///< The next token.
        std::size_t headEnd = 0;   ///< 0 until the head has ended.
        std::size_t name = 0;      ///< The last word outside brackets in this declarator.
        std::size_t bodyStart = 0; ///< After the brace.
        bool hasParameters = false;
        bool inInitialiser = false;
        bool afterColon = false;
        bool isDone = false;
    };

    const Token &token(std::size_t index) const { return tokenAt(m_tokens, index); }
    Tokens range(std::size_t begin, std::size_t end) const { return m_tokens.subspan(begin, end - begin); }

    Declaration read(std::size_t start, std::size_t limit)
    {
        Scan scan{.at = start};
        while (token(scan.at).is("template") && token(scan.at + 1).is("<")) {
            const std::size_t close = closerOf(m_tokens.first(limit), scan.at + 1);
            if (close == limit) {
                break;
            }
            scan.declaration.templateParameters = range(scan.at + 2, close);
            scan.at = close + 1;
        }
        scan.start = scan.name = scan.at;
        while (!scan.isDone && scan.at < limit && (scan.at == start || !token(scan.at).is("}"))) {
            step(scan, limit);
        }
        scan.at = std::min(scan.at, limit);
        Declaration &declaration = scan.declaration;
        declaration.tokens = range(start, scan.at);
        declaration.head = range(scan.start, scan.headEnd == 0 ? scan.at : std::min(scan.headEnd, scan.at));
        declaration.isKernel = declaration.says("__global__");
        declaration.kind = kindOf(scan);
        if (declaration.kind == DeclarationKind::Type && declaration.hasBody) {
            readMembers(scan);
        }
        return std::move(declaration);
    }

    void step(Scan &scan, std::size_t limit)
    {
        const Token &current = token(scan.at);
        if (current.is("(") && !scan.inInitialiser && !scan.hasParameters
            && !isAttribute(token(scan.at - 1))) {
            readParentheses(scan);
        } else if (current.is("{")) {
            readBraces(scan);
        } else if (current.isOneOf({"(", "["})) {
            skipBracket(scan);
        } else if (current.is("<") && token(scan.at - 1).isWord() && !scan.inInitialiser) {
            const std::size_t close = closerOf(m_tokens.first(limit), scan.at);
            scan.at = (close < limit ? close : scan.at) + 1;
        } else if (current.is("operator") && !scan.inInitialiser) {
            readOperatorName(scan);
        } else {
            readPlainToken(scan);
        }
    }

    void readPlainToken(Scan &scan) const
    {
        const Token &current = token(scan.at);
        const bool inDeclarator = !scan.inInitialiser && !scan.hasParameters;
        if (inDeclarator && current.isOneOf({";", ",", "="})) {
            endHead(scan);
            declare(scan, scan.name);
        }
        if (current.isWord() && inDeclarator && !isAttribute(current) && !current.is("final")) {
            scan.name = scan.at;
        }
        scan.declaration.isDevice |= !scan.inInitialiser && isDeviceSpace(current);
        scan.inInitialiser = current.is("=") || (scan.inInitialiser && !current.is(","));
        scan.afterColon |= current.is(":");
        scan.isDone = current.is(";");
        ++scan.at;
    }

    static void endHead(Scan &scan) { scan.headEnd = scan.headEnd == 0 ? scan.at : scan.headEnd; }

    void declare(Scan &scan, std::size_t index) const
    {
        if (token(index).isWord()) {
            scan.declaration.names.push_back(token(index).text);
        }
    }

    void readOperatorName(Scan &scan) const
    {
        scan.declaration.isOperator = true;
        scan.name = scan.at;
        scan.at += token(scan.at + 1).is("(") ? 3 : 1;
        while (scan.at < m_tokens.size() && !token(scan.at).isOneOf({"(", ";", "{", "}"})) {
            ++scan.at;
        }
    }

    void readParentheses(Scan &scan) const
    {
        const std::size_t open = scan.at;
        endHead(scan);
        skipBracket(scan);
        const Tokens inside = range(open + 1, std::max(scan.at - 1, open + 1));
        // `float (*rows)[4]` and `void (*callback)(int)` declare what is in the first parentheses.
        if (tokenAt(inside, 0).isOneOf({"*", "&"}) && token(scan.at).isOneOf({"(", "["})) {
            declare(scan, scan.at - 2);
            scan.inInitialiser = true;
            return;
        }
        declare(scan, scan.name);
        scan.hasParameters = true;
        scan.declaration.parameters = inside;
        // A macro of a missing header, used without a semicolon, ends where the next declaration starts.
        const char initial = token(scan.start).text.front();
        const bool mayBeMacro = open == scan.start + 1 && initial >= 'A' && initial <= 'Z';
        scan.isDone |= mayBeMacro && token(scan.at).startsLine && token(scan.at).isWord()
                       && !token(scan.at).isOneOf({"noexcept", "try"});
    }

    void readBraces(Scan &scan) const
    {
        const std::size_t open = scan.at;
        const bool initialisesMember =
            scan.hasParameters && scan.afterColon && !token(open - 1).isOneOf({")", "}"});
        const bool isBody = !scan.inInitialiser && !initialisesMember;
        if (isBody) {
            endHead(scan);
        }
        skipBracket(scan);
        if (isBody) {
            scan.declaration.hasBody = true;
            scan.bodyStart = open + 1;
            scan.declaration.body = range(open + 1, std::max(scan.at - 1, open + 1));
            scan.isDone |= scan.hasParameters && !token(scan.at).is("catch");
        }
    }

    /// Goes past the bracket's end. If it has none, the declaration ends where the next seems to start.
    void skipBracket(Scan &scan) const
    {
        if (const auto close = m_brackets.closer(scan.at)) {
            scan.at = *close + 1;
            return;
        }
        std::size_t statement = ++scan.at;
        for (; scan.at < m_tokens.size(); ++scan.at) {
            const Token &current = token(scan.at);
            statement = token(scan.at - 1).isOneOf({";", "{", "}"}) ? scan.at : statement;
            const bool atMargin =
                current.begin > 0 && m_unit.file(current.file).text[current.begin - 1] == '\n';
            if (current.is("__global__") || (atMargin && current.isWord() && token(scan.at - 1).is("}"))) {
                scan.at = statement;
                break;
            }
        }
        scan.isDone = true;
    }

    static bool isConstant(const Declaration &declaration)
    {
        const auto last = std::find_if(declaration.head.rbegin(), declaration.head.rend(),
                                       [](const Token &word) { return word.isOneOf({"const", "*"}); });
        return declaration.says("constexpr") || (last != declaration.head.rend() && last->is("const"));
    }

    DeclarationKind kindOf(const Scan &scan) const
    {
        using enum DeclarationKind;
        const Declaration &declaration = scan.declaration;
        const Token &first = token(scan.start);
        if (first.is("using") && token(scan.start + 1).is("namespace")) {
            return UsingNamespace;
        }
        if (first.isOneOf({"using", "namespace", "concept"}) || declaration.says("typedef")) {
            return Type;
        }
        if (first.is("static_assert")) {
            return Assertion;
        }
        if (first.is("template") || (first.is("extern") && token(scan.start + 1).is("template"))) {
            return token(scan.start + 1).is("<") ? Unknown : Instantiation;
        }
        if (scan.hasParameters) {
            return functionOrObject(declaration);
        }
        const bool onlyNamesClass =
            isClassKey(first)
            && (declaration.head.size() <= 3 && scan.name + 2 == scan.at && isClassKey(token(scan.name - 1)));
        if (onlyNamesClass || (declaration.hasBody && std::ranges::any_of(declaration.head, isClassKey))) {
            return Type;
        }
        if (declaration.head.size() < 2 || !token(scan.at - 1).is(";")) {
            return Unknown;
        }
        return isConstant(declaration) ? Constant : Variable;
    }

    /// `const dim3 block(16, 16);` looks like a function.
    static DeclarationKind functionOrObject(const Declaration &declaration)
    {
        const bool holdsValue = tokenAt(declaration.parameters, 0).kind == TokenKind::Number;
        if (!declaration.hasBody && (holdsValue || declaration.says("dim3")) && isConstant(declaration)) {
            return DeclarationKind::Constant;
        }
        return DeclarationKind::Function;
    }

    void readMembers(Scan &scan)
    {
        Declaration &type = scan.declaration;
        const auto key = std::ranges::find_if(type.head, isClassKey);
        for (std::size_t at = key - type.head.begin(); at < type.head.size(); ++at) {
            const Token &word = type.head[at];
            if (word.isOneOf({"(", "["})) {
                at = closerOf(type.head, at);
            } else if (word.isOneOf({":", "<"})) {
                break;
            } else if (word.isWord() && !isClassKey(word) && !isAttribute(word)) {
                type.names.push_back(word.text);
            }
        }
        // The last word of `struct A : Base {..};` was taken for a variable's name.
        if (scan.name < scan.bodyStart && type.names.size() > 1) {
            type.names.erase(type.names.begin());
        }
        if (type.says("enum")) {
            for (const Tokens enumerator : splitAtCommas(type.body)) {
                type.names.push_back(tokenAt(enumerator, 0).text);
            }
            return;
        }
        const std::size_t limit = scan.bodyStart + type.body.size();
        for (std::size_t at = scan.bodyStart; at < limit && m_brackets.closer(scan.bodyStart - 1);) {
            if (token(at).isOneOf({"public", "protected", "private", ":", ";"})) {
                ++at;
            } else {
                at += type.members.emplace_back(read(at, limit)).tokens.size();
            }
        }
    }

    const TranslationUnit &m_unit;
    Tokens m_tokens;
    Brackets m_brackets;
};

} // namespace

Outline outlineOf(const TranslationUnit &unit)
{
    return DeclarationSplitter(unit).split();
}

} // namespace warpglass::compile
