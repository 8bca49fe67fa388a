#pragma once

#include "core/model/Signature.h"

namespace warpglass::compile {

/// Demangles every '_Z..' in a message.
std::string withQuotedSymbolsDemangled(std::string message);

struct FunctionName
{
    std::string name;       ///< "physics::drift", "scale<float>".
    std::string parameters; ///< "(int*, float)". Empty if the function is extern "C".
};

/// The name of a function that returns void.
FunctionName kernelNameOf(std::string_view symbol);

/// Names each by its symbol. Overloads are told apart by their parameters.
void nameKernels(std::vector<KernelInfo> &kernels);

} // namespace warpglass::compile
