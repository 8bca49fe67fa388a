#include "core/client/remote/ReplyValidation.h"

#include <algorithm>
#include <cmath>

namespace warpglass::client {
namespace {

constexpr std::size_t maxDevices = 256;
constexpr std::size_t maxFindings = 10'000;
constexpr std::size_t maxTextBytes = 8 << 10;

/// What is wrong with a reply, to follow "The worker sent". Null if nothing is.
using InvalidReply = const char *;

void clean(std::string &text)
{
    text = withoutControls(text.substr(0, maxTextBytes));
}

template <class Enum>
bool isAtMost(Enum value, Enum last)
{
    return value >= Enum{} && value <= last;
}

InvalidReply flawOf(Error &error)
{
    clean(error.cause);
    clean(error.hint);
    return isAtMost(error.code, ErrorCode::WorkerLost) ? nullptr : "an unknown kind of error";
}

/// Launch checks, occupancy and the pictures divide by these, and draw as many parts.
bool isPlausible(const DeviceInfo &device)
{
    constexpr std::uint32_t most = 1 << 12;
    const DeviceLimits &limits = device.limits;
    const auto isCount = [](std::uint32_t count) { return count >= 1 && count <= most; };
    const Version capability = device.computeCapability;
    return std::ranges::all_of(std::array{device.warpSize, device.multiprocessors, limits.threadsPerBlock,
                                          limits.blocksPerMultiprocessor},
                               isCount)
           && limits.threadsPerMultiprocessor >= device.warpSize
           && limits.threadsPerMultiprocessor <= 4 * most && limits.registersPerMultiprocessor > 0
           && limits.sharedBytesPerMultiprocessor > 0 && capability.major >= 1 && capability.major < 100
           && capability.minor >= 0 && capability.minor < 10;
}

InvalidReply flawOf(MachineInfo &machine)
{
    if (machine.devices.size() > maxDevices) {
        return "too many devices";
    }
    for (std::size_t index = 0; index < machine.devices.size(); ++index) {
        DeviceInfo &device = machine.devices[index];
        clean(device.name);
        clean(device.uuid);
        for (DeviceAttribute &attribute : device.attributes) {
            clean(attribute.name);
        }
        const bool isInPlace = device.id.isSimulator() ? index + 1 == machine.devices.size()
                                                       : device.id.ordinal == static_cast<int>(index);
        if (!isInPlace || device.id.model != DeviceId().model || !isPlausible(device)) {
            return "a device that cannot exist";
        }
    }
    return machine.cudaProblem ? flawOf(*machine.cudaProblem) : nullptr;
}

InvalidReply flawOf(std::vector<Finding> &findings)
{
    if (findings.size() > maxFindings) {
        return "too many findings";
    }
    for (Finding &finding : findings) {
        clean(finding.buffer);
        clean(finding.message);
        if (!isAtMost(finding.kind, FindingKind::Contention) || finding.line.value_or(0) < 0
            || finding.otherLine.value_or(0) < 0) {
            return "a finding that makes no sense";
        }
    }
    return nullptr;
}

bool isAmount(double value)
{
    return std::isfinite(value) && value >= 0;
}

bool areKnown(const std::vector<Throttle> &reasons)
{
    return std::ranges::all_of(reasons, [](Throttle reason) { return isAtMost(reason, Throttle::Setting); });
}

bool isPlausible(const Timing &timing)
{
    const auto areTimes = [](const std::vector<float> &sorted) {
        return std::ranges::all_of(sorted, isAmount) && std::ranges::is_sorted(sorted);
    };
    return areTimes(timing.cold.sorted) && areTimes(timing.warm.sorted) && areKnown(timing.throttling);
}

InvalidReply flawOf(LaunchOutcome &outcome)
{
    if (!isAtMost(outcome.end, LaunchEnd::Halted) || !isAmount(outcome.milliseconds)
        || (outcome.timing && !isPlausible(*outcome.timing))) {
        return "an outcome that makes no sense";
    }
    if (outcome.trace) {
        return "a trace that was not asked for";
    }
    const InvalidReply flaw = flawOf(outcome.findings);
    return flaw != nullptr ? flaw : flawOf(outcome.notes);
}

InvalidReply flawOf(protocol::Results &results)
{
    const JobTimes &times = results.times;
    return std::ranges::all_of(std::array{times.load, times.copyIn, times.launches, times.copyOut}, isAmount)
               ? nullptr
               : "times that make no sense";
}

InvalidReply flawOf(GpuStatus &status)
{
    if (status.processes) {
        for (GpuProcess &process : *status.processes) {
            clean(process.name);
        }
    }
    return !status.throttling || areKnown(*status.throttling) ? nullptr : "an unknown reason for throttling";
}

InvalidReply flawOf(DeviceTest &test)
{
    const auto isRate = [](const CopyRate &copy) {
        return isAtMost(copy.route, CopyRoute::OnDevice) && isAmount(copy.bytesPerSecond);
    };
    const std::array figures{test.singleOperationsPerSecond, test.doubleOperationsPerSecond,
                             test.launchMilliseconds, test.queuedMilliseconds};
    return std::ranges::all_of(test.copies, isRate) && std::ranges::all_of(figures, isAmount)
               ? nullptr
               : "rates that make no sense";
}

InvalidReply flawOf(protocol::DriverFacts &facts)
{
    clean(facts.library);
    if (facts.visibleDevices) {
        clean(*facts.visibleDevices);
    }
    return nullptr;
}

/// Code is compiled on this computer only.
InvalidReply flawOf(Compilation & /*compilation*/)
{
    return "compiled code";
}

/// The others are plain figures, or are checked against their question by whoever asked it.
template <class Other>
InvalidReply flawOf(Other & /*reply*/)
{
    return nullptr;
}

} // namespace

Result<> validate(protocol::Reply &reply)
{
    const InvalidReply flaw = std::visit([](auto &message) { return flawOf(message); }, reply);
    if (flaw != nullptr) {
        return fail(ErrorCode::WorkerLost,
                    std::string("The remote worker sent ") + flaw + ", so the link was closed.",
                    "Nothing of yours was lost. Check what that computer runs as its worker.");
    }
    return {};
}

std::string withoutControls(std::string text)
{
    for (std::size_t index = 0; index < text.size(); ++index) {
        const auto byte = static_cast<unsigned char>(text[index]);
        // UTF-8 spells the second block of control characters C2 80 to C2 9F.
        if (index > 0 && text[index - 1] == '\xC2' && byte >= 0x80 && byte < 0xA0) {
            text.erase(--index, 1);
            text[index] = '?';
        } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F) {
            text[index] = '?';
        }
    }
    return text;
}

} // namespace warpglass::client
