#pragma once

#include "core/compile/source/Prepare.h"

/// Joins what the host-code pass knew with what the compiler then found.
namespace warpglass::compile {

/// Adds to the compiler's messages about unknown names what the pass knows about them.
void explainErrors(std::vector<Diagnostic> &diagnostics, const PreparedSource &prepared);

/// The launches of the kernels that were compiled, with arguments that suit their parameters.
std::vector<LaunchSite> matchLaunches(const PreparedSource &prepared, const Compilation &compilation);

} // namespace warpglass::compile
