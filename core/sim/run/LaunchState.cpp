#include "core/sim/run/LaunchState.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Occupancy.h"
#include "core/platform/Host.h"
#include "core/sim/memory/PendingSums.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::sim {
namespace {

template <class Triple>
std::uint32_t along(const Triple &triple, std::uint32_t axis)
{
    return std::array{triple.x, triple.y, triple.z}[axis];
}

bool differsByBlock(FixedRow::Source source)
{
    using enum FixedRow::Source;
    return source == BlockIndex || source == Multiprocessor || source == IndexInCluster
           || source == ClusterIndex || source == ClusterRank;
}

Result<> checkArguments(const Kernel &kernel, const KernelCall &call)
{
    const auto &parameters = kernel.function().parameters;
    if (call.arguments.size() != parameters.size()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The kernel takes {}, not {}.", countText(parameters.size(), "argument"),
                                call.arguments.size()));
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const std::uint64_t bytes = kernel.program->variables[parameters[index]].bytes;
        if (call.arguments[index].size() != bytes) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Argument {} has {}, but the kernel takes {}.", index + 1,
                                    countText(call.arguments[index].size(), "byte"), bytes));
        }
    }
    return {};
}

Result<> checkBlockSize(const ptx::Function &function, Dim3 block)
{
    const std::uint64_t most =
        std::min<std::uint64_t>(limits::threadsPerBlock, function.maximumBlock.value_or(block).volume());
    if (block.volume() == 0 || block.volume() > most || std::max({block.x, block.y, block.z}) > most) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("The block has {}, but this kernel takes 1 to {}.",
                                countText(block.volume(), "thread"), groupedText(most)),
                    most < limits::threadsPerBlock ? "Use a smaller block, or raise its __launch_bounds__."
                                                   : "");
    }
    if (function.requiredBlock.value_or(block) != block) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("This kernel needs a block of {} threads.", toText(*function.requiredBlock)));
    }
    return {};
}

} // namespace

LaunchState::LaunchState(const Kernel &kernel, Memory &memory, KernelCall call, ObserverList observerList)
    : m_kernel(kernel)
    , m_memory(memory)
    , m_call(std::move(call))
    , m_gpu(profileOf(m_call.device).gpu)
    , m_clusterGrid{m_call.shape.grid,
                    m_call.cluster.value_or(kernel.function().requiredCluster.value_or(Dim3()))}
    , m_observerList(std::move(observerList))
    , m_interests(kernel.isLiteral ? kernel.ops.size() : 0, Interest::Unknown)
{
    const unsigned wanted = m_call.hostThreads != 0 ? m_call.hostThreads : platform::hostCores();
    const std::uint64_t clusters =
        m_call.shape.grid.volume() / std::max(m_clusterGrid.blocksPerCluster(), 1U);
    const bool needsFixedOrder = !m_observerList.all.empty() || kernel.callsDeviceRuntime;
    m_hostThreads =
        needsFixedOrder ? 1 : std::min({std::uint64_t{wanted}, clusters, std::uint64_t{limits::hostThreads}});

    for (const SharedVariable &variable : kernel.sharedVariables) {
        m_sharedRanges.push_back({address::ofShared(m_sharedRanges.size(), variable.offset), variable.bytes});
    }
    m_sharedRanges.back().bytes = m_call.shape.sharedBytes;
    for (std::uint32_t row = 0; row < kernel.fixedRows.size(); ++row) {
        if (differsByBlock(kernel.fixedRows[row].source)) {
            m_rowsOfBlock.push_back(row);
        }
    }
}

Result<std::unique_ptr<LaunchState>> LaunchState::prepare(const Kernel &kernel, Memory &memory,
                                                          KernelCall call, ObserverList observerList,
                                                          std::shared_ptr<const GridOrigin> origin)
{
    std::unique_ptr<LaunchState> launch(
        new LaunchState(kernel, memory, std::move(call), std::move(observerList)));
    launch->m_origin = std::move(origin);
    WARPGLASS_TRY(launch->check());
    if (launch->m_call.cooperative) {
        constexpr std::size_t workspaceBytes = 64;
        auto workspace =
            memory.allocate({.bytes = workspaceBytes, .name = "the grid's barrier", .elementBytes = 4});
        WARPGLASS_TRY(workspace);
        launch->m_gridWorkspace = std::move(*workspace);
    }
    return launch;
}

