#include "core/runtime/Transfers.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <cstring>

namespace warpglass::runtime {
namespace {

/// A side whose pointer has been looked up.
struct FoundSide
{
    TransferSide given;
    std::shared_ptr<TrackedMemory> memory; ///< Null for the host's own.
    std::uint64_t offset = 0;
    std::optional<MemoryBlockId> pageableBlock;

    bool isOnDevice() const { return memory && !memory->isOnHost(); }
    bool isOnHost() const { return !memory || memory->block.kind == MemoryKind::Pinned; }

    std::uint64_t rowOffset(std::size_t row, std::size_t slice) const
    {
        return offset + row * given.pitch + slice * given.slicePitch;
    }

    std::byte *at(std::uint64_t place) const
    {
        return (memory ? memory->data : static_cast<std::byte *>(const_cast<void *>(given.pointer))) + place;
    }
};

bool isEmpty(cudaExtent extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// From its first byte to its last. It does not wrap around.
std::uint64_t reachOf(const TransferSide &side, cudaExtent extent)
{
    const Int128 reach = Int128{extent.width} + Int128{extent.height - 1} * (side.pitch & INT64_MAX)
                         + Int128{extent.depth - 1} * (side.slicePitch & INT64_MAX);
    return static_cast<std::uint64_t>(std::min<Int128>(reach, INT64_MAX));
}

std::string textOf(Runtime &runtime, const TransferSide &side)
{
    return side.argument ? runtime.call().argument(*side.argument) : "";
}

/// "The target, `d`,".
std::string subjectOf(Runtime &runtime, const TransferSide &side, std::string_view role)
{
    const std::string text = textOf(runtime, side);
    return text.empty() ? fmt::format("The {}", role) : fmt::format("The {}, `{}`,", role, text);
}

ApiResult<FoundSide> findSide(Runtime &runtime, const TransferSide &side, cudaExtent extent,
                              std::string_view role)
{
    const auto address = reinterpret_cast<std::uint64_t>(side.pointer);
    const auto [memory, offset] = runtime.memory.find(address);
    if (memory == nullptr && (address == 0 || ProgramMemory::isDeviceAddress(address))) {
        return fail(cudaErrorInvalidValue,
                    fmt::format("{} {}.", subjectOf(runtime, side, role),
                                address == 0 ? "is null" : "points to nothing that was allocated"),
                    "Was it allocated, and did that succeed?");
    }
    if (memory == nullptr) {
        return FoundSide{side};
    }
    const std::uint64_t reach = reachOf(side, extent);
    if (memory->isFreed()) {
        return fail(memory->failure(cudaErrorInvalidValue,
                                    subjectOf(runtime, side, role) + " has been freed.",
                                    "Free memory only after its last use."));
    }
    if (!memory->holds(offset, reach)) {
        const std::string problem = fmt::format("{} needs {} from {} on.", subjectOf(runtime, side, role),
                                                countText(reach, "byte"), memory->placeText(offset));
        return fail(memory->failure(cudaErrorInvalidValue, problem,
                                    "Do the allocation and this call both count bytes?"));
    }
    return FoundSide{side, memory->shared_from_this(), offset};
}

/// CUDA goes by the pointers, and minds only if what it is told is on the device is the host's own memory.
ApiResult<> requireOnDevice(Runtime &runtime, const FoundSide &side, std::string_view role,
                            const FoundSide *other)
{
    if (side.memory) {
        return {};
    }
    const std::string text = textOf(runtime, side.given);
    std::string hint = "Allocate it with `cudaMalloc`.";
    if (runtime.modules.isPlaceholder(side.given.pointer)) {
        hint =
            "A `__device__` or `__constant__` variable needs `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`.";
    } else if (other != nullptr && other->isOnDevice()) {
        hint = "The target comes first, then the source: are they swapped, or is the direction?";
    } else if (text.starts_with('&') && !contains(text, "[")) {
        hint = "Pass the pointer itself, without `&`.";
    }
    return fail({cudaErrorInvalidValue,
                 fmt::format("{} is the host's memory, where the call needs the device's.{}",
                             subjectOf(runtime, side.given, role),
                             other != nullptr && other->isOnDevice() ? ' ' + other->memory->origin() : ""),
                 hint, Blame::Program, variableIn(text)});
}

/// A graph may outlive the memory of its nodes.
bool reportIfFreed(Runtime &runtime, const FoundSide &side, const OperationContext &context)
{
    if (!side.memory || !side.memory->isFreed()) {
        return false;
    }
    runtime.recorder.addFinding(
        hostFinding(FindingKind::OutOfBounds, context.call.location, side.memory->block.name,
                    "A graph runs this after its memory has been freed. " + side.memory->origin()));
    runtime.devices[context.stream.device].pendingFault = cudaErrorIllegalAddress;
    return true;
}

void carryUnsetBytes(const TrackedMemory &source, std::uint64_t from, TrackedMemory &target, std::uint64_t to,
                     std::uint64_t bytes)
{
    const std::uint64_t end = from + bytes;
    for (std::uint64_t gap = source.written.firstGap(from, bytes); gap < end;) {
        const std::uint64_t gapEnd = source.written.firstWritten(gap, end - gap);
        target.unsetWrites.push_back({gap - from + to, gapEnd - from + to});
        gap = source.written.firstGap(gapEnd, end - gapEnd);
    }
}

class Copy
{
public:
    Copy(Runtime &runtime, FoundSide target, FoundSide source, cudaExtent extent)
        : m_runtime(runtime)
        , m_target(std::move(target))
        , m_source(std::move(source))
        , m_extent(extent)
    {}

    void operator()(OperationContext &context) const
    {
        if (reportIfFreed(m_runtime, m_target, context) || reportIfFreed(m_runtime, m_source, context)) {
            return;
        }
        if (m_source.memory && m_runtime.settings.checks) {
            m_source.memory->noteHostWrites();
        }
        for (std::size_t slice = 0; slice < m_extent.depth; ++slice) {
            for (std::size_t row = 0; row < m_extent.height; ++row) {
                copyRow(m_target.rowOffset(row, slice), m_source.rowOffset(row, slice), context.call);
            }
        }
        if (!m_target.isOnDevice() && !m_source.isOnHost()) {
            m_runtime.habits.collected();
        }
        context.time = time();
        showPageable(m_source, context.hostReads);
        showPageable(m_target, context.hostWrites);
    }

private:
    /// Managed memory is taken to be on the device.
    WorkTime time() const
    {
        const std::uint64_t bytes = m_extent.width * m_extent.height * m_extent.depth;
        if (!m_source.isOnHost() && !m_target.isOnHost()) {
            return timeOfTunedKernel(m_runtime.costs, 2 * bytes);
        }
        return timeOfCopy(m_runtime.costs, m_target.isOnHost() ? Engine::CopyOut : Engine::CopyIn,
                          m_source.memory && m_target.memory, bytes);
    }

    void copyRow(std::uint64_t to, std::uint64_t from, const HostCall &call) const
    {
        const std::size_t bytes = m_extent.width;
        if (m_source.memory) {
            m_runtime.memoryChecks.add(*m_source.memory, from, bytes, {});
        }
        if (m_target.memory) {
            m_runtime.memoryChecks.add(*m_target.memory, to, bytes, {.isWrite = true});
        }
        if (m_runtime.settings.checks) {
            checkRow(to, from, call);
        }
        std::memmove(m_target.at(to), m_source.at(from), bytes);
    }

    void checkRow(std::uint64_t to, std::uint64_t from, const HostCall &call) const
    {
        constexpr std::size_t leastWorthSaving = 1024;
        constexpr std::size_t widestPadding = 8;
        const std::size_t bytes = m_extent.width;
        if (m_target.isOnDevice() && m_source.memory) {
            carryUnsetBytes(*m_source.memory, from, *m_target.memory, to, bytes);
        }
        if (m_target.isOnDevice() && m_source.isOnHost() && m_extent.height == 1 && bytes >= leastWorthSaving
            && m_target.memory->written.firstGap(to, bytes) == to + bytes
            && std::memcmp(m_target.at(to), m_source.at(from), bytes) == 0) {
            m_runtime.habits.copiedNeedlessly(call, *m_target.memory);
        }
        if (m_source.isOnDevice() && m_target.isOnHost() && !m_runtime.recorder.hasFindings()) {
            const TrackedMemory &source = *m_source.memory;
            const std::uint64_t gap = source.written.firstGap(from, bytes);
            const std::size_t least =
                source.elementBytes() != 0 ? source.elementBytes() : std::min(bytes, widestPadding);
            if (source.written.firstWritten(gap, from + bytes - gap) - gap >= least) {
                m_runtime.habits.copiedUnset(call, source, gap);
            }
        }
    }

    void showPageable(const FoundSide &side, std::optional<MemorySpan> &span) const
    {
        if (side.pageableBlock) {
            span = {*side.pageableBlock, 0, reachOf(side.given, m_extent)};
        }
    }

    Runtime &m_runtime;
    FoundSide m_target;
    FoundSide m_source;
    cudaExtent m_extent;
};

/// Gives the host's own memory a block in the timeline, and returns what the side is called there.
std::string nameSide(Runtime &runtime, FoundSide &side, cudaExtent extent)
{
    if (side.memory || !runtime.recorder.hasRoomForCalls()) {
        return side.memory ? side.memory->block.name : "";
    }
    const MemoryBlock block{variableIn(textOf(runtime, side.given)), MemoryKind::Pageable,
                            reachOf(side.given, extent), 0, runtime.call().location};
    const auto [known, isNew] = runtime.pageableBlocks.try_emplace({side.given.pointer, block.name});
    if (isNew) {
        known->second = runtime.recorder.addBlock(block);
    }
    side.pageableBlock = known->second;
    std::uint64_t &bytes =
        runtime.recorder.record().timeline.blocks[static_cast<std::size_t>(known->second)].bytes;
    bytes = std::max(bytes, block.bytes);
    return block.name;
}

struct PreparedCopy
{
    StreamOperation operation;
    bool isWithinDevice = false;
    bool endsInHostsOwn = false; ///< Then even an asynchronous call waits.
};

ApiResult<PreparedCopy> prepare(Runtime &runtime, const CopyRequest &request)
{
    const auto &[givenTarget, givenSource, extent, kind] = request;
    if (kind > cudaMemcpyDefault) {
        return fail(cudaErrorInvalidMemcpyDirection, "The direction is none of `cudaMemcpyKind`.");
    }
    if (isEmpty(extent)) {
        return PreparedCopy{{.kind = CallKind::Copy, .call = &runtime.call()}, true};
    }
    if (extent.height > 1 && extent.width > std::min(givenTarget.pitch, givenSource.pitch)) {
        return fail(cudaErrorInvalidPitchValue, "A pitch is less than the width.", "Both count bytes.");
    }
    auto target = findSide(runtime, givenTarget, extent, "target");
    WARPGLASS_TRY(target);
    auto source = findSide(runtime, givenSource, extent, "source");
    WARPGLASS_TRY(source);
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) {
        WARPGLASS_TRY(requireOnDevice(runtime, *target, "target", &*source));
    }
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice) {
        WARPGLASS_TRY(requireOnDevice(runtime, *source, "source", &*target));
    }
    const auto orPlace = [](const std::string &name, const FoundSide &side) {
        return !name.empty() ? name : side.isOnHost() ? "host" : "device";
    };
    const std::string from = orPlace(nameSide(runtime, *source, extent), *source);
    const std::string to = orPlace(nameSide(runtime, *target, extent), *target);
    return PreparedCopy{{CallKind::Copy, &runtime.call(), fmt::format("{} → {}", from, to),
                         Copy(runtime, *target, *source, extent)},
                        target->isOnDevice() && source->isOnDevice(),
                        !target->memory || (target->isOnHost() && source->isOnHost())};
}

ApiResult<> submitAndWait(Runtime &runtime, StreamOperation operation, cudaStream_t stream, bool waits)
{
    WARPGLASS_TRY(runtime.submit(stream, std::move(operation)));
    return waits && !(*runtime.find(stream))->capturePoint.capture ? runtime.waitForStream(stream)
                                                                   : ApiResult<>();
}

void fillRow(std::byte *row, std::size_t bytes, const FillRequest &request)
{
    if (request.valueBytes == 1) {
        std::memset(row, static_cast<int>(request.value), bytes);
    }
    for (std::size_t at = 0; request.valueBytes > 1 && at < bytes; at += request.valueBytes) {
        std::memcpy(row + at, &request.value, request.valueBytes);
    }
}

} // namespace

