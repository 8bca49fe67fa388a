#pragma once

#include "core/formula/Numbers.h"

#include <compare>
#include <cstdint>
#include <optional>

namespace warpglass {

/// A number in a formula, or a constant of host code. Below 2^53 it is a double, and computes as one. From
/// there on, where a double would drop digits, its whole part is kept exactly, up to 2^127.
class WideNumber
{
public:
    /// Doubles hold every whole number up to this one.
    static constexpr double exactLimit = 0x1p53;

    WideNumber(double real = 0)
        : m_rest(real)
    {}

    static WideNumber ofInteger(Int128 whole) { return fromParts(whole, 0); }

    /// Reads what parseScalar() reads.
    static std::optional<WideNumber> parse(std::string_view text);

    double toDouble() const { return m_whole == 0 ? m_rest : static_cast<double>(m_whole) + m_rest; }

    /// Empty unless it is a whole number of that range.
    std::optional<std::int64_t> toSigned() const;
    std::optional<std::uint64_t> toUnsigned() const;

    /// With every digit of the whole part.
    std::string text() const;

    /// The whole part alone, and never with an exponent.
    std::string integerText() const;

    bool isWhole() const;

    /// Whether arithmetic on whole numbers went past 2^127 on the way to it, and so had to round.
    bool hasOverflowed() const { return m_hasOverflowed; }

    /// Floats round to the nearest. Fails if it is out of range, or is no exact whole number for an integer.
    Result<> store(ScalarKind kind, std::byte *bytes) const
    {
        return isDouble() || isFloating(kind) ? storeDouble(kind, toDouble(), bytes) : storeWide(kind, bytes);
    }

    WideNumber trunc() const;
    WideNumber floor() const;
    WideNumber ceil() const;
    WideNumber round() const;
    WideNumber pow(const WideNumber &exponent) const;

    WideNumber operator-() const;
    WideNumber operator+(const WideNumber &other) const
    {
        const double real = toDouble() + other.toDouble();
        return staysDouble(other, real) ? real : wideSum(other, real);
    }
    WideNumber operator-(const WideNumber &other) const { return *this + -other; }
    WideNumber operator*(const WideNumber &other) const
    {
        const double real = toDouble() * other.toDouble();
        return staysDouble(other, real) ? real : wideProduct(other, real);
    }
    WideNumber operator/(const WideNumber &other) const;
    WideNumber operator%(const WideNumber &other) const;
    std::partial_ordering operator<=>(const WideNumber &other) const;
    bool operator==(const WideNumber &other) const { return std::is_eq(*this <=> other); }

private:
    /// The fraction lies between -1 and 1, and has the sign of the whole part.
    struct Parts
    {
        Int128 whole = 0;
        double fraction = 0;
    };

    static WideNumber fromParts(Int128 whole, double fraction);
    static WideNumber overflowed(double nearest);
    std::optional<Parts> parts() const;
    bool isDouble() const { return m_whole == 0 && !m_hasOverflowed; }

    /// Whether an operation whose operands or result reach `largest` needs no more than doubles.
    bool staysDouble(const WideNumber &other, double largest) const
    {
        return isDouble() && other.isDouble()
               && (std::abs(largest) < exactLimit || !isWhole() || !other.isWhole());
    }

    // What fills do for each element is inline as far as doubles go. These take over from there.
    WideNumber wideSum(const WideNumber &other, double real) const;
    WideNumber wideProduct(const WideNumber &other, double real) const;
    Result<> storeWide(ScalarKind kind, std::byte *bytes) const;

    WideNumber rounded(double (*function)(double)) const;

    Int128 m_whole = 0;
    double m_rest = 0; ///< All of the number while `m_whole` is 0, and otherwise its fraction.
    bool m_hasOverflowed = false;
};

} // namespace warpglass
