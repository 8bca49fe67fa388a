#pragma once

#include "core/model/debug/Symbols.h"
#include "core/ptx/ControlFlow.h"

namespace warpglass::debug {

/// For each of a function's instructions, where a variable is just before it, or null.
///
/// NVRTC's location lists follow the text, not the flow of control: a range goes on into the other arm of a
/// branch, where its register was never written. So only the start of a range is believed, as the moment at
/// which the variable moves there. A location holds at an instruction if it does on every path to it.
///
/// Even a `-G` build drops an assignment whose value is never used, and the list does not tell. So if one of
/// the source's `assignmentLines` has left no trace, a location holds only while the code will still read it.
std::vector<const VariableLocation *>
followLocations(const SourceVariable &variable, std::vector<SourceLocation> assignmentLines,
                const ptx::Program &program, const ptx::Function &function, const ptx::ControlFlow &flow);

} // namespace warpglass::debug
