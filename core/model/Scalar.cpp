#include "core/model/Scalar.h"

#include "core/base/Bytes.h"
#include "core/base/SmallFloat.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace warpglass {
namespace {

struct ScalarFacts
{
    std::string_view name;
    std::size_t size = 0;
    double largestFloat = 0;
    Int128 lowestInteger = 0;
    Int128 highestInteger = 0;
};

template <class Integer>
constexpr ScalarFacts factsFor(std::string_view name)
{
    return {name, sizeof(Integer), 0, std::numeric_limits<Integer>::lowest(),
            std::numeric_limits<Integer>::max()};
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
        ScalarFacts{"__half", 2, 65504},
        ScalarFacts{"__nv_bfloat16", 2, 0x1.fep127},
        ScalarFacts{"float", 4, std::numeric_limits<float>::max()},
        ScalarFacts{"double", 8, std::numeric_limits<double>::max()},
        ScalarFacts{"__nv_fp8_e4m3", 1, 448},
        ScalarFacts{"__nv_fp8_e5m2", 1, 57344},
    };
    return table.at(static_cast<std::size_t>(kind));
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
        const double rounded = parseNumber<double>(fmt::format("{:.{}g}", value, digits)).value_or(0);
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
                                  ? fmt::format("up to ±{:.5g}", facts.largestFloat)
                                  : fmt::format("{} to {}", facts.lowestInteger, facts.highestInteger);
    return {ErrorCode::BadArgument,
            fmt::format("{} is out of range for {}, which holds {}.", text, facts.name, range)};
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
        return stored(parseNumber<float>(text));
    case ScalarKind::Double:
        return stored(parseNumber<double>(text));
    case ScalarKind::Int32:
        return stored(parseNumber<std::int32_t>(text));
    case ScalarKind::UInt32:
        return stored(parseNumber<std::uint32_t>(text));
    case ScalarKind::Int8:
        return stored(parseNumber<std::int8_t>(text));
    case ScalarKind::UInt8:
        return stored(parseNumber<std::uint8_t>(text));
    case ScalarKind::Int16:
        return stored(parseNumber<std::int16_t>(text));
    case ScalarKind::UInt16:
        return stored(parseNumber<std::uint16_t>(text));
    case ScalarKind::Int64:
        return stored(parseNumber<std::int64_t>(text));
    case ScalarKind::UInt64:
        return stored(parseNumber<std::uint64_t>(text));
    default:
        return false;
    }
}

/// A number on its way into a scalar, with what floats need of it and what integers need.
struct PendingNumber
{
    double nearest = 0;
    float nearestFloat = 0;
    bool isFinite = true; ///< Even if it is too large for `nearest`.
    Int128 integer = 0;   ///< Rounded away from zero, and no further from it than beyondEveryInteger.
    bool isWhole = true;
};

constexpr Int128 beyondEveryInteger = Int128{1} << 100;

PendingNumber fromInteger(Int128 value)
{
    return {
        .nearest = static_cast<double>(value), .nearestFloat = static_cast<float>(value), .integer = value};
}

PendingNumber fromDouble(double value)
{
    constexpr auto limit = static_cast<double>(beyondEveryInteger);
    const double rounded = std::copysign(std::ceil(std::abs(value)), value);
    return {.nearest = value,
            .nearestFloat = static_cast<float>(value),
            .isFinite = std::isfinite(value),
            .integer = std::isnan(value) ? 0 : static_cast<Int128>(std::clamp(rounded, -limit, limit)),
            .isWhole = rounded == value};
}

/// How many of a decimal's digits stand before its point, once its exponent is applied.
std::int64_t wholeDigitCount(std::string_view mantissa, std::string_view exponent)
{
    constexpr int most = std::numeric_limits<int>::max();
    const auto before = static_cast<std::int64_t>(std::min(mantissa.find('.'), mantissa.size()));
    if (exponent.empty()) {
        return before;
    }
    exponent.remove_prefix(exponent.starts_with("e+") || exponent.starts_with("E+") ? 2 : 1);
    return before + parseNumber<int>(exponent).value_or(exponent.starts_with('-') ? -most : most);
}

/// Takes the integer from the digits themselves, since a double would lose some of 9007199254740993.0.
void readIntegerPart(std::string_view magnitude, PendingNumber &number)
{
    const std::string_view mantissa = magnitude.substr(0, magnitude.find_first_of("eE"));
    std::int64_t digitsLeft = wholeDigitCount(mantissa, magnitude.substr(mantissa.size()));
    for (const char digit : mantissa) {
        if (digit != '.' && digitsLeft-- > 0) {
            number.integer = std::min(number.integer * 10 + (digit - '0'), beyondEveryInteger);
        } else if (digit != '.' && digit != '0') {
            number.isWhole = false;
        }
    }
    for (; digitsLeft > 0 && number.integer != 0 && number.integer < beyondEveryInteger; --digitsLeft) {
        number.integer *= 10;
    }
    number.integer += number.isWhole ? 0 : 1;
}

std::optional<PendingNumber> readDecimal(std::string_view text)
{
    PendingNumber number;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.nearest);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
        return std::nullopt;
    }
    if (!std::isfinite(number.nearest)) {
        return fromDouble(number.nearest);
    }
    const int sign = text.starts_with('-') ? -1 : 1;
    readIntegerPart(text.substr(sign < 0 ? 1 : 0), number);
    if (error == std::errc::result_out_of_range) {
        number.nearest = sign * (number.integer > 1 ? std::numeric_limits<double>::infinity() : 0.0);
    }
    number.nearestFloat = parseNumber<float>(text).value_or(static_cast<float>(number.nearest));
    number.integer *= sign;
    return number;
}

