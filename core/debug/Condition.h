#pragma once

#include "core/debug/PreparedJob.h"

namespace warpglass::debug {

/// A C expression over `threadIdx`, `blockIdx`, `blockDim`, `gridDim`, `warp` and `lane`, in whole numbers.
class Condition
{
public:
    static constexpr std::size_t maxBytes = 1024;

    /// An empty text always holds.
    static Result<Condition> parse(const std::string &text);

    /// Those of the active lanes for which it holds.
    LaneMask lanesOf(const Context &context) const;

private:
    struct State;
    std::shared_ptr<State> m_state;
};

} // namespace warpglass::debug
