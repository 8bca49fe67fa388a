#pragma once

#include "core/compile/source/Headers.h"
#include "core/compile/source/Launches.h"
#include "core/compile/source/Restrict.h"

#include <set>

/// The host-code pass. It preprocesses a source with the user's headers (TranslationUnit), splits it into
/// declarations (Outline), chooses the device code (DeviceSelection), and turns the rest into spaces
/// (Rewrite).
namespace warpglass::compile {

struct PreparedSource
{
    std::vector<SourceFile> files; ///< The source, and then the user's headers. Empty if it was refused.
    std::vector<SourceFile> filesWithEmptyKernels; ///< Enough to learn the signatures from.
    std::vector<std::string> standIns;             ///< To be included before the source.
    std::vector<std::string> heavyHeaders; ///< Worth precompiling, and safe to include before the source.
    std::vector<Diagnostic> diagnostics;
    std::vector<TextRange> hostCode;
    bool definesMain = false;
    std::vector<std::string> kernels; ///< Their names without scopes, each once.
    std::vector<KernelTemplate> templates;
    std::vector<WrittenLaunch> launches;
    std::vector<std::string> launchedInstances; ///< The template-ids that launch sites resolve to.
    RestrictParameters restrictParameters;

    // What helps to explain an error.
    std::set<std::string, std::less<>> hostFunctions;
    std::set<std::string, std::less<>> hostVariables;
    std::vector<std::string> missingHeaders;
    std::vector<Diagnostic> toolkitIncludes;           ///< Their places, with the headers' names as messages.
    std::set<std::string, std::less<>> programGlobals; ///< Empty unless the source has host functions.

    /// Whether it includes a header of CUDA's, or may name a type or a macro of the runtime.
    bool mayUseToolkit() const;
};

/// `kernelNames` may name types and constants, which are then kept. The bodies of `omittedKernels` are
/// left out, with all that only they use.
PreparedSource prepare(const SourceFile &source, const PreprocessorEnvironment &environment,
                       const std::vector<std::string> &kernelNames, const Names &omittedKernels = {});

} // namespace warpglass::compile
