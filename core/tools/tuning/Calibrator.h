#pragma once

#include "core/experiment/Runner.h"
#include "core/model/DeviceTest.h"

namespace warpglass::tools {

/// The time of an experiment's launches with a cold L2, in milliseconds.
using ExperimentTimer = std::function<Result<double>(const experiment::Experiment &)>;

/// Works a GPU's costs out from the times of resources/calibration/microbenchmarks.cu, and from its device
/// test.
Result<Calibration> calibrateWith(const DeviceInfo &gpu, const ExperimentTimer &timer, const DeviceTest &test,
                                  const Progress &progress = {});

/// Does that on the GPU itself, in some ten seconds. Waits for each step: see Runner::perform().
Result<GpuProfile> calibrate(const DeviceInfo &gpu, client::Client &client, experiment::FillCache &fills,
                             const Progress &progress);

} // namespace warpglass::tools
