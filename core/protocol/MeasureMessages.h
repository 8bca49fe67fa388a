#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/DeviceTest.h"
#include "core/model/Timing.h"
#include "core/protocol/FieldList.h"

namespace warpglass::protocol {

/// A side request, which creates no context on any GPU. Answered by GpuStatus.
struct ReadGpuStatus
{
    std::string uuid;
};

/// Answered by DeviceTest.
struct TestDevice
{
    DeviceId device;
    DeviceTestScope scope = DeviceTestScope::All;
};

WARPGLASS_FIELDS(ReadGpuStatus, uuid)
WARPGLASS_FIELDS(GpuProcess, id, name, memoryBytes)
WARPGLASS_FIELDS(GpuStatus, uuid, loadPercent, memoryLoadPercent, usedBytes, totalBytes, celsius, watts,
                 wattLimit, clockHertz, memoryClockHertz, fanPercent, throttling, processes)
WARPGLASS_FIELDS(TestDevice, device, scope)
WARPGLASS_FIELDS(CopyRate, route, bytes, bytesPerSecond)
WARPGLASS_FIELDS(DeviceTest, copies, singleOperationsPerSecond, doubleOperationsPerSecond, launchMilliseconds,
                 queuedMilliseconds)
WARPGLASS_FIELDS(TimingPlan, noise, mostSeconds, withWarmCache)
WARPGLASS_FIELDS(Samples, sorted, isSettled)
WARPGLASS_FIELDS(Timing, cold, warm, timerMilliseconds, includesLaunching, includesPrinting, throttling,
                 lowestClockHertz)

} // namespace warpglass::protocol
