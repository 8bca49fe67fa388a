#include "core/formula/WideNumber.h"

#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

/// Just below 2^127, which leaves room for a carry.
constexpr double wholeLimit = 0x1.fffffffffffffp126;

constexpr double largestFraction = 0x1.fffffffffffffp-1;

template <class T>
std::optional<T> parseAs(ScalarKind kind, std::string_view text)
{
    T number{};
    return parseScalar(kind, text, reinterpret_cast<std::byte *>(&number)) ? std::optional(number)
                                                                           : std::nullopt;
}

} // namespace

std::optional<WideNumber> WideNumber::parse(std::string_view text)
{
    const auto real = parseAs<double>(ScalarKind::Double, text);
    if (!real || std::abs(*real) < exactLimit) {
        return real;
    }
    const bool isNegative = text.starts_with('-');
    const std::string_view digits = text.substr(isNegative ? 1 : 0);
    WideNumber magnitude;
    if (const auto bits = parseAs<std::uint64_t>(ScalarKind::UInt64, digits)) {
        magnitude = ofInteger(*bits);
    } else if (std::ranges::all_of(digits, isDigit) && std::abs(*real) < wholeLimit) {
        for (const char digit : digits) {
            magnitude = magnitude * 10 + (digit - '0');
        }
    } else {
        return real;
    }
    return isNegative ? -magnitude : magnitude;
}

std::optional<std::int64_t> WideNumber::toSigned() const
{
    std::int64_t number = 0;
    return store(ScalarKind::Int64, reinterpret_cast<std::byte *>(&number)) ? std::optional(number)
                                                                            : std::nullopt;
}

std::optional<std::uint64_t> WideNumber::toUnsigned() const
{
    std::uint64_t number = 0;
    return store(ScalarKind::UInt64, reinterpret_cast<std::byte *>(&number)) ? std::optional(number)
                                                                             : std::nullopt;
}

std::string WideNumber::text() const
{
    if (m_whole == 0) {
        return fmt::format("{}", m_rest);
    }
    const std::string fraction = m_rest == 0 ? "" : fmt::format("{:.17f}", std::abs(m_rest)).substr(1);
    return fmt::format("{}{}", m_whole, fraction.substr(0, fraction.find_last_not_of('0') + 1));
}

std::string WideNumber::integerText() const
{
    return m_whole == 0 ? fmt::format("{:.0f}", std::trunc(m_rest)) : fmt::format("{}", m_whole);
}

bool WideNumber::isWhole() const
{
    return std::isfinite(m_rest) && m_rest == std::trunc(m_rest);
}

Result<> WideNumber::storeWide(ScalarKind kind, std::byte *bytes) const
{
    if (m_hasOverflowed) {
        return fail(ErrorCode::BadArgument, "The formula goes past 2^127, where integers lose digits.",
                    "Take remainders sooner, with %.");
    }
    if (!isWhole()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a whole number, which {} needs.", text(), nameOf(kind)));
    }
    if (storeInteger(kind, m_whole, bytes)) {
        return {};
    }
    return parseScalar(kind, text(), bytes); // Its refusal has all the digits.
}

WideNumber WideNumber::trunc() const
{
    return rounded([](double real) { return std::trunc(real); });
}

WideNumber WideNumber::floor() const
{
    return rounded([](double real) { return std::floor(real); });
}

WideNumber WideNumber::ceil() const
{
    return rounded([](double real) { return std::ceil(real); });
}

WideNumber WideNumber::round() const
{
    return rounded([](double real) { return std::round(real); });
}

WideNumber WideNumber::pow(const WideNumber &exponent) const
{
    const double real = std::pow(toDouble(), exponent.toDouble());
    if (m_hasOverflowed || exponent.m_hasOverflowed) {
        return overflowed(real);
    }
    if (std::abs(real) < exactLimit || !isWhole() || !exponent.isWhole()) {
        return real;
    }
    if (std::abs(real) >= wholeLimit) {
        return overflowed(real);
    }
    WideNumber power = 1;
    for (int count = 0; count < exponent.toDouble(); ++count) {
        power = power * *this;
    }
    return power;
}

