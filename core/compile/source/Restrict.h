#pragma once

#include "core/compile/source/Outline.h"
#include "core/model/Compilation.h"

#include <map>
#include <set>

/// Which parameters are `__restrict__`. Neither PTX nor NVRTC's DWARF says, so it is read from the source.
namespace warpglass::compile {

/// The names of such parameters, by the kernel's name without template arguments. Overloads must agree.
using RestrictParameters = std::map<std::string, std::set<std::string>>;

RestrictParameters findRestrictParameters(const Outline &outline);

/// Sets FunctionVariables::pointers in the debug image, if there is one.
void declarePointers(const RestrictParameters &restricted, Compilation &compilation);

} // namespace warpglass::compile
