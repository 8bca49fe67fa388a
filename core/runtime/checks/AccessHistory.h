#pragma once

#include "core/model/WrittenBytes.h"
#include "core/runtime/VectorClock.h"

#include <array>
#include <memory>
#include <optional>

namespace warpglass::runtime {

struct HostCall;

enum class Atomicity : std::uint8_t {
    None,
    Device,
    System, ///< Volatile too. The host may take part.
};

struct AccessMode
{
    bool isWrite = false;
    Atomicity atomicity = Atomicity::None;

    bool conflictsWith(AccessMode other) const
    {
        return (isWrite || other.isWrite)
               && (atomicity == Atomicity::None || other.atomicity == Atomicity::None);
    }

    bool operator==(const AccessMode &) const = default;
};

/// Who made an access.
struct AccessOrigin
{
    Epoch epoch;
    const HostCall *call = nullptr;
    AccessMode mode;

    bool operator==(const AccessOrigin &) const = default;
};

/// An earlier access that nothing orders before a new one.
struct UnorderedAccess
{
    AccessOrigin earlier;
    AccessMode later;
    std::uint64_t offset = 0;
};

/// The shadow memory of one allocation between operations: which of its bytes were touched by work that the
/// host has not waited for. A byte is remembered once for each stream and mode.
class AccessHistory
{
public:
    /// Adds to the running operation's accesses.
    void add(std::uint64_t offset, std::uint64_t bytes, AccessMode mode);

    /// Ends the running operation, whose `clock` covers all that comes before it. Returns the first of its
    /// conflicts, and adds its writes to `written`.
    std::optional<UnorderedAccess> commit(Epoch epoch, const HostCall &call, const VectorClock &clock,
                                          const VectorClock &hostClock, WrittenBytes &written);

    /// The first access to these bytes that `clock` does not cover, and that conflicts with a plain one.
    std::optional<UnorderedAccess> conflictWith(std::uint64_t offset, std::uint64_t bytes, bool isWrite,
                                                const VectorClock &clock) const;

private:
    static constexpr std::uint64_t pageBytes = 4096;

    /// One bit for each byte of a page.
    using PageMask = std::array<std::uint64_t, pageBytes / 64>;

    struct PageEntry
    {
        AccessOrigin origin; ///< Has no call while its operation runs.
        std::unique_ptr<PageMask> bytes;
    };
    using Page = std::vector<PageEntry>;

    PageMask &runningMask(std::uint64_t page, AccessMode mode);
    static std::optional<UnorderedAccess> conflictIn(const Page &page, const PageMask &bytes, AccessMode mode,
                                                     const VectorClock &clock);
    static void supersede(Page &page, PageEntry entry);

    std::vector<Page> m_pages;
    std::vector<std::uint64_t> m_runningPages;
};

} // namespace warpglass::runtime
