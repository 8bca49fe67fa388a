#include "core/base/Bytes.h"
#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/Cell.h"
#include "core/data/files/Files.h"
#include "core/data/files/Formats.h"
#include "core/data/files/NpyHeader.h"
#include "core/data/tables/FieldNames.h"
#include "core/data/values/Fill.h"
#include "core/formula/Numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace warpglass {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t chunkBytes = 1 << 20;

Result<NpyHeader> readHeader(const NpySource &file)
{
    constexpr std::uint32_t maxHeaderBytes = 4 << 20;
    std::array<char, magic.size() + 2> start{};
    if (file.remaining() >= start.size()) {
        WARPGLASS_TRY(file.read(std::as_writable_bytes(std::span(start))));
    }
    const char version = start[magic.size()];
    if (std::string_view(start.data(), magic.size()) != magic || version < 1 || version > 3) {
        return fail(ErrorCode::BadFile, "This is not a .npy file of version 1, 2 or 3.",
                    "Write it with numpy.save().");
    }
    std::uint32_t length = 0;
    WARPGLASS_TRY(file.read(std::as_writable_bytes(std::span(&length, 1)).first(version == 1 ? 2 : 4)));
    if (length > maxHeaderBytes || length > file.remaining()) {
        return fail(ErrorCode::BadFile, "Its .npy header is damaged.");
    }
    std::string text(length, ' ');
    WARPGLASS_TRY(file.read(std::as_writable_bytes(std::span(text))));
    auto header = parseNpyHeader(text);
    WARPGLASS_TRY(header);
    const std::uint64_t count = volumeOf(header->shape);
    if (volumeOf(std::array{count, header->elementBytes}) != file.remaining()) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Its header promises {} of {}, but {} follow.", countText(count, "element"),
                                countText(header->elementBytes, "byte"), countText(file.remaining(), "byte")),
                    "The file was cut short, or holds more than one array.");
    }
    return header;
}

/// Gives the place in C's order of each element of a file, one after the other.
class ElementOrder
{
public:
    explicit ElementOrder(const NpyHeader &header)
    {
        std::size_t stride = 1;
        for (std::size_t axis = header.shape.size(); header.fortranOrder && axis-- > 0;) {
            m_axes.insert(m_axes.begin(), {header.shape[axis], stride});
            stride *= header.shape[axis];
        }
    }

    std::size_t next()
    {
        const std::size_t place = m_place;
        m_place += m_axes.empty() ? 1 : 0;
        for (Axis &axis : m_axes) {
            m_place += axis.stride;
            if (++axis.index < axis.extent) {
                break;
            }
            m_place -= axis.stride * axis.extent;
            axis.index = 0;
        }
        return place;
    }

    /// Only for a file in C's order.
    void skip(std::size_t count) { m_place += count; }

private:
    struct Axis
    {
        std::size_t extent = 0;
        std::size_t stride = 0;
        std::size_t index = 0;
    };

    std::vector<Axis> m_axes; ///< The fastest first.
    std::size_t m_place = 0;
};

/// Whether the file's bytes are already those of the buffer.
bool isLaidOutAlike(const NpyHeader &header, const std::vector<Column> &columns, const Type &element)
{
    const std::size_t fieldCount = header.fields.size();
    if ((header.fortranOrder && header.shape.size() > 1)
        || header.elementBytes * columns.size() != element.size * fieldCount) {
        return false;
    }
    for (std::size_t number = 0; number < std::max(fieldCount, columns.size()); ++number) {
        const NpyField &field = header.fields[number % fieldCount];
        const Column &column = columns[number % columns.size()];
        if (field.bigEndian || field.scalar != column.scalar
            || number / fieldCount * header.elementBytes + field.offset
                   != number / columns.size() * element.size + column.offset) {
            return false;
        }
    }
    return true;
}

Result<> convertField(const NpyField &field, std::byte *from, ScalarKind kind, std::byte *to)
{
    if (field.bigEndian) {
        std::reverse(from, from + sizeOf(field.scalar));
    }
    return convertNumber(field.scalar, from, kind, to);
}

/// Whether every number kept its value, give or take a float's rounding.
template <class From, class To>
bool narrow(std::span<const std::byte> from, std::byte *to)
{
    bool fits = true;
    for (std::size_t index = 0; index < from.size() / sizeof(From); ++index) {
        const auto wide = valueAt<From>(&from[index * sizeof(From)]);
        const auto narrowed = static_cast<To>(wide);
        std::memcpy(to + index * sizeof narrowed, &narrowed, sizeof narrowed);
        fits &= wide >= std::numeric_limits<To>::lowest() && wide <= std::numeric_limits<To>::max();
    }
    return fits;
}

