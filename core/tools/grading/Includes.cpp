#include "core/tools/grading/Includes.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace warpglass::tools {
namespace {

/// A source with its continued lines joined.
struct JoinedText
{
    std::string text;
    std::vector<std::size_t> lineStarts{0}; ///< Of the lines as they were.
};

/// The length of the line end at the start of `text`, or 0.
std::size_t lineEndAt(std::string_view text)
{
    if (text.starts_with("\r\n")) {
        return 2;
    }
    return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

/// The length of the backslash, blanks and line end at the start of `text`, or 0.
std::size_t continuationAt(std::string_view text)
{
    if (!text.starts_with('\\') && !text.starts_with(R"(??/)")) {
        return 0;
    }
    const std::size_t end = std::min(text.find_first_not_of(" \t", text.front() == '?' ? 3 : 1), text.size());
    const std::size_t lineEnd = lineEndAt(text.substr(end));
    return lineEnd == 0 ? 0 : end + lineEnd;
}

JoinedText joined(std::string_view source)
{
    JoinedText result;
    while (!source.empty()) {
        const std::size_t lineEnd = lineEndAt(source);
        if (const std::size_t length = lineEnd + continuationAt(source); length > 0) {
            result.text += lineEnd > 0 ? "\n" : "";
            result.lineStarts.push_back(result.text.size());
            source.remove_prefix(length);
        } else {
            result.text += source.front();
            source.remove_prefix(1);
        }
    }
    return result;
}

/// The length of the `#`, in any of its spellings, at the start of `text`, or 0.
std::size_t hashAt(std::string_view text)
{
    for (const std::string_view spelling : {"#", "%:", R"(??=)"}) {
        if (text.starts_with(spelling)) {
            return spelling.size();
        }
    }
    return 0;
}

bool isVisible(char letter)
{
    return letter > ' ' && letter < '\x7f';
}

/// For each place in the text, where the blanks and block comments that begin there end. Looking that up anew
/// for each `#` would take minutes in a file made of them.
std::vector<std::size_t> endsOfBlanks(std::string_view text)
{
    std::vector<std::size_t> ends(text.size() + 1, text.size());
    std::size_t afterComment = text.size();
    for (std::size_t at = text.size(); at-- > 0;) {
        if (at + 2 < text.size() && text.substr(at + 2).starts_with("*/")) {
            afterComment = at + 4;
        }
        if (text.substr(at).starts_with("/*")) {
            ends[at] = ends[afterComment];
        } else {
            ends[at] = text[at] == '\n' || isVisible(text[at]) ? at : ends[at + 1];
        }
    }
    return ends;
}

/// Whether nothing but blanks, or the end of a comment, stands before `at` on its line.
bool mayBeginDirective(std::string_view text, std::size_t lineStart, std::size_t at)
{
    while (at > lineStart && !isVisible(text[at - 1])) {
        --at;
    }
    return at == lineStart || text.substr(0, at).ends_with("*/");
}

IncludeMention mentionAt(std::string_view operand, int line)
{
    const bool isQuoted = operand.starts_with('"');
    const std::size_t end = operand.find_first_of(isQuoted ? "\"\n" : ">\n", 1);
    if ((!isQuoted && !operand.starts_with('<')) || end == std::string_view::npos || operand[end] == '\n') {
        return {.line = line};
    }
    std::string name(operand.substr(1, end - 1));
    std::ranges::replace(name, '\\', '/');
    return {name, isQuoted, line};
}

} // namespace

std::vector<IncludeMention> includesIn(std::string_view source)
{
    constexpr std::array<std::string_view, 4> directives{"include", "include_next", "import", "embed"};
    constexpr std::size_t longestOperand = 512;
    const JoinedText whole = joined(source);
    const std::string_view text = whole.text;
    const std::vector<std::size_t> ends = endsOfBlanks(text);
    std::vector<IncludeMention> mentions;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t hash = hashAt(text.substr(at));
        if (hash == 0) {
            continue;
        }
        const auto nextLine = std::ranges::upper_bound(whole.lineStarts, at);
        if (!mayBeginDirective(text, *(nextLine - 1), at)) {
            continue;
        }
        const std::string_view rest = text.substr(ends[at + hash], longestOperand);
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isNamePart));
        if (std::ranges::count(directives, word) > 0) {
            mentions.push_back(mentionAt(text.substr(ends[ends[at + hash] + word.size()], longestOperand),
                                         static_cast<int>(nextLine - whole.lineStarts.begin())));
        }
    }
    return mentions;
}

} // namespace warpglass::tools
