#pragma once

#include "core/model/Launch.h"
#include "core/model/Type.h"
#include "core/model/WrittenBytes.h"
#include "core/model/debug/DebugCommand.h"

namespace warpglass {

enum class LaneState {
    Active,       ///< It runs the warp's next instruction.
    Diverged,     ///< It waits while other lanes go another way.
    AtBarrier,    ///< It waits for the block.
    AtCollective, ///< It waits for other lanes, at a shuffle, a vote or `__syncwarp`.
    Finished,
    Absent, ///< The block has no such thread, or has not begun.
};

struct LaneView
{
    LaneState state = LaneState::Absent;
    SourceLocation location;

    bool operator==(const LaneView &) const = default;
};

struct FrameView
{
    std::string function;
    SourceLocation location;

    bool operator==(const FrameView &) const = default;
};

enum class Availability {
    Known,
    Unavailable, ///< It has no value yet, or the compiler's debug information does not say where that is.
    Elsewhere,   ///< The lane is not in the variable's scope.
};

struct LaneValue
{
    Availability availability = Availability::Elsewhere;
    std::string text;

    bool operator==(const LaneValue &) const = default;
};

/// A variable or, after it and deeper, one of its parts.
struct VariableView
{
    std::string path; ///< "p.x", "a[2]".
    std::string name; ///< "x", "[2]".
    std::string type;
    std::uint32_t depth = 0;
    bool hasParts = false;
    std::vector<LaneValue> values; ///< One for each lane.

    bool operator==(const VariableView &) const = default;
};

struct SharedArrayView
{
    std::string name;
    Type element;
    std::vector<std::size_t> shape;
    std::vector<std::byte> bytes;
    WrittenBytes written;

    bool operator==(const SharedArrayView &) const = default;
};

/// Where one of the job's buffers is now. Its bytes do not travel in a view.
struct BufferState
{
    std::uint32_t place = 0;             ///< The job's buffer whose memory it has, after the swaps so far.
    std::uint64_t revision = 0;          ///< Of that memory. It stays the same while the bytes do.
    std::optional<WrittenBytes> written; ///< Set if that memory began unset.
};

struct DatedFinding
{
    Finding finding;
    Moment moment = Moment::Start;
};

/// A job at one moment, as seen from one warp.
struct DebugView
{
    Moment now = Moment::Start;
    Moment horizon = Moment::Start; ///< As far as the job has been run.
    bool horizonIsEnd = false;
    bool hasEnded = false;
    std::string reason; ///< Why it stopped here, if that is not plain.
    std::string caveat; ///< How this run differs from the one that the user came from.

    LaunchId launch;
    LaunchShape shape;
    ThreadId picked;
    std::uint32_t leadingLane = 0; ///< The lane whose line and calls are given.
    SourceLocation location;       ///< Of the chosen frame. Unknown if the warp is not in flight.
    int ptxLine = 0;

    std::vector<LaneView> warps; ///< For each warp of the block, the lanes that run next.
    std::vector<LaneView> lanes;
    std::vector<FrameView> frames; ///< Innermost first.
    std::uint32_t frame = 0;
    std::vector<VariableView> variables;
    std::vector<SharedArrayView> shared;
    std::vector<BufferState> buffers;
    std::string output; ///< The end of what has been printed so far.

    std::vector<DatedFinding> findings; ///< In order. Empty until a command has needed them.
    std::uint64_t checkpointBytes = 0;
};

} // namespace warpglass
