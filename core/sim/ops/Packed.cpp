// Small integers side by side in a word: 16-bit pairs, dot products, and packing.

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;

enum class PairOperation : std::uint16_t { Add, Minimum, Maximum };

struct PairMode
{
    PairOperation operation;
    bool isSigned;
    bool rectifies;
};

Word combinePairs(PairMode mode, Word a, Word b)
{
    Word result = 0;
    for (const unsigned shift : {0, 16}) {
        const std::int64_t left = extended(a >> shift, 16, mode.isSigned);
        const std::int64_t right = extended(b >> shift, 16, mode.isSigned);
        const std::int64_t chosen =
            mode.operation == PairOperation::Minimum ? std::min(left, right) : std::max(left, right);
        const std::int64_t value = mode.operation == PairOperation::Add ? left + right : chosen;
        result |= (mode.rectifies && value < 0 ? 0 : value & 0xffff) << shift;
    }
    return result;
}

struct DotMode
{
    std::uint8_t terms;
    std::uint8_t firstByte; ///< Of b, whose elements are always bytes.
    bool isASigned;
    bool isBSigned;
};

Word addDotProduct(DotMode mode, Word a, Word b, Word sum)
{
    const unsigned width = 32 / mode.terms;
    for (unsigned term = 0; term < mode.terms; ++term) {
        sum += extended(a >> width * term, width, mode.isASigned)
               * extended(b >> 8 * (mode.firstByte + term), 8, mode.isBSigned);
    }
    return sum;
}

struct PackMode
{
    std::uint16_t width;
    std::uint16_t isSigned;
};

/// Pushes two saturated values into `rest` from below.
Word pack(PackMode mode, std::int32_t a, std::int32_t b, Word rest)
{
    for (const std::int32_t value : {a, b}) {
        rest = rest << mode.width | extended(clampedTo(mode.width, mode.isSigned, value), mode.width, false);
    }
    return rest;
}

bool decodePairs(Decoder &decoder, PairOperation operation)
{
    const auto sign = decoder.takeOneOf({"u16x2", "s16x2"});
    const bool rectifies = sign == 1 && operation != PairOperation::Add && decoder.take("relu");
    return sign && emitPerLane<combinePairs>(decoder, PairMode{operation, sign == 1, rectifies});
}

bool decodeDotProduct(Decoder &decoder, std::uint8_t terms)
{
    const auto half = terms == 2 ? decoder.takeOneOf({"lo", "hi"}) : 0;
    const auto aType = decoder.takeType();
    const auto bType = decoder.takeType();
    const auto isWord = [](auto type) { return type == DataType::U32 || type == DataType::S32; };
    return half && isWord(aType) && isWord(bType)
           && emitPerLane<addDotProduct>(decoder, DotMode{terms, static_cast<std::uint8_t>(2 * *half),
                                                          aType == DataType::S32, bType == DataType::S32});
}

bool decodePack(Decoder &decoder)
{
    const auto choice = decoder.takeOneOf({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
    if (!choice || !decoder.take("sat") || !decoder.take("s32")) {
        return false;
    }
    const PackMode mode{static_cast<std::uint16_t>(2 << *choice / 2),
                        static_cast<std::uint16_t>(*choice % 2)};
    if (mode.width == 16) {
        return emitWithOperands(decoder, perLane<pack>,
                                std::array{DataType::U32, DataType::S32, DataType::S32},
                                std::bit_cast<Word>(mode));
    }
    return decoder.take("b32") && emitPerLane<pack>(decoder, mode);
}

} // namespace

bool decodePacked(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    return (opcode == "add" && decodePairs(decoder, PairOperation::Add))
           || (opcode == "min" && decodePairs(decoder, PairOperation::Minimum))
           || (opcode == "max" && decodePairs(decoder, PairOperation::Maximum))
           || (opcode == "dp4a" && decodeDotProduct(decoder, 4))
           || (opcode == "dp2a" && decodeDotProduct(decoder, 2))
           || (opcode == "cvt" && decoder.take("pack") && decodePack(decoder));
}

} // namespace warpglass::sim
