#include "core/client/remote/ReplyValidation.h"

#include "core/protocol/Fields.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpglass::client {
namespace {

constexpr std::size_t maxDevices = 256;
constexpr std::size_t maxFindings = 10'000;
constexpr std::size_t maxTextBytes = 8 << 10;

/// What is wrong with a reply, to follow "The worker sent". Null if nothing is.
using InvalidReply = const char *;

// A new enumerator must be listed here, whatever the build's flags are.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

bool isKnown(ErrorCode code)
{
    using enum ErrorCode;
    switch (code) {
    case CompileError:
    case KernelFault:
    case TimedOut:
    case Stopped:
    case UnmetExpectation:
    case ProgramFailed:
    case BadArgument:
    case BadFile:
    case BadLaunch:
    case OutOfMemory:
    case NoDevice:
    case NoCompiler:
    case Unsupported:
    case Unchecked:
    case DriverFailure:
    case WorkerLost:
        return true;
    }
    return false;
}

bool isKnown(LaunchEnd end)
{
    switch (end) {
    case LaunchEnd::Finished:
    case LaunchEnd::Faulted:
    case LaunchEnd::Halted:
        return true;
    }
    return false;
}

bool isKnown(Throttle reason)
{
    switch (reason) {
    case Throttle::Power:
    case Throttle::Heat:
    case Throttle::Hardware:
    case Throttle::Setting:
        return true;
    }
    return false;
}

bool isKnown(CopyRoute route)
{
    switch (route) {
    case CopyRoute::PageableIn:
    case CopyRoute::PageableOut:
    case CopyRoute::PinnedIn:
    case CopyRoute::PinnedOut:
    case CopyRoute::OnDevice:
        return true;
    }
    return false;
}

#pragma GCC diagnostic pop

/// The switch in kindWord() is the one list of the kinds.
bool isKnown(FindingKind kind)
{
    return !kindWord(kind).empty();
}

/// Only a job chooses another.
bool isKnown(GpuModel model)
{
    return model == DeviceId().model;
}

/// It may be any CUresult.
bool isKnown(protocol::InitStatus /*status*/)
{
    return true;
}

/// Cleans every text in a value, and says whether all its enums are known and all its numbers finite. It goes
/// by the field lists, so it misses no field, and an enum without an isKnown() does not compile.
template <class T>
bool sanitise(T &value)
{
    using protocol::fieldsOf;
    if constexpr (std::is_enum_v<T>) {
        return isKnown(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return std::isfinite(static_cast<double>(value));
    } else if constexpr (std::same_as<T, std::string>) {
        value = withoutControls(value.substr(0, maxTextBytes));
        return true;
    } else if constexpr (std::same_as<T, std::shared_ptr<const Trace>>
                         || std::same_as<T, std::shared_ptr<const GpuProfile>>) {
        return !value;
    } else if constexpr (std::same_as<T, WrittenBytes>) {
        return true; // Any bits will do, and there are many.
    } else if constexpr (std::ranges::range<T>) {
        return std::ranges::all_of(value, [](auto &element) { return sanitise(element); });
    } else if constexpr (requires { value.has_value(); }) {
        return !value || sanitise(*value);
    } else if constexpr (std::same_as<T, SourceLocation>) {
        return value.line >= 0 && sanitise(value.header);
    } else {
        return std::apply([](auto &...fields) { return (sanitise(fields) && ...); }, fieldsOf(value));
    }
}

// A new kind of reply that has fields does not compile without a flawOf() of its own.

InvalidReply flawOf(Error &error)
{
    return sanitise(error) ? nullptr : "an unknown kind of error";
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
        const DeviceInfo &device = machine.devices[index];
        const bool isInPlace = device.id.isSimulator() ? index + 1 == machine.devices.size()
                                                       : device.id.ordinal == static_cast<int>(index);
        if (!isInPlace || !isPlausible(device)) {
            return "a device that cannot exist";
        }
    }
    return sanitise(machine) ? nullptr : "devices that make no sense";
}

bool isAmount(double value)
{
    return std::isfinite(value) && value >= 0;
}

bool isPlausible(const Timing &timing)
{
    const auto areTimes = [](const std::vector<float> &sorted) {
        return std::ranges::all_of(sorted, isAmount) && std::ranges::is_sorted(sorted);
    };
    return areTimes(timing.cold.sorted) && areTimes(timing.warm.sorted);
}

InvalidReply flawOf(JobOutcome &outcome)
{
    if (outcome.findings.size() > maxFindings || outcome.notes.size() > maxFindings) {
        return "too many findings";
    }
    if (std::ranges::any_of(outcome.launches, [](const LaunchRecord &launch) {
            return launch.trace != nullptr || !launch.childTraces.empty();
        })) {
        return "a trace that was not asked for";
    }
    std::string output = std::exchange(outcome.output, {});
    const bool isSound = sanitise(outcome) && isAmount(outcome.milliseconds)
                         && std::ranges::all_of(outcome.launches, isAmount, &LaunchRecord::milliseconds)
                         && (!outcome.timing || isPlausible(*outcome.timing));
    outcome.output = std::move(output);
    return isSound ? nullptr : "an outcome that makes no sense";
}

InvalidReply flawOf(protocol::Results &results)
{
    const JobTimes &times = results.times;
    return sanitise(results)
                   && std::ranges::all_of(std::array{times.load, times.copyIn, times.launches, times.copyOut},
                                          isAmount)
               ? nullptr
               : "times that make no sense";
}

InvalidReply flawOf(GpuStatus &status)
{
    return sanitise(status) ? nullptr : "a status that makes no sense";
}

InvalidReply flawOf(DeviceTest &test)
{

    const std::array figures{test.singleOperationsPerSecond, test.doubleOperationsPerSecond,
                             test.launchMilliseconds, test.queuedMilliseconds};
    return sanitise(test) && std::ranges::all_of(test.copies, isAmount, &CopyRate::bytesPerSecond)
                   && std::ranges::all_of(figures, isAmount)
               ? nullptr
               : "rates that make no sense";
}

InvalidReply flawOf(protocol::DriverFacts &facts)
{
    return sanitise(facts) ? nullptr : "facts that make no sense";
}

/// These have no fields.
template <class Reply>
    requires std::is_empty_v<Reply>
InvalidReply flawOf(Reply & /*reply*/)
{
    return nullptr;
}

// Code is compiled and debugged on this computer only.

InvalidReply flawOf(Compilation & /*compilation*/)
{
    return "compiled code";
}

InvalidReply flawOf(protocol::CompilerList & /*list*/)
{
    return "a list of compilers";
}

InvalidReply flawOf(protocol::CompilerFacts & /*facts*/)
{
    return "facts about compilers";
}

InvalidReply flawOf(Explanation & /*explanation*/)
{
    return "an explanation";
}

InvalidReply flawOf(DebugView & /*view*/)
{
    return "a debugger's view";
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
