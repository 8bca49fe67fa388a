#pragma once

#include "core/data/values/ValueWriter.h"
#include "core/experiment/Experiment.h"
#include "core/experiment/FillCache.h"

namespace warpglass::experiment {

/// Makes the finished input of a buffer or variable: filled, edited, shaped and named. It keeps what it
/// makes in the cache, under names that begin with the input's own and a space.
class InputMaker
{
public:
    InputMaker(const Experiment &experiment, FillCache &cache);

    Result<Buffer> buffer(const std::string &text, const Type &element, const ValueContext &context);

    /// Values that the text does not reach are zero. An empty text gives only zeros.
    Result<Buffer> variable(const std::string &text, const Type &type, const ValueContext &context);

private:
    using Make = std::function<Result<Buffer>(const ValueContext &)>;

    /// Tells the context of the buffer's tables, even if it was made earlier.
    Result<Buffer> cached(std::string_view step, const std::string &recipe, const Type &element,
                          const ValueContext &context, const Make &make);
    Result<Buffer> edited(Buffer buffer, const std::string &recipe, const ValueContext &context);
    Result<Buffer> shaped(Buffer buffer, const ValueContext &context) const;

    const Experiment &m_experiment;
    FillCache &m_cache;
};

} // namespace warpglass::experiment
