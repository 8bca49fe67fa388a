#pragma once

#include "core/model/Type.h"

#include <map>
#include <optional>

/// What the DWARF in a `-G` build's PTX says about the source. Places in the code are lines of the PTX text.
namespace warpglass {

/// The instructions after line `begin` and before line `end`.
struct CodeRange
{
    int begin = 0;
    int end = 0;

    bool holds(int ptxLine) const { return begin < ptxLine && ptxLine < end; }
};

struct VariableLocation
{
    enum class Kind {
        Unknown,
        Register, ///< The register `name` holds the value.
        Pointee,  ///< The register `name` holds an address, to which `number` is added.
        Memory,   ///< The value is `number` bytes into the PTX variable `name`.
        Constant, ///< `number` has the value's bits.
    };

    Kind kind = Kind::Unknown;
    std::string name;
    std::int64_t number = 0;
    std::optional<CodeRange> range; ///< Empty if it is the variable's only location.
};

struct SourceVariable
{
    std::string name;
    Type type;
    int line = 0; ///< Of its declaration.
    bool isParameter = false;
    std::vector<VariableLocation> locations;
};

/// A function, an inlined call, or a pair of braces.
struct SourceScope
{
    std::optional<std::uint32_t> parent; ///< It comes earlier in the list.
    std::string function;                ///< Empty for braces.
    std::uint32_t file = 0;              ///< The function's, as numbered by `.file`.
    std::uint32_t callFile = 0;          ///< With the line, the place of an inlined call.
    int callLine = 0;
    std::vector<CodeRange> ranges;
    std::vector<SourceVariable> variables;
};

struct FunctionSymbols
{
    std::string symbol;
    std::vector<SourceScope> scopes; ///< The function's own is the first.
};

struct SharedSymbol
{
    std::string function; ///< The symbol of the function that declares it, if one does.
    std::string name;
    Type type; ///< An `extern` array has length 0.
};

/// For each name, the line of every place where the source may give a variable of that name a value. What
/// a macro may assign has line 0, since that happens wherever the macro is used.
using AssignmentLines = std::map<std::string, std::vector<int>>;

struct SourceSymbols
{
    std::vector<FunctionSymbols> functions;
    std::vector<SharedSymbol> shared;
    std::map<std::string, AssignmentLines> assignments; ///< By SourceLocation::header.
};

} // namespace warpglass
