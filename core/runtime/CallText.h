#pragma once

#include <string>
#include <vector>

/// Reads a call out of the user's source, for the names of variables. Host code's DWARF could not tell which
/// variable an argument came from.
namespace warpglass::runtime {

struct CallText
{
    std::vector<std::string> arguments;
    bool isTested = false; ///< It stands in the condition of an `if`, a `while` or an `assert`.
};

/// The calls of a function that cover a line, in order. The function ">>>" stands for a launch.
std::vector<CallText> callsAtLine(std::string_view source, int line, std::string_view function);

/// "d_x" for "(void **)&d_x". Empty if it is too long to serve as a name.
std::string variableIn(std::string_view argument);

} // namespace warpglass::runtime
