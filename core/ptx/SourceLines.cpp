#include "core/ptx/SourceLines.h"

namespace warpglass::ptx {
namespace {

/// Takes off the quotes and undoes the escapes, which are octal for what is not ASCII.
std::string unquoted(std::string_view quoted)
{
    const auto isOctal = [](char digit) { return digit >= '0' && digit <= '7'; };
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] != '\\') {
            text += quoted[at];
        } else if (at + 4 < quoted.size() && isOctal(quoted[at + 1]) && isOctal(quoted[at + 3])) {
            text += static_cast<char>((quoted[at + 1] & 7) << 6 | (quoted[at + 2] & 7) << 3
                                      | (quoted[at + 3] & 7));
            at += 3;
        } else {
            text += quoted[++at];
        }
    }
    return text;
}

std::string_view lastPart(std::string_view path)
{
    return path.substr(path.rfind('/') + 1);
}

} // namespace

void SourceLines::parseFile(PtxLexer &lexer)
{
    const std::uint32_t number = lexer.expectCount();
    if (!lexer.at(PtxToken::Kind::String)) {
        lexer.failExpecting("a file name");
    }
    const PtxToken name = lexer.next();
    m_files[number] = unquoted(name.text);
    lexer.skipRestOfLine(name.line);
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

/// The compiler makes paths absolute, so the name may be only the end of one.
std::optional<std::uint32_t> SourceLines::fileNamed(std::string_view sourceName) const
{
    std::optional<std::uint32_t> namesake;
    for (const auto &[number, path] : m_files) {
        if (sourceName.empty() || path == sourceName) {
            return number;
        }
        if (!namesake && lastPart(path) == lastPart(sourceName)) {
            namesake = number;
        }
    }
    return namesake;
}

void SourceLines::assignTo(Program &program, std::string_view sourceName) const
{
    program.userFile = fileNamed(sourceName);
    if (program.userFile) {
        for (const auto &[function, marks] : m_marks) {
            assignTo(program.functions[function], program.debug ? withLeadsJoined(marks) : marks,
                     *program.userFile);
        }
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

/// An unrolled loop names the caller of inlined code only in its first copy, so each position in a
/// header remembers the user's line that last led to it.
void SourceLines::assignTo(Function &function, const std::vector<Mark> &marks, std::uint32_t userFile)
{
    std::map<Position, int> callers;
    int line = 0;
    const auto lineOf = [&](const Position &position) {
        if (position.file == userFile) {
            return position.line != 0 ? static_cast<int>(position.line) : line;
        }
        const auto caller = callers.find(position);
        return caller != callers.end() ? caller->second : line;
    };
    auto mark = marks.begin();
    for (std::size_t index = 0; index < function.instructions.size(); ++index) {
        for (; mark != marks.end() && mark->instruction <= index; ++mark) {
            if (mark->inlinedAt && mark->position.file != userFile) {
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