WideNumber WideNumber::operator-() const
{
    WideNumber negated = *this;
    negated.m_whole = -m_whole;
    negated.m_rest = -m_rest;
    return negated;
}

WideNumber WideNumber::wideSum(const WideNumber &other, double real) const
{
    const auto left = parts();
    const auto right = other.parts();
    Int128 sum = 0;
    if (!left || !right || std::abs(real) >= wholeLimit
        || __builtin_add_overflow(left->whole, right->whole, &sum)) {
        return overflowed(real);
    }
    return fromParts(sum, left->fraction + right->fraction);
}

WideNumber WideNumber::wideProduct(const WideNumber &other, double real) const
{
    const auto left = parts();
    const auto right = other.parts();
    Int128 product = 0;
    if (!left || !right || std::abs(real) >= wholeLimit
        || __builtin_mul_overflow(left->whole, right->whole, &product)) {
        return overflowed(real);
    }
    const double rest =
        left->fraction * other.toDouble() + right->fraction * static_cast<double>(left->whole);
    return ofInteger(product) + rest;
}

WideNumber WideNumber::operator/(const WideNumber &other) const
{
    const double real = toDouble() / other.toDouble();
    if (staysDouble(other, toDouble())) {
        return real;
    }
    const auto left = parts();
    const auto right = other.parts();
    if (!left || !right) {
        return overflowed(real);
    }
    if (right->whole == 0 || right->fraction != 0) {
        return real;
    }
    const double rest = static_cast<double>(left->whole % right->whole) + left->fraction;
    return fromParts(left->whole / right->whole,
                     std::clamp(rest / other.toDouble(), -largestFraction, largestFraction));
}

WideNumber WideNumber::operator%(const WideNumber &other) const
{
    if (m_hasOverflowed) {
        return overflowed(std::nan("")); // The digits that were lost are those of the remainder.
    }
    if (!isDouble() || !other.isDouble()) {
        const auto left = parts();
        const auto right = other.parts();
        if (left && right && right->whole != 0 && right->fraction == 0) {
            return fromParts(left->whole % right->whole, left->fraction);
        }
    }
    return std::fmod(toDouble(), other.toDouble());
}

std::partial_ordering WideNumber::operator<=>(const WideNumber &other) const
{
    if (m_whole != 0 || other.m_whole != 0) {
        const auto left = parts();
        const auto right = other.parts();
        if (left && right) {
            return std::pair(left->whole, left->fraction) <=> std::pair(right->whole, right->fraction);
        }
    }
    return toDouble() <=> other.toDouble();
}

/// The fraction may lie between -2 and 2.
WideNumber WideNumber::fromParts(Int128 whole, double fraction)
{
    const double carry = std::trunc(fraction);
    whole += static_cast<int>(carry);
    fraction -= carry;
    if (const int sign = whole < 0 ? -1 : 1; whole != 0 && fraction * sign < 0) {
        whole -= sign;
        fraction = std::clamp(fraction + sign, -largestFraction, largestFraction);
    }
    const auto nearest = static_cast<double>(whole);
    if (fraction == 0 && std::abs(nearest) < exactLimit) {
        return nearest;
    }
    WideNumber number(fraction);
    number.m_whole = whole;
    return number;
}

WideNumber WideNumber::overflowed(double nearest)
{
    WideNumber number(nearest);
    number.m_hasOverflowed = true;
    return number;
}

/// Empty if the whole part is not known exactly.
std::optional<WideNumber::Parts> WideNumber::parts() const
{
    if (m_whole != 0) {
        return Parts{m_whole, m_rest};
    }
    if (std::abs(m_rest) < wholeLimit && !m_hasOverflowed) {
        return Parts{static_cast<Int128>(m_rest), m_rest - std::trunc(m_rest)};
    }
    return std::nullopt;
}

WideNumber WideNumber::rounded(double (*function)(double)) const
{
    if (m_whole != 0) {
        return fromParts(m_whole, function(m_rest));
    }
    return m_hasOverflowed ? overflowed(function(m_rest)) : function(m_rest);
}

} // namespace warpglass
