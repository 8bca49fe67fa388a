#pragma once

#include "core/model/DeviceTest.h"
#include "core/report/Report.h"

namespace warpglass::cli {

ReportSection deviceTestSection(const DeviceInfo &gpu, const DeviceTest &test);

ReportSection statusSection(const DeviceInfo &gpu, const GpuStatus &status);

} // namespace warpglass::cli
