#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/DeviceTest.h"

#include <array>

namespace warpglass {

/// What was measured, the figure, the peak in theory, and the share of that. The last two may be empty.
using DeviceTestRow = std::array<std::string, 4>;

/// The first row is the heading. Copies are those of the largest size.
std::vector<DeviceTestRow> summaryOf(const DeviceTest &test, const DeviceInfo &gpu);

} // namespace warpglass
