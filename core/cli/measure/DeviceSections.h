#pragma once

#include "core/model/DeviceTest.h"
#include "core/report/Report.h"

namespace warpglass::cli {

Section deviceTestSection(const DeviceInfo &gpu, const DeviceTest &test);

Section statusSection(const DeviceInfo &gpu, const GpuStatus &status);

} // namespace warpglass::cli
