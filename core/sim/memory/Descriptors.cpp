#include "core/sim/memory/Descriptors.h"

#include "core/base/Bytes.h"
#include "core/sim/run/LaunchState.h"

#include <cstring>

namespace warpglass::sim {
namespace {

constexpr std::uint64_t textureMark = 0x5747'5445'5854'5552;
constexpr std::uint64_t tensorMark = 0x5747'5445'4e53'4f52;

static_assert(sizeof(TensorDescriptor) <= tensorMapBytes);

} // namespace

Result<std::unique_ptr<Allocation>> createTexture(Memory &memory, const TextureView &view,
                                                  DeviceAddress texels)
{
    const TextureDescriptor descriptor{static_cast<std::uint64_t>(texels), textureMark, view};
    auto allocation =
        memory.allocate({sizeof descriptor, view.isSurface ? "a surface object" : "a texture object"}, true);
    WARPGLASS_TRY(allocation);
    WARPGLASS_TRY((*allocation)->write(std::as_bytes(std::span(&descriptor, 1))));
    return allocation;
}

const TextureDescriptor *findTexture(const Context &context, std::uint64_t handle)
{
    const Region region = regionOf(context, handle);
    if (address::kindOf(handle) != address::Kind::Allocation || !region.constant || region.start != handle
        || region.bytes != sizeof(TextureDescriptor)
        || !context.launch->memory().label(address::numberOf(handle)).name.ends_with(" object")) {
        return nullptr;
    }
    const auto *descriptor = reinterpret_cast<const TextureDescriptor *>(region.data);
    return descriptor->mark == textureMark ? descriptor : nullptr;
}

std::array<std::byte, tensorMapBytes> encodeTensorMap(const TensorMap &map, DeviceAddress tensor)
{
    const TensorDescriptor descriptor{static_cast<std::uint64_t>(tensor), tensorMark, map};
    std::array<std::byte, tensorMapBytes> bytes{};
    std::memcpy(bytes.data(), &descriptor, sizeof descriptor);
    return bytes;
}

std::optional<TensorDescriptor> decodeTensorMap(std::span<const std::byte, tensorMapBytes> bytes)
{
    auto descriptor = valueAt<TensorDescriptor>(bytes.data());
    descriptor.view.fillsWithNan = bytes[offsetof(TensorDescriptor, view.fillsWithNan)] != std::byte{0};
    return descriptor.mark == tensorMark && descriptor.view.check() ? std::optional(descriptor)
                                                                    : std::nullopt;
}

} // namespace warpglass::sim
