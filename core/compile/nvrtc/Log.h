#pragma once

#include "core/compile/nvrtc/Nvrtc.h"

#include <map>

namespace warpglass::compile {

/// The messages of a build's log. One from inside a header is put on the user's line that instantiated the
/// template, if there is one. Warnings about the toolkit's own code are left out.
std::vector<Diagnostic> readDiagnostics(std::string_view log, const BuildInput &input);

/// The same for a build that failed. There is an error among them, if only the log itself.
std::vector<Diagnostic> readFailure(std::string_view log, const BuildInput &input);

/// All messages of a log, with none left out or moved, and without their details.
std::vector<Diagnostic> readAllDiagnostics(std::string_view log);

/// Whether a build came as far as `ptxas`, so that its source is valid C++.
bool reachedAssembler(std::string_view log);

/// What `ptxas -v` says that a kernel needs.
struct PtxasResources
{
    std::uint32_t registers = 0;
    std::uint32_t sharedBytes = 0;
    std::uint32_t localBytes = 0;
    std::uint32_t spillStoreBytes = 0;
    std::uint32_t spillLoadBytes = 0;
    std::uint32_t barriers = 0;
    std::uint32_t cumulativeStackBytes = 0; ///< With those of its calls that can be foreseen.
    std::map<std::string, std::uint32_t> calleeFrameBytes;
};

/// By the kernel's symbol.
std::map<std::string, PtxasResources> readResources(std::string_view log);

/// Whether a path is that of the source or of a header of the user's. The stand-ins' names are relative.
bool isUsersFile(std::string_view path, const BuildInput &input);

} // namespace warpglass::compile
