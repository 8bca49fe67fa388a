#pragma once

#include "core/compile/reflect/PtxSummary.h"

#include <map>

namespace warpglass::compile {

/// All that is learnt from a `-G` build. The bodies of kernels have no bearing on it.
struct Signatures
{
    std::map<std::string, std::vector<Parameter>> parameters; ///< By the kernel's symbol.
    std::vector<VariableInfo> variables;                      ///< The user's, in order.

    /// Whether these are of a module with just such kernels and variables.
    bool describe(const PtxSummary &summary) const;
};

/// Reads the cubin that `debugInput` gave. It may build again, to learn the members of structs.
Signatures readSignatures(const Nvrtc &nvrtc, BuildInput debugInput, std::vector<std::byte> cubin,
                          const PtxSummary &summary);

/// Fills in a compilation's code, kernels and variables. The signatures must describe the summary.
void reflect(BuildOutput product, PtxSummary summary, const Signatures &signatures, Compilation &compilation);

} // namespace warpglass::compile
