#pragma once

#include "core/base/Containers.h"
#include "core/model/SourceLocation.h"

#include <array>
#include <string_view>
#include <vector>

namespace warpglass {

/// What a launch's time can go to.
enum class Bottleneck : std::uint8_t {
    Launch,
    BlockStarts,
    Latency,
    Issue,
    Fp32,
    Integer,
    Fp64,
    SpecialFunctions,
    Tensor,
    Barriers,
    SharedMemory,
    L1,
    L2,
    Dram,
    Atomics,
};

constexpr std::size_t bottleneckCount = static_cast<std::size_t>(Bottleneck::Atomics) + 1;

/// How every printer and panel speaks of a bottleneck.
struct BottleneckInfo
{
    Bottleneck bottleneck;
    std::string_view key; ///< In JSON.
    std::string_view label;
    std::string_view explanation; ///< For a run that it limits, in whole sentences.
};

/// In the order of Bottleneck.
const std::array<BottleneckInfo, bottleneckCount> &bottleneckInfos();

/// A time for each bottleneck.
struct BottleneckTimes
{
    std::array<double, bottleneckCount> values{};

    double &operator[](Bottleneck bottleneck) { return values[static_cast<std::size_t>(bottleneck)]; }
    double operator[](Bottleneck bottleneck) const { return values[static_cast<std::size_t>(bottleneck)]; }

    void add(const BottleneckTimes &other, double factor = 1)
    {
        for (std::size_t index = 0; index < bottleneckCount; ++index) {
            values[index] += factor * other.values[index];
        }
    }

    double sum() const { return sumOf<double>(values); }
};

struct LineTime
{
    SourceLocation location;
    double milliseconds = 0;
};

/// How long a GPU would take for one launch, or for several in a row. All times are in milliseconds.
struct Estimate
{
    BottleneckTimes parts; ///< They add up to the whole.
    double low = 0;
    double high = 0;
    double withoutBankConflicts = 0;
    double fullyCoalesced = 0;
    double busiestPart = 0;           ///< The time for which it leaves no room for another launch.
    std::vector<LineTime> lines;      ///< The costliest first. Launching belongs to no line.
    std::vector<std::string> caveats; ///< Why the range is wider than usual, a sentence for each reason.
    std::uint64_t blocks = 0;
    std::uint64_t simulatedBlocks = 0;

    double milliseconds() const { return parts.sum(); }
    const BottleneckInfo &limit() const;
    Estimate &operator+=(const Estimate &other);
};

} // namespace warpglass
