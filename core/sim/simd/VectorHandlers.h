#pragma once

#include "core/sim/Op.h"

#include <optional>
#include <string_view>

namespace warpglass::sim {

enum class InstructionSet : std::uint8_t { Portable, Neon, Avx2, Avx512 };

/// From the narrowest to the widest.
inline constexpr std::array instructionSets{InstructionSet::Portable, InstructionSet::Neon,
                                            InstructionSet::Avx2, InstructionSet::Avx512};

/// "portable", "neon", "avx2" or "avx512".
std::string_view nameOf(InstructionSet set);
bool isAvailable(InstructionSet set);

/// The widest that this processor has, or a narrower one that WARPGLASS_SIMD names.
InstructionSet chosenInstructionSet();

/// The commonest ops, written for the host's vectors. Operand 0 is the result.
struct VectorHandlers
{
    /// A comparison's result is XORed with Op::mode. The second kind also does the branch on that result
    /// which is the next op.
    struct Comparison
    {
        Handler alone;
        Handler andBranch;
    };

    /// By Addressing, and then by shapeOf().
    using Transfers = std::array<std::array<Handler, 5>, 3>;

    Handler copy, select;
    Handler add, subtract, multiply, multiplyAdd, bitAnd, bitOr, bitXor;
    Handler shiftLeft, shiftRightSigned, shiftRightUnsigned;
    Handler minimumSigned, maximumSigned, minimumUnsigned, maximumUnsigned;
    Handler highSigned, highUnsigned, wideSigned, wideUnsigned;
    Handler add64, subtract64, multiply64, shiftLeft64, shiftRightSigned64, shiftRightUnsigned64,
        multiplyAdd64;
    Handler absolute;
    Handler addFloat, subtractFloat, multiplyFloat, multiplyAddFloat, divideFloat, minimumFloat, maximumFloat;
    Handler floatOfSigned, floatOfUnsigned, truncateToSigned, reciprocalFloat, rootFloat, saturateFloat;
    Handler flush, doubleOfSigned, doubleOfUnsigned;

    // These skip Op::offset ops, unless a lane has a hard case: a NaN, a subnormal, a negative in a division.
    Handler addDouble, subtractDouble, multiplyDouble, multiplyAddDouble, divideDouble;
    Handler quotient, remainder;
    Handler doubleOfFloat, floatOfDouble, negateFloat, absoluteFloat;
    Handler addFlushed, subtractFlushed, multiplyFlushed, multiplyAddFlushed, minimumFlushed, maximumFlushed;
    Handler rootDouble, negateDouble, absoluteDouble, roundToNearest, roundDown, roundUp, roundToZero;
    Handler floatOfWide, doubleOfWide, truncateBelow, floatOfHalf, halfOfFloat;
    Handler multiplyAddDown, powerOfTwo;

    Comparison equal, lessSigned, lessUnsigned, equal64, lessSigned64, lessUnsigned64;
    Comparison equalFloat, lessFloat, lessOrEqualFloat, lessDouble, lessOrEqualDouble;

    std::array<Handler, 4> shuffles;      ///< By ShuffleDirection.
    std::array<Handler, 3> announcements; ///< Of an access to the observers. By Addressing.
    std::array<Handler, 3> additions;     ///< Atomic, of 32-bit integers, with no result. By Addressing.
    Transfers loads, stores;
};

/// Scalars of 1 and 2 bytes, and anything of 4, 8 and 16 bytes that is made of words.
constexpr std::optional<unsigned> shapeOf(unsigned bytes, unsigned elementBytes)
{
    return elementBytes == bytes || elementBytes >= 4 ? std::optional<unsigned>(std::countr_zero(bytes))
                                                      : std::nullopt;
}

/// The set must be available.
const VectorHandlers &vectorHandlers(InstructionSet set);

// Each is defined in a file of its own, which is compiled for that instruction set.
extern const VectorHandlers portableHandlers;
extern const VectorHandlers neonHandlers;
extern const VectorHandlers avx2Handlers;
extern const VectorHandlers avx512Handlers;

} // namespace warpglass::sim
