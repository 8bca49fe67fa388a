// Texture and surface objects. Their texels are read and written as any global memory is.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/memory/Descriptors.h"
#include "core/sim/ops/Families.h"
#include "core/sim/ops/Sampler.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::sim {
namespace {

/// The op's slot list has the registers of the result, or of what is stored.
enum TextureSlot : std::uint8_t { Handle, Layer, FirstCoordinate };

enum class Boundary : std::uint8_t { Trap, Clamp, Zero };

/// In Op::mode.
struct TextureForm
{
    std::uint8_t dimensions : 2 = 1;
    bool isLayered : 1 = false;
    bool isFetch : 1 = false; ///< Its coordinate is an integer.
    bool isGather : 1 = false;
    bool isSurface : 1 = false;
    Boundary boundary : 2 = Boundary::Trap;
    std::uint8_t component = 0;    ///< That is gathered.
    std::uint8_t bytes = 0;        ///< Of a surface's access,
    std::uint8_t elementBytes = 0; ///< and of each of its parts.
};

std::optional<Fault> misuseOf(const TextureDescriptor *texture, TextureForm form)
{
    const std::string_view noun = form.isSurface ? "surface" : "texture";
    if (texture == nullptr) {
        return Fault{
            .action = fmt::format("used a {} object that was never created, or has been destroyed.", noun),
            .hint = fmt::format(
                "Did the call that creates it succeed? In an experiment, give it as `{}(..)`.", noun)};
    }
    if (texture->view.isSurface != form.isSurface) {
        return Fault{
            .action = fmt::format("used a {} object as a {}.", form.isSurface ? "texture" : "surface", noun)};
    }
    return std::nullopt;
}

std::optional<Fault> wrongGeometryOf(const TextureLayout &layout, TextureForm form)
{
    const bool isLayered = layout.memory == TextureMemory::LayeredArray;
    const bool isLinear = layout.memory == TextureMemory::Linear;
    if (form.isFetch != isLinear) {
        return Fault{.action = isLinear ? "sampled a texture on linear memory."
                                        : "used `tex1Dfetch` on a texture that is not on linear memory.",
                     .hint = "Linear memory goes with `tex1Dfetch`, and arrays and pitched memory with the "
                             "other functions."};
    }
    if (form.isLayered != isLayered || (form.dimensions == 3) != (layout.depth != 0 && !isLayered)) {
        return Fault{.action = fmt::format("gave {} coordinates{} to an array of {} × {} × {}{}.",
                                           unsigned{form.dimensions}, form.isLayered ? " and a layer" : "",
                                           layout.width, layout.height, layout.depth,
                                           isLayered ? " that is layered" : ""),
                     .hint = "Use the function that goes with its dimensions."};
    }
    return std::nullopt;
}

using TextureUse = void (*)(Context &context, const Op &op, const TextureDescriptor &texture, LaneMask lanes);

/// Calls `use` for each object that the active lanes name.
template <TextureUse use>
const Op *forEachTexture(Context &context, const Op &op)
{
    const auto form = std::bit_cast<TextureForm>(op.mode);
    const Slot handles = op.operands[Handle];
    for (LaneMask rest = context.active; rest != 0;) {
        const LaneMask lanes =
            lanesLikeFirst(context.row(rowAfter(handles)), lanesLikeFirst(context.row(handles), rest));
        const TextureDescriptor *texture =
            findTexture(context, context.get<std::uint64_t>(handles, firstLane(lanes)));
        std::optional<Fault> fault = misuseOf(texture, form);
        fault = fault ? fault : wrongGeometryOf(texture->view.layout, form);
        if (fault) {
            failLanes(context, op, lanes, *fault);
        } else {
            use(context, op, *texture, lanes);
        }
        rest &= ~lanes;
    }
    return &op + 1;
}

TexelFootprint footprintOf(const Context &context, const Op &op, const TextureView &texture,
                           Sampling sampling, unsigned lane)
{
    const auto form = std::bit_cast<TextureForm>(op.mode);
    if (form.isFetch) {
        const std::uint64_t index = context.get<std::uint32_t>(op.operands[FirstCoordinate], lane);
        return {{index < texture.layout.width ? std::optional(index * texture.layout.format.bytes())
                                              : std::nullopt}};
    }
    std::array<float, 3> coordinates{};
    for (unsigned axis = 0; axis < form.dimensions; ++axis) {
        coordinates[axis] = context.get<float>(op.operands[FirstCoordinate + axis], lane);
    }
    const std::uint32_t layer = context.row(op.operands[Layer])[lane];
    return footprintAt(texture, sampling, std::span(coordinates).first(form.dimensions),
                       form.isLayered ? std::optional(layer) : std::nullopt);
}

using Footprints = std::array<TexelFootprint, warpSize>;

/// By corner. The corners make one request.
std::array<LaneData, cornerCount> readTexels(Context &context, const Op &op, const TextureDescriptor &texture,
                                             const Footprints &footprints, LaneMask lanes)
{
    const TexelFormat format = texture.view.layout.format;
    std::array<LaneData, cornerCount> texels{};
    Access access;
    access.bytes = format.bytes();
    access.elementBytes = sizeOf(format.channel);
    for (unsigned corner = 0; corner < cornerCount; ++corner) {
        access.lanes = 0;
        for (const unsigned lane : LanesOf(lanes & context.active)) {
            if (const auto offset = footprints[lane].offsets[corner];
                offset && (footprints[lane].corners >> corner & 1) != 0) {
                access.lanes |= laneBit(lane);
                access.addresses[lane] = texture.address + *offset;
            }
        }
        announce(context, op, access, &texels[corner]);
        transfer(context, op, access, texels[corner]);
        access.continues = access.continues || access.lanes != 0;
    }
    return texels;
}

/// Linear memory has no border: it reads as zero outside.
std::uint32_t channelOf(const TextureView &texture, const LaneData::value_type &texel, bool isInside,
                        unsigned channel)
{
    if (!isInside) {
        return texture.layout.memory == TextureMemory::Linear ? 0 : borderBitsOf(texture, channel);
    }
    const std::size_t bytes = sizeOf(texture.layout.format.channel);
    std::uint32_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const std::byte *>(texel.data()) + channel * bytes, bytes);
    return bits;
}

