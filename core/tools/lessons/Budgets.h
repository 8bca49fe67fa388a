#pragma once

#include "core/experiment/RunRecord.h"
#include "core/tools/lessons/Assessment.h"
#include "core/tools/lessons/Lesson.h"

#include <limits>

namespace warpglass::tools {

/// A budget in the numbers of one case.
struct BudgetBounds
{
    Budget budget;
    double least = 0;
    double most = std::numeric_limits<double>::infinity();
};

/// `solved` is the solution's profiled run of `experiment`.
Result<BudgetBounds> allowanceFor(const Budget &budget, const experiment::Experiment &experiment,
                                  const experiment::RunRecord &solved);

/// Holds a profiled run against it. One that spends too much is told the line that spent most.
Assessment assessSpending(const BudgetBounds &allowance, const experiment::RunRecord &run);

} // namespace warpglass::tools
