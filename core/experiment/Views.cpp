#include "core/experiment/Views.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/formula/ElementTypes.h"
#include "core/model/Column.h"

#include <fmt/ranges.h>

namespace warpglass::experiment {

namespace {

struct ViewForm
{
    std::string_view name;
    std::array<std::string_view, 8> options;
    std::string_view usage;
};

/// In the order of ViewKind.
constexpr std::array viewForms{
    ViewForm{viewNames[0],
             {"type", "shape", "memory", "filter", "address", "coordinates", "read", "border"},
             "texture(BUFFER, filter=linear, address=wrap, coordinates=normalized)"},
    ViewForm{viewNames[1], {"type", "shape", "memory"}, "surface(BUFFER, type=uchar4)"},
    ViewForm{viewNames[2],
             {"type", "shape", "box", "swizzle", "fill"},
             "tensormap(BUFFER, box=[ROWS, COLUMNS], swizzle=128)"},
    ViewForm{viewNames[3], {"shape"}, "tensor(BUFFER, shape=[2, 3, 4, 5])"},
};

const ViewForm &formOf(ViewKind kind)
{
    return viewForms.at(static_cast<std::size_t>(kind));
}

bool suitsView(const Type &parameter, ViewKind kind)
{
    if (const auto declared = viewKindOf(parameter)) {
        return *declared == kind;
    }
    // A typedef of the user's hides the name.
    if (kind == ViewKind::TensorMap) {
        return parameter.kind == TypeKind::Struct && parameter.size == tensorMapBytes;
    }
    return kind != ViewKind::Accessor && parameter.kind == TypeKind::Scalar
           && parameter.scalar == ScalarKind::UInt64;
}

/// The place of an option's word among the choices. Without the option it is the first.
Result<std::size_t> choiceOf(const Value *option, std::initializer_list<std::string_view> choices)
{
    const auto *chosen = option ? std::ranges::find(choices, lowered(option->text)) : choices.begin();
    if (chosen == choices.end()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} is not a mode here.", quotedText(option->text)),
                    fmt::format("Write one of: {}.", fmt::join(choices, ", ")));
    }
    return chosen - choices.begin();
}

/// An option that has a value for each axis or channel may have one for all.
const Value *partOf(const Value *option, std::size_t index)
{
    if (option == nullptr || option->kind != Value::Kind::List) {
        return option;
    }
    return index < option->items.size() ? &option->items[index] : nullptr;
}

Result<TexelFormat> texelFormatOf(const Type &element)
{
    const std::vector<Column> columns = columnsOf(element);
    const ScalarKind channel = columns.empty() ? ScalarKind::Double : columns.front().scalar;
    const bool isChannel = channel == ScalarKind::Half || channel == ScalarKind::Float
                           || (!isFloating(channel) && channel != ScalarKind::Bool && sizeOf(channel) <= 4);
    const TexelFormat format{channel, static_cast<std::uint32_t>(columns.size())};
    if (!isChannel || !std::has_single_bit(format.channels) || format.channels > 4
        || format.bytes() != element.size
        || std::ranges::count(columns, channel, &Column::scalar) != std::ssize(columns)) {
        return fail(ErrorCode::BadArgument, fmt::format("A texel cannot be a {}.", element.name),
                    "It has 1, 2 or 4 halves, floats or integers of up to 32 bits, as in type=uchar4.");
    }
    return format;
}

Result<TensorElement> tensorElementOf(const Type &element)
{
    using enum TensorElement;
    if (element.kind != TypeKind::Scalar) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("A tensor map's elements are numbers, not {}.", element.name));
    }
    switch (element.scalar) {
    case ScalarKind::Half:
        return Half;
    case ScalarKind::BFloat16:
        return BFloat16;
    case ScalarKind::Float:
        return Float;
    case ScalarKind::Double:
        return Double;
    case ScalarKind::Int32:
        return Int32;
    case ScalarKind::Int64:
        return Int64;
    default:
        return std::array{UInt8, UInt16, UInt32, UInt64}.at(std::countr_zero(element.size));
    }
}

