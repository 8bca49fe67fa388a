#include "core/runtime/Textures.h"

namespace warpglass::runtime {

ApiResult<TexelFormat> texelFormatOf(const cudaChannelFormatDesc &format)
{
    using enum ScalarKind;
    static const std::map<std::pair<cudaChannelFormatKind, int>, ScalarKind> kinds{
        {{cudaChannelFormatKindSigned, 8}, Int8},   {{cudaChannelFormatKindUnsigned, 8}, UInt8},
        {{cudaChannelFormatKindSigned, 16}, Int16}, {{cudaChannelFormatKindUnsigned, 16}, UInt16},
        {{cudaChannelFormatKindSigned, 32}, Int32}, {{cudaChannelFormatKindUnsigned, 32}, UInt32},
        {{cudaChannelFormatKindFloat, 16}, Half},   {{cudaChannelFormatKindFloat, 32}, Float}};
    const auto kind = kinds.find({format.f, format.x});
    const bool hasTwo = format.y == format.x;
    const bool hasFour = hasTwo && format.z == format.x && format.w == format.x;
    if (kind == kinds.end() || (!hasFour && (format.z != 0 || format.w != 0)) || (!hasTwo && format.y != 0)) {
        return fail(
            cudaErrorInvalidChannelDescriptor,
            "A texel has 1, 2 or 4 channels of one size: integers of 8, 16 or 32 bits, halves or floats.",
            "Pad a `float3` or a `uchar3` to four.");
    }
    return TexelFormat{kind->second, 1U + (hasTwo ? 1 : 0) + (hasFour ? 2 : 0)};
}

} // namespace warpglass::runtime
