#pragma once

#include "core/program/HostLines.h"
#include "core/runtime/CallText.h"

#include <unordered_map>
#include <unordered_set>

namespace warpglass::runtime {

/// A place in the user's host code that calls CUDA, directly or through a header such as Thrust's.
struct HostCall
{
    std::string function;
    std::string kernel; ///< Of a launch.
    SourceLocation location;
    CallText text; ///< Has no arguments unless the user's line names the function itself.

    /// As it is written. Empty if that is unknown.
    std::string argument(std::size_t place) const
    {
        return place < text.arguments.size() ? text.arguments[place] : "";
    }

    /// "The launch of twice", or "cudaMemcpy".
    std::string subject() const { return kernel.empty() ? function : "The launch of " + kernel; }
    /// "the launch of twice at line 7 of main.cu", or "cudaMemcpy at line 9 of main.cu".
    std::string title() const;
};

/// Tells from the stack which of the user's lines is running.
class HostCalls
{
public:
    explicit HostCalls(const protocol::RunSettings &settings)
        : m_lines(settings)
        , m_mainSource(settings.mainSource)
    {}

    /// The host's side of a kernel has the kernel's own line, which is not where it is launched.
    void skipFunction(const void *function)
    {
        m_skippedFunctions.insert(reinterpret_cast<std::uint64_t>(function));
    }

    /// It lasts as long as this object, and is the same for each call from one place. Both names must last
    /// too.
    const HostCall &current(const char *function, const std::string *kernel = nullptr);

    /// The innermost of the user's lines.
    SourceLocation currentLine() { return locationOf(usersInstruction()); }

private:
    std::uint64_t usersInstruction();
    const SourceLocation &locationOf(std::uint64_t instruction);
    CallText textOf(HostCall &call);

    program::HostLines m_lines;
    std::string m_mainSource;
    std::unordered_set<std::uint64_t> m_skippedFunctions;
    std::unordered_map<std::uint64_t, SourceLocation> m_locations; ///< By instruction.
    std::map<std::tuple<std::uint64_t, const char *, const std::string *>, HostCall> m_calls;
    std::map<std::pair<SourceLocation, std::string>, std::size_t> m_callsInLines;
    std::map<std::string, std::string> m_sources;
};

} // namespace warpglass::runtime
