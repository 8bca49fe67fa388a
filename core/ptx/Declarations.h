#pragma once

#include "core/ptx/PtxLexer.h"

#include <unordered_map>

namespace warpglass::ptx {

/// What names stand for. The keys point into the PTX text.
using SymbolTable = std::unordered_map<std::string_view, Operand>;

/// The state space that the next token names, if it does.
std::optional<StateSpace> spaceAt(const PtxLexer &lexer);

/// Reads `.shared .align 4 .b8 a[16], b[8] = {..}` up to its semicolon, adds the variables to the
/// program and their names to `scope`. Initial values may name what is in `scope` or in `module`.
void parseVariables(PtxLexer &lexer, Program &program, SymbolTable &scope, const SymbolTable &module,
                    bool external);

/// Reads `(.param .u32 a, ..)` if it is there, and returns the new variables.
std::vector<std::uint32_t> parseParameters(PtxLexer &lexer, Program &program, SymbolTable &scope);

} // namespace warpglass::ptx
