#include "core/runtime/checks/HostGuard.h"

#include "core/base/Multiples.h"

namespace warpglass::runtime {
namespace {

using platform::PageProtection;

/// Each takes two signals. After so many since the last operation, a page is left open.
constexpr unsigned mostSteps = 4096;

/// The addresses of the pages that hold a range. Registered memory shares its first and last page with
/// whatever else the program has there, so those are left out.
ByteRange pagesOf(const TrackedMemory &memory, ByteRange range)
{
    const auto start = reinterpret_cast<std::uint64_t>(memory.data);
    const std::uint64_t page = platform::pageBytes();
    ByteRange pages{(start + range.begin) / page * page, roundUpTo(start + range.end, page)};
    if (memory.isRegistered) {
        pages = {std::max(pages.begin, roundUpTo(start, page)),
                 std::min(pages.end, (start + memory.block.bytes) / page * page)};
    }
    return range.isEmpty() ? ByteRange() : pages;
}

void setProtection(ByteRange pages, PageProtection protection)
{
    if (!pages.isEmpty()) {
        platform::protectPages(pages.begin, pages.end, protection);
    }
}

} // namespace

void HostGuard::lift(TrackedMemory &memory)
{
    if (!memory.protectedAddresses.isEmpty()) {
        setProtection(std::exchange(memory.protectedAddresses, {}), PageProtection::Open);
        m_lifted.push_back(&memory);
    }
}

void HostGuard::addPending(TrackedMemory &memory, Epoch epoch)
{
    if (memory.pendingEpochs.empty()) {
        m_guarded.push_back(&memory);
        m_isGuarding = true;
    }
    std::erase_if(memory.pendingEpochs, [epoch](Epoch earlier) { return earlier.slot == epoch.slot; });
    memory.pendingEpochs.push_back(epoch);
    memory.pendingReads.extend(memory.reads);
    memory.pendingWrites.extend(memory.writes);
    m_lifted.push_back(&memory);
}

void HostGuard::restore()
{
    for (TrackedMemory *memory : m_lifted) {
        if (memory->protectedAddresses.isEmpty()) {
            protect(*memory);
        }
    }
    m_lifted.clear();
    m_stepsLeft = mostSteps;
}

void HostGuard::protect(TrackedMemory &memory)
{
    const ByteRange reads = pagesOf(memory, memory.pendingReads);
    const ByteRange writes = pagesOf(memory, memory.pendingWrites);
    if (reads.begin < writes.begin || reads.end > writes.end) {
        setProtection(reads, PageProtection::ReadOnly);
    }
    setProtection(writes, PageProtection::NoAccess);
    memory.protectedAddresses = reads;
    memory.protectedAddresses.extend(writes);
}

void HostGuard::releaseFinished()
{
    for (std::size_t index = m_guarded.size(); index-- > 0;) {
        TrackedMemory &memory = *m_guarded[index];
        if (std::ranges::all_of(memory.pendingEpochs,
                                [this](Epoch epoch) { return m_hostClock.covers(epoch); })) {
            forget(memory);
        }
    }
}

void HostGuard::forget(TrackedMemory &memory)
{
    setProtection(std::exchange(memory.protectedAddresses, {}), PageProtection::Open);
    memory.pendingEpochs.clear();
    memory.pendingReads = {};
    memory.pendingWrites = {};
    std::erase(m_guarded, &memory);
    std::erase(m_lifted, &memory);
    m_isGuarding = !m_guarded.empty();
}

bool HostGuard::reportConflict(TrackedMemory &memory, ByteRange range, bool isWrite)
{
    const auto conflict =
        memory.history.conflictWith(range.begin, range.end - range.begin, isWrite, m_hostClock);
    if (conflict) {
        m_onRace(memory, *conflict);
    }
    return conflict.has_value();
}

platform::FaultAction HostGuard::handleFault(TrackedMemory &memory, std::uint64_t offset, bool isWrite)
{
    if (reportConflict(memory, {offset, offset + 1}, isWrite)) {
        lift(memory);
        return platform::FaultAction::Retry;
    }
    const auto start = reinterpret_cast<std::uint64_t>(memory.data);
    const std::uint64_t page = (start + offset) / platform::pageBytes() * platform::pageBytes();
    const std::uint64_t pageOffset = page - std::min(page, start);
    const auto isBusy = [&](bool forWrites) {
        return memory.history.conflictWith(pageOffset, platform::pageBytes(), forWrites, m_hostClock)
            .has_value();
    };
    setProtection({page, page + platform::pageBytes()}, PageProtection::Open);
    if (!isBusy(true) || m_stepsLeft == 0) {
        return platform::FaultAction::Retry;
    }
    --m_stepsLeft;
    m_steppedPages.emplace_back(page, isBusy(false) ? PageProtection::NoAccess : PageProtection::ReadOnly);
    return platform::FaultAction::Step;
}

/// Another thread may have waited for the work in the meantime, and then the page is no longer guarded.
void HostGuard::finishStep()
{
    for (const auto &[page, protection] : std::exchange(m_steppedPages, {})) {
        const auto holdsPage = [address = page](const TrackedMemory *memory) {
            return address >= memory->protectedAddresses.begin && address < memory->protectedAddresses.end;
        };
        if (std::ranges::any_of(m_guarded, holdsPage)) {
            setProtection({page, page + platform::pageBytes()}, protection);
        }
    }
}

void HostGuard::checkAndLift(TrackedMemory &memory, ByteRange range, bool isWrite)
{
    if (!memory.protectedAddresses.isEmpty()) {
        reportConflict(memory, range, isWrite);
        setProtection(pagesOf(memory, range), PageProtection::Open);
    }
}

} // namespace warpglass::runtime
