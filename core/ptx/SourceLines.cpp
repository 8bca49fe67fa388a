#include "core/ptx/SourceLines.h"

#include "core/base/Containers.h"

#include <algorithm>

namespace warpglass::ptx {

void SourceLines::parseFile(PtxLexer &lexer)
{
    const std::uint32_t number = lexer.expectCount();
    const int line = lexer.peek().line;
    m_files[number] = lexer.expectString();
    lexer.skipRestOfLine(line);
}

void SourceLines::parseLocation(PtxLexer &lexer, std::uint32_t function, std::uint32_t nextInstruction)
{
    const auto position = [&lexer] {
        return Position{lexer.expectCount(), lexer.expectCount(), lexer.expectCount()};
    };
    Mark mark{nextInstruction, position()};
    while (lexer.accept(",")) {
        if (lexer.accept("inlined_at")) {
            mark.inlinedAt = position();
            continue;
        }
        lexer.expect("function_name");
        lexer.next();
        if (lexer.accept("+")) {
            lexer.expectInteger();
        }
    }
    m_marks[function].push_back(mark);
}

/// The compiler makes paths absolute, so the source's name may be only the end of one.
std::map<std::uint32_t, std::string> SourceLines::userFiles(std::string_view sourceName,
                                                            std::span<const std::string> headerNames) const
{
    std::map<std::uint32_t, std::string> files;
    std::optional<std::uint32_t> source;
    for (const auto &[number, path] : m_files) {
        const bool mayBeSource =
            sourceName.empty() || fileNameOf(path) == fileNameOf(std::string(sourceName));
        if (std::ranges::count(headerNames, path) != 0) {
            files[number] = path;
        } else if (path == sourceName || (!source && mayBeSource)) {
            source = number;
        }
    }
    if (source) {
        files[*source] = "";
    }
    return files;
}

void SourceLines::assignTo(Program &program, std::string_view sourceName,
                           std::span<const std::string> headerNames) const
{
    program.sourceName = sourceName;
    program.userFiles = userFiles(sourceName, headerNames);
    LineIds ids;
    for (const auto &[function, marks] : m_marks) {
        assignTo(program.functions[function], program.debug ? withLeadsJoined(marks) : marks, program, ids);
    }
}

/// A `-G` build gives line 0 to what it puts before a block's first statement. The line before it in the text
/// may be the other arm of a branch, so it goes with the line after it.
std::vector<SourceLines::Mark> SourceLines::withLeadsJoined(std::vector<Mark> marks)
{
    for (std::size_t next = marks.size(); next-- > 1;) {
        if (marks[next - 1].position.line == 0) {
            marks[next - 1].position = marks[next].position;
            marks[next - 1].inlinedAt = marks[next].inlinedAt;
        }
    }
    return marks;
}

/// An unrolled loop names the caller of inlined code only in its first copy, so each position in a toolkit
/// header remembers the user's line that last led to it.
void SourceLines::assignTo(Function &function, const std::vector<Mark> &marks, Program &program, LineIds &ids)
{
    std::map<Position, LineId> callers;
    LineId line = LineId::None;
    const auto idOf = [&](const SourceLocation &location) {
        const auto [entry, isNew] = ids.try_emplace(location, static_cast<LineId>(program.lines.size()));
        if (isNew) {
            program.lines.push_back(location);
        }
        return entry->second;
    };
    const auto lineOf = [&](const Position &position) {
        if (const auto file = program.userFiles.find(position.file); file != program.userFiles.end()) {
            return position.line != 0 ? idOf({static_cast<int>(position.line), file->second}) : line;
        }
        return valueOr(callers, position, line);
    };
    auto mark = marks.begin();
    for (std::size_t index = 0; index < function.instructions.size(); ++index) {
        for (; mark != marks.end() && mark->instruction <= index; ++mark) {
            if (mark->inlinedAt && !program.userFiles.contains(mark->position.file)) {
                line = lineOf(*mark->inlinedAt);
                callers[mark->position] = line;
            } else {
                line = lineOf(mark->position);
            }
        }
        function.instructions[index].line = line;
    }
}

} // namespace warpglass::ptx
