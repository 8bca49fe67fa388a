#pragma once

#include "core/debug/SourceMap.h"
#include "core/debug/WrittenMemory.h"

namespace warpglass::debug {

/// A C expression over the source's variables with their elements and members, and over `threadIdx`,
/// `blockIdx`, `blockDim`, `gridDim`, `warp` and `lane`.
class Condition
{
public:
    static constexpr std::size_t maxBytes = 1024;

    struct Outcome
    {
        LaneMask lanes =
            0; ///< Those of the active ones for which it holds, or else for which it cannot be told.
        std::string obstacle; ///< Why it cannot be told: "`sum` has no value here".
    };

    /// An empty text always holds. Fails if it names something that the source has nowhere.
    static Result<Condition> parse(const std::string &text, const SourceSymbols &symbols);

    /// Before the instruction that `op` announces.
    Outcome test(const SourceMap &source, const WrittenMemory &written, const Context &context,
                 const Op &op) const;

private:
    struct State;
    std::shared_ptr<const State> m_state;
};

} // namespace warpglass::debug
