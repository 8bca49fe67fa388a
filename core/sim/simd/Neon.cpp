#include "core/sim/simd/Prelude.h"

#ifdef __aarch64__
#include <arm_neon.h>

namespace warpglass::sim {
namespace {

constexpr unsigned width = 4;
#include "core/sim/simd/Vectors.h"

#include "core/sim/simd/UnmaskedMemory.h"

Words blend(LaneMask lanes, Words chosen, Words others)
{
    return vbslq_u32(vtstq_u32(vdupq_n_u32(lanes), Words{1, 2, 4, 8}), chosen, others);
}

LaneMask lanesWhere(Ints condition)
{
    return vaddvq_u32(as<Words>(condition) & Words{1, 2, 4, 8});
}

bool isZero(Words words)
{
    return vmaxvq_u32(words) == 0;
}

Floats fused(Floats a, Floats b, Floats c)
{
    return vfmaq_f32(c, a, b);
}

Doubles fused(Doubles a, Doubles b, Doubles c)
{
    return vfmaq_f64(c, a, b);
}

Longs evenProducts(Longs a, Longs b)
{
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

Words widenedBytes(const std::byte *bytes)
{
    std::uint32_t four = 0;
    std::memcpy(&four, bytes, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

Floats squareRoots(Floats a)
{
    return vsqrtq_f32(a);
}

Doubles squareRoots(Doubles a)
{
    return vsqrtq_f64(a);
}

/// A table look-up reaches 64 bytes, which is half a row. It picks bytes, so a lane names four of them.
Words picked(const Words *row, Words lanes)
{
    const auto *bytes = reinterpret_cast<const std::uint8_t *>(row);
    const auto places = as<uint8x16_t>(lanes * 0x04040404 + 0x03020100);
    const uint8x16_t ofFirstHalf = vqtbl4q_u8(vld1q_u8_x4(bytes), places);
    return as<Words>(vqtbx4q_u8(ofFirstHalf, vld1q_u8_x4(bytes + 64), places - 64));
}

#include "core/sim/simd/Table.h"

} // namespace

constinit const VectorHandlers neonHandlers = table;

} // namespace warpglass::sim
#endif
