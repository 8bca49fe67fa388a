#include "core/compile/source/HostScope.h"

#include <ranges>

namespace warpglass::compile {
namespace {

bool isQualifier(const Token &word)
{
    return word.isOneOf(
        {"const", "constexpr", "static", "volatile", "inline", "struct", "typename", "std", "::"});
}

/// The index of the first declared name in `unsigned int *a = .., b`. 0 if this is no declaration.
std::size_t firstDeclaredName(Tokens statement)
{
    if (tokenAt(statement, 0).isOneOf({"return", "else", "delete", "goto", "case", "throw", "do", "using"})) {
        return 0;
    }
    std::size_t at = 0;
    while (tokenAt(statement, at).isWord() || tokenAt(statement, at).isOneOf({"::", "*", "&"})) {
        ++at;
        if (tokenAt(statement, at).is("<") && closerOf(statement, at) < statement.size()) {
            at = closerOf(statement, at) + 1;
        }
    }
    const bool endsWell = at == statement.size() || statement[at].isOneOf({"=", "(", "{", "[", ",", ":"});
    const bool hasName =
        at >= 2 && statement[0].isWord() && statement[at - 1].isWord() && !statement[at - 2].is("::");
    return endsWell && hasName ? at - 1 : 0;
}

/// What a declarator's `= value`, `(value)` or `{value}` holds.
Tokens initialiserOf(Tokens afterName)
{
    const Tokens value = afterName.subspan(tokenAt(afterName, 0).is("=") ? 1 : 0);
    const bool isBracketed = tokenAt(value, 0).isOneOf({"(", "{"}) && closerOf(value, 0) + 1 == value.size();
    return isBracketed ? value.subspan(1, value.size() - 2) : value;
}

bool isMutableReference(Tokens declaration)
{
    return mentions(declaration, "&") && !mentions(declaration, "const");
}

bool mayChange(Tokens code, std::size_t at, bool readsStream)
{
    const Token &before = tokenAt(code, at - 1);
    const std::size_t next = at + (tokenAt(code, at + 1).is(".") ? 3 : 1);
    const Token &after = tokenAt(code, next);
    const bool isShiftAssigned = after.isOneOf({"<", ">"}) && tokenAt(code, next + 1).isOneOf({"<=", ">="});
    const bool isAddressTaken = before.is("&") && tokenAt(code, at - 2).isOneOf({"(", ",", "=", ")"});
    return isShiftAssigned || isAddressTaken || before.isOneOf({"++", "--"})
           || (readsStream && before.is(">")) || after.isAssignment() || after.isOneOf({"++", "--"});
}

/// In the innermost block that has the name, or null.
template <class Blocks>
auto findInBlocks(Blocks &blocks, std::string_view name) -> decltype(&blocks.back().at(name))
{
    for (auto &block : std::views::reverse(blocks)) {
        if (const auto found = block.find(name); found != block.end()) {
            return &found->second;
        }
    }
    return nullptr;
}

} // namespace

std::optional<Dim3> constantExtent(const ExtentTerms &extent)
{
    std::array<std::uint32_t, 3> sizes{};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const std::optional<Number> &size = extent[axis]->number;
        if (!size || size->value < 1 || !(size->value < 0x1p32)) {
            return std::nullopt;
        }
        sizes[axis] = static_cast<std::uint32_t>(size->value.toDouble());
    }
    return Dim3{sizes[0], sizes[1], sizes[2]};
}

void HostVariable::forgetValue()
{
    term = converted(Term::Form::Variable, opaqueTerm(), type);
    std::ranges::generate(extent, [] { return opaqueTerm(); });
}

bool HostScope::isLocal(std::string_view name) const
{
    return m_globals != nullptr && findInBlocks(m_blocks, name) != nullptr;
}

const HostVariable *HostScope::find(std::string_view name) const
{
    const HostVariable *own = findInBlocks(m_blocks, name);
    return own != nullptr || m_globals == nullptr ? own : m_globals->find(name);
}

