#pragma once

#include "core/compile/source/Prepare.h"

/// Joins what the host-code pass knew with what the compiler then found.
namespace warpglass::compile {

/// Adds what the pass knows about unknown names, its own messages, and which code is the host's.
void addSourceFacts(const PreparedSource &prepared, Compilation &compilation);

/// The launches of the kernels that were compiled, with arguments that suit their parameters.
std::vector<LaunchSite> matchLaunches(const PreparedSource &prepared, const Compilation &compilation);

} // namespace warpglass::compile
