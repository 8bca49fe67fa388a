#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// What the code says about an access, beyond its kind and its ordering.
struct AccessTraits
{
    bool isForBlock : 1 = false; ///< Its scope is the block.
    bool isReadOnly : 1 = false; ///< It goes through the cache that is not kept coherent.
    bool isMatrix : 1 = false;   ///< The warp meets, and then makes it as one.
    bool isCopy : 1 = false;     ///< It belongs to `cp.async`.
    bool isBarrier : 1 = false;  ///< It is to an mbarrier.
    bool isAsync : 1 = false;    ///< It belongs to a bulk copy or a `wgmma`.

    // These tell what becomes of the value that it reads.
    bool isTested : 1 = false; ///< It may be compared, or decide a branch.
    bool isPolled : 1 = false; ///< It may decide whether a loop goes on.
    bool isData : 1 = false;   ///< It may be stored or go into an address, other than through a comparison.
    bool isGuess : 1 = false;  ///< It may be what a compare-and-swap expects to find.

    bool isFlag() const { return isPolled || !isData; }
};

/// What the memory model needs to know of an instruction.
struct InstructionTraits
{
    AccessTraits access;
    bool isWarpBarrier = false;       ///< Of the warp's collectives, only these order memory.
    bool mayBePartialBarrier = false; ///< One that is given a number of threads.

    // A fence does both, unless it names one.
    bool acquires = false;
    bool releases = false;
};

/// By pc.
std::vector<InstructionTraits> traitsOf(const sim::Kernel &kernel, bool hasClusters);

} // namespace warpglass::analysis
