#include "core/tools/export/HostData.h"

#include "core/base/Containers.h"
#include "core/data/values/ValueWriter.h"
#include "core/formula/Numbers.h"
#include "core/formula/Random.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>

namespace warpglass::tools {
namespace {

using Helper = HostHelpers::Helper;

constexpr std::size_t maxInlineValues = 24;
constexpr std::size_t maxTableValues = 1 << 17;
constexpr std::size_t printedElements = 32;

bool isZero(std::span<const std::byte> bytes)
{
    return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; });
}

/// Whether a buffer of plain numbers holds just what `next` gives, one after the other.
template <class Next>
bool holds(const Buffer &buffer, Next next)
{
    std::array<std::byte, sizeof(double)> bytes{};
    const std::size_t count = buffer.count();
    for (std::size_t index = 0; index < count; ++index) {
        if (!storeDouble(buffer.element.scalar, next(static_cast<double>(index)), bytes.data())
            || std::memcmp(bytes.data(), buffer.at(index), buffer.element.size) != 0) {
            return false;
        }
    }
    return true;
}

/// Whether setting each column gives all of a buffer's bytes, which it does not for bit-fields.
bool hasFewColumnsAndNothingElse(const Buffer &buffer)
{
    const std::vector<Column> columns = columnsOf(buffer.element);
    std::vector<std::byte> rest;
    for (std::size_t index = 0; index < buffer.count(); ++index) {
        rest.assign(buffer.at(index), buffer.at(index + 1));
        for (const Column &column : columns) {
            std::fill_n(&rest[column.offset], sizeOf(column.scalar), std::byte{0});
        }
        if (!isZero(rest)) {
            return false;
        }
    }
    return columns.size() <= maxInlineValues;
}

std::string member(const std::string &target, const std::string &path)
{
    return target + (path.empty() || path.starts_with('[') ? "" : ".") + path;
}

/// The way to the pointer at a byte offset, and its type.
std::pair<std::string, const Type *> pointerAt(const Type &type, std::size_t at)
{
    if (type.kind == TypeKind::Array) {
        const auto [path, pointer] = pointerAt(type.element(), at % type.element().size);
        return {fmt::format("[{}]{}", at / type.element().size, path), pointer};
    }
    for (const Field &field : type.fields) {
        if (at >= field.offset && at < field.offset + field.type.size && holdsPointers(field.type)) {
            const auto [path, pointer] = pointerAt(field.type, at - field.offset);
            return {'.' + field.name + path, pointer};
        }
    }
    return {"", &type};
}

/// Halves and fp8 are written as floats, which hold them exactly.
std::string_view literalType(ScalarKind kind)
{
    return nameOf(isSmallFloat(kind) ? ScalarKind::Float : kind);
}

/// printf's conversion for a scalar, and the cast that it needs.
std::pair<std::string_view, std::string_view> conversionFor(ScalarKind kind)
{
    if (isFloating(kind)) {
        return kind == ScalarKind::Double ? std::pair("%.17g", "")
                                          : std::pair("%.9g", kind == ScalarKind::Float ? "" : "(float)");
    }
    if (sizeOf(kind) == sizeof(long long)) {
        return kind == ScalarKind::UInt64 ? std::pair("%llu", "(unsigned long long)")
                                          : std::pair("%lld", "(long long)");
    }
    return kind == ScalarKind::UInt32 ? std::pair("%u", "(unsigned)") : std::pair("%d", "(int)");
}

} // namespace

HostData::HostData(CodeWriter &code, const CppSpelling &spelling, HostHelpers &helpers,
                   const std::vector<ExportedBuffer> &buffers)
    : m_code(code)
    , m_spelling(spelling)
    , m_helpers(helpers)
    , m_buffers(buffers)
    , m_index(spelling.local("i"))
{}

