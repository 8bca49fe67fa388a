#pragma once

#include "core/compile/source/Headers.h"
#include "core/compile/source/Outline.h"

namespace warpglass::compile {

/// What becomes of a token.
enum class TokenAction : std::uint8_t {
    Compiled,
    Host,   ///< It is left out, because it is host code or only host code uses it.
    Unused, ///< It is left out, but is device code that nothing uses yet.
};

struct DeviceSelection
{
    std::vector<TokenAction> actions; ///< For each token of the unit.
    Names used;                       ///< The words of the compiled code.
    Names standIns;                   ///< The stand-in headers that declare what it uses.
    Names hostFunctions;              ///< Of the user's, left out.
    Names hostVariables;
    Names declared;                                  ///< All that the user declares at namespace scope.
    std::vector<const Declaration *> missingMembers; ///< Left out of types of which device code has objects.
    bool isProgram = false;                          ///< The source itself defines a host function.
};

/// Chooses the device code and all that it names. `wanted` are more words that have to keep their meaning.
DeviceSelection selectDeviceCode(const TranslationUnit &unit, const Outline &outline, Tokens wanted,
                                 const Names &omittedKernels);

} // namespace warpglass::compile