std::optional<PendingNumber> readAnyNumber(std::string_view text)
{
    if (const auto whole = parseNumber<std::int64_t>(text); whole && *whole != 0) {
        return fromInteger(*whole);
    }
    if (text == "true" || text == "True" || text == "TRUE") {
        return fromInteger(1);
    }
    if (text == "false" || text == "False" || text == "FALSE") {
        return fromInteger(0);
    }
    const bool negative = text.starts_with('-');
    if (const std::string_view digits = text.substr(negative ? 1 : 0);
        digits.starts_with("0x") || digits.starts_with("0X")) {
        const auto magnitude = parseNumber<std::uint64_t>(digits.substr(2), 16);
        return magnitude ? std::optional(fromInteger(Int128{negative ? -1 : 1} * *magnitude)) : std::nullopt;
    }
    if (text.ends_with('f') && contains(text, ".")) {
        text.remove_suffix(1);
    }
    return readDecimal(text);
}

bool storeFloating(ScalarKind kind, const PendingNumber &number, std::byte *bytes)
{
    std::array<std::byte, sizeof(double)> rounded{};
    if (kind == ScalarKind::Double) {
        store(number.nearest, rounded.data());
    } else if (kind == ScalarKind::Float) {
        store(number.nearestFloat, rounded.data());
    } else {
        store(smallFloatOf(kind).encode(number.nearest), rounded.data());
    }
    // What is too large has become infinity, or NaN in a format that has none.
    const double stored = loadNumber(kind, rounded.data());
    if (number.isFinite != std::isfinite(stored) || std::isnan(number.nearest) != std::isnan(stored)) {
        return false;
    }
    std::memcpy(bytes, rounded.data(), sizeOf(kind));
    return true;
}

/// `spelling` gives the value's text for a message, and is not called otherwise.
template <class Spelling>
Result<> storeChecked(ScalarKind kind, const PendingNumber &number, std::byte *bytes, Spelling spelling)
{
    if (isFloating(kind)) {
        return storeFloating(kind, number, bytes) ? Result<>() : fail(outOfRange(kind, spelling()));
    }
    const ScalarFacts &facts = factsOf(kind);
    if (number.integer < facts.lowestInteger || number.integer > facts.highestInteger) {
        return fail(outOfRange(kind, spelling()));
    }
    if (!number.isWhole) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a whole number, which {} needs.", spelling(), facts.name));
    }
    const auto bits = static_cast<std::uint64_t>(number.integer);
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
        return std::to_string(valueAt<std::uint64_t>(bytes));
    case ScalarKind::Int64:
        return std::to_string(valueAt<std::int64_t>(bytes));
    case ScalarKind::Half:
    case ScalarKind::BFloat16:
        return formatSmallFloat(smallFloatOf(kind), valueAt<std::uint16_t>(bytes));
    case ScalarKind::Float:
        return fmt::format("{}", valueAt<float>(bytes));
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
    const std::optional<PendingNumber> value = readAnyNumber(bare);
    if (!value) {
        return fail(ErrorCode::BadArgument, fmt::format("{} is not a number.", quotedText(text)),
                    contains(text, ",") ? "Write a decimal point, and no thousands separator." : "");
    }
    return storeChecked(kind, *value, bytes, [text] { return quotedText(text); });
}

double loadNumber(ScalarKind kind, const std::byte *bytes)
{
    switch (kind) {
    case ScalarKind::Bool:
        return *bytes != std::byte{0} ? 1 : 0;
    case ScalarKind::Int8:
        return valueAt<std::int8_t>(bytes);
    case ScalarKind::UInt8:
        return valueAt<std::uint8_t>(bytes);
    case ScalarKind::Int16:
        return valueAt<std::int16_t>(bytes);
    case ScalarKind::UInt16:
        return valueAt<std::uint16_t>(bytes);
    case ScalarKind::Int32:
        return valueAt<std::int32_t>(bytes);
    case ScalarKind::UInt32:
        return valueAt<std::uint32_t>(bytes);
    case ScalarKind::Int64:
        return static_cast<double>(valueAt<std::int64_t>(bytes));
    case ScalarKind::UInt64:
        return static_cast<double>(valueAt<std::uint64_t>(bytes));
    case ScalarKind::Half:
    case ScalarKind::BFloat16:
        return smallFloatOf(kind).decode(valueAt<std::uint16_t>(bytes));
    case ScalarKind::Fp8E4M3:
    case ScalarKind::Fp8E5M2:
        return smallFloatOf(kind).decode(valueAt<std::uint8_t>(bytes));
    case ScalarKind::Float:
        return valueAt<float>(bytes);
    case ScalarKind::Double:
        break;
    }
    return valueAt<double>(bytes);
}

std::optional<Int128> loadInteger64(ScalarKind kind, const std::byte *bytes)
{
    if (kind == ScalarKind::Int64) {
        return valueAt<std::int64_t>(bytes);
    }
    return kind == ScalarKind::UInt64 ? std::optional<Int128>(valueAt<std::uint64_t>(bytes)) : std::nullopt;
}

Result<> storeNumber(ScalarKind kind, double value, std::byte *bytes)
{
    return storeChecked(kind, fromDouble(value), bytes, [value] { return fmt::format("{}", value); });
}

Result<> storeInteger(ScalarKind kind, Int128 value, std::byte *bytes)
{
    return storeChecked(kind, fromInteger(value), bytes, [value] { return fmt::format("{}", value); });
}

} // namespace warpglass
