#pragma once

#include "core/model/debug/Symbols.h"
#include "core/ptx/ControlFlow.h"

namespace warpglass::debug {

/// Ties one function's instructions to the source: its lines, its scopes, and where its variables are.
class FunctionMap
{
public:
    /// All must outlive the map. `symbols` is null for a function that DWARF does not describe.
    FunctionMap(const ptx::Program &program, const ptx::Function &function, const FunctionSymbols *symbols,
                const std::map<std::string, AssignmentLines> &assignments);

    const ptx::Function &function() const { return m_function; }
    std::span<const SourceScope> scopes() const { return m_scopes; }

    bool isInPrologue(std::uint32_t instruction) const { return instruction < m_bodyStart; }

    /// Control comes to it from another line, so a step by line stops before it.
    bool startsLine(std::uint32_t instruction) const { return m_places[instruction].startsLine; }

    /// The innermost scope, leaving out what was inlined from the toolkit's headers.
    std::optional<std::uint32_t> scopeAt(std::uint32_t instruction) const
    {
        return m_places[instruction].scope;
    }

    /// The scopes of the user's functions that were inlined there, outermost first.
    std::vector<std::uint32_t> inlinedCallsAt(std::uint32_t instruction) const;

    /// Where the call of an inlined scope stands. Unknown if that is in the toolkit's headers.
    SourceLocation callSiteOf(std::uint32_t scope) const;

    /// Where the variable is just before an instruction, however control came there. Null if it has no value
    /// yet, or if that cannot be told.
    const VariableLocation *locate(const SourceVariable &variable, std::uint32_t instruction) const;

    std::optional<std::uint32_t> registerNamed(const std::string &name) const;

private:
    struct Place
    {
        std::optional<std::uint32_t> scope;
        bool startsLine = false;
    };

    void findScopes();
    std::uint32_t endOfPrologue() const;
    std::vector<SourceLocation> assignmentsTo(const SourceVariable &variable) const;
    void findLineStarts();
    bool continuesLine(std::uint32_t instruction, std::uint32_t predecessor) const;

    const ptx::Program &m_program;
    const ptx::Function &m_function;
    std::span<const SourceScope> m_scopes;
    const std::map<std::string, AssignmentLines> &m_assignments;
    ptx::ControlFlow m_flow;
    std::uint32_t m_bodyStart = 0;
    std::vector<Place> m_places; ///< For each instruction, and for the end.
    std::map<std::string, std::uint32_t> m_registers;
    mutable std::map<const SourceVariable *, std::vector<const VariableLocation *>> m_locations;
};

} // namespace warpglass::debug
