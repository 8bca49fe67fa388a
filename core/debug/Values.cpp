#include "core/debug/Values.h"

#include "core/base/Containers.h"
#include "core/model/Column.h"
#include "core/sim/decode/Syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::debug {
namespace {

/// How many numbers the text of a struct or an array gives.
constexpr int numbersInSummary = 4;

std::vector<std::byte> bytesOfRows(sim::RowSpan rows, const SourceFrame &frame, const Context &context,
                                   unsigned lane)
{
    const std::map<std::uint32_t, std::uint32_t> &saved = frame.activation.savedWords;
    std::vector<std::uint32_t> words;
    for (std::uint32_t row = 0; row < rows.count; ++row) {
        const sim::Slot slot = sim::rowAfter(rows.first, row);
        const auto kept = saved.find(sim::rowNumber(slot));
        words.push_back(kept != saved.end() ? kept->second : context.row(slot)[lane]);
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
    return {bytes.begin(), bytes.end()};
}

const Type &typeOfRegister(ptx::DataType type)
{
    using enum ScalarKind;
    static const std::map<ptx::DataType, Type> types{
        {ptx::DataType::Pred, Type::of(Bool)},  {ptx::DataType::F32, Type::of(Float)},
        {ptx::DataType::F64, Type::of(Double)}, {ptx::DataType::B16, Type::of(Int16)},
        {ptx::DataType::B32, Type::of(Int32)},  {ptx::DataType::B64, Type::of(Int64)}};
    const auto found = types.find(type);
    return found != types.end() ? found->second : types.at(ptx::DataType::B32);
}

std::string scalarText(const Type &type, std::uint64_t bits)
{
    const std::string number = formatScalar(type.scalar, reinterpret_cast<const std::byte *>(&bits));
    const Enumerator *named =
        findBy(type.enumerators, number, [](const Enumerator &one) { return std::to_string(one.value); });
    return named ? named->name : number;
}

} // namespace

bool isReference(const Type &type)
{
    return type.kind == TypeKind::Pointer && type.name.ends_with('&');
}

LaneObject::LaneObject(const Type &type, LaneMemory memory)
    : m_type(&type)
    , m_memory(memory)
{}

std::optional<LaneObject> LaneObject::of(const SourceVariable &variable, const SourceFrame &frame,
                                         LaneMemory memory)
{
    const VariableLocation *location = frame.map->locate(variable, frame.instruction);
    const bool isDeclared = variable.isParameter || frame.location.line > variable.line;
    if (location == nullptr) {
        return std::nullopt;
    }
    LaneObject value(variable.type, memory);
    switch (location->kind) {
    case VariableLocation::Kind::Register: {
        const auto index = frame.map->registerNamed(location->name);
        return index ? inRegister(variable.type, *index, frame, memory) : std::nullopt;
    }
    case VariableLocation::Kind::Pointee: {
        const auto address = value.addressIn(location->name, frame);
        return address ? std::optional(at(*address + location->number, variable.type, memory)) : std::nullopt;
    }
    case VariableLocation::Kind::Memory:
        return isDeclared ? value.inVariable(*location, frame) : std::nullopt;
    case VariableLocation::Kind::Constant:
        value.m_bytes.resize(sizeof location->number);
        std::memcpy(value.m_bytes.data(), &location->number, sizeof location->number);
        return isDeclared ? std::optional(value) : std::nullopt;
    case VariableLocation::Kind::Unknown:
        break;
    }
    return std::nullopt;
}

std::optional<LaneObject> LaneObject::ofRegister(std::uint32_t index, const SourceFrame &frame,
                                                 LaneMemory memory)
{
    return inRegister(typeOfRegister(frame.map->function().registers[index].type), index, frame, memory);
}

/// A register that is narrower than the variable does not say how it is to be widened.
std::optional<LaneObject> LaneObject::inRegister(const Type &type, std::uint32_t index,
                                                 const SourceFrame &frame, LaneMemory memory)
{
    const std::optional<sim::Slot> slot = frame.routine->registers[index];
    const ptx::DataType held = frame.map->function().registers[index].type;
    LaneObject value(type, memory);
    if (slot && held != ptx::DataType::Pred) {
        value.m_bytes = bytesOfRows({*slot, sim::rowsOf(held)}, frame, *memory.context, memory.lane);
        value.m_bytes.resize(ptx::sizeOf(held));
    } else if (slot && !frame.activation.savedWords.contains(sim::rowNumber(*slot))) {
        value.m_bytes = {static_cast<std::byte>(memory.context->get<bool>(*slot, memory.lane))};
    }
    return value.m_bytes.size() >= type.size ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> LaneObject::addressIn(const std::string &reg, const SourceFrame &frame) const
{
    const auto index = frame.map->registerNamed(reg);
    const auto pointer =
        index ? inRegister(typeOfRegister(ptx::DataType::B64), *index, frame, m_memory) : std::nullopt;
    return pointer ? pointer->bits() : std::nullopt;
}

/// That is the array of a function's local variables, or one of its parameters.
std::optional<LaneObject> LaneObject::inVariable(const VariableLocation &location,
                                                 const SourceFrame &frame) const
{
    LaneObject whole = *this;
    const ptx::Function &function = frame.map->function();
    const auto parameter =
        std::ranges::find(function.parameters, location.name, [this](std::uint32_t variable) {
            return m_memory.context->kernel->program->variables[variable].name;
        });
    if (location.name.starts_with("__local_depot")) {
        whole.m_address = addressIn("%SP", frame);
    } else if (parameter != function.parameters.end() && function.isKernel) {
        whole.m_bytes = m_memory.context->launch->call().arguments[parameter - function.parameters.begin()];
    } else if (parameter != function.parameters.end()) {
        whole.m_bytes =
            bytesOfRows(frame.routine->parameters.at(*parameter), frame, *m_memory.context, m_memory.lane);
    }
    const bool isFound = whole.m_address || !whole.m_bytes.empty();
    return isFound ? std::optional(whole.part(*m_type, location.number)) : std::nullopt;
}

LaneObject LaneObject::part(const Type &type, std::size_t offset) const
{
    LaneObject inner(type, m_memory);
    if (m_address) {
        inner.m_address = *m_address + offset;
    } else if (offset <= m_bytes.size() && type.size <= m_bytes.size() - offset) {
        const auto bytes = std::span(m_bytes).subspan(offset, type.size);
        inner.m_bytes.assign(bytes.begin(), bytes.end());
    }
    return inner;
}

std::optional<LaneObject> LaneObject::pointee() const
{
    const std::optional<std::uint64_t> address = bits();
    return address ? std::optional(at(*address, m_type->element(), m_memory)) : std::nullopt;
}

LaneObject LaneObject::at(std::uint64_t address, const Type &type, LaneMemory memory)
{
    LaneObject object(type, memory);
    object.m_address = address;
    return object;
}

std::optional<LaneObject> LaneObject::element(std::int64_t index) const
{
    const bool isArray = m_type->kind == TypeKind::Array;
    if (!isArray && m_type->kind != TypeKind::Pointer) {
        return std::nullopt;
    }
    const std::optional<LaneObject> first = isArray ? std::optional(*this) : pointee();
    return first ? std::optional(first->part(m_type->element(), index * m_type->element().size))
                 : std::nullopt;
}

std::optional<LaneObject> LaneObject::member(std::string_view name) const
{
    if (m_type->kind == TypeKind::Pointer) {
        const std::optional<LaneObject> target = pointee();
        return target && target->m_type->kind == TypeKind::Struct ? target->member(name) : std::nullopt;
    }
    const Field *field = findBy(m_type->fields, name, &Field::name);
    return field ? std::optional(part(field->type, field->offset)) : std::nullopt;
}

std::optional<LaneNumber> LaneObject::number() const
{
    const bool isPointer = m_type->kind == TypeKind::Pointer;
    const std::optional<std::uint64_t> raw =
        isPointer || m_type->kind == TypeKind::Scalar ? bits() : std::nullopt;
    if (!raw || isUnset()) {
        return std::nullopt;
    }
    const ScalarKind kind = isPointer ? ScalarKind::UInt64 : m_type->scalar;
    const auto *bytes = reinterpret_cast<const std::byte *>(&*raw);
    const double nearest = loadNumber(kind, bytes);
    return LaneNumber{
        isFloating(kind) ? nearest : WideNumber::parse(formatScalar(kind, bytes)).value_or(nearest), kind};
}

bool LaneObject::isUnset() const
{
    return m_address && m_memory.written->isUnset(*m_memory.context, m_memory.lane, *m_address, m_type->size);
}

/// Of a scalar or a pointer. Bytes are read one by one, since a packed struct's fields are not aligned.
std::optional<std::uint64_t> LaneObject::bits() const
{
    std::uint64_t all = 0;
    for (std::size_t at = 0; at < m_type->size; ++at) {
        std::uint64_t byte = at < m_bytes.size() ? static_cast<std::uint64_t>(m_bytes[at]) : 0;
        if (m_address ? !sim::peek(*m_memory.context, m_memory.lane, *m_address + at, 1, byte)
                      : at >= m_bytes.size()) {
            return std::nullopt;
        }
        all |= (byte & 0xff) << (8 * at);
    }
    return all;
}

std::optional<std::string> LaneObject::text() const
{
    int budget = numbersInSummary;
    return textWithin(budget);
}

std::optional<std::string> LaneObject::textWithin(int &budget) const
{
    if (m_type->kind == TypeKind::Struct || m_type->kind == TypeKind::Array) {
        return partsText(budget);
    }
    --budget;
    const bool isNumber = m_type->kind == TypeKind::Scalar || m_type->kind == TypeKind::Pointer;
    const std::optional<std::uint64_t> number = isNumber ? bits() : std::nullopt;
    if (!number) {
        return std::nullopt;
    }
    if (isUnset()) {
        return std::string(unsetText);
    }
    return m_type->kind == TypeKind::Scalar ? scalarText(*m_type, *number) : pointerText(*number);
}

std::optional<std::string> LaneObject::partsText(int &budget) const
{
    const bool isArray = m_type->kind == TypeKind::Array;
    const std::size_t count = isArray ? m_type->length : m_type->fields.size();
    std::vector<std::string> texts;
    bool hasAny = count == 0;
    for (std::size_t index = 0; index < count; ++index) {
        if (budget <= 0 || index == numbersInSummary) {
            texts.emplace_back("…");
            break;
        }
        const LaneObject inner = isArray ? part(m_type->element(), index * m_type->element().size)
                                         : part(m_type->fields[index].type, m_type->fields[index].offset);
        const std::optional<std::string> innerText = inner.textWithin(budget);
        hasAny = hasAny || innerText;
        texts.push_back(innerText.value_or("?"));
    }
    return hasAny ? std::optional(fmt::format("{{{}}}", fmt::join(texts, ", "))) : std::nullopt;
}

/// The simulator's addresses mean nothing to a reader, but what they point at does.
std::string LaneObject::pointerText(std::uint64_t address) const
{
    const std::size_t pointeeBytes = std::max<std::size_t>(m_type->element().size, 1);
    MemoryAccess access;
    access.space = sim::address::kindOf(address);
    access.region = sim::regionOf(*m_memory.context, address);
    access.elementBytes = static_cast<std::uint8_t>(pointeeBytes <= UINT8_MAX ? pointeeBytes : 1);
    if (sim::labelOf(*m_memory.context, address).name.empty() || address < access.region.start) {
        return address == 0 ? "nullptr" : fmt::format("{:#x}", address);
    }
    const std::string element =
        analysis::elementAt(*m_memory.context, access, address - access.region.start).text();
    return element.find(' ') == std::string::npos ? '&' + element : element;
}

} // namespace warpglass::debug
