#pragma once

#include "core/compile/source/Launches.h"

namespace warpglass::compile {

/// Finds the launch's arguments in its dimensions and in each other, and puts the parameters' names there.
LaunchFormulas formulasOf(const WrittenLaunch &launch, const KernelInfo &kernel);

} // namespace warpglass::compile