Result<> LaunchState::check() const
{
    const LaunchShape &shape = m_call.shape;
    WARPGLASS_TRY(checkArguments(m_kernel, m_call));
    WARPGLASS_TRY(checkBlockSize(m_kernel.function(), shape.block));
    if (shape.grid.volume() == 0) {
        return fail(ErrorCode::BadLaunch, "The grid has no blocks.");
    }
    if (const std::uint64_t shared = std::uint64_t{m_kernel.staticSharedBytes} + shape.sharedBytes;
        shared > limits::sharedBytesPerBlock) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("A block needs {} of shared memory, but has at most {}.",
                                countText(shared, "byte"), groupedText(limits::sharedBytesPerBlock)));
    }
    WARPGLASS_TRY(m_clusterGrid.check());
    if (const std::uint32_t most = address::sharedVariableCount / (m_clusterGrid.blocksPerCluster() + 1);
        m_kernel.mapsCluster && m_sharedRanges.size() > most) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("In clusters of this size, the simulator takes at most {} shared variables.",
                                most - 1),
                    "Join some in a struct, or run this kernel on a GPU.");
    }
    if (m_call.cooperative && shape.grid.volume() > residentLimit()) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("A cooperative launch needs all its {} at once, but only {} fit.",
                                countText(shape.grid.volume(), "block"), groupedText(residentLimit())),
                    "Use a smaller grid, and let each thread loop over the data.");
    }
    return {};
}

std::uint32_t LaunchState::sharedBytes() const
{
    return m_kernel.sharedVariables.back().offset + m_call.shape.sharedBytes;
}

std::uint64_t LaunchState::residentLimit() const
{
    const KernelInfo needs{.registers = m_kernel.gpuRegisters, .sharedBytes = m_kernel.staticSharedBytes};
    return std::uint64_t{m_gpu.multiprocessors} * std::max(residentBlocksOf(needs, m_call.shape, m_gpu), 1U);
}

std::uint32_t LaunchState::valueOf(const FixedRow &row, unsigned warp, unsigned lane) const
{
    using enum FixedRow::Source;
    const LaunchShape &shape = m_call.shape;
    switch (row.source) {
    case Argument: {
        const auto rest = std::span(m_call.arguments[row.value]).subspan(row.word * 4);
        std::uint32_t word = 0;
        std::memcpy(&word, rest.data(), std::min(rest.size(), sizeof word));
        return word;
    }
    case ThreadIndex:
        return along(threadAt(shape.block, warp, lane), row.value);
    case BlockSize:
        return along(shape.block, row.value);
    case GridSize:
        return along(shape.grid, row.value);
    case ClusterSize:
        return along(m_clusterGrid.cluster, row.value);
    case ClusterCount:
        return along(m_clusterGrid.clusters(), row.value);
    case ClusterVolume:
        return m_clusterGrid.blocksPerCluster();
    case HasClusters:
        return m_call.cluster || m_kernel.function().requiredCluster ? allLanes : 0;
    case Lane:
        return lane;
    case LanesBefore:
        return ((laneBit(lane) << row.value) - 1) ^ row.word;
    case LaneBit:
        return laneBit(lane);
    case WarpIndex:
        return warp;
    case MultiprocessorCount:
        return m_gpu.multiprocessors;
    case WarpSlots:
        return m_gpu.limits.threadsPerMultiprocessor / warpSize;
    case DynamicSharedBytes:
        return shape.sharedBytes;
    case TotalSharedBytes:
        return m_kernel.staticSharedBytes + shape.sharedBytes;
    case GridWorkspace:
        return m_gridWorkspace ? static_cast<std::uint64_t>(m_gridWorkspace->address()) >> (32 * row.word)
                               : 0;
    default:
        return row.value;
    }
}

/// For a row that differsByBlock().
std::uint32_t LaunchState::valueOf(const FixedRow &row, const Block &block) const
{
    using enum FixedRow::Source;
    switch (row.source) {
    case BlockIndex:
        return along(block.index, row.value);
    case IndexInCluster:
        return along(m_clusterGrid.indexInCluster(block.index), row.value);
    case ClusterIndex:
        return along(m_clusterGrid.clusterIndexOf(block.index), row.value);
    case ClusterRank:
        return block.clusterRank;
    default:
        return block.number % m_gpu.multiprocessors;
    }
}

Block LaunchState::makeBlock() const
{
    Block block;
    block.warps.resize(divideRoundingUp(m_call.shape.block.volume(), warpSize));
    block.shared.resize(divideRoundingUp(sharedBytes(), sizeof(Row)));
    const std::uint32_t predicateRows = predicateRowsFor(m_kernel.rowsPerWarp);
    block.registers.resize(block.warps.size() * (predicateRows + m_kernel.rowsPerWarp));
    for (unsigned index = 0; index < block.warps.size(); ++index) {
        Warp &warp = block.warps[index];
        warp.index = index;
        warp.firstRow = index * (predicateRows + m_kernel.rowsPerWarp) + predicateRows;
        warp.stack.resize(m_kernel.routines.back().localBytes / 4);
        const Context rows{reinterpret_cast<std::byte *>(&block.registers[warp.firstRow])};
        for (std::uint32_t row = 0; row < m_kernel.fixedRows.size(); ++row) {
            const Slot slot = rowAfter(Slot::Zero, row);
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                rows.row(slot)[lane] = valueOf(m_kernel.fixedRows[row], index, lane);
            }
            rows.predicate(slot) = rows.row(slot)[0];
        }
    }
    return block;
}

