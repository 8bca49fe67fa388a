// What the lanes of a warp do together: shuffles, votes, matches and reductions.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"

namespace warpglass::sim {
namespace {

/// Those that the lane names, and that have not finished.
LaneMask partnersOf(const Context &context, const Op &op, unsigned lane)
{
    return (context.row(op.operands[Members])[lane] & context.active) | laneBit(lane);
}

/// Results are collected first, because the destination may be one of the sources.
const Op *deliver(const Context &context, const Op &op, const Row &values, LaneMask flags)
{
    copyLanes(values, context.row(op.operands[Value]), context.active);
    context.setPredicate(op.operands[Flag], flags);
    return &op + 1;
}

/// A lane that takes no part offers 0.
template <ShuffleDirection direction>
const Op *shuffle(Context &context, const Op &op)
{
    const Row &offered = context.row(op.operands[First]);
    const Row &distances = context.row(op.operands[Second]);
    const Row &shapes = context.row(op.operands[Third]);
    Row values;
    LaneMask inRange = 0;
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        const auto partner = shufflePartner(direction, lane, distances[lane], shapes[lane]);
        const unsigned giver = partner.value_or(lane);
        values[lane] = (context.active & laneBit(giver)) != 0 ? offered[giver] : 0;
        inRange |= partner ? laneBit(lane) : 0;
    }
    return deliver(context, op, values, inRange);
}

enum Vote : std::uint8_t { All, Any, Uniform, Ballot };

const Op *vote(Context &context, const Op &op)
{
    const Row &members = context.row(op.operands[Members]);
    Row ballots{};
    LaneMask flags = 0;
    for (LaneMask rest = context.active; rest != 0;) {
        const LaneMask partners = partnersOf(context, op, firstLane(rest));
        const LaneMask ayes = context.predicate(op.operands[Condition]) & partners;
        const bool holds = op.mode == Any ? ayes != 0 : ayes == partners || (op.mode == Uniform && ayes == 0);
        const LaneMask party = lanesLikeFirst(members, rest) & partners;
        fillLanes(ballots, ayes, party);
        flags |= holds ? party : 0;
        rest &= ~party;
    }
    return deliver(context, op, ballots, flags);
}

const Op *match(Context &context, const Op &op)
{
    const Row &low = context.row(op.operands[First]);
    const Row &high = context.row(op.operands[Second]);
    Row matches{};
    LaneMask unanimous = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        const LaneMask partners = partnersOf(context, op, lane);
        LaneMask alike = 0;
        for (const unsigned other : LanesOf(partners)) {
            alike |= low[other] == low[lane] && high[other] == high[lane] ? laneBit(other) : 0;
        }
        matches[lane] = op.mode == Any || alike == partners ? alike : 0;
        unanimous |= alike == partners ? laneBit(lane) : 0;
    }
    return deliver(context, op, matches, unanimous);
}

enum WarpReduction : std::uint8_t { Add, Minimum, Maximum, And, Or, Xor, SignedOperands = 8 };

std::uint32_t combine(std::uint32_t mode, std::uint32_t a, std::uint32_t b)
{
    const std::uint32_t flip = (mode & SignedOperands) != 0 ? 1U << 31 : 0;
    const bool less = (a ^ flip) < (b ^ flip);
    return std::array{a + b, less ? a : b, less ? b : a, a & b, a | b, a ^ b}[mode & ~SignedOperands];
}

const Op *reduce(Context &context, const Op &op)
{
    const Row &offered = context.row(op.operands[First]);
    Row totals{};
    LaneMask summed = 0;
    std::uint32_t total = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        if (const LaneMask partners = partnersOf(context, op, lane); partners != summed) {
            summed = partners;
            total = offered[lane];
            for (const unsigned other : LanesOf(partners & ~laneBit(lane))) {
                total = combine(op.mode, total, offered[other]);
            }
        }
        totals[lane] = total;
    }
    return deliver(context, op, totals, 0);
}

const Op *elect(Context &context, const Op &op)
{
    Row leaders{};
    LaneMask elected = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        leaders[lane] = firstLane(partnersOf(context, op, lane));
        elected |= laneBit(leaders[lane]);
    }
    return deliver(context, op, leaders, elected);
}

