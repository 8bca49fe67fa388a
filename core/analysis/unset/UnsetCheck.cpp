#include "core/analysis/unset/UnsetCheck.h"

#include "core/sim/memory/Window.h"

namespace warpglass::analysis {
namespace {

using Space = sim::address::Kind;

/// An access moves each lane's bytes in parts, each of which has a register's row to itself.
unsigned partBytes(const Touch &touch)
{
    return std::min<unsigned>(touch.elementBytes, 4);
}

unsigned partCount(const Touch &touch)
{
    return touch.bytes / partBytes(touch);
}

std::uint32_t rowOfPart(const Op &op, unsigned part)
{
    return rowNumber(op.operands[sim::FirstData + part]);
}

/// Where one part of one lane lies in a memory's DoubtRows.
struct Spot
{
    Spot(const Touch &touch, unsigned accessingLane, unsigned part)
    {
        const std::uint64_t address = touch.addressOf(accessingLane) + part * partBytes(touch);
        if (touch.space == Space::Local) {
            row = sim::address::stackOffsetOf(address) / 4;
            lane = accessingLane;
        } else {
            const std::uint64_t offset =
                touch.isShared() ? address & sim::address::sharedOffsetMask : address - touch.region.start;
            row = offset / sizeof(Row);
            lane = offset / 4 % warpSize;
        }
        firstBit = address % 4 * 8;
        mask = lowBits(8 * partBytes(touch)) << firstBit;
    }

    Doubt read(const DoubtRows &memory) const
    {
        const Doubt word = memory.at(row, lane);
        return word.withBits((word.bits & mask) >> firstBit);
    }

    void write(DoubtRows &memory, const Doubt &doubt) const
    {
        memory.set(row, lane, doubt.withBits(doubt.bits << firstBit), mask);
    }

