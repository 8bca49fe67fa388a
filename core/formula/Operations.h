#pragma once

#include "core/formula/WideNumber.h"

/// The operators and functions that formulas have.
namespace warpglass {

/// What C takes a value for, which decides how it divides. Arithmetic has the later of its operands' types.
enum class CType {
    Integer,
    WholeDouble, ///< As of `1e6` and `ceil(x)`. A scalar that holds one is taken for an integer.
    Double,
};

enum class Dialect {
    Values,     ///< For arguments and sizes: functions, shifts, and `^` for powers.
    Conditions, ///< For breakpoints: `!`, subscripts and members.
};

struct Operation
{
    enum class Arity { One, Two, OneOrMore };

    std::string_view name;
    WideNumber (*apply)(const WideNumber &first, const WideNumber &second) = nullptr;
    std::optional<CType> type; ///< Of the result. Empty if it follows the operands.
    int precedence = 0;        ///< Of an operator. Higher ones bind tighter.
    Arity arity = Arity::Two;
};

/// That of a sign: `-a * b` negates `a`, and `-a ^ b` the power.
constexpr int signPrecedence = 8;

/// The binary operator that `text` starts with, or null.
const Operation *operatorAt(std::string_view text, Dialect dialect = Dialect::Values);

/// The `-` or `!` that `text` starts with, or null.
const Operation *prefixAt(std::string_view text, Dialect dialect);

const Operation *functionNamed(std::string_view name);

} // namespace warpglass
