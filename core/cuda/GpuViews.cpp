#include "core/cuda/GpuViews.h"

#include "core/base/Bytes.h"

#include <algorithm>
#include <map>

namespace warpglass::cuda {
namespace {

CUarray_format arrayFormatOf(ScalarKind channel)
{
    using enum ScalarKind;
    static const std::map<ScalarKind, CUarray_format> formats{{UInt8, CU_AD_FORMAT_UNSIGNED_INT8},
                                                              {UInt16, CU_AD_FORMAT_UNSIGNED_INT16},
                                                              {UInt32, CU_AD_FORMAT_UNSIGNED_INT32},
                                                              {Int8, CU_AD_FORMAT_SIGNED_INT8},
                                                              {Int16, CU_AD_FORMAT_SIGNED_INT16},
                                                              {Int32, CU_AD_FORMAT_SIGNED_INT32},
                                                              {Half, CU_AD_FORMAT_HALF},
                                                              {Float, CU_AD_FORMAT_FLOAT}};
    return formats.at(channel);
}

CUDA_TEXTURE_DESC samplingOf(const TextureModes &modes)
{
    CUDA_TEXTURE_DESC sampling{};
    std::ranges::transform(modes.address, sampling.addressMode,
                           [](TextureAddressMode mode) { return static_cast<CUaddress_mode>(mode); });
    std::ranges::copy(modes.border, sampling.borderColor);
    sampling.filterMode = modes.isFiltered ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    sampling.flags = (modes.hasNormalizedCoordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0)
                     | (modes.readsNormalized ? 0 : CU_TRSF_READ_AS_INTEGER);
    return sampling;
}

class GpuTexture : public DeviceView
{
public:
    GpuTexture(std::shared_ptr<PrimaryContext> context, const TextureView &view, CUdeviceptr start)
        : m_context(std::move(context))
        , m_view(view)
        , m_start(start)
    {}

    GpuTexture(const GpuTexture &) = delete;

    ~GpuTexture() override
    {
        const CurrentContext driver(*m_context);
        if (m_handle != 0) {
            (m_view.isSurface ? driver->surfObjectDestroy : driver->texObjectDestroy)(m_handle);
        }
        if (m_array != nullptr) {
            driver->arrayDestroy(m_array);
        }
    }

    Result<> create()
    {
        const CurrentContext driver(*m_context);
        const TextureLayout &layout = m_view.layout;
        const CUarray_format format = arrayFormatOf(layout.format.channel);
        CUDA_RESOURCE_DESC resource{};
        if (layout.memory == TextureMemory::Linear) {
            resource.resType = CU_RESOURCE_TYPE_LINEAR;
            resource.res.linear = {m_start, format, layout.format.channels,
                                   std::size_t{layout.width} * layout.format.bytes()};
        } else {
            const unsigned flags = (layout.memory == TextureMemory::LayeredArray ? CUDA_ARRAY3D_LAYERED : 0)
                                   | (m_view.isSurface ? CUDA_ARRAY3D_SURFACE_LDST : 0);
            const CUDA_ARRAY3D_DESCRIPTOR array{layout.width, layout.height,          layout.depth,
                                                format,       layout.format.channels, flags};
            WARPGLASS_TRY(driver->check(driver->array3DCreate(&m_array, &array), "allocate an array"));
            resource.resType = CU_RESOURCE_TYPE_ARRAY;
            resource.res.array.hArray = m_array;
        }
        const CUDA_TEXTURE_DESC sampling = samplingOf(m_view.modes);
        return m_view.isSurface
                   ? driver->check(driver->surfObjectCreate(&m_handle, &resource), "create a surface")
                   : driver->check(driver->texObjectCreate(&m_handle, &resource, &sampling, nullptr),
                                   "create a texture");
    }

    std::vector<std::byte> argument() const override { return bytesOfValue(m_handle); }
    Result<> refresh() override { return m_array != nullptr ? copy(true) : Result<>(); }
    Result<> writeBack() override { return m_view.isSurface ? copy(false) : Result<>(); }

private:
    Result<> copy(bool toArray) const
    {
        const TextureLayout &layout = m_view.layout;
        CUDA_MEMCPY3D request{.srcMemoryType = toArray ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY,
                              .dstMemoryType = toArray ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE};
        (toArray ? request.srcDevice : request.dstDevice) = m_start;
        (toArray ? request.srcPitch : request.dstPitch) = layout.pitch;
        (toArray ? request.srcHeight : request.dstHeight) = layout.rows();
        (toArray ? request.dstArray : request.srcArray) = m_array;
        request.WidthInBytes = layout.pitch;
        request.Height = layout.rows();
        request.Depth = layout.slices();
        const CurrentContext driver(*m_context);
        return driver->check(driver->memcpy3D(&request), "copy an array's texels");
    }

    std::shared_ptr<PrimaryContext> m_context;
    TextureView m_view;
    CUdeviceptr m_start;
    CUarray m_array = nullptr;
    unsigned long long m_handle = 0;
};

class GpuTensorMap : public DeviceView
{
public:
    Result<> encode(const CurrentContext &driver, const TensorMap &map, CUdeviceptr start)
    {
        std::array<cuuint32_t, maxTensorRank> steps{};
        std::ranges::copy(map.steps, steps.begin());
        const int swizzle = map.swizzleBytes == 0 ? 0 : std::countr_zero(map.swizzleBytes / bulkChunkBytes);
        const CUresult status = driver->tensorMapEncodeTiled(
            &m_map, static_cast<CUtensorMapDataType>(map.element), map.rank, std::bit_cast<void *>(start),
            map.sizes.data(), map.strides.data(), map.box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
            static_cast<CUtensorMapSwizzle>(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE,
            static_cast<CUtensorMapFloatOOBfill>(map.fillsWithNan));
        return driver->check(status, "encode a tensor map");
    }

    std::vector<std::byte> argument() const override { return bytesOfValue(m_map); }

private:
    alignas(tensorMapBytes) CUtensorMap m_map{};
};

} // namespace

Result<std::unique_ptr<DeviceView>> createGpuView(const std::shared_ptr<PrimaryContext> &context,
                                                  const BufferView &view, CUdeviceptr start)
{
    const CurrentContext driver(*context);
    if (!driver->hasViews) {
        return fail(ErrorCode::Unsupported, "This driver has no textures or tensor maps.",
                    "Install driver 525 or later.");
    }
    if (const auto *map = std::get_if<TensorMap>(&view)) {
        auto encoded = std::make_unique<GpuTensorMap>();
        WARPGLASS_TRY(encoded->encode(driver, *map, start));
        return encoded;
    }
    auto texture = std::make_unique<GpuTexture>(context, std::get<TextureView>(view), start);
    WARPGLASS_TRY(texture->create());
    return texture;
}

} // namespace warpglass::cuda
