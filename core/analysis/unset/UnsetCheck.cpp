#include "core/analysis/unset/UnsetCheck.h"

#include "core/sim/memory/RegionWindow.h"

namespace warpglass::analysis {
namespace {

using Space = sim::address::Kind;

/// An access moves each lane's bytes in parts, each of which has a register's row to itself.
unsigned partBytes(const MemoryAccess &access)
{
    return std::min<unsigned>(access.elementBytes, 4);
}

unsigned partCount(const MemoryAccess &access)
{
    return access.bytes / partBytes(access);
}

std::uint32_t rowOfPart(const Op &op, unsigned part)
{
    return rowNumber(op.operands[sim::FirstData + part]);
}

/// Where one part of one lane lies in a memory's DefinednessRows.
struct ShadowPosition
{
    ShadowPosition(const MemoryAccess &access, unsigned accessingLane, unsigned part)
    {
        const std::uint64_t address = access.addressOf(accessingLane) + part * partBytes(access);
        if (access.space == Space::Local) {
            row = sim::address::stackOffsetOf(address) / 4;
            lane = accessingLane;
        } else {
            const std::uint64_t offset =
                access.isShared() ? address & sim::address::sharedOffsetMask : address - access.region.start;
            row = offset / sizeof(Row);
            lane = offset / 4 % warpSize;
        }
        firstBit = address % 4 * 8;
        mask = lowBits(8 * partBytes(access)) << firstBit;
    }

    UndefinedBits read(const DefinednessRows &memory) const
    {
        const UndefinedBits word = memory.at(row, lane);
        return word.withBits((word.bits & mask) >> firstBit);
    }

    void write(DefinednessRows &memory, const UndefinedBits &undefined) const
    {
        memory.set(row, lane, undefined.withBits(undefined.bits << firstBit), mask);
    }

