#include "core/debug/FunctionMap.h"

#include "core/debug/LocationFlow.h"

#include <algorithm>

namespace warpglass::debug {

FunctionMap::FunctionMap(const ptx::Program &program, const ptx::Function &function,
                         const FunctionSymbols *symbols,
                         const std::map<std::string, AssignmentLines> &assignments)
    : m_program(program)
    , m_function(function)
    , m_scopes(symbols != nullptr ? std::span(symbols->scopes) : std::span<const SourceScope>())
    , m_assignments(assignments)
    , m_flow(ptx::controlFlowOf(function))
    , m_bodyStart(endOfPrologue())
    , m_places(function.instructions.size() + 1)
{
    for (std::uint32_t index = 0; index < function.registers.size(); ++index) {
        m_registers.emplace(function.registers[index].name, index);
    }
    findScopes();
    findLineStarts();
}

/// A scope comes after its parent, so the innermost is the last to claim an instruction.
void FunctionMap::findScopes()
{
    const std::vector<ptx::Instruction> &instructions = m_function.instructions;
    const auto indexAfter = [&](int ptxLine) {
        return std::ranges::upper_bound(instructions, ptxLine, {}, &ptx::Instruction::ptxLine)
               - instructions.begin();
    };
    std::vector<bool> isUsers(m_scopes.size());
    for (std::uint32_t index = 0; index < m_scopes.size(); ++index) {
        const SourceScope &scope = m_scopes[index];
        isUsers[index] = scope.function.empty() ? scope.parent && isUsers[*scope.parent]
                                                : m_program.userFiles.contains(scope.file);
        for (const CodeRange &range :
             isUsers[index] ? std::span(scope.ranges) : std::span<const CodeRange>()) {
            for (auto at = indexAfter(range.begin); at < indexAfter(range.end); ++at) {
                m_places[at].scope = index;
            }
        }
    }
}

/// The prologue has the line of the function's name, and only moves the parameters to their places.
std::uint32_t FunctionMap::endOfPrologue() const
{
    const std::vector<ptx::Instruction> &instructions = m_function.instructions;
    const auto isPrologue = [&](const ptx::Instruction &instruction) {
        const std::string_view opcode = instruction.opcode();
        const bool fillsLocal = opcode == "st" && instruction.operands[0].kind == ptx::Operand::Kind::Register
                                && m_function.registers[instruction.operands[0].index].name == "%SP";
        return instruction.line == instructions.front().line
               && (fillsLocal || opcode == "mov" || opcode == "cvta" || opcode == "cvt"
                   || instruction.spelling.starts_with("ld.param"));
    };
    return std::ranges::find_if_not(instructions, isPrologue) - instructions.begin();
}

void FunctionMap::findLineStarts()
{
    for (std::uint32_t at = m_bodyStart; at < m_function.instructions.size(); ++at) {
        const ptx::BasicBlock &block = m_flow.blocks[m_flow.blockOf[at]];
        const auto comesFromElsewhere = [&](std::uint32_t from) {
            return !continuesLine(at, m_flow.blocks[from].end - 1);
        };
        const bool isNew = at == block.begin ? std::ranges::any_of(block.predecessors, comesFromElsewhere)
                                             : !continuesLine(at, at - 1);
        m_places[at].startsLine =
            m_function.instructions[at].line != ptx::LineId::None && (isNew || at == m_bodyStart);
    }
}

/// Coming back from an inlined call goes on with the line that made it.
bool FunctionMap::continuesLine(std::uint32_t instruction, std::uint32_t predecessor) const
{
    const std::vector<std::uint32_t> calls = inlinedCallsAt(instruction);
    const std::vector<std::uint32_t> earlier = inlinedCallsAt(predecessor);
    const auto [unmatched, deeper] = std::ranges::mismatch(calls, earlier);
    const auto locationAt = [this](std::uint32_t at) {
        return m_program.locationOf(m_function.instructions[at].line);
    };
    const SourceLocation from = deeper != earlier.end() ? callSiteOf(*deeper) : locationAt(predecessor);
    return unmatched == calls.end() && from == locationAt(instruction);
}

SourceLocation FunctionMap::callSiteOf(std::uint32_t scope) const
{
    const auto file = m_program.userFiles.find(m_scopes[scope].callFile);
    return file != m_program.userFiles.end() ? SourceLocation{m_scopes[scope].callLine, file->second}
                                             : SourceLocation();
}

std::vector<std::uint32_t> FunctionMap::inlinedCallsAt(std::uint32_t instruction) const
{
    std::vector<std::uint32_t> calls;
    for (auto scope = scopeAt(instruction); scope; scope = m_scopes[*scope].parent) {
        if (m_scopes[*scope].parent && !m_scopes[*scope].function.empty()) {
            calls.insert(calls.begin(), *scope);
        }
    }
    return calls;
}

/// Those to its name between its declaration and the last line of its scope.
std::vector<SourceLocation> FunctionMap::assignmentsTo(const SourceVariable &variable) const
{
    const auto scope = std::ranges::find_if(m_scopes, [&variable](const SourceScope &one) {
        return std::ranges::any_of(one.variables,
                                   [&variable](const SourceVariable &other) { return &other == &variable; });
    });
    const SourceScope *owner = &*scope;
    while (owner->function.empty() && owner->parent) {
        owner = &m_scopes[*owner->parent];
    }
    const auto file = m_program.userFiles.find(owner->file);
    const auto inFile =
        file != m_program.userFiles.end() ? m_assignments.find(file->second) : m_assignments.end();
    if (inFile == m_assignments.end() || !inFile->second.contains(variable.name)) {
        return {};
    }
    const std::string &header = inFile->first;
    int lastLine = 0;
    for (const ptx::Instruction &instruction : m_function.instructions) {
        const auto holds = [&instruction](const CodeRange &range) {
            return range.holds(instruction.ptxLine);
        };
        if (std::ranges::any_of(scope->ranges, holds)) {
            lastLine = std::max(lastLine, m_program.locationOf(instruction.line).lineIn(header));
        }
    }
    std::vector<SourceLocation> lines;
    for (const int line : inFile->second.at(variable.name)) {
        if (line == 0 || (line >= variable.line && line <= lastLine)) {
            lines.push_back({line, header});
        }
    }
    return lines;
}

const VariableLocation *FunctionMap::locate(const SourceVariable &variable, std::uint32_t instruction) const
{
    if (isInPrologue(instruction) || instruction >= m_function.instructions.size()) {
        return nullptr;
    }
    const auto [known, isNew] = m_locations.try_emplace(&variable);
    if (isNew) {
        known->second = followLocations(variable, assignmentsTo(variable), m_program, m_function, m_flow);
    }
    return known->second[instruction];
}

std::optional<std::uint32_t> FunctionMap::registerNamed(const std::string &name) const
{
    const auto found = m_registers.find(name);
    return found != m_registers.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace warpglass::debug
