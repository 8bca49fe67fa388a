#pragma once

// What the ops compute, on one vector of lanes. See Prelude.h for how this is included.

/// 64-bit values as they lie in two rows.
struct WordPairs
{
    Words low;
    Words high;
};

/// The same as doubles: those of the even lanes, and those of the odd ones.
struct DoublePairs
{
    Doubles even;
    Doubles odd;
};

inline WordPairs wideOf(Longs even, Longs odd)
{
    return {as<Words>((even & allLanes) | odd << 32),
            as<Words>(even >> 32 | (odd & ~std::uint64_t{allLanes}))};
}

inline DoublePairs realsOf(WordPairs wide)
{
    const WordPairs joined =
        wideOf(as<Longs>(wide.low), as<Longs>(wide.high)); // The shuffle is its own inverse.
    return {as<Doubles>(joined.low), as<Doubles>(joined.high)};
}

inline WordPairs wideOf(Doubles even, Doubles odd)
{
    return wideOf(as<Longs>(even), as<Longs>(odd));
}

// clang-format off
inline Words same(Words a) { return a; }
inline Words add(Words a, Words b) { return a + b; }
inline Words subtract(Words a, Words b) { return a - b; }
inline Words multiply(Words a, Words b) { return a * b; }
inline Words multiplyAdd(Words a, Words b, Words c) { return a * b + c; }
inline Words bitAnd(Words a, Words b) { return a & b; }
inline Words bitOr(Words a, Words b) { return a | b; }
inline Words bitXor(Words a, Words b) { return a ^ b; }
inline Words shiftLeft(Words a, Words by) { return by < 32 ? a << (by & 31) : 0; }
inline Words shiftRightUnsigned(Words a, Words by) { return by < 32 ? a >> (by & 31) : 0; }
inline Ints shiftRightSigned(Ints a, Words by) { return a >> as<Ints>(by < 31 ? by : 31); }
inline Ints minimumSigned(Ints a, Ints b) { return a < b ? a : b; }
inline Ints maximumSigned(Ints a, Ints b) { return a > b ? a : b; }
inline Words minimumUnsigned(Words a, Words b) { return a < b ? a : b; }
inline Words maximumUnsigned(Words a, Words b) { return a > b ? a : b; }
// clang-format on

inline WordPairs wideUnsigned(Words a, Words b)
{
    return wideOf(evenProducts(as<Longs>(a), as<Longs>(b)),
                  evenProducts(as<Longs>(a) >> 32, as<Longs>(b) >> 32));
}

inline WordPairs wideSigned(Words a, Words b)
{
    const WordPairs product = wideUnsigned(a, b);
    return {product.low,
            product.high - (as<Words>(as<Ints>(a) >> 31) & b) - (as<Words>(as<Ints>(b) >> 31) & a)};
}

inline Words highUnsigned(Words a, Words b)
{
    return wideUnsigned(a, b).high;
}

inline Words highSigned(Words a, Words b)
{
    return wideSigned(a, b).high;
}

inline WordPairs add64(WordPairs a, WordPairs b)
{
    const Words low = a.low + b.low;
    return {low, a.high + b.high - as<Words>(low < a.low)};
}

inline WordPairs subtract64(WordPairs a, WordPairs b)
{
    return {a.low - b.low, a.high - b.high + as<Words>(a.low < b.low)};
}

inline WordPairs multiply64(WordPairs a, WordPairs b)
{
    const WordPairs product = wideUnsigned(a.low, b.low);
    return {product.low, product.high + a.low * b.high + a.high * b.low};
}

inline WordPairs shiftLeft64(WordPairs a, Words by)
{
    return {shiftLeft(a.low, by),
            shiftLeft(a.high, by) | shiftRightUnsigned(a.low, 32 - by) | shiftLeft(a.low, by - 32)};
}

inline WordPairs shiftRightUnsigned64(WordPairs a, Words by)
{
    return {shiftRightUnsigned(a.low, by) | shiftLeft(a.high, 32 - by) | shiftRightUnsigned(a.high, by - 32),
            shiftRightUnsigned(a.high, by)};
}

inline WordPairs shiftRightSigned64(WordPairs a, Words by)
{
    const Words signs = as<Words>(as<Ints>(a.high) >> 31);
    const WordPairs magnitude = shiftRightUnsigned64({a.low ^ signs, a.high ^ signs}, by);
    return {magnitude.low ^ signs, magnitude.high ^ signs};
}

inline WordPairs multiplyAdd64(WordPairs a, WordPairs b, WordPairs c)
{
    return add64(multiply64(a, b), c);
}

inline Words absolute(Ints a)
{
    return a < 0 ? -as<Words>(a) : as<Words>(a);
}

inline Ints isHardDivision(Words /*result*/, Ints a, Ints b)
{
    return (a < 0) | (b <= 0);
}

/// For numbers below 2³¹, which a double holds so exactly that rounding never reaches the next whole one.
inline Words quotient(Words a, Words b)
{
    using Row64 = DoubleWidth<double>::DataType;
    const Ints dividend = as<Ints>(a & 0x7fffffff);
    const Ints divisor = maximumSigned(as<Ints>(b), Ints{} + 1);
    return as<Words>(__builtin_convertvector(
        __builtin_convertvector(dividend, Row64) / __builtin_convertvector(divisor, Row64), Ints));
}

