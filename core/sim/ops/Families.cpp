#include "core/sim/ops/Families.h"

// Each is defined in the file of its name.
// clang-format off
#define WARPGLASS_FAMILIES(family) \
    family(decodeMove) \
    family(decodeParameter) \
    family(decodeLoadStore) \
    family(decodeControl) \
    family(decodeVector) \
    family(decodeInteger) \
    family(decodeFloat) \
    family(decodeBits) \
    family(decodeCompare) \
    family(decodeConvert) \
    family(decodeApproximate) \
    family(decodeHalf) \
    family(decodeBitField) \
    family(decodeCarry) \
    family(decodePacked) \
    family(decodeVideo) \
    family(decodeMatrixProduct) \
    family(decodeMatrixTransfer) \
    family(decodeAtomic) \
    family(decodeAsyncCopy) \
    family(decodeBulkCopy) \
    family(decodeWarpgroupProduct) \
    family(decodeTexture) \
    family(decodeMemoryBarrier) \
    family(decodeBarrier) \
    family(decodeCluster) \
    family(decodeCollective) \
    family(decodeSpecial)
// clang-format on

#define WARPGLASS_DECLARE(name) bool name(Decoder &decoder);
#define WARPGLASS_LIST(name) name,

namespace warpglass::sim {

WARPGLASS_FAMILIES(WARPGLASS_DECLARE)

std::span<const Family> families()
{
    static constexpr std::array all{WARPGLASS_FAMILIES(WARPGLASS_LIST)};
    return all;
}

} // namespace warpglass::sim