TermPtr HostScope::lookUp(const std::string &name) const
{
    if (constexpr std::string_view sizeOf = "sizeof "; name.starts_with(sizeOf)) {
        const HostVariable *type = find(name.substr(sizeOf.size()));
        if (type == nullptr || !type->isType || type->pointers > 0) {
            return opaqueTerm();
        }
        const std::string expression = "sizeof(" + spelling(type->type) + ")";
        return opaqueTerm(HostScope().termOf(lex(expression))->number);
    }
    const std::size_t dot = name.find('.');
    const HostVariable *symbol = find(name.substr(0, dot));
    if (symbol == nullptr || dot == std::string::npos) {
        return symbol != nullptr ? symbol->term : opaqueTerm();
    }
    const auto axis = static_cast<std::size_t>(name.back() - 'x');
    return dot + 2 == name.size() && axis < 3 ? symbol->extent[axis] : opaqueTerm();
}

TermPtr HostScope::termOf(Tokens expression) const
{
    return compile::termOf(expression, [this](const std::string &name) { return lookUp(name); });
}

ExtentTerms HostScope::componentsOf(Tokens expression) const
{
    const HostVariable *named = expression.size() == 1 ? find(expression[0].text) : nullptr;
    if (named != nullptr && named->isExtent()) {
        return named->extent;
    }
    const std::vector<Tokens> items =
        splitAtCommas(initialiserOf(expression.subspan(tokenAt(expression, 0).is("dim3") ? 1 : 0)));
    ExtentTerms components;
    for (std::size_t axis = 0; axis < components.size(); ++axis) {
        components[axis] = axis < items.size() ? termOf(items[axis]) : opaqueTerm(Number{1});
    }
    return components;
}

HostVariable HostScope::valueOf(Tokens expression) const
{
    if (const HostVariable *named = expression.size() == 1 ? find(expression[0].text) : nullptr) {
        return *named;
    }
    if (tokenAt(expression, 0).is("dim3")) {
        return {.extent = componentsOf(expression), .type = {expression[0]}};
    }
    return {.term = termOf(expression)};
}

std::vector<Token> HostScope::resolvedType(Tokens words) const
{
    std::vector<Token> type;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const Token &word = words[at];
        const HostVariable *alias = word.isWord() ? find(word.text) : nullptr;
        if (alias != nullptr && alias->isType && alias->pointers == 0 && !alias->type.empty()) {
            type.insert(type.end(), alias->type.begin(), alias->type.end());
        } else if (isLocal(word.text)) {
            return {};
        } else if (!isQualifier(word) || (word.is("::") && !tokenAt(words, at - 1).is("std"))) {
            type.push_back(word);
        }
    }
    return type.size() > maxNesting ? std::vector<Token>() : type;
}

void HostScope::initialise(HostVariable &symbol, Tokens value) const
{
    if (symbol.isExtent()) {
        symbol.extent = componentsOf(value);
    } else if (symbol.pointers == 0) {
        symbol.term = converted(Term::Form::Variable, termOf(value), symbol.type);
    }
}

void HostScope::defineParameter(Tokens parameter, const HostVariable &argument)
{
    if (const std::size_t name = firstDeclaredName(parameter); name > 0) {
        followDeclaration(parameter.first(name + 1));
        HostVariable &symbol = m_blocks.back()[parameter[name].text];
        symbol.forgetValue();
        if (symbol.isExtent()) {
            symbol.extent = argument.extent;
        } else if (symbol.pointers == 0) {
            symbol.term = converted(Term::Form::Variable, argument.term, symbol.type);
        }
    }
}

bool HostScope::followAlias(Tokens statement)
{
    const bool isUsing = tokenAt(statement, 0).is("using") && tokenAt(statement, 2).is("=");
    const bool isTypedef = tokenAt(statement, 0).is("typedef") && statement.size() > 2;
    if (!isUsing && !isTypedef) {
        return false;
    }
    const Tokens words = isUsing ? statement.subspan(3) : statement.subspan(1, statement.size() - 2);
    HostVariable alias{.type = resolvedType(words), .isType = true};
    if (m_globals != nullptr || std::ranges::all_of(alias.type, isBuiltInType)) {
        define(isUsing ? statement[1].text : statement.back().text, std::move(alias));
    }
    return true;
}

