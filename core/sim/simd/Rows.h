#pragma once

// Makes handlers of the functions in Arithmetic.h. See Prelude.h for how this is included.

/// The rows of an op's first four operands. They are looked up once, since any store might change the op.
struct OperandRows
{
    Words *result;
    const Words *first;
    const Words *second;
    const Words *third;
};

inline OperandRows operandsOf(const Context &context, const Op &op)
{
    return {vectorsAt(context, op.operands[0]), vectorsAt(context, op.operands[1]),
            vectorsAt(context, op.operands[2]), vectorsAt(context, op.operands[3])};
}

/// One vector of a row, or of two, that becomes whatever a function takes.
struct VectorOperand
{
    const Words *words;

    operator Words() const { return *words; }
    operator Ints() const { return as<Ints>(*words); }
    operator Floats() const { return as<Floats>(*words); }
    operator WordPairs() const { return {*words, words[vectorsPerRow]}; }
    operator DoublePairs() const { return realsOf(*this); }
};

/// Calls a function with `leading`, and with as many of the sources as it takes.
template <auto function, class... Leading>
[[gnu::always_inline]] inline auto evaluate(const OperandRows &rows, unsigned vector, Leading... leading)
{
    const VectorOperand first{rows.first + vector};
    const VectorOperand second{rows.second + vector};
    if constexpr (requires { function(leading...); }) {
        return function(leading...);
    } else if constexpr (requires { function(leading..., first); }) {
        return function(leading..., first);
    } else if constexpr (requires { function(leading..., first, second); }) {
        return function(leading..., first, second);
    } else {
        return function(leading..., first, second, VectorOperand{rows.third + vector});
    }
}

template <bool masked, class Vector>
[[gnu::always_inline]] inline void put(Words *row, unsigned vector, Vector value, LaneMask lanes)
{
    if constexpr (sizeof(Vector) == sizeof(WordPairs)) {
        put<masked>(row, vector, value.low, lanes);
        put<masked>(row + vectorsPerRow, vector, value.high, lanes);
    } else {
        row[vector] =
            masked ? blend(lanes >> (vector * width), as<Words>(value), row[vector]) : as<Words>(value);
    }
}

template <auto function, bool masked>
[[gnu::always_inline]] inline void computeRow(const OperandRows &rows, LaneMask lanes)
{
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        put<masked>(rows.result, vector, evaluate<function>(rows, vector), lanes);
    }
}

template <auto function>
[[gnu::always_inline]] inline void computeActive(const Context &context, const OperandRows &rows)
{
    if (context.active == allLanes) [[likely]] {
        computeRow<function, false>(rows, allLanes);
    } else {
        computeRow<function, true>(rows, context.active);
    }
}

template <auto function>
[[gnu::flatten]] const Op *compute(Context &context, const Op &op)
{
    computeActive<function>(context, operandsOf(context, op));
    return proceed(context, &op + 1);
}

template <auto condition>
[[gnu::always_inline]] inline LaneMask lanesThatMeet(const OperandRows &rows)
{
    LaneMask lanes = 0;
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        lanes |= lanesWhere(evaluate<condition>(rows, vector)) << (vector * width);
    }
    return lanes;
}

/// Leaves the instruction to the ops that follow if an active lane has a hard case, and else skips them.
/// `isHard` gets the result, and then those operands that it asks for.
template <auto function, auto isHard>
[[gnu::flatten]] const Op *computeIfEasy(Context &context, const Op &op)
{
    const OperandRows rows = operandsOf(context, op);
    const LaneMask active = context.active;
    std::array<decltype(evaluate<function>(rows, 0)), vectorsPerRow> results;
    LaneMask hard = 0;
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        results[vector] = evaluate<function>(rows, vector);
        hard |= lanesWhere(evaluate<isHard>(rows, vector, results[vector])) << (vector * width);
    }
    if ((hard & active) != 0) {
        return &op + 1;
    }
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        put<true>(rows.result, vector, results[vector], active);
    }
    return proceed(context, &op + op.offset);
}

[[gnu::flatten]] inline const Op *select(Context &context, const Op &op)
{
    const OperandRows rows = operandsOf(context, op);
    const LaneMask chosen = context.predicate(op.operands[3]);
    const LaneMask active = context.active;
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        put<true>(rows.result, vector,
                  blend(chosen >> (vector * width), rows.first[vector], rows.second[vector]), active);
    }
    return proceed(context, &op + 1);
}

template <auto condition, bool branches>
[[gnu::flatten]] const Op *compare(Context &context, const Op &op)
{
    const LaneMask holds = lanesThatMeet<condition>(operandsOf(context, op)) ^ op.mode;
    context.setPredicate(op.operands[0], holds);
    const Op *next = &op + 1;
    return branches ? branch(context, *next, holds ^ next->mode) : proceed(context, next);
}

template <auto condition>
constexpr VectorHandlers::Comparison comparison{compare<condition, false>, compare<condition, true>};

template <ShuffleDirection direction>
[[gnu::flatten]] const Op *shuffle(Context &context, const Op &op)
{
    const LaneMask active = context.active;
    const Words *offers = vectorsAt(context, op.operands[First]);
    const Words *distances = vectorsAt(context, op.operands[Second]);
    const Words *shapes = vectorsAt(context, op.operands[Third]);
    Words *values = vectorsAt(context, op.operands[Value]);
    Row copy; // The result may go where the offers are.
    auto *offered = reinterpret_cast<Words *>(copy.data());
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        offered[vector] = blend(active >> (vector * width), offers[vector], Words{});
    }
    LaneMask inRange = 0;
    WARPGLASS_UNROLLED
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        const Ints lanes = as<Ints>(laneNumbers() + vector * width);
        const Ints distance = as<Ints>(distances[vector] % warpSize);
        const Ints segmentBits = as<Ints>((shapes[vector] >> 8) % warpSize);
        const Ints segment = lanes & segmentBits;
        const Ints bound = segment | (as<Ints>(shapes[vector] % warpSize) & ~segmentBits);
        const Ints partner =
            std::array{lanes - distance, lanes + distance, lanes ^ distance,
                       segment | (distance & ~segmentBits)}[static_cast<unsigned>(direction)];
        const Ints found = direction == ShuffleDirection::Up ? partner >= bound : partner <= bound;
        inRange |= lanesWhere(found) << (vector * width);
        put<true>(values, vector, picked(offered, as<Words>(found != 0 ? partner : lanes)), active);
    }
    context.setPredicate(op.operands[Flag], inRange);
    return proceed(context, &op + 1);
}
