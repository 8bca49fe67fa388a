#pragma once

#include "core/ptx/Declarations.h"
#include "core/ptx/SourceLines.h"

namespace warpglass::ptx {

/// What is known so far of the module that is being read.
struct ModuleScope
{
    Program program;
    SymbolTable symbols;
    SourceLines lines;
};

/// Reads `{ .. }` into a function whose head has been read.
void parseBody(PtxLexer &lexer, ModuleScope &module, std::uint32_t function, SymbolTable parameters);

} // namespace warpglass::ptx
