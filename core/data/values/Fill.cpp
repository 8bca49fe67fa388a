#include "core/data/values/Fill.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/DataFiles.h"
#include "core/data/values/Sequences.h"
#include "core/model/Column.h"
#include "core/model/Garbage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <limits>

namespace warpglass {
namespace {

struct FillForm
{
    std::string_view name;
    std::array<std::string_view, 3> options;
    std::string_view usage;
};

constexpr std::array fillForms{
    FillForm{"zeros", {}, "zeros(N) or zeros(HEIGHT, WIDTH)"},
    FillForm{"empty", {}, "empty(N) or empty(HEIGHT, WIDTH)"},
    FillForm{"iota", {"start", "step"}, "iota(N) or iota(N, start=1, step=2)"},
    FillForm{"random", {"seed", "min", "max"}, "random(N) or random(N, seed=7, min=-1, max=1)"},
    FillForm{"fill", {"seed"}, "fill(N, VALUE) or fill(HEIGHT, WIDTH, VALUE)"},
};

/// The items without a key: the extents, and for fill() then the value.
std::vector<const Value *> operandsOf(const Value &fill)
{
    std::vector<const Value *> operands;
    for (const Value &item : fill.items) {
        if (item.key.empty()) {
            operands.push_back(&item);
        }
    }
    return operands;
}

/// Makes buffers of one element type. Its errors name the buffer, or the element that they are about.
class BufferMaker
{
public:
    BufferMaker(const Type &element, const ValueContext &context)
        : m_element(element)
        , m_context(context)
    {}

    Result<Buffer> make(const Value &value) const
    {
        if (m_element.size == 0) {
            return refuse(
                fmt::format("The type {} is not supported, because its size is unknown.", m_element.name));
        }
        switch (value.kind) {
        case Value::Kind::Fill:
            return fromFill(value);
        case Value::Kind::File:
            return withPlace(m_context.name, fromFile(value));
        case Value::Kind::String:
            return fromString(value.head);
        case Value::Kind::List:
            return fromList(value);
        default:
            // `{1, 2, 3}` is how C writes a list of numbers.
            return value.kind == Value::Kind::Struct && m_element.kind == TypeKind::Scalar && value.find("")
                       ? fromList(value)
                       : fromElements({&value}, {1});
        }
    }

private:
    tl::unexpected<Error> refuse(std::string cause, std::string hint = {}) const
    {
        return fail(located(m_context.name, {ErrorCode::BadArgument, std::move(cause), std::move(hint)}));
    }

    Result<BufferBuilder> allocate(const std::vector<std::size_t> &extents) const
    {
        const std::uint64_t count = volumeOf(extents);
        WARPGLASS_TRY(withPlace(m_context.name, checkFits(count, m_element, m_context.maxBytes)));
        auto builder = withPlace(m_context.name, BufferBuilder::create(m_element, count));
        if (builder && extents.size() > 1) {
            builder->setShape(extents);
        }
        return builder;
    }

    Result<Buffer> fromFile(const Value &file) const
    {
        const auto options = tableOptionsOf(file);
        WARPGLASS_TRY(options);
        const std::string path = pathOfFile(file, m_context.dataFolder);
        TablePreview preview;
        auto buffer = importBuffer(path, m_element, m_context.progress, m_context.maxBytes,
                                   {*options, &preview}, {std::string(file.array), m_context.name});
        if (buffer && isTablePath(path) && m_context.onTable) {
            preview.reading.name = m_context.name;
            m_context.onTable(preview.reading);
        }
        return buffer;
    }

    Result<Buffer> fromString(std::string_view text) const
    {
        if (m_element.kind != TypeKind::Scalar || m_element.size != 1) {
            return refuse(
                fmt::format("A text in quotes fits only a buffer of chars, not of {}.", m_element.name));
        }
        auto builder = allocate({text.size() + 1});
        WARPGLASS_TRY(builder);
        std::memcpy(builder->at(0), text.data(), text.size());
        return std::move(*builder).finish();
    }

