// The video instructions, behind `__vsadu4` and its kin. They work on a word, on its halves or on its bytes.

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"
#include "core/sim/ops/Relation.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;

enum VideoOperation : Word {
    Add,
    Subtract,
    Distance,
    Minimum,
    Maximum,
    Average,
    Compare,
    ShiftLeft,
    ShiftRight
};
constexpr std::array<std::string_view, 9> opcodes{"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                                  "vavrg", "vset", "vshl",     "vshr"};

/// What is done with the results and the third operand.
enum Sequel : Word { Pack, Sum, Least, Greatest };

struct VideoMode
{
    VideoOperation operation : 4;
    Sequel sequel : 2;
    Word relation : 4;
    ShiftMode excess : 1;
    Word isResultSigned : 1;
    Word isASigned : 1;
    Word isBSigned : 1;
    Word saturates : 1;
    Word width : 17; ///< Of each part.
};

std::int64_t combine(VideoMode mode, std::int64_t a, std::int64_t b)
{
    switch (mode.operation) {
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Distance:
        return std::abs(a - b);
    case Minimum:
        return std::min(a, b);
    case Maximum:
        return std::max(a, b);
    case Average:
        return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Compare:
        return (outcomeOf(a, b) & mode.relation) != 0 ? 1 : 0;
    case ShiftLeft:
        return a << limited(mode.excess, b);
    default:
        return a >> limited(mode.excess, b);
    }
}

Word video(VideoMode mode, Word a, Word b, Word c)
{
    std::int64_t result = mode.sequel == Pack ? 0 : extended(c, 32, mode.isResultSigned);
    for (unsigned shift = 0; shift < 32; shift += mode.width) {
        std::int64_t part = combine(mode, extended(a >> shift, mode.width, mode.isASigned),
                                    extended(b >> shift, mode.width, mode.isBSigned));
        if (mode.saturates) {
            part = clampedTo(mode.width, mode.isResultSigned, part);
        }
        if (mode.sequel == Pack) {
            result |= extended(part, mode.width, false) << shift;
        } else if (mode.sequel == Sum) {
            result += static_cast<Word>(part);
        } else {
            result = mode.sequel == Least ? std::min(result, part) : std::max(result, part);
        }
    }
    return result;
}

/// Takes the types, and what only some operations have.
bool takeDetails(Decoder &decoder, VideoMode &mode)
{
    const auto resultType = mode.operation == Compare ? DataType::U32 : decoder.takeType();
    const auto aType = decoder.takeType();
    const auto bType = decoder.takeType();
    const auto relation = mode.operation == Compare ? takeRelation(decoder) : 0;
    const auto excess = mode.operation >= ShiftLeft ? decoder.takeOneOf({"wrap", "clamp"}) : 0;
    mode.isResultSigned = resultType == DataType::S32;
    mode.isASigned = aType == DataType::S32;
    mode.isBSigned = bType == DataType::S32;
    mode.relation = relation.value_or(0);
    mode.excess = static_cast<ShiftMode>(excess.value_or(0));
    const auto isWord = [](std::optional<DataType> type) {
        return type == DataType::U32 || type == DataType::S32;
    };
    return relation && excess && std::ranges::all_of(std::array{resultType, aType, bType}, isWord);
}

} // namespace

bool decodeVideo(Decoder &decoder)
{
    std::string_view opcode = decoder.opcode();
    VideoMode mode{.width = 32};
    if (opcode.ends_with('2') || opcode.ends_with('4')) {
        mode.width = 32 / (opcode.back() - '0');
        opcode.remove_suffix(1);
    }
    const auto *found = std::ranges::find(opcodes, opcode);
    if (found == opcodes.end()) {
        return false;
    }
    mode.operation = static_cast<VideoOperation>(found - opcodes.begin());
    mode.saturates = mode.width < 32 && decoder.take("sat");
    if (const auto sequel = decoder.takeOneOf({"add", "min", "max"})) {
        mode.sequel = static_cast<Sequel>(Sum + *sequel);
    }
    constexpr std::array types{DataType::B32, DataType::B32, DataType::B32, DataType::B32};
    const bool hasThirdSource = mode.width < 32 || mode.sequel != Pack;
    return takeDetails(decoder, mode)
           && emitWithOperands(decoder, perLane<video>, std::span(types).first(hasThirdSource ? 4 : 3),
                               std::bit_cast<Word>(mode));
}

} // namespace warpglass::sim
