#pragma once

#include "core/data/tables/TableReading.h"
#include "core/experiment/Comparison.h"
#include "core/experiment/program/ProgramRecord.h"
#include "core/hardware/Occupancy.h"
#include "core/model/Compilation.h"
#include "core/model/Job.h"

namespace warpglass::experiment {

/// Where a run's time went, in milliseconds of the host's clock.
struct RunTimes
{
    double compile = 0;
    double fill = 0;
    JobTimes job;
};

/// All that is known of one run, however far it got. Every view is made from it, and it does not change once
/// the run has ended: share it as a `std::shared_ptr<const RunRecord>`.
struct RunRecord
{
    /// Empty if every launch finished and met the expectations. Set for a fault and a halt too.
    std::optional<Error> error;
    std::optional<DeviceInfo> device;
    std::shared_ptr<const Compilation> compilation; ///< Null if it got no further than the device.
    std::optional<JobOutcome> outcome;              ///< Set if a kernel began.
    std::vector<Finding> silenced;                  ///< Taken out of the outcome by suppressions.
    std::vector<Buffer> inputs;
    std::vector<Buffer> results;          ///< In the order of `inputs`, or empty.
    std::vector<Comparison> expectations; ///< By buffer name. Empty unless every launch finished.
    std::optional<Job> job;               ///< What was sent to the device. Set if it got that far.
    std::vector<Occupancy>
        occupancies; ///< For each of the job's launches, or empty if they cannot be worked out.
    RunTimes times;
    std::vector<TableReading> tables; ///< How each table among the values and the expectations was read.

    /// Set for a whole program, which has an outcome but no compilation and no job.
    std::shared_ptr<const ProgramRecord> program;

    /// By its index in the job. Null if that launch did not begin.
    const LaunchRecord *launch(std::size_t index) const { return outcome ? outcome->launch(index) : nullptr; }

    /// Null unless it was asked for, and all launches finished.
    const Estimate *estimate() const { return outcome && outcome->estimate ? &*outcome->estimate : nullptr; }

    /// Whether the checks were made, and to their end.
    bool isChecked() const;

    /// Whether some of them covered only a sample.
    bool isSampled() const;

    /// What a SourceLocation without a header lies in.
    std::string sourceName() const;

    /// "launch 2, round 3", or for a program "launch 2 at line 9 of main.cu". It may be empty.
    std::string launchText(const Finding &finding) const;

    /// The message after its place: "Line 7 of helpers.cuh, launch 2: Thread 4 ..".
    std::string placedMessage(const Finding &finding) const;

    /// " Silenced: 2 findings.", or nothing.
    std::string silencedText() const;

    /// One line for a person: where it ran and how long it took, or what went wrong.
    /// The simulator's time is called what it is, and never shown as a GPU's.
    std::string verdict() const;
};

} // namespace warpglass::experiment
