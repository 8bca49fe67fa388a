// A stand-in for NVML, beside FakeDriver.cpp. It knows GPUs 1 and 2 by UUID, and not GPU 0. GPU 2 is a MIG
// instance of a hot and throttled card, neither has a fan, and it lacks the entry points for power. Its load
// rises by one with each reading, which tells a test how often it was asked.

#include <algorithm>
#include <cstdio>
#include <string_view>

namespace {

constexpr int success = 0;
constexpr int invalidArgument = 2;
constexpr int notSupported = 3;
constexpr int notFound = 6;

struct Gpu
{
    unsigned celsius;
    unsigned megahertz;
    unsigned long long throttleReasons;
    unsigned readings = 0;
};

struct Process
{
    unsigned id;
    unsigned long long bytes;
};

Gpu cool{41, 2520, 0x1};
Gpu hot{88, 900, 0x20};
Gpu instanceOfHot{};

template <class T, class Value>
int give(T *out, Value value)
{
    *out = value;
    return success;
}

} // namespace

#define ENTRY(symbol, parameters) extern "C" __attribute__((visibility("default"))) int symbol parameters

// NOLINTBEGIN(readability-identifier-naming)

ENTRY(nvmlInit_v2, ())
{
    return success;
}

ENTRY(nvmlShutdown, ())
{
    return success;
}

ENTRY(nvmlDeviceGetHandleByUUID, (const char *uuid, Gpu **gpu))
{
    const std::string_view text = uuid;
    if (text.starts_with("GPU-") && text.ends_with("a1")) {
        return give(gpu, &cool);
    }
    return text.starts_with("MIG-") && text.ends_with("a2") ? give(gpu, &instanceOfHot) : notFound;
}

ENTRY(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, (Gpu * instance, Gpu **card))
{
    return instance == &instanceOfHot ? give(card, &hot) : invalidArgument;
}

ENTRY(nvmlDeviceGetUtilizationRates, (Gpu * gpu, unsigned *load))
{
    return give(load, std::min(++gpu->readings, 100U));
}

ENTRY(nvmlDeviceGetTemperature, (Gpu * gpu, int, unsigned *celsius))
{
    return give(celsius, gpu->celsius);
}

ENTRY(nvmlDeviceGetClockInfo, (Gpu * gpu, int, unsigned *megahertz))
{
    return give(megahertz, gpu->megahertz);
}

ENTRY(nvmlDeviceGetCurrentClocksThrottleReasons, (Gpu * gpu, unsigned long long *reasons))
{
    return give(reasons, gpu->throttleReasons);
}

ENTRY(nvmlDeviceGetFanSpeed, ())
{
    return notSupported;
}

ENTRY(nvmlDeviceGetComputeRunningProcesses_v2, (Gpu *, unsigned *count, Process *first))
{
    *first = {4711, 300 << 20};
    return give(count, 1U);
}

ENTRY(nvmlSystemGetProcessName, (unsigned, char *name, unsigned size))
{
    std::snprintf(name, size, "<b>train.py");
    return success;
}

// NOLINTEND(readability-identifier-naming)
