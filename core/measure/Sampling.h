#pragma once

#include "core/base/Error.h"
#include "core/model/Timing.h"

#include <functional>
#include <stop_token>

namespace warpglass::measure {

/// Takes one sample, in milliseconds.
using TakeSample = std::function<Result<double>()>;

/// Seconds since any fixed moment.
using ReadClock = std::function<double()>;

double steadySeconds();

/// Warms up, and then samples until the median is as sure as the plan asks, or its time is up.
Result<Samples> sampleUntilSettled(const TimingPlan &plan, const TakeSample &take,
                                   const std::stop_token &halt, const ReadClock &clock = steadySeconds);

} // namespace warpglass::measure
