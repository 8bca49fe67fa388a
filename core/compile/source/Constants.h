#pragma once

#include "core/compile/source/Lexer.h"
#include "core/compile/source/Term.h"

#include <functional>

/// Constant expressions of C++, for `#if` and for what host code passes to its launches.
///
/// The arithmetic is that of core/formula, but the parser is apart, since its job is another: it takes C++
/// tokens after macro expansion, with casts and operators on bits, and where it meets what it does not know
/// it goes on with an unknown value. A formula is the user's own text, and is refused with a reason.
namespace warpglass::compile {

/// Gives the term that a name such as `n` or `block.x` stands for, which is never null.
using TermLookup = std::function<TermPtr(const std::string &name)>;

/// Evaluates C++ arithmetic with casts, `sizeof` of built-in types and a few functions such as `ceil`. If the
/// expression holds anything else, the term has no number, but as much of the way to it as can be told.
TermPtr termOf(Tokens expression, const TermLookup &lookup);

/// A cast to the type that these words spell, or an assignment to a variable of it.
TermPtr converted(Term::Form form, TermPtr operand, Tokens type);

/// That of a binary operator, where higher ones bind tighter. 0 for anything else.
int precedenceOf(std::string_view sign);

/// Whether termOf() knows a function. Formulas have each of them too.
bool isKnownFunction(std::string_view name);

/// The number as a variable of the type that these words spell would hold it.
Number converted(Number number, Tokens type);

/// Whether a word can be part of the name of a type that needs no declaration: `unsigned`, `float4`,
/// `size_t`.
bool isBuiltInType(const Token &word);

} // namespace warpglass::compile
