#pragma once

#include "core/model/Device.h"
#include "core/model/Type.h"
#include "core/model/program/Timeline.h"
#include "core/platform/program/FixedPages.h"
#include "core/runtime/ApiResult.h"
#include "core/runtime/checks/AccessHistory.h"

namespace warpglass::runtime {

/// The bytes from `begin` up to `end` of an allocation.
struct ByteRange
{
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    bool isEmpty() const { return begin >= end; }

    void extend(ByteRange other)
    {
        if (!other.isEmpty()) {
            *this = isEmpty() ? other : ByteRange{std::min(begin, other.begin), std::max(end, other.end)};
        }
    }
};

/// An allocation or a variable of the program's, with all that the checks know of it. It outlives its memory,
/// so that a stale pointer can be explained.
struct TrackedMemory : std::enable_shared_from_this<TrackedMemory>
{
    MemoryBlock block;
    MemoryBlockId id{};
    std::uint64_t serial = 0;  ///< Counts all allocations.
    std::uint64_t address = 0; ///< As kernels see it.
    std::byte *data = nullptr; ///< Null once it is freed.
    std::string variableSymbol;
    bool isRegistered = false; ///< By cudaHostRegister(), so the pages are the program's own.
    bool isInArena = false;    ///< It shares its number in the simulator with others.
    const HostCall *freedBy = nullptr;
    std::optional<platform::FixedPages> pages;
    std::unique_ptr<Allocation> allocation;
    const Type *element = nullptr; ///< As the last kernel that took it had it.

    AccessHistory history;
    WrittenBytes written;
    std::uint64_t version = 0; ///< Rises with each operation that writes it.

    // Of the running operation.
    ByteRange reads;
    ByteRange writes;
    std::vector<ByteRange> unsetWrites; ///< Where it has copied what nothing had written.

    // Of work that the host has not waited for, if the host can reach it.
    ByteRange pendingReads;
    ByteRange pendingWrites;
    std::vector<Epoch> pendingEpochs;
    ByteRange protectedAddresses;

    bool isFreed() const { return data == nullptr; }
    bool isOnHost() const { return block.kind == MemoryKind::Pinned || block.kind == MemoryKind::Managed; }
    /// Whether it is not freed, and has these bytes.
    bool holds(std::uint64_t offset, std::uint64_t count) const
    {
        return !isFreed() && offset <= block.bytes && count <= block.bytes - offset;
    }
    std::span<std::byte> bytes() const { return {data, block.bytes}; }
    std::size_t elementBytes() const { return element != nullptr ? element->size : 0; }

    /// What the simulator's findings call it, unless a launch has a parameter for it.
    std::string label() const;

    /// "x[3]", or "byte 12 of the memory from line 7 of main.cu".
    std::string placeText(std::uint64_t offset) const;

    /// "4,000 bytes of device memory, allocated at line 7 of main.cu".
    std::string description() const;

    /// "`x` is 4,000 bytes of device memory, allocated at line 7 of main.cu."
    std::string origin() const;

    /// The failure of a call that was given this memory. origin() follows `problem`.
    ApiFailure failure(cudaError_t code, std::string_view problem, std::string hint = {}) const;
    /// The host's writes are not seen, so each page that it has touched counts as written.
    void noteHostWrites();
};

/// Where a pointer leads. The offset may lie outside.
struct MemoryPlace
{
    TrackedMemory *memory = nullptr; ///< Null for the host's own memory.
    std::uint64_t offset = 0;
};

} // namespace warpglass::runtime
