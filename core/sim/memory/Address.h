#pragma once

#include <cstddef>
#include <cstdint>

/// A pointer's high bits say what it points into, and its target starts in the middle of the range that
/// the low bits cover. So bounds are one look-up, and an overrun either way never reaches a neighbour.
///
///     allocation   00 | number:22                  | 2³⁹ + offset
///     heap chunk   01 | number:22                  | 2³⁹ + offset
///     local        10 | variable:15 | place/16:15  | 2³¹ + offset
///     shared       1100 0…0                        | variable:10 | 2²¹ + offset in the block's memory
///     argument     1101 | number:28                | 2³¹ + offset
///     function     1110 0…0                        | number
namespace warpglass::sim::address {

enum class Kind : std::uint8_t { Allocation, Heap, Local, Shared, Argument, Function, Wild };

constexpr unsigned numberShift = 40;
constexpr std::uint32_t numberCount = 1U << 22;
constexpr std::uint64_t largestAllocation = 1ULL << 38;
constexpr unsigned sharedShift = 22;
constexpr std::uint32_t sharedVariableCount = (1U << 10) - 2;
constexpr std::uint32_t sharedOffsetMask = (1U << 21) - 1;
constexpr std::uint32_t sharedHighWord = 0xc0000000;
constexpr std::uint32_t localVariableCount = 1U << 15;
constexpr std::uint32_t localUnit = 16;
constexpr std::uint32_t middle = 1U << 31;

constexpr Kind kindOf(std::uint64_t address)
{
    if (address >> 62 != 3) {
        return static_cast<Kind>(address >> 62);
    }
    if (address >> 32 == sharedHighWord) {
        return Kind::Shared;
    }
    if (address >> 60 == 0xd) {
        return Kind::Argument;
    }
    return address >> 32 == 0xe0000000 ? Kind::Function : Kind::Wild;
}

constexpr std::uint32_t numberOf(std::uint64_t address)
{
    return (address >> numberShift) % numberCount;
}

constexpr std::uint64_t ofAllocation(std::uint32_t number)
{
    return std::uint64_t{number} << numberShift | 1ULL << (numberShift - 1);
}

constexpr std::uint64_t ofHeapChunk(std::uint32_t number)
{
    return 1ULL << 62 | ofAllocation(number);
}

/// `place` is where the variable begins in the thread's stack.
constexpr std::uint64_t ofLocal(std::uint32_t variable, std::uint32_t place)
{
    return 2ULL << 62 | std::uint64_t{variable} << 47 | std::uint64_t{place / localUnit} << 32 | middle;
}

constexpr std::uint32_t localVariableOf(std::uint64_t address)
{
    return (address >> 47) % localVariableCount;
}

constexpr std::uint32_t localPlaceOf(std::uint64_t address)
{
    return (address >> 32) % (1U << 15) * localUnit;
}

/// Where in the thread's stack a local address leads, if it is within its variable.
constexpr std::uint32_t stackOffsetOf(std::uint64_t address)
{
    return localPlaceOf(address) + (static_cast<std::uint32_t>(address) - middle);
}

/// A shared address has 32 bits, of which the lowest give the same bank as on a GPU.
constexpr std::uint32_t ofShared(std::uint32_t variable, std::uint32_t offset)
{
    return (variable + 1) << sharedShift | (sharedOffsetMask + 1 + offset);
}

constexpr std::uint32_t sharedVariableOf(std::uint64_t address)
{
    return (static_cast<std::uint32_t>(address) >> sharedShift) - 1;
}

constexpr std::uint64_t genericOfShared(std::uint32_t shared)
{
    return std::uint64_t{sharedHighWord} << 32 | shared;
}

constexpr std::uint64_t ofArgument(std::uint32_t number)
{
    return 0xdULL << 60 | std::uint64_t{number} << 32 | middle;
}

constexpr std::uint32_t argumentOf(std::uint64_t address)
{
    return (address >> 32) % (1U << 28);
}

constexpr std::uint64_t ofFunction(std::uint32_t number)
{
    return 0xeULL << 60 | number;
}

} // namespace warpglass::sim::address

namespace warpglass::sim {

/// The host memory behind an allocation.
struct HostExtent
{
    std::byte *data = nullptr;
    std::uint64_t bytes = 0;
    bool constant = false;
};

/// The shared addresses of one variable.
struct SharedRange
{
    std::uint32_t start = 0;
    std::uint32_t bytes = 0;
};

} // namespace warpglass::sim
