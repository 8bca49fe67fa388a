#pragma once

#include "core/platform/program/StackTrace.h"
#include "core/protocol/ProgramMessages.h"

#include <map>

namespace warpglass::program {

/// Whether a source is the user's: neither NVIDIA's nor the system's, nor one that nvcc or Warpglass wrote.
bool isUsersFile(std::string_view path, const protocol::ToolkitSetup &toolkit);

/// Finds the user's lines of host code, in the DWARF of programs and libraries.
class HostLines
{
public:
    explicit HostLines(const protocol::RunSettings &settings);
    ~HostLines();

    /// Code that was inlined from a header counts as the line that called it. Unknown if no line of the
    /// user's led to the instruction.
    SourceLocation locationOf(const platform::CodeAddress &address);

private:
    class DebugFile;

    protocol::ToolkitSetup m_toolkit;
    std::string m_mainSource;
    std::map<std::string, std::unique_ptr<DebugFile>> m_files;
};

} // namespace warpglass::program
