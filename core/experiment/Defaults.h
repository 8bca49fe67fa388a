#pragma once

#include "core/experiment/Experiment.h"

namespace warpglass::experiment {

/// What stands in for the texts that an experiment leaves out.
enum class Defaults {
    /// The dimensions and scalars of the kernel's launch in the host code, as that would work them out from
    /// the arguments that were given. For the command line.
    LaunchSite,

    /// Those, and then values with which a usual kernel runs: sizes follow the thread total, or the grid
    /// follows the sizes that were given, and buffers follow the sizes. Values that nothing in the source
    /// takes any more are dropped. For the window.
    Working,
};

/// The experiment with its gaps filled, and with at least one launch. Store only the original, and show
/// these texts as placeholders. Experiment::usesDefaults makes it Defaults::Working. Quick enough for the UI
/// thread.
Experiment withDefaults(Experiment experiment, const Compilation &compilation, Defaults defaults);

/// Fails if a grid is left to the host code, which does not tell what grid would cover the sizes.
Result<> checkDefaultGrids(const Experiment &given, const Compilation &compilation, Defaults defaults);

} // namespace warpglass::experiment