void sample(Context &context, const Op &op, const TextureDescriptor &texture, LaneMask lanes)
{
    constexpr std::array gatheredCorners{2, 3, 1, 0};
    const auto form = std::bit_cast<TextureForm>(op.mode);
    const TextureView &view = texture.view;
    Sampling sampling = view.modes.isFiltered && !form.isFetch ? Sampling::Filtered : Sampling::Nearest;
    sampling = form.isGather ? Sampling::Gathered : sampling;
    Footprints footprints;
    for (const unsigned lane : LanesOf(lanes)) {
        footprints[lane] = footprintOf(context, op, view, sampling, lane);
    }
    const auto texels = readTexels(context, op, texture, footprints, lanes);
    const std::vector<Slot> &results = context.kernel->slotLists[op.table];
    for (unsigned result = 0; result < results.size(); ++result) {
        const unsigned channel = form.isGather ? form.component : result;
        const bool exists = channel < view.layout.format.channels;
        fillLanes(context.row(results[result]), 0, lanes);
        for (const unsigned lane : LanesOf(exists ? lanes : 0)) {
            const TexelFootprint &footprint = footprints[lane];
            std::array<std::uint32_t, cornerCount> bits{};
            for (const unsigned corner : LanesOf(footprint.corners)) {
                bits[corner] =
                    channelOf(view, texels[corner][lane], footprint.offsets[corner].has_value(), channel);
            }
            context.row(results[result])[lane] =
                form.isGather ? resultOf(view, sampling, {.weights = {256}}, {bits[gatheredCorners[result]]})
                              : resultOf(view, sampling, footprint, bits);
        }
    }
}

