#include "core/api/States.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::core {
namespace {

void checkSameSize(std::size_t onHost, std::size_t onDevice)
{
    if (onHost != onDevice) {
        throwFailure({ErrorCode::BadArgument, fmt::format("The host's span has {}, but the slice has {}.",
                                                          countText(onHost, "byte"), groupedText(onDevice))});
    }
}

} // namespace

Memory::Memory(std::unique_ptr<State> state)
    : m_state(std::move(state))
{}

Memory::Memory(Memory &&other) noexcept = default;
Memory &Memory::operator=(Memory &&other) noexcept = default;
Memory::~Memory() = default;

std::size_t Memory::size() const
{
    return m_state ? m_state->allocation->size() : 0;
}

std::uint64_t Memory::address() const
{
    return static_cast<std::uint64_t>(state().allocation->address());
}

void Memory::copyFrom(std::span<const std::byte> host)
{
    checkSameSize(host.size(), size());
    valueOrThrow(state().allocation->write(host));
}

void Memory::copyTo(std::span<std::byte> host) const
{
    checkSameSize(host.size(), size());
    valueOrThrow(state().allocation->read(host));
}

const Memory::State &Memory::state() const
{
    if (!m_state) {
        throwFailure({ErrorCode::BadArgument, "The slice has been moved from."});
    }
    return *m_state;
}

} // namespace warpglass::core
