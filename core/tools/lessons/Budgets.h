#pragma once

#include "core/experiment/RunRecord.h"
#include "core/tools/lessons/Assessment.h"
#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// `solved` is the solution's profiled run of `experiment`.
Result<BudgetBounds> allowanceFor(const Budget &budget, const experiment::Experiment &experiment,
                                  const experiment::RunRecord &solved);

/// Holds a profiled run against it. One that spends too much is told the line that spent most.
Assessment assessSpending(const Budget &budget, const BudgetBounds &allowance,
                          const experiment::RunRecord &run);

} // namespace warpglass::tools