    Result<Buffer> fromList(const Value &list) const
    {
        std::vector<std::size_t> extents{list.items.size()};
        const Value *inner = &list;
        while (!inner->items.empty() && inner->items.front().kind == Value::Kind::List
               && m_element.kind != TypeKind::Pointer) {
            inner = &inner->items.front();
            extents.push_back(inner->items.size());
        }
        // The innermost lists of numbers are the elements themselves, if those are not numbers.
        const bool isCompound = m_element.kind == TypeKind::Struct || m_element.kind == TypeKind::Array;
        if (isCompound && !inner->items.empty() && inner->items.front().kind == Value::Kind::Word) {
            if (extents.size() == 1) {
                return fromNumbers(list);
            }
            extents.resize(m_element.kind == TypeKind::Array ? 1 : extents.size() - 1);
        }
        if (extents.size() > 3) {
            return refuse("A buffer has at most three dimensions.");
        }
        std::vector<const Value *> elements;
        WARPGLASS_TRY(flatten(list, extents, m_context.name, elements));
        return fromElements(elements, extents);
    }

    static Result<> flatten(const Value &list, std::span<const std::size_t> extents, const std::string &path,
                            std::vector<const Value *> &elements)
    {
        if (list.kind == Value::Kind::Fill || list.items.size() != extents.front()) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{}: {} is not a list of {}, as the first row is.", path,
                                    quotedText(list.text), countText(extents.front(), "value")));
        }
        for (std::size_t index = 0; index < list.items.size(); ++index) {
            if (extents.size() == 1) {
                elements.push_back(&list.items[index]);
            } else {
                WARPGLASS_TRY(flatten(list.items[index], extents.subspan(1),
                                      fmt::format("{}[{}]", path, index), elements));
            }
        }
        return {};
    }

    Result<Buffer> fromElements(const std::vector<const Value *> &elements,
                                const std::vector<std::size_t> &extents) const
    {
        auto builder = allocate(extents);
        WARPGLASS_TRY(builder);
        ValueWriter writer(m_context, m_element, ValueWriter::Layout::Elements, builder->bytes());
        for (std::size_t index = 0; index < elements.size(); ++index) {
            WARPGLASS_TRY(m_context.progress.reach({}, 0, 0));
            WARPGLASS_TRY(writer.write(*elements[index], m_element, index * m_element.size));
        }
        return std::move(*builder).finish();
    }

    /// A flat list for structs, which takes as many numbers for each as it has columns.
    Result<Buffer> fromNumbers(const Value &list) const
    {
        const std::vector<Column> columns = columnsOf(m_element);
        if (columns.empty() || list.items.size() % columns.size() != 0) {
            return refuse(fmt::format("{} cannot fill whole elements of {}, which has {}.",
                                      countText(list.items.size(), "number"), m_element.name,
                                      countText(columns.size(), "number")),
                          "Write a list of structs, like [{x=1, y=2}].");
        }
        auto builder = allocate({list.items.size() / columns.size()});
        WARPGLASS_TRY(builder);
        ValueWriter writer(m_context, m_element, ValueWriter::Layout::Elements, builder->bytes());
        for (std::size_t index = 0; index < list.items.size(); ++index) {
            const Column &column = columns[index % columns.size()];
            Type scalar = Type::of(column.scalar);
            scalar.enumerators = column.enumerators;
            WARPGLASS_TRY(writer.write(list.items[index], scalar,
                                       index / columns.size() * m_element.size + column.offset));
        }
        return std::move(*builder).finish();
    }

    Result<Buffer> fromFill(const Value &fill) const
    {
        const auto extents = withPlace(m_context.name, extentsOfFill(fill, m_context.lookup));
        WARPGLASS_TRY(extents);
        auto builder = allocate(*extents);
        WARPGLASS_TRY(builder);
        if (fill.head == "empty") {
            fillWithGarbage(m_element, builder->bytes());
            builder->setWritten({});
        } else if (fill.head == "iota") {
            WARPGLASS_TRY(withPlace(m_context.name, fillIota(fill, m_element, builder->bytes(), m_context)));
        } else if (fill.head == "random") {
            WARPGLASS_TRY(
                withPlace(m_context.name, fillRandom(fill, m_element, builder->bytes(), m_context)));
        } else if (fill.head == "fill") {
            WARPGLASS_TRY(fillByIndex(fill, *extents, *builder));
        }
        return std::move(*builder).finish();
    }

    Result<> fillByIndex(const Value &fill, const std::vector<std::size_t> &extents,
                         BufferBuilder &builder) const
    {
        const auto seed = withPlace(m_context.name, seedOf(fill, m_context));
        WARPGLASS_TRY(seed);
        ElementPosition position{.random = Random(*seed)};
        ValueWriter writer(m_context, m_element, ValueWriter::Layout::Elements, builder.bytes());
        writer.setPosition(&position);
        const Value &value = *operandsOf(fill).back();
        const auto width = static_cast<double>(extents.back());
        const auto height = static_cast<double>(extents.size() > 1 ? extents[extents.size() - 2] : 1);
        return forEachElement(volumeOf(extents), m_context, [&](std::size_t index) -> Result<> {
            if (index > 0 && !writer.varies()) {
                std::memcpy(builder.at(index), builder.at(0), m_element.size);
                return {};
            }
            WARPGLASS_TRY(writer.write(value, m_element, index * m_element.size));
            advance(position, width, height);
            return {};
        });
    }

    static void advance(ElementPosition &position, double width, double height)
    {
        ++position.i;
        if (++position.x == width) {
            position.x = 0;
            ++position.y;
        }
        if (position.y == height) {
            position.y = 0;
            ++position.z;
        }
    }

    const Type &m_element;
    const ValueContext &m_context;
};

} // namespace

