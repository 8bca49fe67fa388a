#include "core/runtime/checks/AccessHistory.h"

#include <bit>
#include <span>

namespace warpglass::runtime {
namespace {

constexpr std::uint64_t maskWordBits = 64;

void setBits(std::span<std::uint64_t> words, std::uint64_t first, std::uint64_t count)
{
    while (count != 0) {
        const std::uint64_t part = std::min(count, maskWordBits - first % maskWordBits);
        words[first / maskWordBits] |= ~0ULL >> (maskWordBits - part) << first % maskWordBits;
        first += part;
        count -= part;
    }
}

/// Returns whether any are left.
bool clearBits(std::span<std::uint64_t> words, std::span<const std::uint64_t> cleared)
{
    std::uint64_t left = 0;
    for (std::size_t word = 0; word < words.size(); ++word) {
        words[word] &= ~cleared[word];
        left |= words[word];
    }
    return left != 0;
}

void addBits(std::span<std::uint64_t> words, std::span<const std::uint64_t> added)
{
    for (std::size_t word = 0; word < added.size(); ++word) {
        words[word] |= added[word];
    }
}

} // namespace

AccessHistory::PageMask &AccessHistory::runningMask(std::uint64_t page, AccessMode mode)
{
    if (page >= m_pages.size()) {
        m_pages.resize(page + 1);
    }
    Page &entries = m_pages[page];
    auto entry = entries.rbegin();
    for (; entry != entries.rend() && entry->origin.call == nullptr; ++entry) {
        if (entry->origin.mode == mode) {
            return *entry->bytes;
        }
    }
    if (entry == entries.rbegin()) {
        m_runningPages.push_back(page);
    }
    return *entries.emplace_back(PageEntry{{.mode = mode}, std::make_unique<PageMask>()}).bytes;
}

void AccessHistory::add(std::uint64_t offset, std::uint64_t bytes, AccessMode mode)
{
    while (bytes != 0) {
        const std::uint64_t part = std::min(bytes, pageBytes - offset % pageBytes);
        setBits(runningMask(offset / pageBytes, mode), offset % pageBytes, part);
        offset += part;
        bytes -= part;
    }
}

std::optional<UnorderedAccess> AccessHistory::commit(Epoch epoch, const HostCall &call,
                                                     const VectorClock &clock, const VectorClock &hostClock,
                                                     WrittenBytes &written)
{
    std::optional<UnorderedAccess> first;
    Page running;
    for (const std::uint64_t number : m_runningPages) {
        Page &page = m_pages[number];
        for (; !page.empty() && page.back().origin.call == nullptr; page.pop_back()) {
            running.push_back(std::move(page.back()));
        }
        std::erase_if(page, [&](const PageEntry &entry) { return hostClock.covers(entry.origin.epoch); });
        for (PageEntry &entry : running) {
            auto conflict = conflictIn(page, *entry.bytes, entry.origin.mode, clock);
            if (conflict && (!first || conflict->offset + number * pageBytes < first->offset)) {
                first = {conflict->earlier, conflict->later, conflict->offset + number * pageBytes};
            }
            if (entry.origin.mode.isWrite) {
                written.bits.resize(std::max(written.bits.size(), (number + 1) * entry.bytes->size()));
                addBits(std::span(written.bits).subspan(number * entry.bytes->size()), *entry.bytes);
            }
            entry.origin = {epoch, &call, entry.origin.mode};
            supersede(page, std::move(entry));
        }
        running.clear();
    }
    m_runningPages.clear();
    return first;
}

/// Whoever is not ordered after the earlier access of a stream is not ordered after its later one either.
void AccessHistory::supersede(Page &page, PageEntry entry)
{
    std::erase_if(page, [&entry](const PageEntry &earlier) {
        if (earlier.origin == entry.origin) {
            addBits(*entry.bytes, *earlier.bytes);
            return true;
        }
        const bool isAlike =
            earlier.origin.epoch.slot == entry.origin.epoch.slot && earlier.origin.mode == entry.origin.mode;
        return isAlike && !clearBits(*earlier.bytes, *entry.bytes);
    });
    page.push_back(std::move(entry));
}

std::optional<UnorderedAccess> AccessHistory::conflictIn(const Page &page, const PageMask &bytes,
                                                         AccessMode mode, const VectorClock &clock)
{
    for (const PageEntry &entry : page) {
        if (entry.origin.call == nullptr || clock.covers(entry.origin.epoch)
            || !entry.origin.mode.conflictsWith(mode)) {
            continue;
        }
        for (std::size_t word = 0; word < bytes.size(); ++word) {
            if (const std::uint64_t common = bytes[word] & (*entry.bytes)[word]) {
                return UnorderedAccess{entry.origin, mode, word * maskWordBits + std::countr_zero(common)};
            }
        }
    }
    return std::nullopt;
}

std::optional<UnorderedAccess> AccessHistory::conflictWith(std::uint64_t offset, std::uint64_t bytes,
                                                           bool isWrite, const VectorClock &clock) const
{
    const std::uint64_t end = std::min(offset + bytes, m_pages.size() * pageBytes);
    for (std::uint64_t at = offset; at < end; at += pageBytes - at % pageBytes) {
        PageMask mask{};
        setBits(mask, at % pageBytes, std::min(end - at, pageBytes - at % pageBytes));
        if (auto conflict = conflictIn(m_pages[at / pageBytes], mask, {isWrite}, clock)) {
            conflict->offset += at - at % pageBytes;
            return conflict;
        }
    }
    return std::nullopt;
}

} // namespace warpglass::runtime
