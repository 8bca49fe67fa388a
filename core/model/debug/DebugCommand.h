#pragma once

#include "core/model/Finding.h"
#include "core/model/debug/Explanation.h"

#include <variant>

namespace warpglass {

/// A point in a job, as the number of instructions that its warps have run up to there.
enum class Moment : std::uint64_t { Start };

struct Breakpoint
{
    SourceLocation location; ///< If it has no code, the next line of its file that has is meant.
    std::string condition;   ///< Such as `threadIdx.x == 3 && blockIdx.x > 0`. May be empty.

    bool operator==(const Breakpoint &) const = default;
};

/// The ways to get from one moment to another.
namespace moves {

enum class Direction { Forward, Back };
enum class StepKind { Into, Over, Out, Instruction };
enum class StepScope { Warp, Block };

/// Only looks again.
struct Stay
{
};

/// To the first line of a launch, in its first round.
struct Begin
{
    std::uint32_t launch = 0; ///< In Job::launches.
};

struct Step
{
    StepKind kind = StepKind::Over;
    Direction direction = Direction::Forward;
    StepScope scope = StepScope::Warp;
};

/// To a breakpoint or a watchpoint, or else to the job's end or beginning.
struct Continue
{
    Direction direction = Direction::Forward;
};

struct ToLine
{
    SourceLocation location;
};

/// A warp stops as it arrives, and a block once all its warps have.
struct ToBarrier
{
    StepScope scope = StepScope::Warp;
};

struct ToNextFinding
{
};

struct ToFirstNan
{
};

struct ToMoment
{
    Moment moment = Moment::Start;
};

/// Time stands still if the thread's block is in flight. Otherwise it goes to where that block begins.
struct ToThread
{
    ThreadId thread; ///< Of the current launch.
};

/// To just before the store that gave a result its value.
struct ToLastWrite
{
    NamedElement element;
    std::vector<std::byte> seen; ///< The value that the user saw there.
};

/// To where a finding or a note of another run happens in this one.
struct ToFinding
{
    Finding finding;
};

} // namespace moves

using Move = std::variant<moves::Stay, moves::Begin, moves::Step, moves::Continue, moves::ToLine,
                          moves::ToBarrier, moves::ToNextFinding, moves::ToFirstNan, moves::ToMoment,
                          moves::ToThread, moves::ToLastWrite, moves::ToFinding>;

/// Each command carries all of the user's settings, so the debugger has none to keep in step.
struct DebugCommand
{
    Move move;
    std::vector<Breakpoint> breakpoints;
    std::vector<NamedElement> watchpoints; ///< One in shared memory is watched in the picked block.
    std::uint32_t frame = 0;               ///< Whose variables to show. 0 is the innermost.
    std::vector<std::string> expanded;     ///< The paths of the variables whose parts are to be shown.
};

} // namespace warpglass