/// NumPy's usual types are twice as wide as CUDA's, so this is what most imports do. It leaves anything else,
/// and any chunk with an unusual number, to the caller.
bool narrowQuickly(const NpyHeader &header, std::span<const std::byte> from, ScalarKind kind, std::byte *to)
{
    const NpyField &field = header.fields.front();
    if (field.bigEndian || header.fortranOrder || header.elementBytes != sizeOf(field.scalar)) {
        return false;
    }
    if (field.scalar == ScalarKind::Double && kind == ScalarKind::Float) {
        return narrow<double, float>(from, to);
    }
    return field.scalar == ScalarKind::Int64 && kind == ScalarKind::Int32
           && narrow<std::int64_t, std::int32_t>(from, to);
}

Result<> convertChunk(std::span<std::byte> chunk, const NpyHeader &header, ElementOrder &order,
                      const std::vector<Column> &columns, BufferBuilder &builder)
{
    for (std::size_t start = 0; start < chunk.size(); start += header.elementBytes) {
        const std::size_t place = order.next();
        std::size_t number = place * header.fields.size();
        for (const NpyField &field : header.fields) {
            const std::size_t element = columns.size() == 1 ? number : number / columns.size();
            const Column &column = columns[number++ - element * columns.size()];
            const auto done = convertField(field, &chunk[start + field.offset], column.scalar,
                                           builder.at(element) + column.offset);
            if (!done) {
                return fail(located(cellText("Element ", {place, field.path}, header.shape), done.error()));
            }
        }
    }
    return {};
}

/// Reads the elements a chunk at a time, and puts each number in its place.
Result<> convertElements(const NpySource &file, const NpyHeader &header, const std::vector<Column> &columns,
                         const Type &element, BufferBuilder &builder)
{
    const std::size_t stride = std::max<std::size_t>(chunkBytes / header.elementBytes, 1);
    ElementOrder order(header);
    std::vector<std::byte> chunk;
    for (std::size_t first = 0; file.remaining() > 0; first += stride) {
        chunk.resize(std::min<std::uint64_t>(stride * header.elementBytes, file.remaining()));
        WARPGLASS_TRY(file.read(chunk));
        if (element.kind == TypeKind::Scalar
            && narrowQuickly(header, chunk, element.scalar, builder.at(first))) {
            order.skip(stride);
        } else {
            WARPGLASS_TRY(convertChunk(chunk, header, order, columns, builder));
        }
    }
    return {};
}

/// Puts the fields in the order of the columns, if their names say what that is.
Result<> orderFields(NpyHeader &header, const std::vector<Column> &columns)
{
    const auto places = matchColumns(mapped(header.fields, &NpyField::path), columns);
    WARPGLASS_TRY(places);
    if (!places->empty()) {
        header.fields = mapped(*places, [&header](std::size_t place) { return header.fields[place]; });
    }
    return {};
}

/// NumPy has no fp8, so programs store it as bytes: its bits, in a format that the file does not name.
Result<> checkNoFp8Bits(const NpyHeader &header, const std::vector<Column> &columns)
{
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const ScalarKind kind = columns[index].scalar;
        const ScalarKind stored =
            header.fields.empty() ? ScalarKind::UInt8 : header.fields[index % header.fields.size()].scalar;
        if (isFp8(kind) && (stored == ScalarKind::UInt8 || stored == ScalarKind::Int8)) {
            return fail(
                ErrorCode::BadFile,
                fmt::format("It holds bytes, which could be numbers or the bits of {}.", nameOf(kind)),
                "Save numbers with astype('float32'), or bits as a .bin file with tofile().");
        }
    }
    return {};
}

/// Takes elements that have no type, as NumPy stores bfloat16, to be laid out like the buffer's.
Result<> assumeFields(NpyHeader &header, const std::vector<Column> &columns, const Type &element)
{
    WARPGLASS_TRY(checkNoFp8Bits(header, columns));
    if (header.elementBytes != element.size) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Its elements are {} with no type, but {} has {}.",
                                countText(header.elementBytes, "byte"), element.name, element.size));
    }
    if (element.kind == TypeKind::Scalar && element.scalar != ScalarKind::BFloat16) {
        return fail(
            ErrorCode::BadFile,
            fmt::format("Its elements have no type, so they are not NumPy's own for {}.", element.name),
            "Convert the array with astype().");
    }
    for (const Column &column : columns) {
        header.fields.push_back({column.path, column.offset, column.scalar});
    }
    return {};
}

