#include "ui/editor/Comments.h"

#include <algorithm>
#include <vector>

namespace warpglass::ui {
namespace {

struct SourceLine
{
    std::size_t start = 0;
    std::size_t indentation = 0;
};

std::vector<SourceLine> linesWithText(std::string_view text)
{
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    std::vector<SourceLine> lines;
    for (std::size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
         start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        if (const std::size_t first = text.find_first_not_of(" \t", start); first < end) {
            lines.push_back({start, first - start});
        }
        start = end + 1;
    }
    return lines;
}

} // namespace

std::string withCommentsToggled(std::string_view lines)
{
    const std::vector<SourceLine> filled = linesWithText(lines);
    if (filled.empty()) {
        return std::string(lines);
    }
    const bool areComments = std::ranges::all_of(filled, [&](const SourceLine &line) {
        return lines.substr(line.start + line.indentation).starts_with("//");
    });
    const std::size_t common = std::ranges::min(filled, {}, &SourceLine::indentation).indentation;
    std::string toggled;
    std::size_t copied = 0;
    for (const SourceLine &line : filled) {
        const std::size_t at = line.start + (areComments ? line.indentation : common);
        toggled += lines.substr(copied, at - copied);
        copied = at;
        if (areComments) {
            copied += lines.substr(at).starts_with("// ") ? 3 : 2;
        } else {
            toggled += "// ";
        }
    }
    return toggled.append(lines.substr(copied));
}

} // namespace warpglass::ui