bool HostScope::followDeclaration(Tokens statement)
{
    std::size_t typeEnd = firstDeclaredName(statement);
    if (typeEnd == 0) {
        return false;
    }
    while (typeEnd > 1 && statement[typeEnd - 1].isOneOf({"*", "&", "const", "__restrict__"})) {
        --typeEnd;
    }
    const Tokens typeWords = statement.first(typeEnd);
    const std::vector<Token> type = resolvedType(typeWords);
    const bool isConstant = mentions(typeWords, "const") || mentions(typeWords, "constexpr");
    const bool isAuto = type.size() == 1 && type.front().is("auto");
    for (const Tokens declarator : splitAtCommas(statement.subspan(typeEnd), true)) {
        const auto name = std::ranges::find_if(declarator, [](const Token &word) {
            return word.isWord() && !word.isOneOf({"const", "__restrict__"});
        });
        if (name == declarator.end()) {
            continue;
        }
        const Tokens afterName(name + 1, declarator.end());
        const auto stars = std::ranges::count(declarator.begin(), name, "*", &Token::text);
        HostVariable symbol{.type = type,
                            .pointers = static_cast<int>(stars) + (tokenAt(afterName, 0).is("[") ? 1 : 0)};
        if (isAuto) {
            symbol = valueOf(initialiserOf(afterName));
            symbol.term = converted(Term::Form::Variable, symbol.term, {});
        } else {
            initialise(symbol, initialiserOf(afterName));
        }
        symbol.isConstant = isConstant;
        if (!isConstant && isMutableReference({declarator.begin(), name})) {
            forget(tokenAt(initialiserOf(afterName), 0).text);
            symbol.forgetValue();
        }
        forgetChanged(afterName);
        define(name->text, std::move(symbol));
    }
    return true;
}

bool HostScope::followAssignment(Tokens statement)
{
    // An assignment in an inner block may not happen, so only the variable's own block is followed.
    const auto target = m_blocks.back().find(tokenAt(statement, 0).text);
    if (target == m_blocks.back().end()) {
        return false;
    }
    HostVariable &symbol = target->second;
    if (tokenAt(statement, 1).is("=")) {
        initialise(symbol, statement.subspan(2));
        forgetChanged(statement.subspan(2));
        return true;
    }
    const Token &axis = tokenAt(statement, 2);
    if (symbol.isExtent() && axis.isOneOf({"x", "y", "z"}) && tokenAt(statement, 3).is("=")) {
        symbol.extent[axis.text.front() - 'x'] =
            converted(Term::Form::Variable, termOf(statement.subspan(4)), lex("unsigned"));
        forgetChanged(statement.subspan(4));
        return true;
    }
    return false;
}

void HostScope::follow(Tokens statement)
{
    if (!followAlias(statement) && !followDeclaration(statement) && !followAssignment(statement)) {
        forgetChanged(statement);
    }
}

void HostScope::forgetChanged(Tokens code)
{
    bool readsStream = false;
    for (std::size_t at = 0; at < code.size(); ++at) {
        readsStream = code[at].is("cin") || (readsStream && !code[at].is(";"));
        if (code[at].isWord() && mayChange(code, at, readsStream)) {
            forget(code[at].text);
        } else if (code[at].isWord()) {
            forgetPassedByReference(code, at);
        }
    }
}

void HostScope::forget(std::string_view name)
{
    if (HostVariable *symbol = findInBlocks(m_blocks, name); symbol != nullptr && !symbol->isConstant) {
        symbol->forgetValue();
    }
}

void HostScope::declareFunction(std::string_view name, Tokens parameters)
{
    std::size_t index = 0;
    for (const Tokens parameter : splitAtCommas(parameters, true)) {
        if (isMutableReference(parameter)) {
            m_referenceParameters[name].insert(index);
        }
        ++index;
    }
}

void HostScope::forgetPassedByReference(Tokens code, std::size_t callee)
{
    const auto &functions = (m_globals != nullptr ? m_globals : this)->m_referenceParameters;
    const auto function = functions.find(code[callee].text);
    if (function == functions.end()) {
        return;
    }
    const std::size_t open = afterTemplateId(code, callee);
    if (!tokenAt(code, open).is("(")) {
        return;
    }
    const std::vector<Tokens> arguments = splitAtCommas(insideOf(code, open), true);
    for (const std::size_t index : function->second) {
        if (index < arguments.size()) {
            forget(tokenAt(arguments[index], 0).text);
        }
    }
}

} // namespace warpglass::compile
