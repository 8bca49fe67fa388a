// Vectors of 16 bytes, which the compiler maps to whatever every processor of its target has.

#include "core/sim/simd/Prelude.h"

namespace warpglass::sim {
namespace {

constexpr unsigned width = 4;
#include "core/sim/simd/Vectors.h"

Words blend(LaneMask lanes, Words chosen, Words others)
{
    return (Words{1, 2, 4, 8} & lanes) != 0 ? chosen : others;
}

LaneMask lanesWhere(Ints condition)
{
    const Ints bits = condition & Ints{1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

bool isZero(Words words)
{
    return (as<Longs>(words)[0] | as<Longs>(words)[1]) == 0;
}

Floats fused(Floats a, Floats b, Floats c)
{
    for (unsigned lane = 0; lane < width; ++lane) {
        c[lane] = std::fma(a[lane], b[lane], c[lane]);
    }
    return c;
}

Doubles fused(Doubles a, Doubles b, Doubles c)
{
    return Doubles{std::fma(a[0], b[0], c[0]), std::fma(a[1], b[1], c[1])};
}

Longs evenProducts(Longs a, Longs b)
{
    return (a & allLanes) * (b & allLanes);
}

Words widenedBytes(const std::byte *bytes)
{
    const auto *values = reinterpret_cast<const std::uint8_t *>(bytes);
    return Words{values[0], values[1], values[2], values[3]};
}

Floats squareRoots(Floats a)
{
    return Floats{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}

Doubles squareRoots(Doubles a)
{
    return Doubles{std::sqrt(a[0]), std::sqrt(a[1])};
}

Words picked(const Words *row, Words lanes)
{
    const auto *words = reinterpret_cast<const std::uint32_t *>(row);
    return Words{words[lanes[0]], words[lanes[1]], words[lanes[2]], words[lanes[3]]};
}

#include "core/sim/simd/UnmaskedMemory.h"

#include "core/sim/simd/Table.h"

} // namespace

constinit const VectorHandlers portableHandlers = table;

} // namespace warpglass::sim