const Op *exchangeNothing(Context & /*context*/, const Op &op)
{
    return &op + 1;
}

const Op *activeMask(Context &context, const Op &op)
{
    fillLanes(context.row(op.operands[0]), context.active, context.active);
    return &op + 1;
}

/// The mask is always the last operand. Results that the instruction does not have go to scratch rows.
bool emitCollective(Decoder &decoder, Op op)
{
    op.operands[Members] = decoder.source(decoder.operandCount() - 1, DataType::B32);
    for (const CollectiveSlot result : {Value, Flag}) {
        op.operands[result] = op.operands[result] == Slot::Zero ? decoder.scratch() : op.operands[result];
    }
    return decoder.take("sync") && decoder.emit(meetLanes, op.operands, AnyInstruction) && decoder.emit(op);
}

/// Takes `d` or `d|p`.
Op withResults(Decoder &decoder, Handler handler, std::uint32_t mode)
{
    const auto results = decoder.items(0);
    Op op{.run = handler, .mode = mode};
    op.operands[Value] = decoder.destination(results[0], DataType::B32);
    if (results.size() > 1) {
        op.operands[Flag] = decoder.destination(results[1], DataType::Pred);
    }
    return op;
}

bool decodeShuffle(Decoder &decoder)
{
    using enum ShuffleDirection;
    const VectorHandlers *table = decoder.routine().vectorHandlers();
    const std::array<Handler, 4> handlers =
        table ? table->shuffles
              : std::array{shuffle<Up>, shuffle<Down>, shuffle<Butterfly>, shuffle<Indexed>};
    const auto direction = decoder.takeOneOf({"up", "down", "bfly", "idx"});
    if (!direction || !decoder.take("b32")) {
        return false;
    }
    Op op = withResults(decoder, handlers[*direction], 0);
    op.operands[First] = decoder.source(1, DataType::B32);
    op.operands[Second] = decoder.source(2, DataType::B32);
    op.operands[Third] = decoder.source(3, DataType::B32);
    return emitCollective(decoder, op);
}

bool decodeVote(Decoder &decoder)
{
    const auto kind = decoder.takeOneOf({"all", "any", "uni", "ballot"});
    const DataType type = kind == Ballot ? DataType::B32 : DataType::Pred;
    if (!kind || decoder.takeType() != type) {
        return false;
    }
    Op op{.run = vote, .mode = *kind};
    op.operands[kind == Ballot ? Value : Flag] = decoder.destination(0, type);
    op.operands[Condition] = decoder.source(1, DataType::Pred);
    return emitCollective(decoder, op);
}

bool decodeMatch(Decoder &decoder)
{
    const auto kind = decoder.takeOneOf({"all", "any"});
    const auto type = decoder.takeType();
    if (!kind || (type != DataType::B32 && type != DataType::B64)) {
        return false;
    }
    Op op = withResults(decoder, match, *kind);
    op.operands[First] = decoder.source(1, *type);
    op.operands[Second] = type == DataType::B64 ? rowAfter(op.operands[First]) : Slot::Zero;
    return emitCollective(decoder, op);
}

bool decodeReduce(Decoder &decoder)
{
    const auto reduction = decoder.takeOneOf({"add", "min", "max", "and", "or", "xor"});
    const auto type = decoder.takeOneOf({"s32", "u32", "b32"});
    if (!reduction || !type) {
        return false;
    }
    Op op = withResults(decoder, reduce, *reduction | (type == 0 ? SignedOperands : 0));
    op.operands[First] = decoder.source(1, DataType::B32);
    return emitCollective(decoder, op);
}

} // namespace

bool decodeCollective(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "activemask") {
        return decoder.take("b32") && decoder.emit(activeMask, {decoder.destination(0, DataType::B32)});
    }
    return (opcode == "shfl" && decodeShuffle(decoder)) || (opcode == "vote" && decodeVote(decoder))
           || (opcode == "match" && decodeMatch(decoder)) || (opcode == "redux" && decodeReduce(decoder))
           || (opcode == "elect" && emitCollective(decoder, withResults(decoder, elect, 0)))
           || (opcode == "bar" && decoder.take("warp") && emitCollective(decoder, {exchangeNothing}));
}

} // namespace warpglass::sim
