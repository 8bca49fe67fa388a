#pragma once

#include "core/model/Job.h"
#include "core/protocol/FieldList.h"

namespace warpglass::protocol {

/// From this size on, both sides keep a GPU job's shared memory for the next job.
constexpr std::uint64_t largeBufferBytes = 4 << 20;

/// How one of a job's buffers gets to the worker and back. Its bytes are never part of a message.
struct Transfer
{
    std::uint64_t bytes = 0;

    /// Locators of the client's shared memory. Both are empty for a worker on another computer: then the
    /// input's bytes follow the request, and the result's follow Results.
    std::string input;
    std::string result;

    /// The input's bytes do not follow, because the worker has them from this place in the previous job.
    std::optional<std::uint32_t> kept;

    bool isStreamed() const { return result.empty(); }
};

/// Answered by Started, by JobOutcome, and by Results if the buffers survived.
struct Run
{
    Job job;
    std::vector<Transfer> transfers; ///< One for each of the job's buffers.
};

/// The inputs are on the device, and the first kernel begins.
struct Started
{
};

/// Each Transfer's result has been filled.
struct Results
{
    std::vector<std::uint32_t> places; ///< For each buffer, the Transfer that holds it after the swaps.
    JobTimes times;
};

/// A fault costs a GPU's process its context, and with that its memory, for good.
inline bool buffersSurvive(const DeviceId &device, LaunchEnd end)
{
    return device.isSimulator() || end == LaunchEnd::Finished;
}

WARPGLASS_FIELDS(Transfer, bytes, input, result, kept)
WARPGLASS_FIELDS(Run, job, transfers)
WARPGLASS_FIELDS(JobTimes, load, copyIn, launches, copyOut)
WARPGLASS_FIELDS(Results, places, times)

} // namespace warpglass::protocol
