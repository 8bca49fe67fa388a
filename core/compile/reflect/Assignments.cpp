#include "core/compile/reflect/Assignments.h"

#include "core/compile/source/Lexer.h"

#include <set>

namespace warpglass::compile {
namespace {

/// A pointer's target and a struct's field are not the variable.
bool isAssigned(Tokens tokens, std::size_t at)
{
    const Token &before = tokenAt(tokens, at - 1);
    const Token &after = tokenAt(tokens, at + 1);
    const bool shifts = after.isOneOf({"<", ">"}) && tokenAt(tokens, at + 2).isOneOf({"<=", ">="});
    if (before.isOneOf({".", "->"})) {
        return false;
    }
    if (after.isOneOf({"++", "--"}) || (before.isOneOf({"++", "--"}) && !after.isOneOf({"[", ".", "->"}))) {
        return true;
    }
    return !before.is("*") && (shifts || after.isAssignment());
}

/// Empty unless a `#define` begins there.
std::string_view macroDefinedAt(Tokens tokens, std::size_t at)
{
    return tokens[at].is("#") && tokenAt(tokens, at + 1).is("define") ? tokenAt(tokens, at + 2).text : "";
}

} // namespace

AssignmentLines assignmentsIn(std::string_view source)
{
    const std::vector<Token> tokens = lex(source);
    AssignmentLines assignments;
    std::set<std::string_view> assigningMacros;
    std::string_view definedMacro;
    std::size_t endOfMacroCall = 0;
    std::size_t counted = 0;
    int line = 1;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token &token = tokens[at];
        line += static_cast<int>(std::ranges::count(source.substr(counted, token.begin - counted), '\n'));
        counted = token.begin;
        if (token.startsLine) {
            definedMacro = macroDefinedAt(tokens, at);
        }
        if (assigningMacros.contains(token.text) && tokenAt(tokens, at + 1).is("(") && at >= endOfMacroCall) {
            endOfMacroCall = closerOf(tokens, at + 1);
        }
        if (!definedMacro.empty() && (token.isAssignment() || token.isOneOf({"++", "--"}))) {
            assigningMacros.insert(definedMacro);
        }
        if (token.isWord() && (at < endOfMacroCall || isAssigned(tokens, at))) {
            assignments[std::string(token.text)].push_back(definedMacro.empty() ? line : 0);
        }
    }
    return assignments;
}

} // namespace warpglass::compile
