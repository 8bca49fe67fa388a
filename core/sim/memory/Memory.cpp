#include "core/sim/memory/Memory.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace warpglass::sim {
namespace {

using Storage = std::unique_ptr<void, decltype(&std::free)>;

tl::unexpected<Error> doesNotFit(const AllocationRequest &request, std::uint64_t freeBytes)
{
    return fail(ErrorCode::OutOfMemory,
                fmt::format("{} needs {}, but the simulator has {} free.",
                            request.name.empty() ? "The buffer" : quotedText(request.name),
                            bytesText(request.bytes), bytesText(freeBytes)),
                "Use fewer elements.");
}

} // namespace

class Memory::View : public Allocation
{
public:
    View(const HostExtent &extent, std::uint32_t number)
        : m_bytes(extent.data, extent.bytes)
        , m_number(number)
    {}

    DeviceAddress address() const override { return DeviceAddress{address::ofAllocation(m_number)}; }
    std::size_t size() const override { return m_bytes.size(); }
    Result<> write(std::span<const std::byte> from) override
    {
        return copy(from.data(), m_bytes.data(), from.size());
    }
    Result<> read(std::span<std::byte> to) const override
    {
        return copy(m_bytes.data(), to.data(), to.size());
    }

    std::uint32_t number() const { return m_number; }

private:
    Result<> copy(const std::byte *from, std::byte *to, std::size_t bytes) const
    {
        if (bytes > size()) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("A copy of {} does not fit an allocation of {}.",
                                    countText(bytes, "byte"), countText(size(), "byte")));
        }
        if (from != to) {
            std::copy_n(from, bytes, to);
        }
        return {};
    }

    std::span<std::byte> m_bytes;
    std::uint32_t m_number;
};

class Memory::Owner : public View
{
public:
    Owner(Memory &memory, std::uint32_t number, Storage storage)
        : View(memory.m_extents[number], number)
        , m_memory(memory)
        , m_storage(std::move(storage))
    {}

    ~Owner() override { m_memory.release(number()); }

private:
    Memory &m_memory;
    Storage m_storage;
};

Memory::Memory(std::uint32_t reservedNumbers)
    : m_reservedNumbers(reservedNumbers)
    , m_extents(reservedNumbers)
    , m_labels(reservedNumbers)
{}

std::uint64_t Memory::freeBytes() const
{
    const std::uint64_t total = platform::totalHostMemory();
    return std::min(platform::availableHostMemory(), total - std::min(total, m_allocatedBytes));
}

Result<std::unique_ptr<Allocation>> Memory::allocate(const AllocationRequest &request, bool constant)
{
    constexpr std::size_t alwaysTried = 1 << 20; // Asking the system what is free takes longer than these.
    constexpr std::size_t alignment = 64;
    Storage storage(nullptr, &std::free);
    void *data = request.hostStorage.data();
    if (request.hostStorage.empty()) {
        if (request.bytes > alwaysTried
            && request.bytes > std::min(freeBytes(), address::largestAllocation)) {
            return doesNotFit(request, freeBytes());
        }
        std::size_t padded = request.bytes + alignment;
        storage.reset(std::calloc(padded, 1));
        data = storage.get();
        if (!data) {
            return doesNotFit(request, freeBytes());
        }
        std::align(alignment, request.bytes, data, padded);
    } else if (request.hostStorage.size() < request.bytes
               || reinterpret_cast<std::uintptr_t>(data) % alignment != 0) {
        return fail(ErrorCode::BadArgument, "The host storage of an allocation is too small or not aligned.");
    }
    const auto number = takeNumber();
    WARPGLASS_TRY(number);
    m_extents[*number] = {static_cast<std::byte *>(data), request.bytes, constant};
    m_labels[*number] = {request.name, request.elementBytes};
    m_allocatedBytes += request.bytes;
    return std::make_unique<Owner>(*this, *number, std::move(storage));
}

Result<std::unique_ptr<Allocation>> Memory::adopt(std::span<std::byte> storage, std::string name,
                                                  std::optional<std::uint32_t> reservedNumber)
{
    const auto number = reservedNumber ? *reservedNumber : takeNumber();
    WARPGLASS_TRY(number);
    m_extents[*number] = {storage.data(), storage.size()};
    m_labels[*number] = {std::move(name)};
    m_allocatedBytes += storage.size();
    return std::make_unique<Owner>(*this, *number, Storage(nullptr, &std::free));
}

std::unique_ptr<Allocation> Memory::viewOf(const Allocation &allocation)
{
    const std::uint32_t number = address::numberOf(static_cast<std::uint64_t>(allocation.address()));
    return std::make_unique<View>(m_extents[number], number);
}

/// A freed number rests for a while, so that a stale pointer is reported as one.
Result<std::uint32_t> Memory::takeNumber()
{
    constexpr std::size_t resting = 4096;
    const bool exhausted = m_extents.size() == address::numberCount;
    if (m_freedNumbers.size() > (exhausted ? 0 : resting)) {
        const std::uint32_t number = m_freedNumbers.front();
        m_freedNumbers.pop_front();
        return number;
    }
    if (exhausted) {
        return fail(ErrorCode::OutOfMemory,
                    fmt::format("The simulator holds at most {}.",
                                countText(address::numberCount - m_reservedNumbers, "allocation")));
    }
    m_extents.emplace_back();
    m_labels.emplace_back();
    return m_extents.size() - 1;
}

void Memory::release(std::uint32_t number)
{
    m_allocatedBytes -= m_extents[number].bytes;
    m_extents[number] = {};
    m_labels[number].freed = true;
    if (number >= m_reservedNumbers) {
        m_freedNumbers.push_back(number);
    }
}

} // namespace warpglass::sim