/// Nothing if the place is outside and stays so. The first coordinate counts bytes.
std::optional<std::uint64_t> surfaceOffsetOf(const Context &context, const Op &op,
                                             const TextureLayout &layout, unsigned lane)
{
    const auto form = std::bit_cast<TextureForm>(op.mode);
    const std::array slots{op.operands[FirstCoordinate], op.operands[FirstCoordinate + 1],
                           op.operands[form.isLayered ? Layer : FirstCoordinate + 2]};
    const std::int64_t rowBytes = std::int64_t{layout.width} * layout.format.bytes();
    const std::array<std::int64_t, 3> lasts{rowBytes / form.bytes * form.bytes - form.bytes,
                                            layout.rows() - 1, layout.slices() - 1};
    std::array<std::int64_t, 3> place{};
    for (unsigned axis = 0; axis < place.size(); ++axis) {
        const std::int64_t given = context.get<std::int32_t>(slots[axis], lane);
        place[axis] = std::min(std::max<std::int64_t>(given, 0), lasts[axis]);
        if (place[axis] < 0 || (place[axis] != given && form.boundary != Boundary::Clamp)) {
            return std::nullopt;
        }
    }
    return (place[2] * layout.rows() + place[1]) * layout.pitch + place[0];
}

Access surfaceAccessOf(Context &context, const Op &op, const TextureDescriptor &surface, AccessKind kind,
                       LaneMask lanes)
{
    const auto form = std::bit_cast<TextureForm>(op.mode);
    const TextureLayout &layout = surface.view.layout;
    Access access{{kind, Ordering::Plain, form.bytes, form.elementBytes}};
    for (const unsigned lane : LanesOf(lanes)) {
        const auto x = context.get<std::int32_t>(op.operands[FirstCoordinate], lane);
        const auto offset = surfaceOffsetOf(context, op, layout, lane);
        if (x % form.bytes != 0) {
            failLanes(context, op, laneBit(lane),
                      {FindingKind::Misaligned,
                       fmt::format("used {} bytes of a surface at x = {}.", form.bytes, x),
                       "A surface's x counts bytes. Multiply it by the size of an element."});
        } else if (offset) {
            access.lanes |= laneBit(lane);
            access.addresses[lane] = surface.address + *offset;
        } else if (form.boundary == Boundary::Trap) {
            failLanes(context, op, laneBit(lane),
                      {FindingKind::OutOfBounds,
                       fmt::format("used byte {} of row {} of a surface that has {} bytes × {} × {}.", x,
                                   context.get<std::int32_t>(op.operands[FirstCoordinate + 1], lane),
                                   layout.width * layout.format.bytes(), layout.rows(), layout.slices()),
                       "Is a check of the coordinates missing?"});
        }
    }
    return access;
}

template <AccessKind kind>
void accessSurface(Context &context, const Op &op, const TextureDescriptor &surface, LaneMask lanes)
{
    const Access access = surfaceAccessOf(context, op, surface, kind, lanes);
    const std::vector<Slot> &registers = context.kernel->slotLists[op.table];
    const std::size_t partBytes = access.bytes / registers.size();
    LaneData data{};
    const auto forEachPart = [&](const auto &move) {
        for (std::size_t part = 0; part < registers.size(); ++part) {
            for (const unsigned lane : LanesOf(lanes)) {
                move(context.row(registers[part])[lane],
                     reinterpret_cast<std::byte *>(data[lane].data()) + part * partBytes);
            }
        }
    };
    if constexpr (kind == AccessKind::Write) {
        forEachPart(
            [&](const std::uint32_t &word, std::byte *bytes) { std::memcpy(bytes, &word, partBytes); });
    }
    announce(context, op, access, &data);
    transfer(context, op, access, data);
    if constexpr (kind == AccessKind::Read) {
        forEachPart(
            [&](std::uint32_t &word, const std::byte *bytes) { std::memcpy(&(word = 0), bytes, partBytes); });
    }
}

bool emitTextureOp(Decoder &decoder, Op op, TextureForm form, std::vector<Slot> registers)
{
    decoder.routine().builder.kernel.hasTextures = true;
    op.mode = std::bit_cast<std::uint32_t>(form);
    op.table = decoder.addSlotList(std::move(registers));
    return decoder.emit(op);
}

