// Puts into words why an access was refused.

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/sim/memory/Access.h"
#include "core/sim/memory/AccessVerb.h"
#include "core/sim/memory/OverrunCause.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

Fault wildPointer(const Context &context, std::uint64_t address, std::string_view verb)
{
    Fault fault{.kind = FindingKind::OutOfBounds};
    Memory &memory = context.launch->memory();
    if (const auto name = memory.nameHostPointer ? memory.nameHostPointer(address) : std::nullopt) {
        fault = {.kind = FindingKind::WrongMemory, .buffer = *name};
        fault.action = fmt::format("{} the host's memory{}{}, which a kernel cannot reach.", verb,
                                   name->empty() ? "" : " through ", *name);
    } else if (address >> address::numberShift == 0) {
        const auto lock = context.launch->lock();
        fault.action = fmt::format("{} through a null pointer.", verb);
        fault.hint = context.launch->log().heapRanOut
                         ? fmt::format("An allocation failed because the heap's {} were used up.",
                                       bytesText(memory.heap().capacity()))
                         : "Was the pointer given a buffer?";
    } else if (address::kindOf(address) == address::Kind::Shared && context.kernel->mapsCluster) {
        fault.action = fmt::format("{} shared memory that no block of its cluster has.", verb);
        fault.hint = fmt::format("Is the rank below {}, the number of blocks in the cluster?",
                                 clusterOf(context).size());
    } else if (address::kindOf(address) == address::Kind::Shared) {
        fault.action = fmt::format("{} shared memory far outside any array.", verb);
        fault.hint = "Is the index computed from the right variables?";
    } else {
        fault.action = fmt::format("{} address {:#x}, which belongs to no buffer.", verb, address);
        fault.hint = "Was the pointer set, and does it point to device memory?";
    }
    return fault;
}

Fault describe(const Context &context, const Op &op, const Access &access, unsigned lane)
{
    const std::uint64_t address = access.addresses[lane];
    const std::string_view verb = verbOf(access.kind);
    const RegionLabel label = labelOf(context, address);
    if (label.name.empty()) {
        return wildPointer(context, address, verb);
    }
    const Region region = regionOf(context, address);
    const auto offset = static_cast<std::int64_t>(address - region.start);
    const auto size = static_cast<std::int64_t>(region.bytes);
    const auto element =
        static_cast<std::int64_t>(label.elementBytes != 0 ? label.elementBytes : access.elementBytes);
    const bool isAligned = address % access.bytes == 0;
    // A vector that starts inside and ends outside is reported at the first element outside.
    const std::int64_t culprit = isAligned && offset < size && offset + access.bytes > size ? size : offset;
    const std::int64_t index = (culprit < 0 ? culprit - element + 1 : culprit) / element;
    const bool isVariable = !contains(label.name, " ");
    const std::string place = isVariable ? label.name + indexText(index, label.extents)
                                         : fmt::format("element {} of {}", index, label.name);

    Fault fault{.kind = FindingKind::OutOfBounds, .buffer = label.name, .index = index};
    if (label.freed) {
        fault.action = fmt::format("{} {}, which had been freed.", verb, place);
        fault.hint = address::kindOf(address) == address::Kind::Heap
                         ? "Is the pointer still in use after `free` or `delete`?"
                         : "Free memory only after the last launch that uses it.";
    } else if (!isAligned && offset >= 0 && offset < size) {
        fault.kind = FindingKind::Misaligned;
        fault.action =
            fmt::format("{} {} bytes at {}, which is {} past a multiple of {}.", verb, access.bytes, place,
                        countText(address % access.bytes, "byte"), access.bytes);
        fault.hint = "Was a pointer cast to a wider type?";
    } else if (offset >= 0 && offset + access.bytes <= size) {
        fault.kind = FindingKind::Fault;
        fault.action = fmt::format("{} {}, which a kernel may only read.", verb, place);
    } else {
        fault.action =
            fmt::format("{} {}, but {} has {}.", verb, place, isVariable ? label.name : "it",
                        label.extents.size() > 1 ? fmt::format("{} elements", fmt::join(label.extents, " × "))
                                                 : countText(size / element, "element"));
        fault.findHint = [&context, &op, overrun = Overrun{lane, address, index, size / element}] {
            return overrunHint(context, op, overrun);
        };
    }
    return fault;
}

RegionLabel heapLabel(const Context &context, std::uint32_t number)
{
    const auto lock = context.launch->lock();
    Heap &heap = context.launch->memory().heap();
    const bool freed = heap.wasFreed(number);
    return {freed || heap.find(number) ? "a heap allocation" : "", 0, freed};
}

} // namespace

RegionLabel labelOf(const Context &context, std::uint64_t address)
{
    if (regionOf(context, address).start == 0 || address >> address::numberShift == 0) {
        return {};
    }
    switch (address::kindOf(address)) {
    case address::Kind::Allocation: {
        const Memory &memory = context.launch->memory();
        const RegionLabel &label = memory.label(address::numberOf(address));
        if (!label.freed && memory.extents()[address::numberOf(address)].data == nullptr) {
            return {};
        }
        return {label.name.empty() ? "a buffer" : label.name, label.elementBytes, label.freed};
    }
    case address::Kind::Heap:
        return heapLabel(context, address::numberOf(address));
    case address::Kind::Local: {
        const LocalVariable &variable = context.kernel->localVariables[address::localVariableOf(address)];
        return {variable.name, variable.layout.elementBytes, false, variable.layout.extents};
    }
    case address::Kind::Shared: {
        const std::uint32_t local = resolveInCluster(context, address).local;
        const SharedVariable &variable = context.kernel->sharedVariables[address::sharedVariableOf(local)];
        return {variable.name, variable.layout.elementBytes, false, variable.layout.extents};
    }
    default:
        return {fmt::format("parameter {}", address::argumentOf(address) + 1)};
    }
}

void refuseAccess(Context &context, const Op &op, const Access &access, LaneMask lanes)
{
    while (lanes != 0) {
        const std::uint64_t address = access.addresses[firstLane(lanes)];
        const std::uint64_t start = regionOf(context, address).start;
        LaneMask alike = 0;
        for (const unsigned lane : LanesOf(lanes)) {
            alike |= regionOf(context, access.addresses[lane]).start == start ? laneBit(lane) : 0;
        }
        failLanes(context, op, alike, describe(context, op, access, firstLane(lanes)));
        lanes &= ~alike;
    }
}

} // namespace warpglass::sim
