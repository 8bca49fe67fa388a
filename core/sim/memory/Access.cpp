#include "core/sim/memory/Access.h"

#include "core/sim/memory/RegionWindow.h"
#include "core/sim/run/Cluster.h"
#include "core/sim/run/LaunchState.h"

#include <atomic>
#include <cstring>

namespace warpglass::sim {
namespace {

using Words = LaneData::value_type;

Region heapRegion(const Context &context, std::uint32_t number)
{
    const auto lock = context.launch->lock();
    const HostExtent extent = context.launch->memory().heap().find(number).value_or(HostExtent{});
    return {extent.data, address::ofHeapChunk(number), extent.bytes};
}

Region localRegion(const Context &context, std::uint64_t address)
{
    const std::uint32_t variable = address::localVariableOf(address);
    const std::uint32_t place = address::localPlaceOf(address);
    const auto &variables = context.kernel->localVariables;
    if (variable >= variables.size()) {
        return {};
    }
    const std::uint32_t lead = variables[variable].offset % address::localUnit;
    if (place + lead + variables[variable].bytes > context.warp->stack.size() * 4) {
        return {};
    }
    return {nullptr, address::ofLocal(variable, place) + lead, variables[variable].bytes};
}

/// Other host threads may be at the same bytes, which only atomic accesses make defined.
template <class T>
void move(std::byte *memory, void *value, AccessKind kind)
{
    const std::atomic_ref<T> cell(*reinterpret_cast<T *>(memory));
    T bits = 0;
    if (kind == AccessKind::Read) {
        bits = cell.load(std::memory_order_acquire);
        std::memcpy(value, &bits, sizeof bits);
    } else {
        std::memcpy(&bits, value, sizeof bits);
        cell.store(bits, std::memory_order_release);
    }
}

void moveContiguous(const Context &context, std::byte *memory, Words &words, AccessForm form)
{
    switch (form.bytes) {
    case 1:
        return move<std::uint8_t>(memory, words.data(), form.kind);
    case 2:
        return move<std::uint16_t>(memory, words.data(), form.kind);
    case 4:
        return move<std::uint32_t>(memory, words.data(), form.kind);
    case 8:
        return move<std::uint64_t>(memory, words.data(), form.kind);
    default:
        // The host has no 16-byte atomics, so ordered accesses of that size take turns.
        const auto lock =
            form.ordering == Ordering::Plain ? std::unique_lock<std::mutex>() : context.launch->lock();
        move<std::uint64_t>(memory, words.data(), form.kind);
        move<std::uint64_t>(memory + 8, &words[2], form.kind);
    }
}

void moveLocal(Warp &warp, unsigned lane, std::uint64_t place, Words &words, AccessForm form)
{
    for (unsigned word = 0; word * 4 < form.bytes; ++word) {
        std::byte *memory = reinterpret_cast<std::byte *>(&warp.stack[place / 4 + word][lane]) + place % 4;
        const unsigned bytes = std::min<unsigned>(form.bytes, 4);
        if (form.kind == AccessKind::Read) {
            std::memcpy(&words[word], memory, bytes);
        } else {
            std::memcpy(memory, &words[word], bytes);
        }
    }
}

void moveLane(const Context &context, const Region &region, unsigned lane, std::uint64_t address,
              Words &words, AccessForm form)
{
    if (region.data) {
        moveContiguous(context, region.data + (address - region.start), words, form);
    } else {
        moveLocal(*context.warp, lane, address::stackOffsetOf(address), words, form);
    }
}

} // namespace

Region regionOf(const Context &context, std::uint64_t address)
{
    switch (address::kindOf(address)) {
    case address::Kind::Allocation:
        if (const std::uint32_t number = address::numberOf(address); number < context.allocationCount) {
            if (context.sums) {
                context.sums->settle(number);
            }
            const HostExtent &extent = context.allocations[number];
            return {extent.data, address::ofAllocation(number), extent.bytes, extent.constant};
        }
        return {};
    case address::Kind::Shared:
        return address::sharedVariableOf(address) < context.sharedRangeCount
                   ? sharedRegionOf(context, address)
                   : clusterRegionOf(context, address);
    case address::Kind::Heap:
        return heapRegion(context, address::numberOf(address));
    case address::Kind::Local:
        return localRegion(context, address);
    case address::Kind::Argument:
        if (const std::uint32_t number = address::argumentOf(address);
            number < context.launch->call().arguments.size()) {
            const std::span<std::byte> bytes = context.launch->argument(number);
            return {bytes.data(), address::ofArgument(number), bytes.size(), true};
        }
        return {};
    default:
        return {};
    }
}

Access accessAt(const Context &context, AddressSlots address, AccessForm form, LaneMask lanes)
{
    Access access;
    static_cast<AccessForm &>(access) = form;
    access.lanes = lanes;
    const Row &low = context.row(address.low);
    const Row &high = context.row(address.high);
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        const std::uint64_t index = address.signedIndex ? context.get<std::int32_t>(address.index, lane)
                                                        : std::int64_t{context.row(address.index)[lane]};
        const std::uint64_t sum =
            (std::uint64_t{high[lane]} << 32 | low[lane]) + address.offset + (index << address.indexShift);
        const bool wraps = high[lane] == address::sharedHighWord; // Shared addresses have only 32 bits.
        access.addresses[lane] = wraps ? address::genericOfShared(static_cast<std::uint32_t>(sum)) : sum;
    }
    return access;
}

Access accessOf(const Context &context, const Op &op, LaneMask lanes)
{
    const auto details = std::bit_cast<AccessDetails>(op.table);
    const AddressSlots address{.low = op.operands[AddressLow],
                               .high = op.operands[AddressHigh],
                               .offset = op.offset,
                               .index = op.operands[AddressIndex],
                               .indexShift = details.indexShift,
                               .signedIndex = details.signedIndex};
    return accessAt(context, address, std::bit_cast<AccessForm>(op.mode), lanes);
}

void transfer(Context &context, const Op &op, const Access &access, LaneData &data)
{
    Region region;
    LaneMask refused = 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::uint64_t address = access.addresses[lane];
        if (address - region.start >= region.bytes) {
            region = regionOf(context, address);
        }
        if (region.allows(address, access)) {
            moveLane(context, region, lane, address, data[lane], access);
            if (access.kind != AccessKind::Read && region.data) {
                context.block->noteWrite(address::kindOf(address) == address::Kind::Shared);
            }
        } else {
            refused |= laneBit(lane);
        }
    }
    if (refused != 0) {
        refuseAccess(context, op, access, refused);
    }
}

bool peek(const Context &context, unsigned lane, std::uint64_t address, unsigned bytes, std::uint64_t &value)
{
    const AccessForm form{.bytes = static_cast<std::uint8_t>(bytes)};
    const Region region = regionOf(context, address);
    if (!region.allows(address, form)) {
        return false;
    }
    Words words{};
    moveLane(context, region, lane, address, words, form);
    value = words[0] | std::uint64_t{words[1]} << 32;
    return true;
}

} // namespace warpglass::sim
