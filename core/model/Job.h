#pragma once

#include "core/model/Buffer.h"
#include "core/model/Device.h"
#include "core/model/JobOutcome.h"

namespace warpglass {

/// A place in Job::buffers.
enum class BufferIndex : std::uint32_t {};

/// A pointer that can be filled in only once the device has placed its buffer.
struct PointerSlot
{
    std::uint64_t at = 0; ///< Where the pointer lies, in bytes from the start of its argument or buffer.
    BufferIndex buffer{};
    std::uint64_t offset = 0; ///< In bytes from the start of `buffer`.
};

struct JobBuffer
{
    Buffer input;
    std::vector<PointerSlot> pointers;
    std::string variableSymbol;     ///< Set if this is a variable of the module, not an allocation.
    bool keepsInitialValue = false; ///< A variable that is only read back. `input` gives its type and size.
};

struct JobArgument
{
    std::vector<std::byte> bytes;
    std::vector<PointerSlot> pointers;
    std::optional<BufferView> view; ///< If set, the argument is this view of its one pointer's buffer.
};

struct JobLaunch
{
    std::string symbol;
    LaunchShape shape;
    std::vector<JobArgument> arguments;
    bool cooperative = false;
};

/// Exchanges what two indices stand for, as a host program's `std::swap(in, out)` does. No data moves, and
/// pointers that lie inside buffers stay as they are. Both are allocations of one size, not variables.
struct BufferSwap
{
    BufferIndex first{};
    BufferIndex second{};
};

/// A run of launches that is made several times. The swaps follow every round, the last one too, and hold
/// for all later arguments and for JobResult::buffers.
struct JobRepeat
{
    std::uint32_t firstLaunch = 0;
    std::uint32_t launchCount = 1;
    std::uint64_t rounds = 1; ///< At least 1.
    std::vector<BufferSwap> swaps;
};

/// What the simulator can find out about a job besides its results.
struct Analyses
{
    bool check = false;   ///< Findings and notes.
    bool profile = false; ///< A Profile, and advice among the notes.
    bool trace = false;

    /// With `check`: if all that races are reads, runs the job again to see whether their values matter.
    /// The job's results are then meaningless.
    bool followRacyReads = false;

    /// With `check`: gives JobOutcome::written, and notes the buffers that the launches wrote only in part.
    bool followWrites = true;

    bool estimate = false; ///< An Estimate for the GPU that the simulator stands for.

    /// With `estimate` alone: runs only a sample of the blocks. The job's results are then meaningless.
    bool samplesBlocks = false;

    bool any() const { return check || profile || trace || estimate; }
    bool operator==(const Analyses &) const = default;
};

/// All that a worker needs for one run: launches in order, over shared buffers.
struct Job
{
    DeviceId device;
    ModuleImage image;
    std::vector<JobBuffer> buffers;
    std::vector<JobLaunch> launches;
    unsigned hostThreads = 0;
    std::vector<JobRepeat> repeats; ///< In order, and not overlapping. A launch outside them runs once.
    Analyses analyses;
    std::optional<TimingPlan> timing; ///< Runs the launches many times, each from the same inputs. For a GPU.
};

/// "launch 2, round 3", counted from 1, without what the job has only one of. So it may be empty.
std::string launchText(const Job &job, LaunchId launch);

/// The message after its place: "Line 7 of helpers.cuh, launch 2: Thread 4 ..".
std::string placedMessage(const Finding &finding, const std::string &launch);
std::string placedMessage(const Finding &finding, const Job &job);

/// Goes through a job's launches in the order in which they run.
class JobCursor
{
public:
    explicit JobCursor(const Job &job);

    /// The launch to make now, or null after the last.
    const JobLaunch *next();

    /// The launch that next() last gave.
    LaunchId current() const { return m_current; }

    /// The place in Job::buffers of the memory that `index` stands for after the swaps so far.
    std::size_t placeOf(BufferIndex index) const { return m_places.at(static_cast<std::size_t>(index)); }

private:
    const Job &m_job;
    std::vector<std::size_t> m_places;
    std::size_t m_launch = 0;
    std::size_t m_repeat = 0;
    std::uint64_t m_round = 0;
    LaunchId m_current;
};

/// Where a worker spent a job's time, in milliseconds of the host's clock.
struct JobTimes
{
    double load = 0; ///< Opening the device, loading the code and allocating.
    double copyIn = 0;
    double launches = 0;
    double copyOut = 0;
};

struct JobResult
{
    JobOutcome outcome;
    bool timedOut = false; ///< It was halted because its time was up.

    /// The job's buffers afterwards, in order. Empty if a fault or a halt cost the GPU its memory.
    std::vector<Buffer> buffers;
    JobTimes times; ///< All 0 if there are no buffers afterwards.
};

} // namespace warpglass
