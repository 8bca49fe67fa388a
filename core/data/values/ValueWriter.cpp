#include "core/data/values/ValueWriter.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/model/Column.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

/// ".at.y" or ".hits[2]": the way from `outer` to its part `inner`, which lies at a byte offset.
std::string pathWithin(const Type &outer, const Type &inner, std::size_t at)
{
    if (&outer == &inner) {
        return {};
    }
    if (outer.kind == TypeKind::Array && outer.element().size > 0) {
        const std::size_t size = outer.element().size;
        return fmt::format("[{}]{}", at / size, pathWithin(outer.element(), inner, at % size));
    }
    for (const Field &field : outer.fields) {
        if (at >= field.offset && at < field.offset + field.type.size) {
            return '.' + field.name + pathWithin(field.type, inner, at - field.offset);
        }
    }
    return {};
}

std::string fieldsHint(const Type &type)
{
    const auto fields = mapped(type.fields, [](const Field &field) { return field.name + "=…"; });
    return fmt::format("Write {{{}}}.", listText(fields));
}

/// Splits "in + 4" or "&in[4]" into the buffer's name and the offset's formula.
std::pair<std::string_view, std::string_view> splitAddress(std::string_view text)
{
    if (const std::size_t open = text.rfind('[');
        text.starts_with('&') && text.ends_with(']') && open < text.size()) {
        return {trimmed(text.substr(1, open - 1)), text.substr(open + 1, text.size() - open - 2)};
    }
    const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
    return {trimmed(text.substr(0, sign)), text.substr(sign)};
}

} // namespace

ValueWriter::ValueWriter(const ValueContext &context, const Type &type, Layout layout,
                         std::span<std::byte> bytes)
    : m_context(context)
    , m_type(type)
    , m_layout(layout)
    , m_bytes(bytes)
{}

Result<> ValueWriter::write(const Value &value, const Type &type, std::size_t at)
{
    switch (type.kind) {
    case TypeKind::Scalar:
        return writeScalar(value, type, at);
    case TypeKind::Pointer:
        return writePointer(value, type, at);
    case TypeKind::Struct:
        return writeStruct(value, type, at);
    case TypeKind::Array:
        return writeArray(value, type, at);
    default:
        return refuse(type, at, fmt::format("The type {} is not supported.", type.name),
                      "Use numbers, enums, pointers, and structs and arrays of those.");
    }
}

Result<> ValueWriter::writeScalar(const Value &value, const Type &type, std::size_t at)
{
    const std::string_view text = value.kind == Value::Kind::String ? value.head : value.text;
    if (value.kind != Value::Kind::Word && (value.kind != Value::Kind::String || type.enumerators.empty())) {
        return refuse(type, at, fmt::format("{} is not a single {}.", quotedText(value.text), type.name));
    }
    Result<> written;
    if (!m_formulas.contains(text)) {
        written = Column{{}, at, type.scalar, type.enumerators}.parse(text, m_bytes.data());
        // A number that does not suit the type, as 300 does not a char, is no formula either.
        if (written || WideNumber::parse(text)) {
            return written ? written : fail(located(pathOf(type, at), written.error()));
        }
    }
    if (const auto number = isFloating(type.scalar) ? evaluate(text) : evaluateInteger(text)) {
        written = number->store(type.scalar, &m_bytes[at]);
    } else if (type.enumerators.empty()) {
        written = fail(number.error());
    }
    return written ? written : fail(located(pathOf(type, at), written.error()));
}

Result<> ValueWriter::writeStruct(const Value &value, const Type &type, std::size_t at)
{
    if (value.kind == Value::Kind::Word && (m_position || type.fields.size() == 1)) {
        return writeEverywhere(value, type, at);
    }
    if (value.kind != Value::Kind::Struct && value.kind != Value::Kind::List) {
        return refuse(type, at, fmt::format("{} is not a {}.", quotedText(value.text), type.name),
                      fieldsHint(type));
    }
    if (value.items.empty()) {
        return {};
    }
    if (!std::ranges::all_of(value.items, &std::string_view::empty, &Value::key)) {
        return writeFieldsByName(value, type, at);
    }
    if (value.items.size() != type.fields.size()) {
        return refuse(type, at,
                      fmt::format("{} has {}, not {}.", type.name, countText(type.fields.size(), "field"),
                                  value.items.size()),
                      fieldsHint(type));
    }
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        WARPGLASS_TRY(write(value.items[index], type.fields[index].type, at + type.fields[index].offset));
    }
    return {};
}

Result<> ValueWriter::writeFieldsByName(const Value &value, const Type &type, std::size_t at)
{
    for (const Value &item : value.items) {
        const auto field = std::ranges::find(type.fields, item.key, &Field::name);
        if (field == type.fields.end()) {
            return refuse(type, at,
                          item.key.empty()
                              ? fmt::format("{} lacks its field's name.", quotedText(item.text))
                              : fmt::format("{} has no field {}.", type.name, quotedText(item.key)),
                          fieldsHint(type));
        }
        WARPGLASS_TRY(write(item, field->type, at + field->offset));
    }
    if (value.items.size() == type.fields.size()) {
        return {};
    }
    for (const Field &field : type.fields) {
        // In a union, one field stands for all that share its bytes.
        const auto covers = [&](const Field &other) {
            return field.overlaps(other) && value.find(other.name);
        };
        if (field.type.kind != TypeKind::Opaque && field.type.size > 0
            && !std::ranges::any_of(type.fields, covers)) {
            return refuse(type, at, fmt::format("The field {} has no value.", quotedText(field.name)),
                          fieldsHint(type));
        }
    }
    return {};
}

