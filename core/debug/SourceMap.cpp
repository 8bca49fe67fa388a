#include "core/debug/SourceMap.h"

#include <ranges>

namespace warpglass::debug {

std::string SourceFrame::name() const
{
    return map->scopes().empty() ? ptx::plainName(map->function().name) : map->scopes()[scope].function;
}

SourceMap::SourceMap(const ptx::Program &program, SourceSymbols symbols)
    : m_program(program)
    , m_symbols(std::move(symbols))
{
    std::map<std::string_view, const FunctionSymbols *> bySymbol;
    for (const FunctionSymbols &function : m_symbols.functions) {
        bySymbol[function.symbol] = &function;
    }
    m_functions.reserve(program.functions.size());
    for (const ptx::Function &function : program.functions) {
        const FunctionMap &map =
            m_functions.emplace_back(program, function, bySymbol[function.name], m_symbols.assignments);
        for (std::uint32_t at = 0; at < function.instructions.size(); ++at) {
            if (map.startsLine(at)) {
                const LineId line = function.instructions[at].line;
                m_linesWithCode.emplace(program.locationOf(line), line);
            }
        }
    }
}

std::optional<LineId> SourceMap::lineStartedBy(const Context &context, const Op &op) const
{
    const sim::OpOrigin &origin = context.kernel->origins[context.pcOf(op)];
    const FunctionMap &map = m_functions[context.kernel->routines[origin.routine].function];
    return map.startsLine(origin.instruction) ? std::optional<LineId>(origin.line) : std::nullopt;
}

bool SourceMap::isBeforeFirstLine(const sim::Kernel &kernel, std::uint32_t pc) const
{
    const sim::OpOrigin &origin = kernel.origins[pc];
    return origin.routine + 1 == kernel.routines.size()
           && m_functions[kernel.routines.back().function].isInPrologue(origin.instruction);
}

std::optional<LineId> SourceMap::lineWithCode(const SourceLocation &location) const
{
    const auto found = m_linesWithCode.lower_bound(location);
    const bool isInFile = found != m_linesWithCode.end() && found->first.header == location.header;
    return isInFile ? std::optional(found->second) : std::nullopt;
}

std::vector<SourceFrame> SourceMap::framesOf(const Context &context, unsigned lane, std::uint32_t pc) const
{
    const sim::Kernel &kernel = *context.kernel;
    std::vector<SourceFrame> frames;
    for (const sim::Activation &activation :
         sim::callStack(kernel, *context.block, threadOf(context, lane), pc)) {
        const sim::OpOrigin &origin = kernel.origins[activation.pc];
        const sim::Routine &routine = kernel.routines[origin.routine];
        const FunctionMap &map = m_functions[routine.function];
        if (origin.line == LineId::None) {
            continue;
        }
        SourceFrame frame{&map, &routine, activation, origin.instruction, 0, locationOf(origin.line)};
        const std::vector<std::uint32_t> calls = map.inlinedCallsAt(origin.instruction);
        for (const std::uint32_t scope : calls | std::views::reverse) {
            frames.emplace_back(frame).scope = scope;
            frame.location = map.callSiteOf(scope);
        }
        frames.push_back(std::move(frame));
    }
    // The toolkit's functions may lie between the user's.
    std::erase_if(frames, [](const SourceFrame &frame) { return !frame.location; });
    return frames;
}

} // namespace warpglass::debug