ApiResult<StreamOperation> prepareCopy(Runtime &runtime, const CopyRequest &request)
{
    return prepare(runtime, request).map([](PreparedCopy prepared) { return std::move(prepared.operation); });
}

ApiResult<> copy(Runtime &runtime, const CopyRequest &request, AsyncStream stream)
{
    auto prepared = prepare(runtime, request);
    WARPGLASS_TRY(prepared);
    const bool waits = stream ? prepared->endsInHostsOwn : !prepared->isWithinDevice;
    return submitAndWait(runtime, std::move(prepared->operation), stream.value_or(nullptr), waits);
}

ApiResult<StreamOperation> prepareFill(Runtime &runtime, const FillRequest &request)
{
    const cudaExtent extent = request.extent;
    if (isEmpty(extent)) {
        return StreamOperation{.kind = CallKind::Set, .call = &runtime.call()};
    }
    if (extent.height > 1 && extent.width > request.target.pitch) {
        return fail(cudaErrorInvalidValue, "The pitch is less than the width.", "Both count bytes.");
    }
    const auto target = findSide(runtime, request.target, extent, "target");
    WARPGLASS_TRY(target);
    WARPGLASS_TRY(requireOnDevice(runtime, *target, "target", nullptr));
    const auto perform = [&runtime, request, side = *target](OperationContext &context) {
        const std::size_t rows =
            reportIfFreed(runtime, side, context) ? 0 : request.extent.height * request.extent.depth;
        for (std::size_t row = 0; row < rows; ++row) {
            const std::uint64_t offset =
                side.rowOffset(row % request.extent.height, row / request.extent.height);
            runtime.memoryChecks.add(*side.memory, offset, request.extent.width, {.isWrite = true});
            fillRow(side.at(offset), request.extent.width, request);
        }
        context.time = timeOfTunedKernel(runtime.costs, rows * request.extent.width);
    };
    return StreamOperation{CallKind::Set, &runtime.call(), target->memory->block.name, perform};
}

ApiResult<> fill(Runtime &runtime, const FillRequest &request, AsyncStream stream)
{
    auto operation = prepareFill(runtime, request);
    WARPGLASS_TRY(operation);
    const TrackedMemory *target = runtime.memory.find(request.target.pointer).memory;
    return submitAndWait(runtime, std::move(*operation), stream.value_or(nullptr),
                         !stream && target != nullptr && target->isOnHost());
}

CopyRequest linearCopy(void *target, const void *source, std::size_t bytes, cudaMemcpyKind kind)
{
    return {{target, 0}, {source, 1}, {bytes, 1, 1}, kind};
}

} // namespace warpglass::runtime