Result<Buffer> makeBuffer(const Value &value, const Type &element, const ValueContext &context)
{
    return BufferMaker(element, context).make(value);
}

Result<std::vector<std::size_t>> extentsOfFill(const Value &fill, const NameLookup &lookup)
{
    const FillForm &form = *std::ranges::find(fillForms, fill.head, &FillForm::name);
    const std::string hint = fmt::format("Write {}.", form.usage);
    for (const Value &item : fill.items) {
        if (!item.key.empty() && std::ranges::count(form.options, item.key) == 0) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{} has no option {}.", form.name, quotedText(item.key)), hint);
        }
    }
    std::vector<const Value *> operands = operandsOf(fill);
    if (form.name == "fill" && !operands.empty()) {
        operands.pop_back();
    }
    if (operands.empty() || operands.size() > 3) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} does not give one to three sizes.", quotedText(fill.text)), hint);
    }
    std::vector<std::size_t> extents;
    for (const Value *operand : operands) {
        if (!extents.empty() && operand->text.size() == 3 && operand->text.starts_with('0')) {
            return fail(ErrorCode::BadArgument, fmt::format("{} is ambiguous.", quotedText(fill.text)),
                        "Write no thousands separator.");
        }
        const auto extent = evaluateCount(operand->text, lookup);
        WARPGLASS_TRY(extent);
        extents.push_back(*extent);
    }
    return extents;
}

Result<std::vector<std::size_t>> evaluateCounts(std::span<const Value> formulas, const NameLookup &lookup)
{
    std::vector<std::size_t> counts;
    for (const Value &formula : formulas) {
        const auto count = evaluateCount(formula.text, lookup);
        WARPGLASS_TRY(count);
        counts.push_back(*count);
    }
    return counts;
}

std::uint64_t volumeOf(std::span<const std::size_t> extents)
{
    std::uint64_t volume = 1;
    for (const std::size_t extent : extents) {
        if (__builtin_mul_overflow(volume, extent, &volume)) {
            volume = std::numeric_limits<std::uint64_t>::max();
        }
    }
    return volume;
}

std::string pathOfFile(const Value &file, const std::string &dataFolder)
{
    return std::filesystem::path(dataFolder) / file.head;
}

} // namespace warpglass