/// `[handle, {layer, x, y}]`, with the modifier that says what it has.
bool takePlace(Decoder &decoder, std::size_t operand, DataType type, TextureForm &form, Op &op)
{
    const auto geometry = decoder.takeOneOf({"1d", "2d", "3d", "a1d", "a2d"});
    const auto parts = decoder.items(operand);
    if (!geometry || parts.size() != 2) {
        return false;
    }
    form.dimensions = *geometry % 3 + 1;
    form.isLayered = *geometry >= 3;
    std::span<const ptx::Operand> coordinates = parts[1].items.empty() ? parts.last(1) : parts[1].items;
    if (coordinates.size() < form.dimensions + (form.isLayered ? 1U : 0U)) {
        return false;
    }
    op.operands[Handle] = decoder.source(parts[0], DataType::B64);
    if (form.isLayered) {
        op.operands[Layer] = decoder.source(coordinates[0], DataType::U32);
        coordinates = coordinates.subspan(1);
    }
    for (unsigned axis = 0; axis < form.dimensions; ++axis) {
        op.operands[FirstCoordinate + axis] = decoder.source(coordinates[axis], type);
    }
    return true;
}

/// There are no mipmaps, so every level and gradient leads to the one image.
bool decodeSample(Decoder &decoder)
{
    const auto component = decoder.takeOneOf({"r", "g", "b", "a"});
    const auto resultType = decoder.takeType();
    const DataType coordinateType = decoder.takeType().value_or(DataType::Pred);
    TextureForm form{.isFetch = coordinateType == DataType::S32,
                     .isGather = decoder.opcode() == "tld4",
                     .component = static_cast<std::uint8_t>(component.value_or(0))};
    const unsigned levelOperands = decoder.takeOneOf({"base", "level", "grad"}).value_or(0);
    for (unsigned operand = 0; operand < levelOperands; ++operand) {
        decoder.operand(2 + operand);
    }
    Op op{.run = forEachTexture<sample>};
    if (!decoder.take("v4") || !resultType || ptx::sizeOf(*resultType) != 4 || decoder.items(0).size() != 4
        || !takePlace(decoder, 1, coordinateType, form, op)
        || (form.isFetch && (form.dimensions != 1 || form.isLayered))) {
        return false;
    }
    return emitTextureOp(decoder, op, form, decoder.itemRows(0, *resultType, OperandRole::Destination));
}

bool decodeSurfaceAccess(Decoder &decoder)
{
    const bool loads = decoder.opcode() == "suld";
    const auto boundary = decoder.takeOneOf({"trap", "clamp", "zero"});
    const DataType type = decoder.takeType().value_or(DataType::Pred);
    const auto values = decoder.items(loads ? 0 : 1);
    const std::size_t bytes = values.size() * ptx::sizeOf(type);
    decoder.takeOneOf({"v2", "v4"});
    takeCacheHints(decoder);
    TextureForm form{.isSurface = true,
                     .boundary = static_cast<Boundary>(boundary.value_or(0)),
                     .bytes = static_cast<std::uint8_t>(bytes),
                     .elementBytes = static_cast<std::uint8_t>(ptx::sizeOf(type))};
    Op op{.run = loads ? forEachTexture<accessSurface<AccessKind::Read>>
                       : forEachTexture<accessSurface<AccessKind::Write>>};
    if (!decoder.take("b") || !std::has_single_bit(bytes) || bytes > 16
        || !takePlace(decoder, loads ? 1 : 0, DataType::S32, form, op)) {
        return false;
    }
    const OperandRole role = loads ? OperandRole::Destination : OperandRole::Source;
    return emitTextureOp(decoder, op, form, decoder.itemRows(loads ? 0 : 1, type, role));
}

} // namespace

bool decodeTexture(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "tex" || opcode == "tld4") {
        return decodeSample(decoder);
    }
    return (opcode == "suld" || opcode == "sust") && decodeSurfaceAccess(decoder);
}

} // namespace warpglass::sim
