#pragma once

#include "core/debug/PreparedJob.h"
#include "core/model/debug/DebugCommand.h"

namespace warpglass::debug {

constexpr Moment endOfTime{~std::uint64_t{0}};

constexpr Moment operator+(Moment moment, std::uint64_t instructions)
{
    return Moment{static_cast<std::uint64_t>(moment) + instructions};
}

constexpr Moment previous(Moment moment)
{
    return Moment{static_cast<std::uint64_t>(moment) - 1};
}

/// One block of one of a job's launches.
struct BlockId
{
    std::uint64_t launch = 0;
    std::uint64_t number = 0;

    bool operator==(const BlockId &) const = default;
};

/// What a run is looking for. Each test may be left out, and returns the lanes that pass it.
struct StopCondition
{
    std::optional<BlockId> within; ///< Other blocks are not tested, and a search ends with this one.
    std::function<LaneMask(const Context &, const Op &)> beforeInstruction;
    std::function<LaneMask(const Context &, const Op &, const MemoryAccess &)> onAccess;
    std::function<LaneMask(const Context &, const Op &)> onFloats;
    std::function<LaneMask(const sim::SyncEvent &)> onSync;
};

/// Where a condition was met.
struct StopHit
{
    Moment moment = Moment::Start; ///< Just before the instruction.
    BlockId block;
    unsigned warp = 0;
    LaneMask lanes = 0;
};

struct StopSearch
{
    enum class Wants { First, Last };

    const StopCondition *stopCondition = nullptr;
    Wants wants = Wants::First;
    Moment earliest = Moment::Start; ///< Hits before it do not count.

    std::optional<StopHit> hit;
    bool isOver = false; ///< Running on would change nothing.
};

} // namespace warpglass::debug
