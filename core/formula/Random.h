#pragma once

#include "core/model/Scalar.h"

#include <cstdint>
#include <limits>
#include <string_view>

namespace warpglass {

/// SplitMix64. Saved experiments depend on its numbers, so they are the same in every release and on every
/// computer, which the standard library's distributions do not promise.
class Random
{
public:
    explicit Random(std::uint64_t seed)
        : m_state(seed)
    {}

    /// The seed of a buffer that was given none: the FNV-1a hash of its name, so that two buffers differ.
    static std::uint64_t seedFor(std::string_view name)
    {
        std::uint64_t hash = 0xcbf29ce484222325;
        for (const char letter : name) {
            hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
        }
        return hash;
    }

    std::uint64_t next()
    {
        std::uint64_t mixed = m_state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    /// At least 0 and below 1, even once it is rounded to a float with `bits` of precision.
    double fraction(int bits)
    {
        return static_cast<double>(static_cast<std::int64_t>(next() >> (64 - bits)))
               / static_cast<double>(std::int64_t{1} << bits);
    }

private:
    std::uint64_t m_state;
};

/// Without a range, random integers are the first so many from 0.
constexpr int usualRandomIntegers = 100;

/// So many bits of a fraction fit the type, and so cannot round up to 1.
constexpr int randomBitsFor(ScalarKind kind)
{
    switch (kind) {
    case ScalarKind::Fp8E5M2:
        return 3;
    case ScalarKind::Fp8E4M3:
        return 4;
    case ScalarKind::BFloat16:
        return 8;
    case ScalarKind::Half:
        return 11;
    case ScalarKind::Float:
        return std::numeric_limits<float>::digits;
    default:
        return std::numeric_limits<double>::digits;
    }
}

} // namespace warpglass