std::string preambleFor(const Buffer &buffer)
{
    constexpr std::size_t alignment = 64;
    constexpr std::size_t longestOfVersionOne = 65'000;
    std::string text =
        npyHeaderText(buffer.element, buffer.shape.empty() ? std::vector{buffer.count()} : buffer.shape);
    const bool isAscii = std::ranges::all_of(text, [](char letter) { return (letter & 0x80) == 0; });
    const bool isPlain = isAscii && text.size() <= longestOfVersionOne;
    const std::size_t lengthBytes = isPlain ? 2 : 4;
    std::string preamble = std::string(magic) + (isPlain ? '\1' : '\3') + '\0';
    text.append(alignment - (preamble.size() + lengthBytes + text.size()) % alignment, ' ');
    text.back() = '\n';
    const auto length = static_cast<std::uint32_t>(text.size());
    return preamble.append(reinterpret_cast<const char *>(&length), lengthBytes) + text;
}

} // namespace

Result<Buffer> readNpy(const NpySource &file, const ImportRequest &request)
{
    auto header = readHeader(file);
    WARPGLASS_TRY(header);
    const Type &element = request.element;
    const auto columns = requireColumns(element);
    WARPGLASS_TRY(columns);
    if (header->fields.empty()) {
        WARPGLASS_TRY(assumeFields(*header, *columns, element));
    }
    WARPGLASS_TRY(orderFields(*header, *columns));
    WARPGLASS_TRY(checkNoFp8Bits(*header, *columns));
    std::vector<std::size_t> extents = header->shape;
    if (header->fields.size() > 1) {
        extents.push_back(header->fields.size());
    }
    const auto shape = shapeOfElements(extents, columns->size(), element);
    WARPGLASS_TRY(shape);
    auto builder = request.allocate(volumeOf(extents) / columns->size());
    WARPGLASS_TRY(builder);
    builder->setShape(*shape);
    WARPGLASS_TRY(isLaidOutAlike(*header, *columns, element)
                      ? file.read(builder->bytes())
                      : convertElements(file, *header, *columns, element, *builder));
    Buffer buffer = std::move(*builder).finish();
    buffer.arrayShape = header->shape;
    return buffer;
}

Result<Buffer> importNpy(const ImportRequest &request)
{
    FileReader file(request.path, request.progress);
    WARPGLASS_TRY(file.open());
    auto buffer = readNpy(
        {std::bind_front(&FileReader::remaining, &file), std::bind_front(&FileReader::read, &file)}, request);
    return buffer ? std::move(buffer) : request.refuse(buffer.error());
}

Result<> exportNpy(const Buffer &buffer, FileWriter &file, const Progress &progress)
{
    const auto write = [&file](std::span<const std::byte> bytes) { return file.write(bytes); };
    return writeNpy(buffer, write, progress);
}

Result<> writeNpy(const Buffer &buffer, const NpySink &write, const Progress &progress)
{
    const auto columns = requireColumns(buffer.element);
    WARPGLASS_TRY(columns);
    const std::string preamble = preambleFor(buffer);
    WARPGLASS_TRY(write(std::as_bytes(std::span(preamble))));
    const bool isPacked = buffer.element.kind == TypeKind::Scalar
                          && npyScalarFor(buffer.element.scalar) == buffer.element.scalar;
    const std::size_t stride = std::max<std::size_t>(chunkBytes / buffer.element.size, 1);
    std::vector<std::byte> packed;
    for (std::size_t start = 0; start < buffer.count(); start += stride) {
        WARPGLASS_TRY(progress.reach("Writing " + buffer.name, start, buffer.count()));
        const std::size_t end = std::min(start + stride, buffer.count());
        packed.clear();
        for (std::size_t index = start; index < end && !isPacked; ++index) {
            for (const Column &column : *columns) {
                const ScalarKind kind = npyScalarFor(column.scalar);
                packed.resize(packed.size() + sizeOf(kind));
                WARPGLASS_TRY(convertNumber(column.scalar, buffer.at(index) + column.offset, kind,
                                            &packed[packed.size() - sizeOf(kind)]));
            }
        }
        WARPGLASS_TRY(write(isPacked ? std::span(buffer.at(start), buffer.at(end))
                                     : std::span<const std::byte>(packed)));
    }
    return {};
}

} // namespace warpglass
