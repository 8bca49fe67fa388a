// The functions of CUDA's device runtime: launches from a kernel, with their streams, events and errors.
// A kernel that calls them runs on one host thread, so they take no lock.

#include "core/base/Multiples.h"

#include "core/base/Bytes.h"
#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/hardware/LaunchCheck.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/ByteKernels.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::sim {
namespace {

/// The codes of `cudaError_t` that these functions give.
enum DeviceError : std::uint32_t {
    Success = 0,
    InvalidValue = 1,
    NoMemory = 2,
    InvalidConfiguration = 9,
    TooManyPending = 69,
    InvalidFunction = 98
};

struct DeviceErrorWords
{
    DeviceError code;
    std::string_view name;
    std::string_view text;
};

constexpr auto errorWords = std::to_array<DeviceErrorWords>({
    {Success, "cudaSuccess", "no error"},
    {InvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {NoMemory, "cudaErrorMemoryAllocation", "out of memory"},
    {InvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {TooManyPending, "cudaErrorLaunchPendingCountExceeded",
     "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"},
    {InvalidFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
});

constexpr std::uint64_t tailStream = 3;
constexpr std::uint64_t fireAndForgetStream = 4;
constexpr std::uint64_t firstHandle = 0x100;

/// One lane's call. Each public function gives its result.
class DeviceRuntimeCall
{
public:
    DeviceRuntimeCall(Context &context, const Op &op, unsigned lane)
        : m_context(context)
        , m_op(op)
        , m_lane(lane)
        , m_state(context.launch->log().deviceRuntime)
        , m_heap(context.launch->memory().heap())
    {}

    std::uint64_t getParameterBuffer()
    {
        const auto &functions = m_context.kernel->program->functions;
        const auto function = static_cast<std::uint32_t>(argument(0));
        if (argument(0) != address::ofFunction(function) || function >= functions.size()
            || !functions[function].isKernel) {
            failCall(InvalidFunction, "The function is no kernel.");
            return 0;
        }
        const std::uint64_t buffer = m_heap.allocate(offsetsOf(functions[function]).back() + 1);
        if (buffer == 0) {
            failCall(NoMemory, "The heap has no room for its arguments.");
            return 0;
        }
        m_state.unlaunched[buffer] = {function, {extent(1), extent(2), word(3)}};
        return buffer;
    }

    std::uint64_t launchDevice()
    {
        auto prepared = m_state.unlaunched.extract(argument(0));
        if (!prepared) {
            return InvalidValue;
        }
        ChildLaunch &child = prepared.mapped();
        const ptx::Function &function = m_context.kernel->program->functions[child.function];
        const std::vector<std::uint64_t> offsets = offsetsOf(function);
        const std::byte *buffer = regionOf(m_context, prepared.key()).data;
        for (std::size_t index = 0; buffer != nullptr && index < function.parameters.size(); ++index) {
            const std::uint64_t bytes =
                m_context.kernel->program->variables[function.parameters[index]].bytes;
            child.arguments.emplace_back(buffer + offsets[index], buffer + offsets[index] + bytes);
        }
        release(prepared.key());
        const DeviceInfo &gpu = m_context.launch->gpu();
        const KernelInfo kernel{.name = ptx::plainName(function.name),
                                .maxThreadsPerBlock =
                                    function.maximumBlock
                                        ? std::optional<std::uint32_t>(function.maximumBlock->volume())
                                        : std::nullopt};
        if (const Result<> fits = checkLaunch(child.shape, kernel, gpu); !fits) {
            return failCall(InvalidConfiguration, fits.error().cause);
        }
        if (child.shape.sharedBytes > gpu.limits.sharedBytesPerBlock) {
            return failCall(InvalidConfiguration, fmt::format("It asks for {} of shared memory.",
                                                              bytesText(child.shape.sharedBytes)));
        }
        return passesPrivateMemory(child) ? Success : submit(std::move(child), argument(1));
    }

    std::uint64_t memcpyAsync() { return submitBytes("warpglassCopy", argument(4)); }
    std::uint64_t memsetAsync() { return submitBytes("warpglassFill", argument(3)); }

    std::uint64_t createStream() { return give(firstHandle + m_state.handles++); }

    std::uint64_t createEvent()
    {
        constexpr std::uint32_t disablesTiming = 2;
        if ((word(1) & disablesTiming) == 0) {
            return failCall(InvalidValue, "An event needs `cudaEventDisableTiming` here.");
        }
        return createStream();
    }

    std::uint64_t waitForEvent()
    {
        m_state.hasWaitedForEvent = true;
        return Success;
    }

    /// For calls that change nothing in an order where each grid follows those that were launched before it.
    std::uint64_t succeed() { return Success; }

    std::uint64_t peekAtLastError() { return valueOr(m_state.lastErrors, thread(), Success); }

    std::uint64_t getLastError()
    {
        const std::uint64_t error = peekAtLastError();
        m_state.lastErrors.erase(thread());
        return error;
    }

    template <std::string_view DeviceErrorWords::*member>
    std::uint64_t describeError()
    {
        const auto *words = std::ranges::find(errorWords, word(0), &DeviceErrorWords::code);
        const std::string text(words != errorWords.end() ? words->*member : "unrecognized error code");
        const std::uint64_t copy = m_heap.allocate(text.size() + 1);
        for (std::size_t at = 0; copy != 0 && at <= text.size(); ++at) {
            store(copy + at, text[at]);
        }
        return copy;
    }

    std::uint64_t getDevice() { return give(0); }
    std::uint64_t getDeviceCount() { return give(1); }

    std::uint64_t getAttribute()
    {
        const DeviceInfo &gpu = m_context.launch->gpu();
        // By the numbers of `cudaDeviceAttr`.
        const std::map<std::uint32_t, std::uint32_t> values{{1, gpu.limits.threadsPerBlock},
                                                            {8, gpu.limits.sharedBytesPerBlock},
                                                            {10, gpu.warpSize},
                                                            {16, gpu.multiprocessors},
                                                            {39, gpu.limits.threadsPerMultiprocessor},
                                                            {75, gpu.computeCapability.major},
                                                            {76, gpu.computeCapability.minor}};
        if (!values.contains(word(1))) {
            return refuse(fmt::format(
                "A kernel asks for attribute {} of the device, which the simulator does not tell there.",
                word(1)));
        }
        return give(values.at(word(1)));
    }

    std::uint64_t allocate()
    {
        const std::uint64_t chunk = m_heap.allocate(argument(1));
        m_context.launch->log().heapRanOut |= chunk == 0;
        give(chunk);
        return chunk != 0 ? Success : failCall(NoMemory, "The heap has no room.");
    }

    std::uint64_t free()
    {
        return argument(0) == 0 || release(argument(0))
                   ? Success
                   : failCall(InvalidValue, "The pointer is not from the device's heap.");
    }

private:
    ThreadId thread() const { return threadOf(m_context, m_lane); }
    std::uint32_t word(unsigned index, unsigned row = 0) const
    {
        return m_context.row(rowAfter(m_op.operands[1 + index], row))[m_lane];
    }
    std::uint64_t argument(unsigned index) const
    {
        return m_context.get<std::uint64_t>(m_op.operands[1 + index], m_lane);
    }
    Dim3 extent(unsigned index) const { return {word(index, 0), word(index, 1), word(index, 2)}; }

    /// Of each parameter in the buffer, and then of its end.
    std::vector<std::uint64_t> offsetsOf(const ptx::Function &function) const
    {
        std::vector<std::uint64_t> offsets{0};
        for (const std::uint32_t parameter : function.parameters) {
            const ptx::Variable &variable = m_context.kernel->program->variables[parameter];
            offsets.back() = roundUpTo(offsets.back(), variable.alignment);
            offsets.push_back(offsets.back() + variable.bytes);
        }
        return offsets;
    }

    template <class T>
    void store(std::uint64_t address, T value)
    {
        Access access{{AccessKind::Write, Ordering::Plain, sizeof value, sizeof value},
                      laneBit(m_lane) & m_context.active};
        access.addresses[m_lane] = address;
        LaneData data{};
        std::memcpy(data[m_lane].data(), &value, sizeof value);
        announce(m_context, m_op, access, &data);
        transfer(m_context, m_op, access, data);
    }

    /// Writes a result where the first argument points.
    template <class T>
    DeviceError give(T value)
    {
        store(argument(0), value);
        return Success;
    }

    bool release(std::uint64_t chunk)
    {
        for (Observer *observer : m_context.observerList->all) {
            observer->freeing(chunk);
        }
        return m_heap.free(chunk);
    }

    DeviceError failCall(DeviceError code, const std::string &cause)
    {
        m_state.lastErrors[thread()] = code;
        const std::string_view name = std::ranges::find(errorWords, code, &DeviceErrorWords::code)->name;
        for (Observer *observer : m_context.observerList->all) {
            observer->failingCall(m_context, m_op, m_lane, name, cause);
        }
        return code;
    }

    DeviceError refuse(std::string cause)
    {
        m_context.launch->refuse({ErrorCode::Unsupported, std::move(cause), "Run this kernel on a GPU."});
        pause(m_context, YieldReason::LaunchEnded);
        return InvalidValue;
    }

    /// Reports it, if so.
    bool passesPrivateMemory(const ChildLaunch &child)
    {
        for (const std::vector<std::byte> &bytes : child.arguments) {
            const auto pointer =
                bytes.size() == sizeof(std::uint64_t) ? valueAt<std::uint64_t>(bytes.data()) : 0;
            const address::Kind kind = address::kindOf(pointer);
            if ((kind == address::Kind::Shared || kind == address::Kind::Local)
                && regionOf(m_context, pointer).allows(pointer, {.bytes = 1})) {
                const std::string name = labelOf(m_context, pointer).name;
                failLanes(
                    m_context, m_op, laneBit(m_lane),
                    {FindingKind::WrongMemory,
                     fmt::format("passed a pointer to {} to a kernel that it launches.", name),
                     "A child grid reaches neither shared nor local memory. Put the data in global memory.",
                     name});
                return true;
            }
        }
        return false;
    }

    /// A GPU may have finished other launches by now, but surely not the tail's, nor those that led here.
    DeviceError submit(ChildLaunch child, std::uint64_t stream)
    {
        using enum ChildPlace::Stream;
        const LaunchState &launch = *m_context.launch;
        if (m_state.tailLaunches + (launch.origin() ? launch.origin()->depth : 0)
            >= launch.call().maxPendingLaunches) {
            return failCall(TooManyPending, fmt::format("Only {} launches may be pending.",
                                                        groupedText(launch.call().maxPendingLaunches)));
        }
        if (m_state.launches.size() == limits::queuedLaunches) {
            return refuse(
                fmt::format("A grid launches more than {} others.", groupedText(limits::queuedLaunches)));
        }
        child.place = {stream >= firstHandle ? Created : OfBlock,
                       stream >= firstHandle ? stream : m_context.block->number,
                       static_cast<std::uint32_t>(m_state.launches.size()), m_state.hasWaitedForEvent,
                       lineAt(m_context, m_op, m_lane)};
        if (stream == tailStream || stream == fireAndForgetStream) {
            child.place.stream = stream == tailStream ? Tail : FireAndForget;
        }
        m_state.tailLaunches += stream == tailStream ? 1 : 0;
        m_state.launches.push_back(std::move(child));
        return Success;
    }

    DeviceError submitBytes(std::string_view kernel, std::uint64_t stream)
    {
        const auto &functions = m_context.kernel->program->functions;
        const std::uint64_t blocks = divideRoundingUp(argument(2), byteKernelThreads);
        if (blocks > m_context.launch->gpu().limits.grid.x) {
            return failCall(InvalidValue, "No memory is that large.");
        }
        ChildLaunch child{static_cast<std::uint32_t>(
                              std::ranges::find(functions, kernel, &ptx::Function::name) - functions.begin()),
                          {{static_cast<std::uint32_t>(blocks)}, {byteKernelThreads}}};
        child.arguments = {bytesOfValue(argument(0)), bytesOfValue(argument(1)), bytesOfValue(argument(2))};
        return blocks == 0 || passesPrivateMemory(child) ? Success : submit(std::move(child), stream);
    }

    Context &m_context;
    const Op &m_op;
    unsigned m_lane;
    DeviceRuntimeState &m_state;
    Heap &m_heap;
};

template <std::uint64_t (DeviceRuntimeCall::*function)()>
const Op *callForEachLane(Context &context, const Op &op)
{
    constexpr std::int32_t costOfLane = 32;
    for (const unsigned lane : LanesOf(context.active)) {
        context.set(op.operands[0], lane, (DeviceRuntimeCall(context, op, lane).*function)());
        context.slice -= costOfLane;
    }
    context.block->noteWrite(false);
    return &op + 1;
}

} // namespace

bool decodeDeviceRuntimeCall(Decoder &decoder, std::string_view name, Slot result,
                             std::span<const Slot> arguments)
{
    using Call = DeviceRuntimeCall;
    static const std::map<std::string_view, Handler> handlers{
        {"GetParameterBufferV2", callForEachLane<&Call::getParameterBuffer>},
        {"LaunchDeviceV2", callForEachLane<&Call::launchDevice>},
        {"MemcpyAsync", callForEachLane<&Call::memcpyAsync>},
        {"MemsetAsync", callForEachLane<&Call::memsetAsync>},
        {"StreamCreateWithFlags", callForEachLane<&Call::createStream>},
        {"StreamDestroy", callForEachLane<&Call::succeed>},
        {"StreamWaitEvent", callForEachLane<&Call::waitForEvent>},
        {"EventCreateWithFlags", callForEachLane<&Call::createEvent>},
        {"EventRecord", callForEachLane<&Call::succeed>},
        {"EventRecordWithFlags", callForEachLane<&Call::succeed>},
        {"EventDestroy", callForEachLane<&Call::succeed>},
        {"GetLastError", callForEachLane<&Call::getLastError>},
        {"PeekAtLastError", callForEachLane<&Call::peekAtLastError>},
        {"GetErrorName", callForEachLane<&Call::describeError<&DeviceErrorWords::name>>},
        {"GetErrorString", callForEachLane<&Call::describeError<&DeviceErrorWords::text>>},
        {"GetDevice", callForEachLane<&Call::getDevice>},
        {"GetDeviceCount", callForEachLane<&Call::getDeviceCount>},
        {"DeviceGetAttribute", callForEachLane<&Call::getAttribute>},
        {"Malloc", callForEachLane<&Call::allocate>},
        {"Free", callForEachLane<&Call::free>},
    };
    constexpr std::string_view prefix = "__cudaCDP2";
    constexpr std::string_view perThread = "_ptsz";
    name.remove_suffix(name.ends_with(perThread) ? perThread.size() : 0);
    const auto handler =
        name.starts_with(prefix) ? handlers.find(name.substr(prefix.size())) : handlers.end();
    Op::Slots operands{result};
    if (handler == handlers.end() || arguments.size() >= operands.size()) {
        return false;
    }
    std::ranges::copy(arguments, operands.begin() + 1);
    Kernel &kernel = decoder.routine().builder.kernel;
    kernel.callsDeviceRuntime = true;
    kernel.readsLastError |= name.ends_with("LastError");
    return decoder.emit(handler->second, operands);
}

} // namespace warpglass::sim
