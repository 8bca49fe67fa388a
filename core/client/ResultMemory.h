#pragma once

#include "core/platform/SharedMemory.h"

#include <vector>

namespace warpglass::client {

/// Lends large results the memory of earlier ones that nobody holds any more. The system clears fresh pages
/// several times slower than a GPU fills them.
class ResultMemory
{
public:
    /// Memory with unspecified contents.
    Result<std::shared_ptr<platform::SharedMemory>> take(std::size_t bytes);

    /// Lets go of what neither this job nor the one before it took.
    void endJob();

private:
    struct Block
    {
        std::shared_ptr<platform::SharedMemory> memory;
        std::uint64_t lastJob = 0;
    };

    std::vector<Block> m_blocks;
    std::uint64_t m_job = 0;
};

} // namespace warpglass::client
