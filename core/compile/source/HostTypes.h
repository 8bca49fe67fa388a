#pragma once

#include "core/compile/source/Headers.h"
#include "core/compile/source/Outline.h"

namespace warpglass::compile {

/// Whether the word at `at` follows `std::`, and not libcu++'s `cuda::std::`.
bool isQualifiedByStd(Tokens tokens, std::size_t at);

/// Whether they name a part of the standard library, of Thrust or of PyTorch that device code cannot have.
bool namesHostLibrary(Tokens tokens);

/// Knows the types that NVRTC has no definition of, such as `std::vector` and the user's aliases for it.
class HostTypes
{
public:
    explicit HostTypes(const Outline &outline);

    /// The data members and aliases of a class that could not be compiled, because they are of such a type.
    std::vector<const Declaration *> membersOfHostTypeIn(const Declaration &type) const;

private:
    bool isOfHostType(const Declaration &declaration, const Names &memberAliases) const;

    Names m_declared; ///< The user's own types.
    Names m_aliases;
};

} // namespace warpglass::compile
