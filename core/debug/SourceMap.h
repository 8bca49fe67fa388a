#pragma once

#include "core/debug/FunctionMap.h"
#include "core/debug/PreparedJob.h"
#include "core/sim/run/CallStack.h"

namespace warpglass::debug {

/// A call of one of the user's functions, real or inlined, that a thread has not left.
struct SourceFrame
{
    const FunctionMap *map = nullptr;
    const sim::Routine *routine = nullptr;
    sim::Activation activation;
    std::uint32_t instruction = 0; ///< The next to run, or the call in progress.
    std::uint32_t scope = 0;       ///< That of the function, among the map's.
    SourceLocation location;

    std::string name() const;
};

/// Ties a module's code to the user's source. Code from the toolkit's headers counts as part of the line that
/// called it.
class SourceMap
{
public:
    /// The program must outlive the map.
    SourceMap(const ptx::Program &program, SourceSymbols symbols);

    const SourceSymbols &symbols() const { return m_symbols; }
    const SourceLocation &locationOf(LineId line) const { return m_program.locationOf(line); }

    /// For the op that announces an instruction: the line, if the instruction is where that begins.
    std::optional<LineId> lineStartedBy(const Context &context, const Op &op) const;

    /// Whether the op is in the prologue of the kernel itself.
    bool isBeforeFirstLine(const sim::Kernel &kernel, std::uint32_t pc) const;

    /// The first line of a file, from `location` on, at which a step can stop.
    std::optional<LineId> lineWithCode(const SourceLocation &location) const;

    /// Of one lane of the context's warp, innermost first.
    std::vector<SourceFrame> framesOf(const Context &context, unsigned lane, std::uint32_t pc) const;

private:
    const ptx::Program &m_program;
    SourceSymbols m_symbols;
    std::vector<FunctionMap> m_functions; ///< By Program::functions.
    std::map<SourceLocation, LineId> m_linesWithCode;
};

} // namespace warpglass::debug
