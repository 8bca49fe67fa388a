#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Estimate.h"
#include "core/report/Report.h"

namespace warpglass {

struct TimePart
{
    const BottleneckInfo *info = nullptr;
    double milliseconds = 0;
    double share = 0;
};

/// Those that have a hundredth of the time or more, the largest first.
std::vector<TimePart> mainPartsOf(const Estimate &estimate);

/// "Estimated for the H200: 121 µs (90 µs to 163 µs)".
std::string estimateHeading(const Estimate &estimate, const DeviceId &simulator);

/// The limit, the costliest lines, what could be gained and the caveats, each in whole sentences.
std::vector<std::string> estimateSentences(const Estimate &estimate);

/// All of that for a terminal, with bars.
std::string estimateText(const Estimate &estimate, const DeviceId &simulator);

Json estimateJson(const Estimate &estimate, const DeviceId &simulator, const std::string &sourceName);

} // namespace warpglass
