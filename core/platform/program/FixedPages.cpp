#include "core/platform/program/FixedPages.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/platform/Descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

void *pointerTo(std::uint64_t address)
{
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

std::optional<FixedPages> FixedPages::map(std::uint64_t address, std::size_t bytes)
{
    // Without MAP_FIXED the address is a wish, which is granted if it is free.
    void *start = mmap(pointerTo(address), bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return std::nullopt;
    }
    FixedPages pages({static_cast<std::byte *>(start), bytes});
    return start == pointerTo(address) ? std::optional(std::move(pages)) : std::nullopt;
}

FixedPages::FixedPages(FixedPages &&other) noexcept
    : m_pages(std::exchange(other.m_pages, {}))
{}

FixedPages &FixedPages::operator=(FixedPages other) noexcept
{
    std::swap(m_pages, other.m_pages);
    return *this;
}

FixedPages::~FixedPages()
{
    if (!m_pages.empty()) {
        munmap(m_pages.data(), m_pages.size());
    }
}

void protectPages(std::uint64_t begin, std::uint64_t end, PageProtection protection)
{
    const int reading = protection == PageProtection::NoAccess ? PROT_NONE : PROT_READ;
    mprotect(pointerTo(begin), end - begin, reading | (protection == PageProtection::Open ? PROT_WRITE : 0));
}

bool isMapped(std::uint64_t address)
{
    return msync(pointerTo(address - address % pageBytes()), 1, MS_ASYNC) == 0;
}

std::vector<bool> touchedPages(std::span<const std::byte> memory)
{
    constexpr std::uint64_t presentOrSwapped = 3ULL << 62;
    std::vector<std::uint64_t> entries(divideRoundingUp(memory.size(), pageBytes()), presentOrSwapped);
    const Descriptor table(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
    const std::uint64_t firstPage = reinterpret_cast<std::uint64_t>(memory.data()) / pageBytes();
    [[maybe_unused]] const ssize_t ignored =
        pread(table.number(), entries.data(), std::span(entries).size_bytes(),
              static_cast<off_t>(firstPage * sizeof(std::uint64_t)));
    return mapped(entries, [](std::uint64_t entry) { return (entry & presentOrSwapped) != 0; });
}

} // namespace warpglass::platform
