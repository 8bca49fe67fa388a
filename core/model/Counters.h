#pragma once

#include "core/model/SourceLocation.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace warpglass {

/// What the simulator counts. A request is one warp's instruction.
enum class Counter : std::uint8_t {
    Instructions,
    ThreadInstructions,
    Branches,
    DivergentBranches,
    Barriers,
    FloatOperations,
    DoubleOperations,
    GlobalLoadRequests,
    GlobalLoadSectors,
    GlobalLoadBytes,
    GlobalStoreRequests,
    GlobalStoreSectors,
    GlobalStoreBytes,
    SharedLoadRequests,
    SharedLoadWavefronts,
    SharedLoadBytes,
    SharedStoreRequests,
    SharedStoreWavefronts,
    SharedStoreBytes,
    SharedBankConflicts,
    GlobalAtomics,
    SharedAtomics,
    LocalRequests,
};

constexpr std::size_t counterCount = static_cast<std::size_t>(Counter::LocalRequests) + 1;

/// How every printer and panel speaks of a counter.
struct CounterInfo
{
    Counter counter;
    std::string_view key; ///< In JSON.
    std::string_view label;
    std::string_view description;
};

/// In the order of Counter.
const std::array<CounterInfo, counterCount> &counterInfos();

struct Counts
{
    std::array<std::uint64_t, counterCount> values{};

    std::uint64_t &operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }
    std::uint64_t operator[](Counter counter) const { return values[static_cast<std::size_t>(counter)]; }
    Counts &operator+=(const Counts &other);

    /// How many of a warp's 32 lanes took part in an instruction, on average. 0 if none ran.
    double activeLanes() const;
};

struct LineCounts
{
    SourceLocation location; ///< Unknown for code that is not inlined into any of the user's lines.
    Counts counts;
};

/// What one launch did, or several together.
struct Profile
{
    std::vector<LineCounts> lines; ///< In order, and only those that ran.

    Counts total() const;
    Profile &operator+=(const Profile &other);
};

} // namespace warpglass