/// One that is too large stays so.
std::uint32_t extentOf(std::size_t count)
{
    return static_cast<std::uint32_t>(
        std::min<std::size_t>(count, std::numeric_limits<std::uint32_t>::max()));
}

} // namespace

std::optional<ViewKind> viewKindOf(const Type &parameter)
{
    const std::string_view name = std::string_view(parameter.name).substr(parameter.name.rfind(' ') + 1);
    if (name == "cudaTextureObject_t" || name == "CUtexObject") {
        return ViewKind::Texture;
    }
    if (name == "cudaSurfaceObject_t" || name == "CUsurfObject") {
        return ViewKind::Surface;
    }
    if (name == "CUtensorMap" || name == "CUtensorMap_st") {
        return ViewKind::TensorMap;
    }
    const std::vector<Field> &fields = parameter.fields;
    const bool isAccessor =
        std::ranges::equal(fields, std::array{"data_", "sizes_", "strides_"}, {}, &Field::name)
        && fields[0].type.kind == TypeKind::Pointer && fields[1].type.kind == TypeKind::Array
        && fields[1].type == fields[2].type;
    return isAccessor ? std::optional(ViewKind::Accessor) : std::nullopt;
}

std::size_t rankOf(const Type &accessor)
{
    return accessor.fields[1].type.length;
}

ViewArgument::ViewArgument(ViewKind kind, Value value, const Type &parameter)
    : m_kind(kind)
    , m_value(std::move(value))
    , m_parameter(&parameter)
{}

Result<std::optional<ViewArgument>> ViewArgument::from(const Value &value, const Type &parameter)
{
    if (value.kind != Value::Kind::View) {
        const auto kind = viewKindOf(parameter);
        if (!kind || value.kind == Value::Kind::Struct || value.text == "0") {
            return std::nullopt;
        }
        return ViewArgument(*kind, {.text = value.text, .items = {value}}, parameter);
    }
    const auto kind =
        static_cast<ViewKind>(std::ranges::find(viewForms, value.head, &ViewForm::name) - viewForms.begin());
    if (!suitsView(parameter, kind)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("A {} does not take {}(..).", parameter.name, value.head));
    }
    return ViewArgument(kind, value, parameter);
}

Result<> ViewArgument::checkOptions() const
{
    const ViewForm &form = formOf(m_kind);
    if (m_value.items.empty() || !m_value.items.front().key.empty()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} does not begin with a buffer.", form.name),
                    fmt::format("Write {}.", form.usage));
    }
    for (const Value &option : std::span(m_value.items).subspan(1)) {
        if (option.key.empty() || std::ranges::count(form.options, option.key) == 0) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{} has no option {}.", form.name,
                                    quotedText(option.key.empty() ? option.text : option.key)),
                        fmt::format("It has: {}.", fmt::join(form.options.begin(),
                                                             std::ranges::find(form.options, ""), ", ")));
        }
    }
    return {};
}

Result<> ViewArgument::draft(const ValueContext &context)
{
    const Value *named = m_value.find("type");
    const Result<Type> element = checkOptions().and_then([&]() -> Result<Type> {
        if (m_kind == ViewKind::Accessor) {
            return m_parameter->fields[0].type.element();
        }
        return named ? elementTypeNamed(std::string(named->text)) : Type();
    });
    WARPGLASS_TRY(withPlace(context.name, element));
    m_pointer = {
        .kind = TypeKind::Pointer, .name = "of a view", .size = sizeof(std::uint64_t), .inner = {*element}};
    m_lookup = context.lookup;
    ValueContext viewing = context;
    viewing.onPointer = [&](PointerRequest request) -> Result<> {
        if (request.offset != 0) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{}: A view is of a whole buffer, so it takes no offset.", context.name));
        }
        request.isViewed = true;
        return context.onPointer(request);
    };
    std::array<std::byte, sizeof(std::uint64_t)> address{};
    return ValueWriter(viewing, m_pointer, ValueWriter::Layout::Single, address)
        .write(m_value.items.front(), m_pointer, 0);
}

