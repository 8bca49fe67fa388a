#include "core/analysis/profile/Tracer.h"

#include "core/base/Multiples.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

TracedAccess describe(const Context &context, const Op &op, const MemoryAccess &memoryAccess,
                      const AccessCost &cost)
{
    const sim::RegionLabel label = labelOf(context, memoryAccess.region.start);
    const std::uint32_t arrayOffset =
        memoryAccess.isShared() ? memoryAccess.region.start & sim::address::sharedOffsetMask : 0;
    TracedAccess access{.location = locationAt(context, op, firstLane(memoryAccess.lanes)),
                        .site = context.pcOf(op),
                        .kind = memoryAccess.kind,
                        .isShared = memoryAccess.isShared(),
                        .buffer = label.name,
                        .block = context.block->number,
                        .warp = context.warp->index,
                        .lanes = memoryAccess.lanes,
                        .offsets = std::vector<std::uint64_t>(warpSize),
                        .bytes = memoryAccess.bytes,
                        .arrayOffset = arrayOffset,
                        .elementBytes = static_cast<std::uint32_t>(
                            label.elementBytes != 0 ? label.elementBytes : memoryAccess.elementBytes),
                        .extents = label.extents,
                        .cost = cost.actual,
                        .leastCost = cost.least};
    for (const unsigned lane : LanesOf(memoryAccess.lanes)) {
        access.offsets[lane] = arrayOffset + memoryAccess.offsetOf(lane);
    }
    return access;
}

} // namespace

void Tracer::writeTo(LaunchRecord &record, std::uint32_t launch) const
{
    record.trace = m_launches.at(launch).trace;
    record.childGrids = m_launches[launch].childGrids;
    record.childTraces = m_launches[launch].childTraces;
}

std::size_t Tracer::shareOf(std::size_t limit) const
{
    const std::uint32_t child = m_trace->launch.child;
    if (child > maxTracedChildren) {
        return 0;
    }
    return limit / m_launches.size() / (child == 0 ? 1 : maxTracedChildren);
}

void Tracer::launchStarted(const sim::LaunchState &launch)
{
    const LaunchShape &shape = launch.call().shape;
    const LaunchId id = launch.call().id;
    m_trace = std::make_shared<Trace>(
        Trace{.symbol = launch.call().symbol, .grid = shape.grid, .block = shape.block, .launch = id});
    LaunchRecord &record = m_launches.at(id.index);
    if (id.child == 0) {
        record = {.trace = m_trace};
    } else if (++record.childGrids <= maxTracedChildren) {
        record.childTraces.push_back(m_trace);
    }

    m_warpsPerBlock = divideRoundingUp(shape.block.volume(), warpSize);
    const std::uint64_t blocks =
        std::clamp<std::uint64_t>(shareOf(maxTracedWarps) / m_warpsPerBlock, 1, shape.grid.volume());
    for (std::vector<std::uint32_t> *masks :
         {&m_trace->started, &m_trace->idle, &m_trace->diverged, &m_trace->faulting}) {
        masks->resize(blocks * m_warpsPerBlock);
    }
    m_trace->warpsAreCut = blocks < shape.grid.volume();
    m_sites.clear();
    m_sites.resize(launch.kernel().ops.size());
    m_hasLayouts.assign(launch.kernel().ops.size(), false);
    m_touched.clear();
}

void Tracer::blockStarted(const sim::Block &block)
{
    for (const sim::Warp &warp : block.warps) {
        if (const std::uint64_t number = block.number * m_warpsPerBlock + warp.index;
            number < m_trace->started.size()) {
            m_trace->started[number] = warp.live;
            m_trace->idle[number] = warp.live;
        }
    }
}

std::uint64_t Tracer::numberOfWarp(const Context &context) const
{
    return context.block->number * m_warpsPerBlock + context.warp->index;
}

void Tracer::mark(std::vector<std::uint32_t> &warps, const Context &context, LaneMask lanes) const
{
    if (const std::uint64_t number = numberOfWarp(context); number < warps.size()) {
        warps[number] |= lanes;
    }
}

void Tracer::faulting(const Context &context, LaneMask lanes)
{
    mark(m_trace->faulting, context, lanes);
    if (const std::uint64_t number = numberOfWarp(context); number < m_trace->idle.size()) {
        m_trace->idle[number] &= ~lanes;
    }
}

void Tracer::diverging(const Context &context, const Op &op, LaneMask taken)
{
    const std::string_view opcode = instructionAt(*context.kernel, context.pcOf(op)).opcode();
    const LaneMask others = context.active & ~taken;
    if (opcode == "bra" || opcode == "brx") {
        mark(m_trace->diverged, context, std::popcount(taken) <= std::popcount(others) ? taken : others);
    }
}

