#pragma once

#include "core/experiment/Runner.h"

namespace warpglass::tools {

struct CellDifference
{
    Cell cell;
    std::string place; ///< "c[1][2]".
    std::string gpu;
    std::string simulator;
};

struct BufferDifference
{
    static constexpr std::size_t mostCells = 100;

    std::string name;
    std::uint64_t cellCount = 0;
    std::uint64_t differentCount = 0;

    /// The greatest gap, as a share of the buffer's greatest value. Infinite if only one of a pair is finite.
    double largestError = 0;

    bool isRounding = true; ///< All that differs is floating-point, and by little.
    std::vector<CellDifference> firstCells;

    /// "3 of 64 values differ, by up to 1.2e-07 of the largest".
    std::string text() const;
};

/// Values that are equal as numbers do not differ, and neither do two NaNs.
Result<BufferDifference> differenceBetween(const Buffer &gpu, const Buffer &simulator,
                                           const Progress &progress = {});

/// The same code and inputs on a GPU and on the simulator.
struct DeviceComparison
{
    std::optional<Error> error; ///< Set if there is nothing to compare.
    experiment::RunRecord gpu;
    DeviceId simulator; ///< It stands for that GPU.
    std::optional<JobOutcome> simulated;
    std::vector<BufferDifference> buffers; ///< Empty unless both finished.
    bool isOutputSame = true;              ///< They printed the same lines, in any order.
    bool isChecked = false;

    /// Both finished, and nothing differs by more than rounding.
    bool agrees() const;

    /// The measured time beside the estimate. Empty unless there are both.
    std::string timesText() const;

    /// What differs, and the likely reason.
    std::string verdict() const;
};

/// `options.device` is a GPU, or empty for the best. Waits for each step: see Runner::perform().
DeviceComparison compareDevices(const experiment::Experiment &experiment,
                                const experiment::RunOptions &options, client::Client &client,
                                experiment::FillCache &fills, const Progress &progress);

} // namespace warpglass::tools