Result<> ViewArgument::complete(const Buffer &buffer, JobArgument &argument) const
{
    if (m_kind == ViewKind::Accessor) {
        return writeAccessor(buffer, argument);
    }
    const auto view = m_kind == ViewKind::TensorMap ? tensorMap(buffer) : texture(buffer);
    return view.map([&argument](const BufferView &made) { argument.view = made; });
}

Result<std::vector<std::size_t>> ViewArgument::countsOf(const Value &list) const
{
    return evaluateCounts(list.kind == Value::Kind::List ? std::span(list.items) : std::span(&list, 1),
                          m_lookup);
}

/// Outermost first. A `rank` of 0 takes as many axes as there are.
Result<std::vector<std::size_t>> ViewArgument::shapeOf(const Buffer &buffer, std::size_t rank) const
{
    std::vector<std::size_t> shape =
        buffer.shape.empty() || rank == 1 ? std::vector{buffer.count()} : buffer.shape;
    if (const Value *given = m_value.find("shape")) {
        const auto counts = countsOf(*given);
        WARPGLASS_TRY(counts);
        shape = *counts;
    } else if (rank != 0 && shape.size() != rank && buffer.arrayShape.size() == rank) {
        shape = buffer.arrayShape;
    }
    if (shape.empty() || volumeOf(shape) != buffer.count()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The shape [{}] does not suit {}, which has {}.", fmt::join(shape, ", "),
                                buffer.name, countText(buffer.count(), "element")));
    }
    if (rank != 0 && shape.size() != rank) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("It needs a shape of {}, not [{}].", countText(rank, "size"), fmt::join(shape, ", ")),
            fmt::format("Give the buffer that shape, or write {}(BUFFER, shape=[..]).", formOf(m_kind).name));
    }
    return shape;
}

Result<TextureModes> ViewArgument::textureModes() const
{
    using enum TextureAddressMode;
    TextureModes modes;
    for (const auto &[flag, option, usual, other] :
         {std::tuple(&modes.isFiltered, "filter", "point", "linear"),
          {&modes.hasNormalizedCoordinates, "coordinates", "texels", "normalized"},
          {&modes.readsNormalized, "read", "element", "normalized"}}) {
        const auto choice = choiceOf(m_value.find(option), {usual, other});
        WARPGLASS_TRY(choice);
        *flag = *choice == 1;
    }
    for (std::size_t axis = 0; axis < modes.address.size(); ++axis) {
        const auto choice =
            choiceOf(partOf(m_value.find("address"), axis), {"clamp", "border", "wrap", "mirror"});
        WARPGLASS_TRY(choice);
        modes.address[axis] = std::array{Clamp, Border, Wrap, Mirror}.at(*choice);
    }
    for (std::size_t channel = 0; channel < modes.border.size(); ++channel) {
        const Value *part = partOf(m_value.find("border"), channel);
        const auto number = part ? evaluateNumber(part->text, m_lookup) : WideNumber();
        WARPGLASS_TRY(number);
        modes.border[channel] = static_cast<float>(number->toDouble());
    }
    return modes;
}

