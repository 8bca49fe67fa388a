#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace warpglass {

constexpr std::uint64_t lowBits(unsigned count)
{
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

/// The `T` that lies at an address, which need not be aligned.
template <class T>
T valueAt(const void *address)
{
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

template <class T>
std::vector<std::byte> bytesOfValue(const T &value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

} // namespace warpglass