inline Words remainder(Words a, Words b)
{
    return a - quotient(a, b) * b;
}

inline Ints isNaN(Floats a)
{
    return a != a; // NOLINT(misc-redundant-expression)
}

/// The GPU has a single f32 NaN.
inline Words canonical(Floats a)
{
    return a == a ? as<Words>(a) : 0x7fffffff; // NOLINT(misc-redundant-expression)
}

// clang-format off
inline Words addFloat(Floats a, Floats b) { return canonical(a + b); }
inline Words subtractFloat(Floats a, Floats b) { return canonical(a - b); }
inline Words multiplyFloat(Floats a, Floats b) { return canonical(a * b); }
inline Words multiplyAddFloat(Floats a, Floats b, Floats c) { return canonical(fused(a, b, c)); }
inline Words divideFloat(Floats a, Floats b) { return canonical(a / b); }
inline Words negateFloat(Words a) { return a ^ 1U << 31; }
inline Words absoluteFloat(Words a) { return a & 0x7fffffff; }
inline Words reciprocalFloat(Floats a) { return canonical(1 / a); }
inline Words rootFloat(Floats a) { return canonical(squareRoots(a)); }
inline Floats saturateFloat(Floats a) { return a > 0 ? (a < 1 ? a : 1) : 0; }
// clang-format on

inline Words flush(Words a)
{
    return absoluteFloat(a) < 0x00800000 ? a & 1U << 31 : a;
}

/// Up to the least normal number, to which a subnormal one may have been rounded.
inline Ints isTiny(Words a)
{
    return absoluteFloat(a) - 1 < 0x00800000;
}

/// Without tiny numbers and NaNs, it makes no difference whether an instruction has `.ftz`.
inline Ints isHardFloat(Words result, Words a, Words b, Words c)
{
    return isNaN(as<Floats>(result)) | isTiny(result) | isTiny(a) | isTiny(b) | isTiny(c);
}

/// Which NaN comes out of f64 arithmetic differs between the host and the GPU.
inline Ints isHardDouble(WordPairs result)
{
    constexpr std::uint32_t exponent = 0x7ff00000;
    return (result.high & exponent) == exponent;
}

/// A NaN loses to a number, and -0 is less than +0.
inline Words minimumFloat(Floats a, Floats b)
{
    return canonical(a == b ? as<Floats>(as<Words>(a) | as<Words>(b)) : ((b < a) | isNaN(a)) != 0 ? b : a);
}

inline Words maximumFloat(Floats a, Floats b)
{
    return canonical(a == b ? as<Floats>(as<Words>(a) & as<Words>(b)) : ((b > a) | isNaN(a)) != 0 ? b : a);
}

// clang-format off
inline WordPairs addDouble(DoublePairs a, DoublePairs b) { return wideOf(a.even + b.even, a.odd + b.odd); }
inline WordPairs subtractDouble(DoublePairs a, DoublePairs b) { return wideOf(a.even - b.even, a.odd - b.odd); }
inline WordPairs multiplyDouble(DoublePairs a, DoublePairs b) { return wideOf(a.even * b.even, a.odd * b.odd); }
inline WordPairs divideDouble(DoublePairs a, DoublePairs b) { return wideOf(a.even / b.even, a.odd / b.odd); }
inline WordPairs rootDouble(DoublePairs a) { return wideOf(squareRoots(a.even), squareRoots(a.odd)); }
inline WordPairs negateDouble(WordPairs a) { return {a.low, negateFloat(a.high)}; }
inline WordPairs absoluteDouble(WordPairs a) { return {a.low, absoluteFloat(a.high)}; }

inline Ints equal(Words a, Words b) { return a == b; }
inline Ints lessSigned(Ints a, Ints b) { return a < b; }
inline Ints lessUnsigned(Words a, Words b) { return a < b; }
inline Ints equal64(WordPairs a, WordPairs b) { return (a.low == b.low) & (a.high == b.high); }
inline Ints equalFloat(Floats a, Floats b) { return a == b; }
inline Ints lessFloat(Floats a, Floats b) { return a < b; }
inline Ints lessOrEqualFloat(Floats a, Floats b) { return a <= b; }
// clang-format on

inline WordPairs multiplyAddDouble(DoublePairs a, DoublePairs b, DoublePairs c)
{
    return wideOf(fused(a.even, b.even, c.even), fused(a.odd, b.odd, c.odd));
}

inline Ints lessSigned64(WordPairs a, WordPairs b)
{
    return (as<Ints>(a.high) < as<Ints>(b.high)) | ((a.high == b.high) & (a.low < b.low));
}

inline Ints lessUnsigned64(WordPairs a, WordPairs b)
{
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

inline Ints lessDouble(DoublePairs a, DoublePairs b)
{
    return as<Ints>(wideOf(as<Longs>(a.even < b.even), as<Longs>(a.odd < b.odd)).low);
}

inline Ints lessOrEqualDouble(DoublePairs a, DoublePairs b)
{
    return as<Ints>(wideOf(as<Longs>(a.even <= b.even), as<Longs>(a.odd <= b.odd)).low);
}
