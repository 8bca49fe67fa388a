#include "core/runtime/checks/HostFaults.h"

#include "core/platform/program/StackTrace.h"

#include <fmt/format.h>

namespace warpglass::runtime {
namespace {

/// The processor does not tell an address that no process could have, but a register still holds it.
MemoryPlace placeOfFault(const platform::AccessFault &fault, ProgramMemory &memory)
{
    constexpr std::uint64_t farthestMiss = 1 << 20;
    const auto isNear = [](const MemoryPlace &place) {
        return place.memory != nullptr
               && place.offset + farthestMiss < place.memory->block.bytes + 2 * farthestMiss;
    };
    for (const std::uint64_t address : fault.address != 0 ? std::span(&fault.address, 1) : fault.registers) {
        const bool couldBeCause = fault.address != 0 || ProgramMemory::isDeviceAddress(address);
        if (const MemoryPlace place = memory.find(address); couldBeCause && isNear(place)) {
            return place;
        }
    }
    return {};
}

} // namespace

std::optional<Finding> explainHostFault(const platform::AccessFault &fault, ProgramMemory &memory)
{
    const auto [culprit, offset] = placeOfFault(fault, memory);
    if (culprit == nullptr) {
        return std::nullopt;
    }
    Finding finding{.kind = FindingKind::WrongMemory, .buffer = culprit->block.name};
    if (platform::isInsideFree()) {
        finding.message = fmt::format(
            "The host gives {} to `free` or `delete`, which take only its own memory. {} Call `{}`.",
            culprit->block.title(), culprit->origin(),
            culprit->block.kind == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree");
    } else if (!culprit->isOnHost() || culprit->isRegistered) {
        finding.message = fmt::format(
            "The host reads or writes {}, which only kernels can reach. {} Copy to or from it with "
            "`cudaMemcpy`, or allocate it with `cudaMallocManaged`.",
            culprit->placeText(offset), culprit->origin());
    } else {
        finding.kind = FindingKind::OutOfBounds;
        finding.message = fmt::format(
            "The host {} {}, which {}. {}", fault.isWrite ? "writes" : "reads", culprit->placeText(offset),
            culprit->isFreed() ? "has been freed" : "lies outside it", culprit->origin());
    }
    return finding;
}

} // namespace warpglass::runtime
