#pragma once

#include "core/compile/source/Prepare.h"

#include <functional>
#include <map>

/// A module is built as a whole, so one kernel that the target cannot have would stop all the others.
namespace warpglass::compile {

/// The compiler's message, by the kernel's name without scopes or template arguments.
using OmittedKernels = std::map<std::string, std::string, std::less<>>;

/// Builds the source with the bodies of these kernels left out, and returns the first error if there is one.
using TrialBuild = std::function<std::optional<std::string>(const Names &omitted)>;

/// Finds, by halving, those of the kernels that do not build. Empty if none or all of them are to blame.
OmittedKernels findOmissions(const std::vector<std::string> &kernels, const TrialBuild &build);

/// Sets KernelInfo::whyOmitted, with this code, and adds a warning for each.
void markOmitted(const OmittedKernels &omissions, ErrorCode code, Compilation &compilation);

} // namespace warpglass::compile
