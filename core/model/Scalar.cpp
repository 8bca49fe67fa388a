#include "core/model/Scalar.h"

#include "core/base/SmallFloat.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace warpglass {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "64-bit integers must fit a long double");

struct ScalarFacts
{
    std::string_view name;
    std::size_t size;
    long double lowest;
    long double highest;
};

template <class T>
constexpr ScalarFacts factsFor(std::string_view name)
{
    return {name, sizeof(T), std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
}

const ScalarFacts &factsOf(ScalarKind kind)
{
    static constexpr std::array table{
        factsFor<bool>("bool"),
        factsFor<std::int8_t>("signed char"),
        factsFor<std::uint8_t>("unsigned char"),
        factsFor<std::int16_t>("short"),
        factsFor<std::uint16_t>("unsigned short"),
        factsFor<std::int32_t>("int"),
        factsFor<std::uint32_t>("unsigned int"),
        factsFor<std::int64_t>("long long"),
        factsFor<std::uint64_t>("unsigned long long"),
        ScalarFacts{"__half", 2, -65504, 65504},
        ScalarFacts{"__nv_bfloat16", 2, -0x1.fep127L, 0x1.fep127L},
        factsFor<float>("float"),
        factsFor<double>("double"),
        ScalarFacts{"__nv_fp8_e4m3", 1, -448, 448},
        ScalarFacts{"__nv_fp8_e5m2", 1, -57344, 57344},
    };
    return table.at(static_cast<std::size_t>(kind));
}

template <class T>
T load(const std::byte *bytes)
{
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T>
void store(T value, std::byte *bytes)
{
    std::memcpy(bytes, &value, sizeof value);
}

SmallFloat smallFloatOf(ScalarKind kind)
{
    switch (kind) {
    case ScalarKind::Fp8E4M3:
        return SmallFloat::e4m3();
    case ScalarKind::Fp8E5M2:
        return SmallFloat::e5m2();
    case ScalarKind::BFloat16:
        return SmallFloat::bfloat16();
    default:
        return SmallFloat::half();
    }
}

std::string formatSmallFloat(SmallFloat format, std::uint16_t bits)
{
    const double value = format.decode(bits);
    constexpr int enoughDigits = 5;
    for (int digits = 1; digits <= enoughDigits && std::isfinite(value); ++digits) {
        const std::string text = fmt::format("{:.{}g}", value, digits);
        double rounded = 0;
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (format.encode(rounded) == bits) {
            return fmt::format("{}", rounded);
        }
    }
    return fmt::format("{}", value);
}

Error outOfRange(ScalarKind kind, std::string_view text)
{
    const ScalarFacts &facts = factsOf(kind);
    const std::string range = isFloating(kind)
                                  ? fmt::format("up to ±{:.5g}", static_cast<double>(facts.highest))
                                  : fmt::format("{:.0f} to {:.0f}", facts.lowest, facts.highest);
    return {ErrorCode::BadArgument,
            fmt::format("{} is out of range for {}, which holds {}.", text, facts.name, range)};
}

/// Reads all of `text`, or nothing.
template <class T, class... Format>
std::optional<T> readWhole(std::string_view text, Format... format)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// The common spellings, read straight into the type, which is quick and rounds only once.
bool parseDirectly(ScalarKind kind, std::string_view text, std::byte *bytes)
{
    const auto stored = [bytes](const auto &value) {
        if (value) {
            store(*value, bytes);
        }
        return value.has_value();
    };
    switch (kind) {
    case ScalarKind::Float:
        return stored(readWhole<float>(text));
    case ScalarKind::Double:
        return stored(readWhole<double>(text));
    case ScalarKind::Int32:
        return stored(readWhole<std::int32_t>(text));
    case ScalarKind::UInt32:
        return stored(readWhole<std::uint32_t>(text));
    case ScalarKind::Int8:
        return stored(readWhole<std::int8_t>(text));
    case ScalarKind::UInt8:
        return stored(readWhole<std::uint8_t>(text));
    case ScalarKind::Int16:
        return stored(readWhole<std::int16_t>(text));
    case ScalarKind::UInt16:
        return stored(readWhole<std::uint16_t>(text));
    case ScalarKind::Int64:
        return stored(readWhole<std::int64_t>(text));
    case ScalarKind::UInt64:
        return stored(readWhole<std::uint64_t>(text));
    default:
        return false;
    }
}

std::optional<long double> readAnyNumber(std::string_view text)
{
    if (const auto whole = readWhole<std::int64_t>(text); whole && *whole != 0) {
        return *whole;
    }
    if (text == "true" || text == "True" || text == "TRUE") {
        return 1;
    }
    if (text == "false" || text == "False" || text == "FALSE") {
        return 0;
    }
    const bool negative = text.starts_with('-');
    if (const std::string_view digits = text.substr(negative ? 1 : 0);
        digits.starts_with("0x") || digits.starts_with("0X")) {
        const auto magnitude = readWhole<std::uint64_t>(digits.substr(2), 16);
        return magnitude ? std::optional((negative ? -1.0L : 1.0L) * *magnitude) : std::nullopt;
    }
    if (text.ends_with('f') && text.find('.') != std::string_view::npos) {
        text.remove_suffix(1);
    }
    return readWhole<long double>(text);
}

bool storeFloating(ScalarKind kind, long double value, std::byte *bytes)
{
    std::array<std::byte, sizeof(double)> rounded{};
    if (kind == ScalarKind::Double) {
        store(static_cast<double>(value), rounded.data());
    } else if (kind == ScalarKind::Float) {
        store(static_cast<float>(value), rounded.data());
    } else {
        store(smallFloatOf(kind).encode(static_cast<double>(value)), rounded.data());
    }
    // What is too large has become infinity, or NaN in a format that has none.
    const double stored = loadNumber(kind, rounded.data());
    if (std::isfinite(value) != std::isfinite(stored) || std::isnan(value) != std::isnan(stored)) {
        return false;
    }
    std::memcpy(bytes, rounded.data(), sizeOf(kind));
    return true;
}

/// `spelling` gives the value's text for a message, and is not called otherwise.
template <class Spelling>
Result<> storeChecked(ScalarKind kind, long double value, std::byte *bytes, Spelling spelling)
{
    if (isFloating(kind)) {
        return storeFloating(kind, value, bytes) ? Result<>() : fail(outOfRange(kind, spelling()));
    }
    const ScalarFacts &facts = factsOf(kind);
    if (value < facts.lowest || value > facts.highest) {
        return fail(outOfRange(kind, spelling()));
    }
    if (value != std::trunc(value)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a whole number, which {} needs.", spelling(), facts.name));
    }
    const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                : static_cast<std::uint64_t>(value);
    std::memcpy(bytes, &bits, facts.size);
    return {};
}

} // namespace

std::size_t sizeOf(ScalarKind kind)
{
    return factsOf(kind).size;
}

bool isFloating(ScalarKind kind)
{
    return kind >= ScalarKind::Half;
}

bool isSmallFloat(ScalarKind kind)
{
    return isFloating(kind) && sizeOf(kind) < sizeof(float);
}

bool isFp8(ScalarKind kind)
{
    return isFloating(kind) && sizeOf(kind) == 1;
}

std::string_view nameOf(ScalarKind kind)
{
    return factsOf(kind).name;
}

std::string formatScalar(ScalarKind kind, const std::byte *bytes)
{
    const double number = loadNumber(kind, bytes);
    if (std::isnan(number)) {
        return "nan";
    }
    switch (kind) {
    case ScalarKind::Bool:
        return number != 0 ? "true" : "false";
    case ScalarKind::UInt64:
        return std::to_string(load<std::uint64_t>(bytes));
    case ScalarKind::Int64:
        return std::to_string(load<std::int64_t>(bytes));
    case ScalarKind::Half:
    case ScalarKind::BFloat16:
        return formatSmallFloat(smallFloatOf(kind), load<std::uint16_t>(bytes));
    case ScalarKind::Float:
        return fmt::format("{}", load<float>(bytes));
    default:
        return fmt::format("{}", number);
    }
}

Result<> parseScalar(ScalarKind kind, std::string_view text, std::byte *bytes)
{
    const bool hasPlus = text.starts_with('+') && !text.starts_with("+-");
    const std::string_view bare = text.substr(hasPlus ? 1 : 0);
    if (parseDirectly(kind, bare, bytes)) {
        return {};
    }
    const std::optional<long double> value = readAnyNumber(bare);
    if (!value) {
        const bool hasComma = text.find(',') != std::string_view::npos;
        return fail(ErrorCode::BadArgument, fmt::format("{} is not a number.", quotedText(text)),
                    hasComma ? "Write a decimal point, and no thousands separator." : "");
    }
    return storeChecked(kind, *value, bytes, [text] { return quotedText(text); });
}

double loadNumber(ScalarKind kind, const std::byte *bytes)
{
    switch (kind) {
    case ScalarKind::Bool:
        return *bytes != std::byte{0} ? 1 : 0;
    case ScalarKind::Int8:
        return load<std::int8_t>(bytes);
    case ScalarKind::UInt8:
        return load<std::uint8_t>(bytes);
    case ScalarKind::Int16:
        return load<std::int16_t>(bytes);
    case ScalarKind::UInt16:
        return load<std::uint16_t>(bytes);
    case ScalarKind::Int32:
        return load<std::int32_t>(bytes);
    case ScalarKind::UInt32:
        return load<std::uint32_t>(bytes);
    case ScalarKind::Int64:
        return static_cast<double>(load<std::int64_t>(bytes));
    case ScalarKind::UInt64:
        return static_cast<double>(load<std::uint64_t>(bytes));
    case ScalarKind::Half:
    case ScalarKind::BFloat16:
        return smallFloatOf(kind).decode(load<std::uint16_t>(bytes));
    case ScalarKind::Fp8E4M3:
    case ScalarKind::Fp8E5M2:
        return smallFloatOf(kind).decode(load<std::uint8_t>(bytes));
    case ScalarKind::Float:
        return load<float>(bytes);
    case ScalarKind::Double:
        break;
    }
    return load<double>(bytes);
}

Result<> storeNumber(ScalarKind kind, long double value, std::byte *bytes)
{
    return storeChecked(kind, value, bytes,
                        [value] { return fmt::format("{}", static_cast<double>(value)); });
}

} // namespace warpglass
