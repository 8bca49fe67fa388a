#include "core/runtime/ProgramMemory.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::runtime {
namespace {

tl::unexpected<ApiFailure> lackOfMemory(std::uint64_t bytes, std::uint64_t freeBytes)
{
    const bool looksNegative = static_cast<std::int64_t>(bytes) < 0;
    return fail({cudaErrorMemoryAllocation,
                 fmt::format("It asks for {}, but the simulator has {} free.", bytesText(bytes),
                             bytesText(freeBytes)),
                 looksNegative ? "Has an `int` overflowed in the size? Compute it as a `size_t`." : "",
                 looksNegative ? Blame::Program : Blame::Circumstances});
}

} // namespace

ProgramMemory::ProgramMemory()
{
    for (std::uint32_t number = firstMappedNumber; number < arenaNumber; ++number) {
        m_mappableNumbers.push_back(number);
    }
}

ApiResult<TrackedMemory *> ProgramMemory::allocate(MemoryBlock block, std::string variableSymbol,
                                                   bool isConstant)
{
    constexpr std::uint64_t alwaysTried = 1 << 20;
    auto memory = std::make_shared<TrackedMemory>();
    memory->block = std::move(block);
    memory->variableSymbol = std::move(variableSymbol);
    const std::uint64_t bytes = memory->block.bytes;
    if (memory->isOnHost()) {
        const bool fits = bytes <= alwaysTried || bytes <= m_simulated.freeBytes();
        if (!fits || !(mapUnderOwnNumber(*memory) || mapInArena(*memory))) {
            return lackOfMemory(bytes, m_simulated.freeBytes());
        }
        return keep(std::move(memory));
    }
    auto allocation = m_simulated.allocate({bytes, memory->label(), 0}, isConstant);
    if (!allocation) {
        return lackOfMemory(bytes, m_simulated.freeBytes());
    }
    memory->address = static_cast<std::uint64_t>((*allocation)->address());
    memory->data = m_simulated.extents()[sim::address::numberOf(memory->address)].data;
    memory->allocation = std::move(*allocation);
    return keep(std::move(memory));
}

bool ProgramMemory::mapUnderOwnNumber(TrackedMemory &memory)
{
    if (!memory.variableSymbol.empty() && m_reservedNumbers != 0) {
        --m_reservedNumbers;
    }
    if (memory.variableSymbol.empty() && m_mappableNumbers.size() <= m_reservedNumbers) {
        return false;
    }
    for (auto number = m_mappableNumbers.begin(); number != m_mappableNumbers.end(); ++number) {
        memory.address = sim::address::ofAllocation(*number);
        memory.pages = platform::FixedPages::map(memory.address, memory.block.bytes);
        if (memory.pages) {
            memory.data = memory.pages->data();
            memory.allocation = std::move(*m_simulated.adopt(memory.bytes(), memory.label(), *number));
            m_mappableNumbers.erase(number);
            return true;
        }
    }
    return false;
}

/// Each chunk has pages of its own, with a gap after its last byte.
bool ProgramMemory::mapInArena(TrackedMemory &memory)
{
    constexpr std::uint64_t leastGap = 1024;
    const std::uint64_t start = sim::address::ofAllocation(arenaNumber);
    const std::uint64_t offset = m_arena ? m_arena->size() : 0;
    const std::uint64_t room = roundUpTo(memory.block.bytes + leastGap, platform::pageBytes());
    if (offset + room <= sim::address::largestAllocation) {
        memory.pages = platform::FixedPages::map(start + offset, room);
    }
    if (!memory.pages) {
        return false;
    }
    memory.address = start + offset;
    memory.data = memory.pages->data();
    memory.isInArena = true;
    m_arena.reset();
    m_arena = std::move(*m_simulated.adopt({memory.data - offset, offset + room},
                                           "the small managed and pinned allocations", arenaNumber));
    return true;
}

ApiResult<TrackedMemory *> ProgramMemory::adopt(MemoryBlock block, std::byte *data)
{
    const auto start = reinterpret_cast<std::uint64_t>(data);
    const auto next = m_registered.lower_bound(start);
    if (find(start).memory != nullptr || (next != m_registered.end() && next->first < start + block.bytes)) {
        return fail(cudaErrorHostMemoryAlreadyRegistered, "Some of this memory is pinned already.");
    }
    auto allocation = m_simulated.adopt({data, block.bytes}, block.title());
    if (!allocation) {
        return lackOfMemory(block.bytes, 0);
    }
    auto memory = std::make_shared<TrackedMemory>();
    memory->written.add(0, block.bytes);
    memory->block = std::move(block);
    memory->address = static_cast<std::uint64_t>((*allocation)->address());
    memory->data = data;
    memory->isRegistered = true;
    memory->allocation = std::move(*allocation);
    m_registered[start] = memory.get();
    return keep(std::move(memory));
}

TrackedMemory *ProgramMemory::keep(std::shared_ptr<TrackedMemory> memory)
{
    TrackedMemory *kept = memory.get();
    kept->serial = m_nextSerial++;
    m_live[kept->serial] = kept;
    if (kept->isInArena) {
        m_arenaChunks[kept->address] = std::move(memory);
    } else {
        const std::uint32_t number = sim::address::numberOf(kept->address);
        m_byNumber.resize(std::max<std::size_t>(m_byNumber.size(), number + 1));
        m_byNumber[number] = std::move(memory);
    }
    return kept;
}

void ProgramMemory::release(TrackedMemory &memory, const HostCall &call)
{
    if (memory.isInArena) {
        // The simulator still has these addresses, so the pages stay, but as fresh ones that take no memory.
        const std::uint64_t room = memory.pages->size();
        memory.pages.reset();
        memory.pages = platform::FixedPages::map(memory.address, room);
    } else if (memory.isRegistered) {
        m_registered.erase(reinterpret_cast<std::uint64_t>(memory.data));
    } else if (memory.pages) {
        m_mappableNumbers.push_back(sim::address::numberOf(memory.address));
        memory.pages.reset();
    }
    m_live.erase(memory.serial);
    memory.allocation.reset();
    memory.data = nullptr;
    memory.freedBy = &call;
    memory.history = {};
    memory.written = {};
}

TrackedMemory *ProgramMemory::labelled(const std::string &label)
{
    const auto found = std::find_if(m_byNumber.rbegin(), m_byNumber.rend(), [&label](const auto &memory) {
        return memory && memory->label() == label;
    });
    return found != m_byNumber.rend() ? found->get() : nullptr;
}

TrackedMemory *ProgramMemory::inArena(std::uint64_t address)
{
    const auto after = m_arenaChunks.upper_bound(address);
    return after == m_arenaChunks.begin() ? nullptr : std::prev(after)->second.get();
}

MemoryPlace ProgramMemory::find(std::uint64_t address)
{
    if (const auto after = m_registered.upper_bound(address); after != m_registered.begin()) {
        if (const auto &[start, memory] = *std::prev(after); address - start < memory->block.bytes) {
            return {memory, address - start};
        }
    }
    TrackedMemory *memory =
        sim::address::kindOf(address) == sim::address::Kind::Allocation ? atDeviceAddress(address) : nullptr;
    if (memory == nullptr) {
        return {};
    }
    // With an unlimited stack, the system puts the host's own memory under some of those numbers.
    const bool isOutside = address - memory->address >= roundUpTo(memory->block.bytes, platform::pageBytes());
    if (!isDeviceAddress(address) && !memory->isInArena && (isOutside || memory->isFreed())
        && platform::isMapped(address)) {
        return {};
    }
    return {memory, address - memory->address};
}

} // namespace warpglass::runtime
