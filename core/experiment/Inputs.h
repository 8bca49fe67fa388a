#pragma once

#include "core/data/values/ValueWriter.h"
#include "core/experiment/Experiment.h"
#include "core/experiment/FillCache.h"

namespace warpglass::experiment {

/// A variable's values that its text does not reach are zero, as all are if the text is empty.
enum class InputUse { Buffer, Variable };

/// A finished input: filled, edited, shaped and named. `type` is that of a buffer's elements, or of all of a
/// variable. What is made is kept in the cache, under names that begin with the input's own and a space.
Result<Buffer> inputFor(InputUse use, const std::string &text, const Type &type, const ValueContext &context,
                        const Experiment &experiment, FillCache &cache);

} // namespace warpglass::experiment