    std::size_t row = 0;
    unsigned lane = 0;
    unsigned firstBit = 0;
    std::uint32_t mask = 0;
};

/// If the access is of whole words that lie side by side, calls `visit(row, lanes)` for the rows of a
/// memory's DefinednessRows that it touches, and returns true.
template <class Visit>
bool visitWholeWords(const MemoryAccess &access, const Visit &visit)
{
    const ShadowPosition first(access, firstLane(access.lanes), 0);
    if (access.space == Space::Local) {
        const bool isOneRow = access.bytes == 4 && access.steps == Row{};
        if (isOneRow) {
            visit(first.row, access.lanes);
        }
        return isOneRow;
    }
    if (access.runLength == 0 || access.bytes < 4) {
        return false;
    }
    std::size_t word = first.row * warpSize + first.lane;
    for (const std::size_t end = word + access.runLength * access.bytes / 4; word < end;) {
        const std::size_t count = std::min(end - word, warpSize - word % warpSize);
        visit(word / warpSize, static_cast<LaneMask>(lowBits(count) << word % warpSize));
        word += count;
    }
    return true;
}

/// A quick test, which may say no though the answer is yes.
bool isSurelyDefined(const MemoryAccess &access, const DefinednessRows &memory)
{
    LaneMask tainted = 0;
    return visitWholeWords(access,
                           [&](std::size_t row, LaneMask lanes) { tainted |= memory.tainted(row) & lanes; })
           && tainted == 0;
}

UndefinedSource::Kind sourceKindOf(Space space)
{
    if (space == Space::Shared) {
        return UndefinedSource::Kind::Shared;
    }
    if (space == Space::Allocation) {
        return UndefinedSource::Kind::Buffer;
    }
    return space == Space::Heap ? UndefinedSource::Kind::Heap : UndefinedSource::Kind::Local;
}

/// Defines the row, the word or else the byte that begins at `byte` and fits before `end`. Returns its size.
std::uint64_t defineSome(DefinednessRows &memory, std::uint64_t byte, std::uint64_t end)
{
    const auto fits = [&](std::uint64_t unit) { return byte % unit == 0 && byte + unit <= end; };
    const std::size_t row = byte / sizeof(Row);
    const unsigned lane = byte / 4 % warpSize;
    if (fits(4)) {
        memory.define(row, fits(sizeof(Row)) ? allLanes : laneBit(lane));
        return fits(sizeof(Row)) ? sizeof(Row) : 4;
    }
    memory.set(row, lane, {}, 0xffU << byte % 4 * 8);
    return 1;
}

DefinednessRows definednessOf(const WatchedBuffer &buffer)
{
    DefinednessRows memory;
    memory.reset(buffer.bytes / sizeof(Row) + 1, true);
    for (std::uint64_t byte = 0; byte < buffer.bytes;) {
        byte = buffer.written->firstWritten(byte, buffer.bytes - byte);
        for (const std::uint64_t end = buffer.written->firstGap(byte, buffer.bytes - byte); byte < end;) {
            byte += defineSome(memory, byte, end);
        }
    }
    return memory;
}

} // namespace

UnsetCheck::UnsetCheck(FindingCollector &findings, std::span<const WatchedBuffer> buffers,
                       PoisonedLanes poisonedLanes)
    : m_sources(findings, poisonedLanes != nullptr)
    , m_padding(buffers)
    , m_poisonedLanes(std::move(poisonedLanes))
{
    for (const WatchedBuffer &buffer : buffers) {
        if (buffer.written) {
            m_buffers[static_cast<std::uint64_t>(buffer.address)].buffer = &buffer;
        }
    }
}

void UnsetCheck::launchStarted(const sim::LaunchState &launch)
{
    if (m_plans.empty()) {
        const std::vector<std::uint64_t> chunks = launch.memory().heap().chunks();
        m_olderChunks.insert(chunks.begin(), chunks.end());
    }
    m_plan = &m_plans.try_emplace(&launch.kernel(), launch.kernel()).first->second;
    m_kernel = &launch.kernel();
}

void UnsetCheck::blockStarted(const sim::Block &block)
{
    BlockDefinedness &definedness = m_blocks.take(block);
    definedness.shared.reset(block.shared.size(), true);
    for (std::size_t row = 0; row < m_kernel->reservedSharedBytes / sizeof(Row); ++row) {
        definedness.shared.define(row, allLanes);
    }
    definedness.warps.resize(block.warps.size());
    for (WarpDefinedness &warp : definedness.warps) {
        warp.registers.reset(m_kernel->rowsPerWarp, false);
        warp.collectives = {};
        warp.pureBranches.clear();
    }
}

void UnsetCheck::freeing(std::uint64_t address)
{
    m_heap.erase(address);
    m_olderChunks.erase(address);
}

WarpDefinedness &UnsetCheck::warpOf(const Context &context)
{
    return m_blocks[*context.block].warps[context.warp->index];
}

RegisterDefinedness UnsetCheck::registersAt(const Context &context, const Op &op)
{
    return {context, op, warpOf(context), m_sources};
}

const ShadowInstruction &UnsetCheck::stepAt(const Context &context, const Op &op)
{
    std::unique_ptr<ShadowInstruction> &step = m_plan->steps[context.pcOf(op)];
    if (!step) {
        step = std::make_unique<ShadowInstruction>(
            shadowInstructionAt(*context.kernel, InstructionSite::at(*context.kernel, context.pcOf(op))));
    }
    return *step;
}

/// To be called after each event that may have changed a register's definedness.
void UnsetCheck::watchIfNeeded(const Context &context)
{
    const WarpDefinedness &warp = warpOf(context);
    context.warp->isWatched = !warp.registers.isAllDefined() || !warp.pureBranches.empty();
}

void UnsetCheck::beginningRoutine(const Context &context, const Op &op)
{
    registersAt(context, op).beginRoutine();
    watchIfNeeded(context);
}

/// A shuffle can make an undefined value of defined ones.
bool UnsetCheck::needsInstruction(const Context &context, const Op &op)
{
    return m_sources.isStrict() || stepAt(context, op).isCollective;
}

void UnsetCheck::executing(const Context &context, const Op &op)
{
    if (context.warp->isWatched || needsInstruction(context, op)) {
        registersAt(context, op).execute(stepAt(context, op), m_plan->pureBranches);
        watchIfNeeded(context);
    }
}

void UnsetCheck::synchronising(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    if (event.kind == sim::SyncEvent::Kind::WarpMeeting) {
        registersAt(context, op).meet(event.lanes);
        watchIfNeeded(context);
    }
}

void UnsetCheck::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    const bool isResult = access.space == Space::Allocation && access.kind == AccessKind::Write;
    if (isResult && access.data == nullptr && context.warp->isWatched) {
        storeResult(context, op, access);
    }
    DefinednessRows *memory = memoryOf(context, access);
    if (memory != nullptr && (!memory->isAllDefined() || context.warp->isWatched)) {
        if (access.kind == AccessKind::Atomic) {
            update(context, op, access, *memory);
        } else if (access.kind == AccessKind::Write) {
            store(context, op, access, *memory);
        } else if (access.data == nullptr || access.space == Space::Allocation || m_sources.isStrict()) {
            load(context, op, access, *memory);
            watchIfNeeded(context);
        }
    }
    if (m_poisonedLanes && access.kind == AccessKind::Read && (access.isShared() || access.isGlobal())) {
        poison(context, op, access);
        watchIfNeeded(context);
    }
}

