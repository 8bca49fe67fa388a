#pragma once

#include "core/runtime/HandleTable.h"

#include <set>
#include <thread>

namespace warpglass::runtime {

struct MemoryPool
{
};

struct BlasContext
{
    cudaStream_t stream = nullptr;
    int pointerMode = 0;
    int mathMode = 0;

    bool hasScalarsOnDevice() const { return pointerMode != 0; }
};

/// What stands behind the handles of the libraries beside the runtime.
struct LibraryState
{
    HandleTable<cudaMemPool_t, MemoryPool> pools{"memory pool"};
    HandleTable<BlasContext *, BlasContext> blasContexts{"cuBLAS handle"};

    /// Texts that have to last: names of functions, and labels that NVTX has registered.
    std::set<std::string> names;

    /// The stream of each of cuRAND's generators that is to fill device memory.
    std::map<void *, cudaStream_t> deviceGenerators;

    /// NVTX's ranges that each thread has pushed, by their places in the timeline.
    std::map<std::thread::id, std::vector<std::uint64_t>> openRanges;
};

} // namespace warpglass::runtime
