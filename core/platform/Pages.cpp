#include "core/platform/Pages.h"

#include "core/base/Multiples.h"
#include "core/platform/Host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace warpglass::platform {
namespace {

// The remote worker's old C library names neither.
constexpr int populateAdvice = 22; // MADV_POPULATE_READ, from Linux 5.14.
constexpr int collapseAdvice = 25; // MADV_COLLAPSE, from Linux 6.1.

constexpr std::size_t hugePageBytes = 2 << 20;
constexpr std::size_t largeBytes = 64 << 20;
constexpr unsigned mostThreads = 16;
constexpr unsigned coresWorthTouching = 8;

/// Takes addresses, but no memory, from the start of a huge page on. Null if there are none.
void *reserveAligned(std::size_t size)
{
    const std::size_t wanted = roundUpTo(size, pageBytes());
    const std::size_t taken = wanted + hugePageBytes;
    void *const start = mmap(nullptr, taken, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return nullptr;
    }
    void *aligned = start;
    std::size_t left = taken;
    std::align(hugePageBytes, wanted, aligned, left);
    if (left < taken) {
        munmap(start, taken - left);
    }
    munmap(static_cast<std::byte *>(aligned) + wanted, left - wanted);
    return aligned;
}

/// Hands each of several threads a share, which starts at a huge page.
void inShares(std::span<std::byte> bytes, const std::function<void(std::span<std::byte>)> &work)
{
    const std::size_t share = roundUpTo(bytes.size() / std::min(hostCores(), mostThreads), hugePageBytes);
    std::vector<std::jthread> threads;
    for (std::size_t start = 0; start < bytes.size(); start += share) {
        threads.emplace_back(work, bytes.subspan(start, std::min(share, bytes.size() - start)));
    }
}

void touchEvery(std::size_t stride, std::span<volatile std::byte> bytes, PageAccess access)
{
    for (std::size_t at = 0; at < bytes.size(); at += stride) {
        if (access == PageAccess::ReadWrite) {
            // One fault, where a read and then a write would make two.
            __atomic_fetch_or(reinterpret_cast<volatile unsigned char *>(&bytes[at]), 0, __ATOMIC_RELAXED);
        } else {
            [[maybe_unused]] const std::byte read = bytes[at];
        }
    }
}

/// Most systems give shared memory no huge pages when it is touched, but make one on request wherever a small
/// page is there already. That saves the work for 511 more small pages. False if any was refused.
bool populateWithHugePages(std::span<std::byte> mapping)
{
    std::atomic<bool> allHuge = true;
    inShares(mapping.first(mapping.size() - mapping.size() % hugePageBytes), [&](std::span<std::byte> share) {
        touchEvery(hugePageBytes, share, PageAccess::Read);
        if (madvise(share.data(), share.size(), collapseAdvice) != 0) {
            allHuge = false;
        }
    });
    return allHuge;
}

void populateByTouching(const Descriptor &file, std::span<std::byte> mapping, PageAccess access)
{
    // Threads that add pages to one file wait for each other, so one adds them and all clear them.
    if (access == PageAccess::ReadWrite) {
        fallocate(file.number(), 0, 0, static_cast<off_t>(mapping.size()));
    }
    inShares(mapping, [access](std::span<std::byte> share) { touchEvery(pageBytes(), share, access); });
}

} // namespace

std::size_t pageBytes()
{
    return static_cast<std::size_t>(getpagesize());
}

std::byte *mapPages(const Descriptor &file, std::size_t size, PageAccess access)
{
    const int protection = access == PageAccess::ReadWrite ? PROT_READ | PROT_WRITE : PROT_READ;
    void *const place = size >= largeBytes ? reserveAligned(size) : nullptr;
    const int flags = place != nullptr ? MAP_SHARED | MAP_FIXED : MAP_SHARED;
    void *const start = mmap(place, size, protection, flags, file.number(), 0);
    if (start != MAP_FAILED) {
        return static_cast<std::byte *>(start);
    }
    if (place != nullptr) {
        munmap(place, size);
    }
    return nullptr;
}

void populatePages(const Descriptor &file, std::span<std::byte> mapping, PageAccess access)
{
    const bool isLarge = mapping.size() >= largeBytes;
    // What is only read has been filled already, and would be copied into the huge pages.
    if (isLarge && access == PageAccess::ReadWrite && populateWithHugePages(mapping)) {
        return;
    }
    if (isLarge && hostCores() >= coresWorthTouching) {
        populateByTouching(file, mapping, access);
    } else {
        madvise(mapping.data(), mapping.size(), populateAdvice);
    }
}

} // namespace warpglass::platform
