#include "core/sim/ops/ByteKernels.h"

#include "core/base/Text.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

/// Gives each thread one byte of the target. `source` puts its value in %value.
std::string byteKernel(std::string_view name, std::string_view source)
{
    return fmt::format(R"(
.entry {}(.param .u64 target, .param .u64 source, .param .u64 bytes)
{{
    .reg .pred %outside;
    .reg .u16 %value;
    .reg .u64 %index, %block, %at;
    cvt.u64.u32 %index, %tid.x;
    cvt.u64.u32 %block, %ctaid.x;
    mad.lo.u64 %index, %block, {}, %index;
    ld.param.u64 %at, [bytes];
    setp.ge.u64 %outside, %index, %at;
    @%outside ret;
    ld.param.u64 %at, [source];
    {}
    ld.param.u64 %at, [target];
    add.u64 %at, %at, %index;
    st.u8 [%at], %value;
    ret;
}})",
                       name, byteKernelThreads, source);
}

} // namespace

std::optional<ModuleImage> deviceRuntimeImageFor(std::span<const ModuleImage *const> images)
{
    if (std::ranges::none_of(
            images, [](const ModuleImage *image) { return contains(image->ptx, "__cudaCDP2Mem"); })) {
        return std::nullopt;
    }
    return ModuleImage{".version 8.0\n.target sm_90\n.address_size 64\n"
                       + byteKernel("warpglassCopy", "add.u64 %at, %at, %index; ld.u8 %value, [%at];")
                       + byteKernel("warpglassFill", "cvt.u16.u64 %value, %at;")};
}

} // namespace warpglass::sim
