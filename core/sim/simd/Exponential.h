#pragma once

// The two instructions of `expf` that the host's vectors lack. See Prelude.h for how this is included.

/// The product is exact as a double, and Knuth's TwoSum gives what its sum with `c` loses. So it is known
/// on which side of the nearest float the true result lies.
inline Words multiplyAddDown(Floats a, Floats b, Floats c)
{
    using Row64 = DoubleWidth<double>::DataType;
    const Floats nearest = fused(a, b, c);
    const Row64 product = __builtin_convertvector(a, Row64) * __builtin_convertvector(b, Row64);
    const Row64 addend = __builtin_convertvector(c, Row64);
    const Row64 sum = product + addend;
    const Row64 addendInSum = sum - product;
    const Row64 lost = (product - (sum - addendInSum)) + (addend - addendInSum);
    const Row64 excess = (sum - __builtin_convertvector(nearest, Row64)) + lost;
    // As a float the excess may vanish, but it keeps its sign. An exact result leaves +0.
    const Ints isAbove = as<Ints>(__builtin_convertvector(excess, Floats)) >> 31;
    const Ints stepDown = as<Ints>(nearest) < 0 ? 1 : Ints{} - 1;
    return as<Words>(nearest) + as<Words>(isAbove & stepDown);
}

/// Near zero and near infinity a step is not that simple.
inline Ints isHardToRoundDown(Words result)
{
    return absoluteFloat(result) - 0x01000000 >= 0x7e000000;
}

inline Ints isHardPowerOfTwo(Words /*result*/, Words a)
{
    return ~(as<Floats>(absoluteFloat(a)) < 126) | isTiny(a);
}

/// As special::powerOfTwo().
inline Words powerOfTwo(Floats a)
{
    constexpr int fractionBits = 23;
    constexpr int fractionMask = (1 << fractionBits) - 1;
    const Ints magnitude = truncateToSigned(as<Floats>(absoluteFloat(as<Words>(a))) * 0x1p23F);
    const Ints fixed = a < 0 ? ((magnitude & fractionMask) == 0 ? -magnitude : ~magnitude) : magnitude;
    Words significands{};
    for (unsigned lane = 0; lane < width; ++lane) {
        significands[lane] = special::interpolate(powerOfTwoTable, fixed[lane] & fractionMask)
                             >> (special::resultBits - fractionBits);
    }
    return significands + (as<Words>(fixed >> fractionBits) + 126) * (1U << fractionBits);
}