    std::size_t row = 0;
    unsigned lane = 0;
    unsigned firstBit = 0;
    std::uint32_t mask = 0;
};

Source::Kind sourceKindOf(Space space)
{
    if (space == Space::Shared) {
        return Source::Kind::Shared;
    }
    if (space == Space::Allocation) {
        return Source::Kind::Buffer;
    }
    return space == Space::Heap ? Source::Kind::Heap : Source::Kind::Local;
}

DoubtRows doubtsOf(const WatchedBuffer &buffer)
{
    DoubtRows memory;
    memory.reset(buffer.bytes / sizeof(Row) + 1, true);
    for (std::uint64_t byte = 0; !buffer.written->bits.empty() && byte < buffer.bytes; ++byte) {
        if (buffer.written->containsAny(byte, 1)) {
            memory.set(byte / sizeof(Row), byte / 4 % warpSize, {}, 0xffU << byte % 4 * 8);
        }
    }
    return memory;
}

} // namespace

UnsetCheck::UnsetCheck(Findings &findings, std::span<const WatchedBuffer> buffers, SpoiltLanes spoiltLanes)
    : m_sources(findings, spoiltLanes != nullptr)
    , m_padding(buffers)
    , m_spoiltLanes(std::move(spoiltLanes))
{
    for (const WatchedBuffer &buffer : buffers) {
        if (buffer.written) {
            m_buffers[static_cast<std::uint64_t>(buffer.address)] = doubtsOf(buffer);
        }
    }
}

void UnsetCheck::launchStarted(const sim::Launch &launch)
{
    m_plan = &m_plans.try_emplace(&launch.kernel(), launch.kernel()).first->second;
    m_kernel = &launch.kernel();
}

void UnsetCheck::blockStarted(const sim::Block &block)
{
    BlockDoubts &doubts = m_blocks.take(block);
    doubts.shared.reset(block.shared.size(), true);
    for (std::size_t row = 0; row < m_kernel->reservedSharedBytes / sizeof(Row); ++row) {
        doubts.shared.define(row, allLanes);
    }
    doubts.warps.resize(block.warps.size());
    for (WarpDoubts &warp : doubts.warps) {
        warp.registers.reset(m_kernel->rowsPerWarp, false);
        warp.collectives = {};
        warp.selections.clear();
    }
}

void UnsetCheck::freeing(std::uint64_t heapAddress)
{
    m_heap.erase(heapAddress);
}

WarpDoubts &UnsetCheck::warpOf(const Context &context)
{
    return m_blocks[*context.block].warps[context.warp->index];
}

RegisterDoubts UnsetCheck::registersAt(const Context &context, const Op &op)
{
    return {context, op, warpOf(context), m_sources};
}

void UnsetCheck::beginningRoutine(const Context &context, const Op &op)
{
    registersAt(context, op).beginRoutine();
}

void UnsetCheck::executing(const Context &context, const Op &op)
{
    std::unique_ptr<Step> &step = m_plan->steps[context.pcOf(op)];
    if (!step) {
        step = std::make_unique<Step>(stepAt(*context.kernel, Site::at(*context.kernel, context.pcOf(op))));
    }
    registersAt(context, op).execute(*step, m_plan->selections);
}

void UnsetCheck::synchronising(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    if (event.kind == sim::SyncEvent::Kind::WarpMeeting) {
        registersAt(context, op).meet(event.lanes);
    }
}

void UnsetCheck::accessing(const Context &context, const Op &op, const Touch &touch)
{
    const bool isResult = touch.space == Space::Allocation && touch.kind == AccessKind::Write;
    if (isResult && touch.data == nullptr) {
        storeResult(context, op, touch);
    }
    if (DoubtRows *memory = memoryOf(context, touch)) {
        if (touch.kind == AccessKind::Atomic) {
            update(context, op, touch, *memory);
        } else if (touch.kind == AccessKind::Write) {
            store(context, op, touch, *memory);
        } else if (touch.data == nullptr || touch.space == Space::Allocation || m_sources.isStrict()) {
            load(context, op, touch, *memory);
        }
    }
    if (m_spoiltLanes && touch.kind == AccessKind::Read && (touch.isShared() || touch.isGlobal())) {
        spoil(context, op, touch);
    }
}

/// Null for memory that is defined throughout.
DoubtRows *UnsetCheck::memoryOf(const Context &context, const Touch &touch)
{
    if (touch.isShared()) {
        return &m_blocks[*context.block].shared;
    }
    if (touch.space == Space::Local) {
        return &warpOf(context).stack;
    }
    if (touch.space != Space::Heap) {
        const auto buffer = m_buffers.find(touch.region.start);
        return buffer == m_buffers.end() ? nullptr : &buffer->second;
    }
    const auto [chunk, isNew] = m_heap.try_emplace(touch.region.start);
    if (isNew) {
        chunk->second.reset(touch.region.bytes / sizeof(Row) + 1, true);
    }
    return &chunk->second;
}

Provenance UnsetCheck::firstReading(const Context &context, const Op &op, const Touch &touch, unsigned lane,
                                    unsigned part)
{
    Element element = elementAt(context, touch, touch.offsetOf(lane) + part * partBytes(touch));
    const Source source{sourceKindOf(touch.space), lineAt(context, op, lane), std::move(element.name),
                        element.isAlone, std::move(element.extents)};
    return {m_sources.idOf(source), threadOf(context, lane).thread,
            static_cast<std::uint32_t>(element.index)};
}

void UnsetCheck::load(const Context &context, const Op &op, const Touch &touch, const DoubtRows &memory)
{
    DoubtRows &registers = warpOf(context).registers;
    for (unsigned part = 0; part < partCount(touch); ++part) {
        for (const unsigned lane : LanesOf(touch.lanes)) {
            Doubt doubt = Spot(touch, lane, part).read(memory);
            if (!doubt) {
                continue;
            }
            if (doubt.provenance.source == SourceId::Unread) {
                doubt.provenance = firstReading(context, op, touch, lane, part);
            }
            if (touch.data == nullptr) {
                registers.set(rowOfPart(op, part), lane, doubt);
            } else if (m_padding.valueBitsAt(touch.addressOf(lane) + part * partBytes(touch),
                                             partBytes(touch))
                           != 0
                       || m_sources.isStrict()) {
                m_sources.report(context, op, lane, doubt.provenance, Use::Transfer);
            }
        }
    }
}

void UnsetCheck::spoil(const Context &context, const Op &op, const Touch &touch)
{
    for (const unsigned lane : LanesOf(m_spoiltLanes(context, touch))) {
        const Provenance provenance = firstReading(context, op, touch, lane, 0);
        if (touch.data != nullptr) {
            m_sources.report(context, op, lane, provenance, Use::Transfer);
            continue;
        }
        for (unsigned part = 0; part < partCount(touch); ++part) {
            warpOf(context).registers.set(rowOfPart(op, part), lane, {lowBits(32), provenance});
        }
    }
}

/// What `cp.async` and the matrix instructions store counts as defined. So does a result, which has been
/// reported.
void UnsetCheck::store(const Context &context, const Op &op, const Touch &touch, DoubtRows &memory)
{
    RegisterDoubts registers = registersAt(context, op);
    for (unsigned part = 0; part < partCount(touch); ++part) {
        const bool isFollowed = touch.data == nullptr && touch.space != Space::Allocation;
        const LaneMask doubtful = isFollowed ? warpOf(context).registers.doubtful(rowOfPart(op, part)) : 0;
        for (const unsigned lane : LanesOf(touch.lanes)) {
            const Spot spot(touch, lane, part);
            if ((doubtful & laneBit(lane)) != 0) {
                spot.write(memory, registers.read(rowOfPart(op, part), lane));
            } else if (spot.mask == allLanes) {
                memory.define(spot.row, laneBit(spot.lane));
            } else {
                spot.write(memory, {});
            }
        }
    }
}

/// A word that is partly defined may be a struct's, in a buffer of another type, and is let pass.
void UnsetCheck::storeResult(const Context &context, const Op &op, const Touch &touch)
{
    for (unsigned part = 0; part < partCount(touch); ++part) {
        const std::uint32_t row = rowOfPart(op, part);
        for (const unsigned lane : LanesOf(warpOf(context).registers.doubtful(row) & touch.lanes)) {
            const Doubt doubt = registersAt(context, op).read(row, lane);
            const std::uint64_t address = touch.addressOf(lane) + part * partBytes(touch);
            const std::uint32_t valueBits = m_padding.valueBitsAt(address, partBytes(touch));
            if ((valueBits & doubt.bits) != 0 && ((valueBits & ~doubt.bits) == 0 || m_sources.isStrict())) {
                m_sources.report(context, op, lane, doubt.provenance, Use::Result);
            }
        }
    }
}

void UnsetCheck::update(const Context &context, const Op &op, const Touch &touch, DoubtRows &memory)
{
    for (unsigned part = 0; part < partCount(touch); ++part) {
        for (const unsigned lane : LanesOf(touch.lanes)) {
            const Spot spot(touch, lane, part);
            const Doubt doubt = spot.read(memory);
            if (!doubt) {
                continue;
            }
            const ptx::Instruction &instruction = instructionAt(*context.kernel, context.pcOf(op));
            if (!hasModifier(instruction, "exch") && instruction.opcode() != "mbarrier") {
                const bool isFirst = doubt.provenance.source == SourceId::Unread;
                m_sources.report(context, op, lane,
                                 isFirst ? firstReading(context, op, touch, lane, part) : doubt.provenance,
                                 Use::Atomic);
            }
            spot.write(memory, {});
        }
    }
}

} // namespace warpglass::analysis