void Tracer::accessing(const Context &context, const Op &op, const MemoryAccess &memoryAccess)
{
    if (!memoryAccess.isShared() && !memoryAccess.isGlobal()) {
        return;
    }
    if (const std::uint64_t number = numberOfWarp(context); number < m_trace->idle.size()) {
        m_trace->idle[number] &= ~memoryAccess.lanes;
    }
    // What an asynchronous operation moves belongs to no lane.
    if (memoryAccess.operation == nullptr) {
        keepAccess(context, op, memoryAccess);
    }
    if (memoryAccess.space == sim::address::Kind::Allocation) {
        countElements(context, memoryAccess);
    }
}

void Tracer::usingMatrices(const Context &context, const Op &op,
                           const std::function<std::vector<MatrixLayout>()> &describe)
{
    if (m_hasLayouts[context.pcOf(op)]) {
        return;
    }
    m_hasLayouts[context.pcOf(op)] = true;
    for (MatrixLayout &layout : describe()) {
        layout.location = locationAt(context, op, firstLane(context.active));
        const bool isKnown = std::ranges::any_of(m_trace->layouts, [&layout](const MatrixLayout &known) {
            return known.name == layout.name && known.location == layout.location;
        });
        if (!isKnown && m_trace->layouts.size() < maxTracedLayouts / m_launches.size()) {
            m_trace->layouts.push_back(std::move(layout));
        }
    }
}

void Tracer::keepAccess(const Context &context, const Op &op, const MemoryAccess &memoryAccess)
{
    std::unique_ptr<SiteState> &site = m_sites[context.pcOf(op)];
    if (!site) {
        site = std::make_unique<SiteState>();
    }
    const AccessCost cost = site->memo.costOf(memoryAccess);
    if (!site->worst) {
        site->worst = m_trace->worstAccesses.size();
        m_trace->worstAccesses.push_back(describe(context, op, memoryAccess, cost));
    } else if (TracedAccess &worst = m_trace->worstAccesses[*site->worst];
               cost.actual - cost.least > worst.cost - worst.leastCost) {
        worst = describe(context, op, memoryAccess, cost);
    }
    const std::uint64_t warp = numberOfWarp(context);
    if (warp < site->tracedWarps.size() && site->tracedWarps[warp]) {
        return;
    }
    if (m_trace->accesses.size() == shareOf(maxTracedAccesses) || warp >= m_trace->started.size()) {
        m_trace->accessesAreCut = true;
        return;
    }
    site->tracedWarps.resize(std::max<std::size_t>(site->tracedWarps.size(), warp + 1));
    site->tracedWarps[warp] = true;
    m_trace->accesses.push_back(describe(context, op, memoryAccess, cost));
}

const Tracer::Touched &Tracer::touchedBuffer(const Context &context, std::uint32_t allocation)
{
    const auto [entry, isNew] = m_touched.try_emplace(allocation);
    const auto buffer = isNew ? std::ranges::find(m_buffers, allocation, allocationOf) : m_buffers.end();
    if (buffer != m_buffers.end()) {
        const std::uint64_t elementBytes = std::max<std::uint64_t>(buffer->element.size, 1);
        const std::size_t elements =
            std::min(buffer->bytes / elementBytes, shareOf(maxTracedElements) / m_buffers.size());
        m_trace->elementsAreCut = m_trace->elementsAreCut || elements < buffer->bytes / elementBytes;
        entry->second = {m_trace->buffers.size(), elementBytes};
        m_trace->buffers.push_back(
            {context.launch->memory().label(allocation).name, std::vector<std::uint64_t>(elements),
             std::vector<std::uint64_t>(elements), std::vector<std::uint32_t>(elements),
             std::vector<std::uint32_t>(elements)});
    }
    return entry->second;
}

void Tracer::countElements(const Context &context, const MemoryAccess &memoryAccess)
{
    const Touched &touched = touchedBuffer(context, sim::address::numberOf(memoryAccess.region.start));
    if (!touched.place) {
        return;
    }
    BufferAccesses &buffer = m_trace->buffers[*touched.place];
    std::vector<std::uint64_t> &threads =
        memoryAccess.kind == AccessKind::Read ? buffer.readers : buffer.writers;
    std::vector<std::uint32_t> &counts = memoryAccess.kind == AccessKind::Read ? buffer.reads : buffer.writes;
    const std::uint64_t tracedBytes = counts.size() * touched.elementBytes;
    const std::uint64_t firstThread =
        1 + context.block->number * m_trace->block.volume() + threadOf(context, 0).thread;
    for (const unsigned lane :
         LanesOf(memoryAccess.runLength != 0 && memoryAccess.first >= tracedBytes ? 0 : memoryAccess.lanes)) {
        const std::uint64_t end = std::min(tracedBytes, memoryAccess.offsetOf(lane) + memoryAccess.bytes);
        for (std::uint64_t element = memoryAccess.offsetOf(lane) / touched.elementBytes;
             element * touched.elementBytes < end; ++element) {
            threads[element] = firstThread + lane;
            counts[element] += counts[element] < std::numeric_limits<std::uint32_t>::max() ? 1 : 0;
        }
    }
}

} // namespace warpglass::analysis