void HostData::fill(const ExportedBuffer &buffer, const std::string &programName)
{
    const Buffer &input = buffer.buffer->input;
    const bool isPlain = input.element.kind == TypeKind::Scalar;
    if (input.isAllUnset() || isZero(input.bytes())
        || (isPlain && input.count() > 1 && (fillEvenly(buffer) || fillRandomly(buffer)))) {
        return;
    }
    const std::size_t numbers = input.count() * columnsOf(input.element).size();
    if (input.count() == 1 && hasFewColumnsAndNothingElse(input)) {
        assign(buffer.host + "[0]", input.element, input.at(0));
    } else if (numbers <= maxTableValues && hasFewColumnsAndNothingElse(input)) {
        fillByColumn(buffer);
    } else if (input.bytes().size() <= maxTableValues) {
        const auto values = mapped(
            input.bytes(), [](std::byte byte) { return fmt::format("0x{:02x}", static_cast<int>(byte)); });
        const std::string table = addTable("unsigned char", buffer.host + "_bytes", values);
        m_code.line("memcpy((void *){}, {}, {});", buffer.host, table, buffer.bytes);
    } else {
        const std::string stem = m_spelling.local(std::filesystem::path(programName).stem().string());
        files.emplace_back(fmt::format("{}.{}.bin", stem, buffer.host), input);
        m_code.line("{}(\"{}\", {}, {});", m_helpers.use(Helper::Load), files.back().first, buffer.host,
                    buffer.bytes);
    }
}

void HostData::fillByColumn(const ExportedBuffer &buffer)
{
    const Buffer &input = buffer.buffer->input;
    std::vector<std::string> statements;
    for (const Column &column : columnsOf(input.element)) {
        const auto values = mapped(std::views::iota(std::size_t{0}, input.count()), [&](std::size_t index) {
            return CppSpelling::literal(column.scalar, input.at(index) + column.offset);
        });
        std::string value = values.front();
        if (std::ranges::count(values, value) < std::ssize(values)) {
            const std::string name = member(buffer.host, column.path.empty() ? "values" : column.path);
            value = fmt::format("{}[{}]", addTable(std::string(literalType(column.scalar)), name, values),
                                m_index);
        }
        statements.push_back(
            assignment(fmt::format("{}[{}]", buffer.host, m_index), input.element, column, value));
    }
    loop(input.count(), statements);
}

std::string HostData::assignment(const std::string &target, const Type &type, const Column &column,
                                 const std::string &value) const
{
    const std::string place = field(target, type, column);
    if (isFp8(column.scalar)) {
        // The constructors would turn infinity into the largest number.
        return fmt::format("{}.__x = __nv_cvt_float_to_fp8({}, __NV_NOSAT, {});", place, value,
                           column.scalar == ScalarKind::Fp8E4M3 ? "__NV_E4M3" : "__NV_E5M2");
    }
    const bool isEnum = !column.enumerators.empty() && m_spelling.isOpen(type);
    return isEnum ? fmt::format("{0} = std::decay_t<decltype({0})>({1});", place, value)
                  : fmt::format("{} = {};", place, value);
}

void HostData::assign(const std::string &target, const Type &type, const std::byte *bytes)
{
    for (const Column &column : columnsOf(type)) {
        if (!isZero({bytes + column.offset, sizeOf(column.scalar)})) {
            m_code.line(
                assignment(target, type, column, CppSpelling::literal(column.scalar, bytes + column.offset)));
        }
    }
}

void HostData::assignPointer(const std::string &target, const Type &type, std::size_t at,
                             const PointerSlot &slot)
{
    const auto [path, pointer] = pointerAt(type, at);
    if (m_spelling.isOpen(type)) {
        m_code.line("{}{} = {};", target, path, address(slot, *pointer));
    } else {
        m_code.line("{}<const void *>({}, {}) = {};", m_helpers.use(Helper::FieldAt), target, at,
                    address(slot, *pointer));
    }
}

std::string HostData::address(const PointerSlot &slot, const Type &pointer) const
{
    const ExportedBuffer &target = m_buffers.at(static_cast<std::size_t>(slot.buffer));
    const std::size_t offset = slot.offset / target.buffer->input.element.size;
    std::string sum = offset == 0 ? target.device : fmt::format("{} + {}", target.device, offset);
    const std::string wanted = CppSpelling::type(pointer.element());
    if (wanted == target.type || pointer.element().kind == TypeKind::Void) {
        return sum;
    }
    return fmt::format("reinterpret_cast<std::add_pointer_t<{}>>({})", wanted, sum);
}

void HostData::print(const ExportedBuffer &buffer)
{
    const Buffer &input = buffer.buffer->input;
    std::vector<Column> columns = columnsOf(input.element);
    columns.resize(std::min(columns.size(), maxInlineValues));
    if (columns.empty()) {
        return;
    }
    std::vector<std::string> formats;
    std::vector<std::string> values;
    for (const Column &column : columns) {
        const auto [conversion, cast] = conversionFor(column.scalar);
        formats.push_back(fmt::format("{}{}{}", column.path, column.path.empty() ? "" : "=", conversion));
        values.push_back(std::string(cast)
                         + field(fmt::format("{}[{}]", buffer.host, m_index), input.element, column));
    }
    const bool isPlain = input.element.kind == TypeKind::Scalar;
    m_code.line("printf(\"{}:\");", input.name);
    const std::string format =
        fmt::format("{}{}{}", isPlain ? " " : "\\n  {", fmt::join(formats, ", "), isPlain ? "" : "}");
    loop(std::min(input.count(), printedElements),
         {fmt::format("printf(\"{}\", {});", format, fmt::join(values, ", "))});
    m_code.line("printf(\"{}\\n\");", input.count() > printedElements ? " ..." : "");
}

