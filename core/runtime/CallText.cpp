#include "core/runtime/CallText.h"

#include "core/base/Text.h"

#include <algorithm>

namespace warpglass::runtime {
namespace {

/// The most that is looked at before a line and after a call's name.
constexpr std::size_t longestCall = 2000;

/// Where the string or the comment that begins at `at` ends. `at` itself if none begins there.
std::size_t endOfQuoted(std::string_view text, std::size_t at)
{
    if (text.substr(at, 2) == "//") {
        return std::min(text.find('\n', at), text.size());
    }
    if (text.substr(at, 2) == "/*") {
        return std::min(text.find("*/", at), text.size() - 2) + 2;
    }
    return text[at] == '"' ? std::min(text.find('"', at + 1), text.size() - 1) + 1 : at;
}

/// Reads from the opening bracket at the start of `text`, and returns how long the list is.
std::size_t readArguments(std::string_view text, std::vector<std::string> &arguments)
{
    int depth = 0;
    std::string argument;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const std::size_t end = endOfQuoted(text, at); end != at) {
            at = end - 1;
            continue;
        }
        const char letter = text[at];
        depth -= static_cast<int>(contains(")]}", {&letter, 1}));
        if (at != 0 && (depth == 0 || (depth == 1 && letter == ','))) {
            arguments.emplace_back(trimmed(argument));
            argument.clear();
        } else if (at != 0) {
            argument += letter;
        }
        depth += static_cast<int>(contains("([{", {&letter, 1}));
        if (depth == 0) {
            return at;
        }
    }
    return text.size();
}

bool standsInCondition(std::string_view before)
{
    std::string_view statement = before.substr(before.find_last_of(";{}\n") + 1);
    const auto names = namesIn(statement);
    const bool isInBrackets = std::ranges::count(statement, '(') > std::ranges::count(statement, ')');
    const auto isTest = [](std::string_view name) {
        return name == "if" || name == "while" || name == "assert";
    };
    return isInBrackets && std::ranges::any_of(names, isTest);
}

/// Takes off one cast, or one pair of brackets around the whole.
std::string_view unwrapped(std::string_view text)
{
    const bool isNamedCast = text.find("_cast<") < text.find('(');
    const std::size_t open = isNamedCast ? text.find('(') : 0;
    if (open >= text.size() || text[open] != '(') {
        return text;
    }
    std::vector<std::string> ignored;
    const std::size_t length = readArguments(text.substr(open), ignored);
    if (open + length + 1 == text.size()) {
        return trimmed(text.substr(open + 1, length - 1));
    }
    const bool isCast = trimmed(text.substr(0, length)).ends_with('*');
    return isCast ? trimmed(text.substr(length + 1)) : text;
}

} // namespace

std::vector<CallText> callsAtLine(std::string_view source, int line, std::string_view function)
{
    const std::size_t lineStart = startOfLine(source, line);
    const std::size_t lineEnd = source.find('\n', lineStart);
    std::vector<CallText> calls;
    for (std::size_t at = source.find(function, lineStart - std::min(lineStart, longestCall)); at < lineEnd;
         at = source.find(function, at + 1)) {
        const std::string_view rest = trimmed(source.substr(at + function.size(), longestCall));
        CallText call{.isTested = standsInCondition(source.substr(0, at))};
        if (rest.starts_with('(')
            && rest.data() + readArguments(rest, call.arguments) >= source.data() + lineStart) {
            calls.push_back(std::move(call));
        }
    }
    return calls;
}

std::string variableIn(std::string_view argument)
{
    constexpr std::size_t longestName = 60;
    for (std::string_view before; before != argument;) {
        before = argument;
        argument = unwrapped(argument.starts_with('&') ? trimmed(argument.substr(1)) : argument);
    }
    std::string name(argument);
    std::erase_if(name, isSpace);
    return name.size() <= longestName ? name : "";
}

} // namespace warpglass::runtime
