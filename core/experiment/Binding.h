#pragma once

#include "core/base/Progress.h"
#include "core/data/tables/TableReading.h"
#include "core/experiment/Experiment.h"
#include "core/model/Job.h"

namespace warpglass::experiment {

class FillCache;

/// What is wrong with one value.
struct ArgumentProblem
{
    std::string name; ///< The parameter, buffer or variable. Empty if it is about the launch as a whole.
    Error error;
    std::size_t launch = 0; ///< The launch that it came up in.
};

/// An experiment's texts, turned into typed bytes for one compilation and one device.
struct Binding
{
    /// Ready to run if there are no problems. Otherwise it still has the buffers that could be made.
    /// All of the source's variables are among the buffers, after the allocations.
    Job job;
    std::vector<ArgumentProblem> problems;
    std::vector<TableReading> tables; ///< How each table among the values was read.
};

/// What to do about the buffers once an argument or a launch has a problem.
enum class AfterProblem { FillTheRest, FillNothing };

/// Reads files and fills buffers, so keep it off the UI thread. An argument that no parameter takes is a
/// problem, and so is a parameter with no argument: see withDefaults().
Binding bindExperiment(const Experiment &experiment, const Compilation &compilation, const DeviceInfo &device,
                       FillCache &cache, const Progress &progress = {},
                       AfterProblem afterProblem = AfterProblem::FillTheRest);

/// The numbers that a launch's formulas give, whatever a device's limits. Quick enough for the UI thread.
Result<LaunchShape> evaluateShape(const Experiment &experiment, const Launch &launch,
                                  const KernelInfo *kernel = nullptr);

} // namespace warpglass::experiment
