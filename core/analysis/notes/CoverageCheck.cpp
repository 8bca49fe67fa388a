#include "core/analysis/notes/CoverageCheck.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr std::uint64_t wordBits = 64;

} // namespace

CoverageCheck::CoverageCheck(std::span<const WatchedBuffer> buffers)
{
    for (const WatchedBuffer &buffer : buffers) {
        const std::uint64_t elementBytes = std::max<std::uint64_t>(buffer.element.size, 1);
        m_buffers.resize(std::max<std::size_t>(m_buffers.size(), allocationOf(buffer) + 1));
        m_buffers[allocationOf(buffer)] = {buffer.name, buffer.bytes / elementBytes, elementBytes};
        if (buffer.written) {
            m_buffers[allocationOf(buffer)].writtenBytes = *buffer.written;
        }
        m_allocations.push_back(allocationOf(buffer));
    }
}

void CoverageCheck::Coverage::mark(std::uint64_t offset, std::uint64_t bytes)
{
    const auto elementAt = [this](std::uint64_t byte) {
        const bool isPowerOfTwo = (elementBytes & (elementBytes - 1)) == 0;
        return isPowerOfTwo ? byte >> std::countr_zero(elementBytes) : byte / elementBytes;
    };
    const std::uint64_t end = std::min(elements, elementAt(offset + bytes - 1) + 1);
    for (std::uint64_t element = elementAt(offset); element < end;) {
        const std::uint64_t count = std::min(end - element, wordBits - element % wordBits);
        written[element / wordBits] |= ~0ULL >> (wordBits - count) << element % wordBits;
        element += count;
    }
}

void CoverageCheck::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    const std::uint32_t allocation = sim::address::numberOf(access.region.start);
    if (access.kind == AccessKind::Read || access.space != sim::address::Kind::Allocation
        || allocation >= m_buffers.size()) {
        return;
    }
    Coverage &buffer = m_buffers[allocation];
    for (const unsigned lane : LanesOf(buffer.writtenBytes ? access.lanes : 0)) {
        buffer.writtenBytes->add(access.offsetOf(lane), access.bytes);
    }
    buffer.hasAtomics = buffer.hasAtomics || access.kind == AccessKind::Atomic;
    if (buffer.hasAtomics) {
        return;
    }
    if (buffer.written.empty()) {
        buffer.written.resize(buffer.elements / wordBits + 1);
        buffer.location = locationAt(context, op, firstLane(access.lanes));
        buffer.launch = {context.launch->call().id.index, context.launch->call().id.round};
    }
    if (access.runLength != 0) {
        buffer.mark(access.first, std::uint64_t{access.runLength} * access.bytes);
        return;
    }
    for (const unsigned lane : LanesOf(access.lanes)) {
        buffer.mark(access.offsetOf(lane), access.bytes);
    }
}

std::vector<WrittenBytes> CoverageCheck::writtenBytes() const
{
    return mapped(m_allocations, [&](std::uint32_t allocation) {
        return m_buffers[allocation].writtenBytes.value_or(WrittenBytes());
    });
}

std::vector<Finding> CoverageCheck::notes() const
{
    std::vector<Finding> notes;
    for (const Coverage &buffer : m_buffers) {
        const auto covered = sumOf<std::uint64_t>(buffer.written, std::popcount<std::uint64_t>);
        if (buffer.hasAtomics || covered == 0 || covered == buffer.elements) {
            continue;
        }
        const auto word = std::ranges::find_if(buffer.written, [](std::uint64_t bits) { return ~bits != 0; });
        const std::uint64_t gap = (word - buffer.written.begin()) * wordBits + std::countr_one(*word);
        const std::string_view hint = gap == covered
                                          ? "If it should cover all, is the grid large enough? Round up."
                                          : "If it should cover all, is the index right?";
        notes.push_back({.kind = FindingKind::Unwritten,
                         .location = buffer.location,
                         .launch = buffer.launch,
                         .buffer = buffer.name,
                         .index = gap,
                         .message = fmt::format(
                             "The launch covers {0} of {1} elements of {2}. The first that nobody "
                             "wrote is {2}[{3}]. {4}",
                             groupedText(covered), groupedText(buffer.elements), buffer.name, gap, hint)});
    }
    return notes;
}

} // namespace warpglass::analysis