/// Null for memory that is defined throughout.
DefinednessRows *UnsetCheck::memoryOf(const Context &context, const MemoryAccess &access)
{
    if (access.isShared()) {
        return &m_blocks[ownerOf(context, access)].shared;
    }
    if (access.space == Space::Local) {
        return &warpOf(context).stack;
    }
    if (access.space != Space::Heap) {
        const auto found = m_buffers.find(access.region.start);
        if (found == m_buffers.end()) {
            return nullptr;
        }
        auto &[buffer, rows] = found->second;
        if (!rows) {
            rows = definednessOf(*buffer);
        }
        return &*rows;
    }
    if (m_olderChunks.contains(access.region.start)) {
        return nullptr;
    }
    const auto [chunk, isNew] = m_heap.try_emplace(access.region.start);
    if (isNew) {
        chunk->second.reset(access.region.bytes / sizeof(Row) + 1, true);
    }
    return &chunk->second;
}

UndefinedOrigin UnsetCheck::firstReading(const Context &context, const Op &op, const MemoryAccess &access,
                                         unsigned lane, unsigned part)
{
    ArrayElement element = elementAt(context, access, access.offsetOf(lane) + part * partBytes(access));
    const UndefinedSource source{sourceKindOf(access.space), lineAt(context, op, lane),
                                 std::move(element.name), element.isAlone, std::move(element.extents)};
    return {m_sources.idOf(source), threadOf(context, lane).thread,
            static_cast<std::uint32_t>(element.index)};
}

void UnsetCheck::load(const Context &context, const Op &op, const MemoryAccess &access,
                      const DefinednessRows &memory)
{
    if (isSurelyDefined(access, memory)) {
        return;
    }
    DefinednessRows &registers = warpOf(context).registers;
    for (unsigned part = 0; part < partCount(access); ++part) {
        for (const unsigned lane : LanesOf(access.lanes)) {
            UndefinedBits undefined = ShadowPosition(access, lane, part).read(memory);
            if (!undefined) {
                continue;
            }
            if (undefined.origin.source == UndefinedSourceId::Unread) {
                undefined.origin = firstReading(context, op, access, lane, part);
            }
            if (access.data == nullptr) {
                registers.set(rowOfPart(op, part), lane, undefined);
            } else if (m_padding.valueBitsAt(access.addressOf(lane) + part * partBytes(access),
                                             partBytes(access))
                           != 0
                       || m_sources.isStrict()) {
                m_sources.report(context, op, lane, undefined.origin, UseKind::Transfer);
            }
        }
    }
}