Result<TextureLayout> ViewArgument::textureLayout(const Buffer &buffer) const
{
    using enum TextureMemory;
    const auto format = texelFormatOf(buffer.element);
    WARPGLASS_TRY(format);
    auto shape = shapeOf(buffer, 0);
    WARPGLASS_TRY(shape);
    const auto choice = choiceOf(m_value.find("memory"), {"array", "layered", "linear", "pitched"});
    WARPGLASS_TRY(choice);

    // `tex1Dfetch` reads linear memory, and is the only fetch that has no use for these.
    const bool isSampled = m_value.find("filter") || m_value.find("address") || m_value.find("coordinates");
    const bool isFlat =
        m_kind == ViewKind::Texture && shape->size() == 1 && !isSampled && !m_value.find("memory");
    TextureLayout layout{*format,
                         isFlat ? Linear : std::array{Array, LayeredArray, Linear, Pitched}.at(*choice)};
    if (layout.memory == Linear) {
        *shape = {buffer.count()};
    }
    const bool isArray = layout.memory == Array || layout.memory == LayeredArray;
    if (m_kind == ViewKind::Surface && !isArray) {
        return fail(ErrorCode::BadArgument, "A surface lies in an array.",
                    "Leave out memory=, or write memory=layered.");
    }
    if (shape->size() > 3 || (layout.memory == Pitched && shape->size() != 2)
        || (layout.memory == LayeredArray && shape->size() == 1)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("Such memory cannot have the shape [{}].", fmt::join(*shape, ", ")),
                    "An array has one to three sizes, a layered one two or three, and pitched memory two.");
    }
    if (layout.memory == LayeredArray && shape->size() == 2) {
        shape->insert(shape->begin() + 1, 0);
    }
    shape->insert(shape->begin(), 3 - shape->size(), 0);
    layout.depth = extentOf((*shape)[0]);
    layout.height = extentOf((*shape)[1]);
    layout.width = extentOf((*shape)[2]);
    layout.pitch = std::uint64_t{layout.width} * format->bytes();
    WARPGLASS_TRY(checkExtents(layout));
    return layout;
}

Result<BufferView> ViewArgument::texture(const Buffer &buffer) const
{
    const auto layout = textureLayout(buffer);
    WARPGLASS_TRY(layout);
    const auto modes = textureModes();
    WARPGLASS_TRY(modes);
    const TextureView view{*layout, *modes, m_kind == ViewKind::Surface};
    WARPGLASS_TRY(checkFilterMode(view));
    WARPGLASS_TRY(checkReadMode(view));
    return view;
}

Result<BufferView> ViewArgument::tensorMap(const Buffer &buffer) const
{
    const Value *boxList = m_value.find("box");
    const auto box = boxList ? countsOf(*boxList) : std::vector<std::size_t>();
    WARPGLASS_TRY(box);
    if (box->empty() || box->size() > maxTensorRank) {
        return fail(ErrorCode::BadArgument, "A tensor map needs a box of one to five sizes.",
                    fmt::format("Write {}.", formOf(m_kind).usage));
    }
    const auto shape = shapeOf(buffer, box->size());
    WARPGLASS_TRY(shape);
    const auto element = tensorElementOf(buffer.element);
    WARPGLASS_TRY(element);
    const auto swizzle = choiceOf(m_value.find("swizzle"), {"0", "32", "64", "128"});
    WARPGLASS_TRY(swizzle);
    const auto fill = choiceOf(m_value.find("fill"), {"0", "nan"});
    WARPGLASS_TRY(fill);

    TensorMap map{.element = *element,
                  .rank = static_cast<std::uint8_t>(box->size()),
                  .swizzleBytes = std::array<std::uint8_t, 4>{0, 32, 64, 128}.at(*swizzle),
                  .fillsWithNan = *fill == 1};
    std::ranges::reverse_copy(*shape, map.sizes.begin());
    std::transform(box->rbegin(), box->rend(), map.box.begin(), extentOf);
    std::uint64_t stride = buffer.element.size;
    for (std::size_t axis = 0; axis + 1 < map.rank; ++axis) {
        stride *= map.sizes[axis];
        map.strides[axis] = stride;
    }
    WARPGLASS_TRY(map.check());
    return map;
}

Result<> ViewArgument::writeAccessor(const Buffer &buffer, JobArgument &argument) const
{
    const auto shape = shapeOf(buffer, rankOf(*m_parameter));
    WARPGLASS_TRY(shape);
    const auto store = [&](const Field &field, std::size_t axis, std::size_t count) {
        const Type &index = field.type.element();
        return WideNumber(static_cast<double>(count))
            .store(index.scalar, &argument.bytes[field.offset + axis * index.size]);
    };
    std::size_t stride = 1;
    for (std::size_t axis = shape->size(); axis-- > 0;) {
        WARPGLASS_TRY(store(m_parameter->fields[1], axis, (*shape)[axis]));
        WARPGLASS_TRY(store(m_parameter->fields[2], axis, stride));
        stride *= (*shape)[axis];
    }
    return {};
}

} // namespace warpglass::experiment
