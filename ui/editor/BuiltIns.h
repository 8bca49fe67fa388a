#pragma once

#include <span>
#include <string_view>

namespace warpglass::ui {

/// A word that CUDA or its runtime adds to C++.
struct BuiltIn
{
    std::string_view declaration; ///< "int __popc(unsigned x)", or just the word if it is no function.
    std::string_view summary;     ///< A sentence on what it is.
    std::string_view advice;      ///< And one on what to know of it.

    std::string_view name() const;
    bool isFunction() const { return declaration.ends_with(')'); }
};

std::span<const BuiltIn> builtIns();

/// Null if there is none of that name.
const BuiltIn *findBuiltIn(std::string_view name);

} // namespace warpglass::ui
