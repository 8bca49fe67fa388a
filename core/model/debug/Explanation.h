#pragma once

#include "core/model/Finding.h"

#include <cstddef>
#include <vector>

namespace warpglass {

/// One element of a buffer, a variable or a shared array.
struct NamedElement
{
    std::string buffer;
    std::uint64_t index = 0; ///< Flat.

    auto operator<=>(const NamedElement &) const = default;
};

/// Who wrote one element of a run's results, and from what.
struct Explanation
{
    static constexpr std::size_t maxWrites = 1000;
    static constexpr std::size_t maxReads = 100'000;

    struct Write
    {
        ThreadCoordinates thread;
        SourceLocation location;
        LaunchId launch;
        std::uint64_t earlierLaunches = 0; ///< Counting every round of a repeat.

        bool operator==(const Write &) const = default;
    };

    struct Read
    {
        NamedElement element;
        SourceLocation location;
    };

    NamedElement element;
    std::vector<Write> writes; ///< The last maxWrites, in order. A thread's stores in one line count once.
    std::uint64_t writeCount = 0;

    /// What the last writer had read before it wrote, in order and each element once. Buffers are called
    /// what the results call them.
    std::vector<Read> reads;
    std::vector<Read> sharedReads;
    bool readsAreCut = false;

    std::vector<std::byte> value; ///< What the element came to in the run that was watched.
};

} // namespace warpglass