std::string HostData::field(const std::string &target, const Type &type, const Column &column) const
{
    if (m_spelling.isOpen(type)) {
        return member(target, column.path);
    }
    return fmt::format("{}<{}>({}, {})", m_helpers.use(Helper::FieldAt), nameOf(column.scalar), target,
                       column.offset);
}

void HostData::loop(std::size_t count, const std::vector<std::string> &statements)
{
    m_code.line("for (size_t {0} = 0; {0} < {1}; ++{0}) {{", m_index, count);
    for (const std::string &statement : statements) {
        m_code.line(statement);
    }
    m_code.line("}");
}

void HostData::loop(const ExportedBuffer &buffer, const std::string &value)
{
    const Buffer &input = buffer.buffer->input;
    const std::string target = fmt::format("{}[{}]", buffer.host, m_index);
    loop(input.count(), {assignment(target, input.element, columnsOf(input.element).front(), value)});
}

/// A constant, or whole numbers in even steps.
bool HostData::fillEvenly(const ExportedBuffer &buffer)
{
    const Buffer &input = buffer.buffer->input;
    const double start = loadNumber(input.element.scalar, input.at(0));
    const double step = loadNumber(input.element.scalar, input.at(1)) - start;
    const bool isWhole =
        start == std::trunc(start) && step == std::trunc(step) && std::abs(start) + std::abs(step) < 0x1p31;
    if ((step != 0 && !isWhole) || !holds(input, [&](double index) { return start + step * index; })) {
        return false;
    }
    if (step == 0) {
        loop(buffer, CppSpelling::literal(input.element.scalar, input.at(0)));
        return true;
    }
    const std::string sum =
        fmt::format("{}{}", start == 0 ? "" : fmt::format("{} + ", start),
                    step == 1 && start >= 0 ? m_index : fmt::format("{} * (long long){}", step, m_index));
    loop(buffer,
         fmt::format("({}){}", literalType(input.element.scalar), sum == m_index ? sum : '(' + sum + ')'));
    return true;
}

/// What random(N) gives with no options.
bool HostData::fillRandomly(const ExportedBuffer &buffer)
{
    const Buffer &input = buffer.buffer->input;
    const ScalarKind kind = input.element.scalar;
    const int bits = randomBitsFor(kind);
    const std::uint64_t seed = Random::seedFor(input.name);
    Random random(seed);
    const auto next = [&](double) {
        return isFloating(kind) ? random.fraction(bits)
                                : std::floor(random.fraction(bits) * usualRandomIntegers);
    };
    if (!holds(input, next)) {
        return false;
    }
    const std::string state = m_spelling.local(buffer.host + "_seed");
    const std::string call = fmt::format("{}({}, {})", m_helpers.use(Helper::Random), state, bits);
    m_code.line("unsigned long long {} = {:#x};", state, seed);
    loop(buffer, fmt::format("({}){}", literalType(kind),
                             isFloating(kind) ? call : fmt::format("({} * {})", call, usualRandomIntegers)));
    return true;
}

std::string HostData::addTable(const std::string &type, const std::string &name,
                               const std::vector<std::string> &values)
{
    constexpr std::size_t lineLength = 100;
    std::string table = m_spelling.global(name);
    const std::string list = fmt::format("{}", fmt::join(values, ", "));
    if (values.size() <= maxInlineValues && list.size() < lineLength) {
        m_code.line("const {} {}[] = {{{}}};", type, table, list);
        return table;
    }
    tableDeclarations +=
        fmt::format("extern const {} {}[{}]; // at the end of the file\n", type, table, values.size());
    tables += fmt::format("\nconst {} {}[{}] = {{\n", type, table, values.size());
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(' ', start + lineLength), list.size());
        tables += fmt::format("    {}\n", std::string_view(list).substr(start, end - start));
        start = end + 1;
    }
    tables += "};\n";
    return table;
}

} // namespace warpglass::tools