Result<> ValueWriter::writeArray(const Value &value, const Type &type, std::size_t at)
{
    if (value.kind == Value::Kind::Word && m_position) {
        return writeEverywhere(value, type, at);
    }
    const bool isListed = value.kind == Value::Kind::List || value.kind == Value::Kind::Struct;
    if (isListed && (value.items.size() == type.length || value.items.empty())) {
        for (std::size_t index = 0; index < value.items.size(); ++index) {
            WARPGLASS_TRY(write(value.items[index], type.element(), at + index * type.element().size));
        }
        return {};
    }
    const Type &base = baseOf(type);
    ValueContext inner = m_context;
    inner.name = pathOf(type, at);
    inner.onPointer = [this, at](PointerRequest request) {
        request.at += at;
        return m_context.onPointer(request);
    };
    const auto part = makeBuffer(value, base, inner);
    WARPGLASS_TRY(part);
    if (part->written) {
        return refuse(type, at, "Only a whole buffer can be empty(), not an array inside a value.");
    }
    const std::size_t size = part->bytes().size();
    if (size > type.size || (size < type.size && value.kind != Value::Kind::String)) {
        return refuse(type, at,
                      fmt::format("The array has {}, not {}.", countText(type.size / base.size, "element"),
                                  groupedText(part->count())));
    }
    std::ranges::copy(part->bytes(), &m_bytes[at]);
    m_varies = m_varies || holdsPointers(base);
    return {};
}

Result<> ValueWriter::writeEverywhere(const Value &value, const Type &type, std::size_t at)
{
    for (const Field &field : type.fields) {
        if (field.type.kind != TypeKind::Pointer || type.fields.size() == 1) {
            WARPGLASS_TRY(write(value, field.type, at + field.offset));
        }
    }
    for (std::size_t index = 0; index < type.length; ++index) {
        WARPGLASS_TRY(write(value, type.element(), at + index * type.element().size));
    }
    return {};
}

Result<> ValueWriter::writePointer(const Value &value, const Type &type, std::size_t at)
{
    const std::string_view text = value.text;
    if (text == "null" || text == "nullptr" || text == "NULL") {
        return {};
    }
    m_varies = true;
    if (value.kind != Value::Kind::Word) {
        return m_context.onPointer({at, pathOf(type, at), 0, std::string(text), &type.element()});
    }
    const auto [name, offsetText] = splitAddress(text);
    if (name.empty() || isDigit(name.front()) || name.find_first_of("( ") != std::string_view::npos) {
        return refuse(
            type, at,
            fmt::format("{} is not a buffer, which the pointer {} needs.", quotedText(text), type.name),
            "Write a list like [1, 2], zeros(N), iota(N), random(N), fill(N, VALUE), @FILE, another "
            "buffer's name, or null.");
    }
    const auto offset = offsetText.empty() ? WideNumber() : evaluateInteger(offsetText);
    if (!offset) {
        return fail(located(pathOf(type, at), offset.error()));
    }
    if (*offset >= 0 && *offset <= static_cast<double>(maxBufferBytes)) {
        return m_context.onPointer(
            {at, std::string(name), static_cast<std::uint64_t>(offset->toDouble()), {}, &type.element()});
    }
    return refuse(type, at, fmt::format("{} points outside its buffer.", quotedText(text)));
}

Result<WideNumber> ValueWriter::evaluate(std::string_view text)
{
    // A fill meets the same few formulas again for each element. A list's formulas are each met once.
    if (!m_position) {
        return evaluateNumber(text, m_context.lookup);
    }
    auto known = m_formulas.find(text);
    if (known == m_formulas.end()) {
        auto &[i, x, y, z, random] = *m_position;
        auto formula =
            Formula::compile(text, m_context.lookup, {{{"i", &i}, {"x", &x}, {"y", &y}, {"z", &z}}, &random});
        WARPGLASS_TRY(formula);
        m_varies = m_varies || formula->varies();
        known = m_formulas.emplace(text, std::move(*formula)).first;
    }
    return known->second.evaluate();
}

/// A buffer's elements have real arithmetic. A single value is held against what C would make of it.
Result<WideNumber> ValueWriter::evaluateInteger(std::string_view text)
{
    if (m_layout == Layout::Elements) {
        return evaluate(text).map(&WideNumber::trunc);
    }
    return evaluateReadings(text, m_context.lookup).and_then([text](const FormulaResults &readings) {
        return integerOf(readings, text);
    });
}

std::string ValueWriter::pathOf(const Type &type, std::size_t at) const
{
    if (m_layout == Layout::Single) {
        return m_context.name + pathWithin(m_type, type, at);
    }
    return fmt::format("{}[{}]{}", m_context.name, at / m_type.size,
                       pathWithin(m_type, type, at % m_type.size));
}

tl::unexpected<Error> ValueWriter::refuse(const Type &type, std::size_t at, std::string cause,
                                          std::string hint) const
{
    return fail(located(pathOf(type, at), {ErrorCode::BadArgument, std::move(cause), std::move(hint)}));
}

bool holdsPointers(const Type &type)
{
    return baseOf(type).kind == TypeKind::Pointer
           || std::ranges::any_of(baseOf(type).fields, holdsPointers, &Field::type);
}

const Type &baseOf(const Type &type)
{
    const Type *base = &type;
    while (base->kind == TypeKind::Array) {
        base = &base->element();
    }
    return *base;
}

} // namespace warpglass
