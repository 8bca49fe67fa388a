#pragma once

#include "core/data/values/ValueWriter.h"
#include "core/experiment/Experiment.h"
#include "core/experiment/FillCache.h"

/// The finished input of a buffer or variable: filled, edited, shaped and named. What is made is kept in the
/// cache, under names that begin with the input's own and a space.
namespace warpglass::experiment {

Result<Buffer> bufferInput(const std::string &text, const Type &element, const ValueContext &context,
                           const Experiment &experiment, FillCache &cache);

/// Values that the text does not reach are zero. An empty text gives only zeros.
Result<Buffer> variableInput(const std::string &text, const Type &type, const ValueContext &context,
                             const Experiment &experiment, FillCache &cache);

} // namespace warpglass::experiment
