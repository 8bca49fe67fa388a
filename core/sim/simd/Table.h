#pragma once

// The handlers of one instruction set. See Prelude.h for how this is included. The set provides:
//
//     blend(lanes, chosen, others)   `chosen` where one of the lowest `width` bits of `lanes` is set
//     lanesWhere(condition)          a bit for each lane of a comparison's result
//     isZero(words)
//     fused(a, b, c)                 a * b + c with one rounding, for Floats and for Doubles
//     evenProducts(a, b)             the 64-bit products of the low words
//     widenedBytes(bytes)            `width` bytes as Words
//     squareRoots(a)                 for Floats and for Doubles
//     picked(row, lanes)             the words of a whole row that `lanes` name
//     loadWhere(lanes, memory)       these two touch no memory for the other lanes
//     storeWhere(lanes, memory, words)

#include "core/sim/simd/Announcing.h"
#include "core/sim/simd/Arithmetic.h"
#include "core/sim/simd/Conversions.h"
#include "core/sim/simd/Exponential.h"
#include "core/sim/simd/Rows.h"
#include "core/sim/simd/Transfers.h"

constexpr VectorHandlers table{
    .copy = compute<same>,
    .select = select,
    .add = compute<add>,
    .subtract = compute<subtract>,
    .multiply = compute<multiply>,
    .multiplyAdd = compute<multiplyAdd>,
    .bitAnd = compute<bitAnd>,
    .bitOr = compute<bitOr>,
    .bitXor = compute<bitXor>,
    .shiftLeft = compute<shiftLeft>,
    .shiftRightSigned = compute<shiftRightSigned>,
    .shiftRightUnsigned = compute<shiftRightUnsigned>,
    .minimumSigned = compute<minimumSigned>,
    .maximumSigned = compute<maximumSigned>,
    .minimumUnsigned = compute<minimumUnsigned>,
    .maximumUnsigned = compute<maximumUnsigned>,
    .highSigned = compute<highSigned>,
    .highUnsigned = compute<highUnsigned>,
    .wideSigned = compute<wideSigned>,
    .wideUnsigned = compute<wideUnsigned>,
    .add64 = compute<add64>,
    .subtract64 = compute<subtract64>,
    .multiply64 = compute<multiply64>,
    .shiftLeft64 = compute<shiftLeft64>,
    .shiftRightSigned64 = compute<shiftRightSigned64>,
    .shiftRightUnsigned64 = compute<shiftRightUnsigned64>,
    .multiplyAdd64 = compute<multiplyAdd64>,
    .absolute = compute<absolute>,
    .addFloat = compute<addFloat>,
    .subtractFloat = compute<subtractFloat>,
    .multiplyFloat = compute<multiplyFloat>,
    .multiplyAddFloat = compute<multiplyAddFloat>,
    .divideFloat = compute<divideFloat>,
    .minimumFloat = compute<minimumFloat>,
    .maximumFloat = compute<maximumFloat>,
    .floatOfSigned = compute<floatOfSigned>,
    .floatOfUnsigned = compute<floatOfUnsigned>,
    .truncateToSigned = compute<truncateToSigned>,
    .reciprocalFloat = compute<reciprocalFloat>,
    .rootFloat = compute<rootFloat>,
    .saturateFloat = compute<saturateFloat>,
    .flush = compute<flush>,
    .doubleOfSigned = compute<doubleOfSigned>,
    .doubleOfUnsigned = compute<doubleOfUnsigned>,
    .addDouble = computeIfEasy<addDouble, isHardDouble>,
    .subtractDouble = computeIfEasy<subtractDouble, isHardDouble>,
    .multiplyDouble = computeIfEasy<multiplyDouble, isHardDouble>,
    .multiplyAddDouble = computeIfEasy<multiplyAddDouble, isHardDouble>,
    .divideDouble = computeIfEasy<divideDouble, isHardDouble>,
    .quotient = computeIfEasy<quotient, isHardDivision>,
    .remainder = computeIfEasy<remainder, isHardDivision>,
    .doubleOfFloat = computeIfEasy<doubleOfFloat, isHardDouble>,
    .floatOfDouble = computeIfEasy<floatOfDouble, isHardFloat>,
    .negateFloat = computeIfEasy<negateFloat, isHardFloat>,
    .absoluteFloat = computeIfEasy<absoluteFloat, isHardFloat>,
    .addFlushed = computeIfEasy<addFloat, isHardFloat>,
    .subtractFlushed = computeIfEasy<subtractFloat, isHardFloat>,
    .multiplyFlushed = computeIfEasy<multiplyFloat, isHardFloat>,
    .multiplyAddFlushed = computeIfEasy<multiplyAddFloat, isHardFloat>,
    .minimumFlushed = computeIfEasy<minimumFloat, isHardFloat>,
    .maximumFlushed = computeIfEasy<maximumFloat, isHardFloat>,
    .rootDouble = computeIfEasy<rootDouble, isHardDouble>,
    .negateDouble = computeIfEasy<negateDouble, isHardDouble>,
    .absoluteDouble = computeIfEasy<absoluteDouble, isHardDouble>,
    .roundToNearest = computeIfEasy<roundToNearest, isHardFloat>,
    .roundDown = computeIfEasy<roundDown, isHardFloat>,
    .roundUp = computeIfEasy<roundUp, isHardFloat>,
    .roundToZero = computeIfEasy<roundToZero, isHardFloat>,
    .floatOfWide = computeIfEasy<floatOfUnsigned, isHardForFloat>,
    .doubleOfWide = computeIfEasy<doubleOfUnsigned, isHardForDouble>,
    .truncateBelow = computeIfEasy<truncateToSigned, isHardToTruncate>,
    .floatOfHalf = computeIfEasy<floatOfHalf, isHardHalf>,
    .halfOfFloat = computeIfEasy<halfOfFloat, isHardForHalf>,
    .multiplyAddDown = computeIfEasy<multiplyAddDown, isHardToRoundDown>,
    .powerOfTwo = computeIfEasy<powerOfTwo, isHardPowerOfTwo>,
    .equal = comparison<equal>,
    .lessSigned = comparison<lessSigned>,
    .lessUnsigned = comparison<lessUnsigned>,
    .equal64 = comparison<equal64>,
    .lessSigned64 = comparison<lessSigned64>,
    .lessUnsigned64 = comparison<lessUnsigned64>,
    .equalFloat = comparison<equalFloat>,
    .lessFloat = comparison<lessFloat>,
    .lessOrEqualFloat = comparison<lessOrEqualFloat>,
    .lessDouble = comparison<lessDouble>,
    .lessOrEqualDouble = comparison<lessOrEqualDouble>,
    .shuffles = {shuffle<ShuffleDirection::Up>, shuffle<ShuffleDirection::Down>,
                 shuffle<ShuffleDirection::Butterfly>, shuffle<ShuffleDirection::Indexed>},
    .announcements = {AccessAnnouncer<Addressing::Shared>::run, AccessAnnouncer<Addressing::Pointer>::run,
                      AccessAnnouncer<Addressing::Indexed>::run},
    .additions = {VectorTransfer<AccessKind::Atomic, Addressing::Shared, 4>::run,
                  VectorTransfer<AccessKind::Atomic, Addressing::Pointer, 4>::run,
                  VectorTransfer<AccessKind::Atomic, Addressing::Indexed, 4>::run},
    .loads = transfers<AccessKind::Read>,
    .stores = transfers<AccessKind::Write>,
};
