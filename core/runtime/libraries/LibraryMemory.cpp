#include "core/runtime/libraries/LibraryMemory.h"

namespace warpglass::runtime {

std::byte *LibraryMemory::access(const void *pointer, std::uint64_t bytes, bool isWrite,
                                 std::string_view role)
{
    cudaError_t &fault = m_runtime.devices[m_context.stream.device].pendingFault;
    const auto [memory, offset] = m_runtime.memory.find(pointer);
    const std::string &function = m_context.call.function;
    if (fault != cudaSuccess) {
        return nullptr;
    }
    if (memory == nullptr) {
        report(FindingKind::WrongMemory, {},
               fmt::format("{} gets {} for `{}`, where it needs the device's. Allocate it with `cudaMalloc`, "
                           "and copy the data there.",
                           function, pointer == nullptr ? "no memory" : "the host's memory", role));
        fault = cudaErrorIllegalAddress;
        return nullptr;
    }
    if (!memory->holds(offset, bytes)) {
        report(FindingKind::OutOfBounds, memory->block.name,
               fmt::format("{} goes {} for `{}`. {}{}", function,
                           memory->isFreed() ? "into freed memory" : "past the end of the memory", role,
                           memory->origin(),
                           memory->isFreed() ? "" : " Do the sizes and the leading dimension fit it?"));
        fault = cudaErrorIllegalAddress;
        return nullptr;
    }
    if (!isWrite && m_runtime.settings.checks) {
        if (m_seen.insert(memory).second) {
            memory->noteHostWrites();
        }
        if (const std::uint64_t gap = memory->written.firstGap(offset, bytes); gap != offset + bytes) {
            report(FindingKind::Uninitialized, memory->block.name,
                   fmt::format("{} reads {} for `{}` before anything had written it. {} Memory from "
                               "`cudaMalloc` does not start as zeros.",
                               function, memory->placeText(gap), role, memory->origin()));
        }
    }
    m_runtime.memoryChecks.add(*memory, offset, bytes, {isWrite});
    m_bytes += bytes;
    m_context.time = timeOfTunedKernel(m_runtime.costs, m_bytes, m_arithmeticTime);
    return memory->data + offset;
}

void LibraryMemory::addMultiplyAdds(double count, ScalarKind type)
{
    const Calibration &costs = m_runtime.costs;
    const double lanes = m_runtime.deviceInfo.warpSize;
    const double each = type == ScalarKind::Float || type == ScalarKind::Double
                            ? costs[type == ScalarKind::Float ? Cost::Float : Cost::Double] / lanes
                            : 2 * costs[Cost::Tensor] / tensorUnitOperations;
    m_arithmeticTime += count * each / m_runtime.deviceInfo.multiprocessors / nanosecondsPerMillisecond;
}

void LibraryMemory::report(FindingKind kind, const std::string &buffer, const std::string &message) const
{
    m_runtime.recorder.addFinding(hostFinding(kind, m_context.call.location, buffer, message));
}

} // namespace warpglass::runtime
