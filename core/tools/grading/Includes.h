#pragma once

#include <string>
#include <vector>

namespace warpglass::tools {

/// A place where a source asks for a file.
struct IncludeMention
{
    std::string name; ///< Empty if it is not written out, as when a macro gives it.
    bool isQuoted = false;
    int line = 0;
};

/// Everything that a compiler might take for an #include, or for another way to name a file. It errs towards
/// too many: it follows no #if, and looks inside block comments and raw strings too.
std::vector<IncludeMention> includesIn(std::string_view source);

} // namespace warpglass::tools