void UnsetCheck::poison(const Context &context, const Op &op, const MemoryAccess &access)
{
    for (const unsigned lane : LanesOf(m_poisonedLanes(context, access))) {
        const UndefinedOrigin origin = firstReading(context, op, access, lane, 0);
        if (access.data != nullptr) {
            m_sources.report(context, op, lane, origin, UseKind::Transfer);
            continue;
        }
        for (unsigned part = 0; part < partCount(access); ++part) {
            warpOf(context).registers.set(rowOfPart(op, part), lane, {lowBits(32), origin});
        }
    }
}

/// What `cp.async` and the matrix instructions store counts as defined. So does a result, which has been
/// reported.
void UnsetCheck::store(const Context &context, const Op &op, const MemoryAccess &access,
                       DefinednessRows &memory)
{
    const auto define = [&memory](std::size_t row, LaneMask lanes) { memory.define(row, lanes); };
    if (!context.warp->isWatched && visitWholeWords(access, define)) {
        return;
    }
    RegisterDefinedness registers = registersAt(context, op);
    for (unsigned part = 0; part < partCount(access); ++part) {
        const bool isFollowed = access.data == nullptr && access.space != Space::Allocation;
        const LaneMask tainted = isFollowed ? warpOf(context).registers.tainted(rowOfPart(op, part)) : 0;
        for (const unsigned lane : LanesOf(access.lanes)) {
            const ShadowPosition spot(access, lane, part);
            if ((tainted & laneBit(lane)) != 0) {
                spot.write(memory, registers.wordAt(rowOfPart(op, part), lane));
            } else if (spot.mask == allLanes) {
                memory.define(spot.row, laneBit(spot.lane));
            } else {
                spot.write(memory, {});
            }
        }
    }
}

/// A word that is partly defined may be a struct's, in a buffer of another type, and is let pass.
void UnsetCheck::storeResult(const Context &context, const Op &op, const MemoryAccess &access)
{
    for (unsigned part = 0; part < partCount(access); ++part) {
        const std::uint32_t row = rowOfPart(op, part);
        for (const unsigned lane : LanesOf(warpOf(context).registers.tainted(row) & access.lanes)) {
            const UndefinedBits undefined = registersAt(context, op).wordAt(row, lane);
            const std::uint64_t address = access.addressOf(lane) + part * partBytes(access);
            const std::uint32_t valueBits = m_padding.valueBitsAt(address, partBytes(access));
            if ((valueBits & undefined.bits) != 0
                && ((valueBits & ~undefined.bits) == 0 || m_sources.isStrict())) {
                m_sources.report(context, op, lane, undefined.origin, UseKind::Result);
            }
        }
    }
}

void UnsetCheck::update(const Context &context, const Op &op, const MemoryAccess &access,
                        DefinednessRows &memory)
{
    for (unsigned part = 0; part < partCount(access); ++part) {
        for (const unsigned lane : LanesOf(access.lanes)) {
            const ShadowPosition spot(access, lane, part);
            const UndefinedBits undefined = spot.read(memory);
            if (!undefined) {
                continue;
            }
            const ptx::Instruction &instruction = instructionAt(*context.kernel, context.pcOf(op));
            if (!hasModifier(instruction, "exch") && instruction.opcode() != "mbarrier") {
                const bool isFirst = undefined.origin.source == UndefinedSourceId::Unread;
                m_sources.report(context, op, lane,
                                 isFirst ? firstReading(context, op, access, lane, part) : undefined.origin,
                                 UseKind::Atomic);
            }
            spot.write(memory, {});
        }
    }
}

} // namespace warpglass::analysis