void LaunchState::place(Block &block, std::uint64_t position) const
{
    const Dim3 grid = m_call.shape.grid;
    if (m_clusterGrid.blocksPerCluster() == 1) {
        const auto gridRow = static_cast<std::uint32_t>(position < grid.x ? 0 : position / grid.x);
        block.index = {static_cast<std::uint32_t>(position - std::uint64_t{gridRow} * grid.x),
                       gridRow % grid.y, gridRow / grid.y};
        block.number = position;
    } else {
        block.index = m_clusterGrid.blockAt(position);
        block.number = numberOf(grid, block.index);
        block.clusterRank = position % m_clusterGrid.blocksPerCluster();
    }
    for (const std::uint32_t row : m_rowsOfBlock) {
        const std::uint32_t value = valueOf(m_kernel.fixedRows[row], block);
        for (const Warp &warp : block.warps) {
            block.registers[warp.firstRow + row].fill(value);
        }
    }
}

void LaunchState::start(Block &block, std::uint64_t position) const
{
    place(block, position);
    const Routine &routine = m_kernel.routines.back();
    auto threadsLeft = static_cast<std::uint32_t>(m_call.shape.block.volume());
    for (Warp &warp : block.warps) {
        warp.live = threadsLeft >= warpSize ? allLanes : laneBit(threadsLeft) - 1;
        warp.ready.count = 1;
        warp.ready.groups[0] = {routine.entry, warp.live};
        warp.waiting.count = 0;
        warp.isWatched = false;
        warp.copies.clear();
        warp.clusterBarrier = {};
        if (m_kernel.hasAsyncOperations) {
            warp.products = {.serials = std::vector<std::uint32_t>(m_kernel.accumulatorCount)};
        }
        threadsLeft -= warpSize;
        if (routine.localBytes != 0 || m_kernel.routines.size() > 1) {
            warp.stackTop.fill(routine.localBytes);
            warp.stack.assign(routine.localBytes / 4, Row{});
            warp.gpuStack = {};
        }
    }
    // What an earlier block left behind would make results depend on how blocks fall to host threads.
    if (!block.shared.empty()) {
        std::memset(block.shared.data(), 0, block.shared.size() * sizeof(Row));
    }
    for (const unsigned barrier : LanesOf(std::exchange(block.barriersInUse, 0))) {
        block.barriers[barrier] = {};
    }
    block.liveWarps = block.warps.size();
    block.runnableWarps = allLanes >> (warpSize - block.liveWarps);
    block.currentWarp = 0;
    block.slice = fullSlice;
    block.clock = 0;
    block.polled = false;
    block.waitedInVain = false;
    block.clusterPhase = 0;
    block.asyncOperations.clear();
    block.transactions.clear();
}

void LaunchState::record(const Fault &fault, const FaultingThreads &faulting)
{
    const auto held = lock();
    m_log.record(*this, fault, faulting);
    m_faulted = true;
}

void LaunchState::recordDeadlock(Finding finding)
{
    const auto held = lock();
    if (!m_log.hasFindings()) {
        m_log.record(std::move(finding));
    }
    end();
}

void LaunchState::refuse(Error error)
{
    const auto held = lock();
    m_refusal = std::move(error);
    end();
}

void LaunchState::restore(const Snapshot &snapshot)
{
    m_log = snapshot.log;
    m_ended = snapshot.ended;
    m_faulted = snapshot.faulted;
    m_refusal = snapshot.refusal;
}

Context LaunchState::contextFor(Block &block, PendingSums *sums)
{
    return {.slice = block.slice,
            .code = m_kernel.ops.data(),
            .codeEnd = m_kernel.ops.data() + m_kernel.ops.size(),
            .block = &block,
            .launch = this,
            .kernel = &m_kernel,
            .observerList = &m_observerList,
            .interests = m_interests.data(),
            .allocations = sums ? sums->extents() : m_memory.extents().data(),
            .allocationCount = static_cast<std::uint32_t>(m_memory.extents().size()),
            .sharedRanges = m_sharedRanges.data(),
            .sharedRangeCount = static_cast<std::uint32_t>(m_sharedRanges.size()),
            .shared = reinterpret_cast<std::byte *>(block.shared.data()),
            .sums = sums,
            .isAlone = m_hostThreads == 1,
            .announcesSync = !m_observerList.ofSynchronisation.empty(),
            .announcesDivergence = !m_observerList.ofDivergence.empty()};
}

} // namespace warpglass::sim
