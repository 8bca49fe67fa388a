#pragma once

#include "core/cuda/PrimaryContext.h"

namespace warpglass::cuda {

/// Raises the stack of a context's threads, and puts it back at the end. The context outlives a run, and the
/// next must not pass on a stack that it did not ask for.
class StackLimit
{
public:
    StackLimit(std::shared_ptr<PrimaryContext> context, std::uint32_t bytes);
    StackLimit(const StackLimit &) = delete;
    StackLimit &operator=(const StackLimit &) = delete;
    ~StackLimit();

    /// For each launch, since the end of another module may have lowered it again.
    Result<> raise();

private:
    std::shared_ptr<PrimaryContext> m_context;
    std::uint32_t m_bytes;
    std::optional<std::size_t> m_earlierBytes;
};

} // namespace warpglass::cuda
