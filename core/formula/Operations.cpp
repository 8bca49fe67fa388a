#include "core/formula/Operations.h"

#include "core/base/Containers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace warpglass {
namespace {

using Operand = const WideNumber &;
using enum CType;
using enum Operation::Arity;

WideNumber truth(bool holds)
{
    return holds ? 1 : 0;
}

WideNumber power(Operand base, Operand exponent)
{
    return base.pow(exponent);
}

/// With C's precedence. Those of two letters come first, so that `<=` is not taken for `<`.
constexpr auto commonOperators = std::to_array<Operation>({
    {"||", [](Operand a, Operand b) { return truth(a != 0 || b != 0); }, Integer, 1},
    {"&&", [](Operand a, Operand b) { return truth(a != 0 && b != 0); }, Integer, 2},
    {"==", [](Operand a, Operand b) { return truth(a == b); }, Integer, 3},
    {"!=", [](Operand a, Operand b) { return truth(a != b); }, Integer, 3},
    {"<=", [](Operand a, Operand b) { return truth(a <= b); }, Integer, 4},
    {">=", [](Operand a, Operand b) { return truth(a >= b); }, Integer, 4},
    {"<", [](Operand a, Operand b) { return truth(a < b); }, Integer, 4},
    {">", [](Operand a, Operand b) { return truth(a > b); }, Integer, 4},
    {"+", [](Operand a, Operand b) { return a + b; }, {}, 6},
    {"-", [](Operand a, Operand b) { return a - b; }, {}, 6},
    {"*", [](Operand a, Operand b) { return a * b; }, {}, 7},
    {"/", [](Operand a, Operand b) { return a / b; }, {}, 7},
    {"%", [](Operand a, Operand b) { return a % b; }, {}, 7},
});

constexpr auto valueOperators = std::to_array<Operation>({
    {"<<", [](Operand a, Operand b) { return a * power(2, b.trunc()); }, {}, 5},
    {">>", [](Operand a, Operand b) { return (a / power(2, b.trunc())).floor(); }, Integer, 5},
    {"^", power, {}, signPrecedence + 1},
});

constexpr Operation negation{"-", [](Operand a, Operand) { return -a; }, {}, signPrecedence, One};
constexpr Operation logicalNot{"!", [](Operand a, Operand) { return truth(a == 0); }, Integer, signPrecedence,
                               One};

const Operation *firstAt(std::string_view text, std::span<const Operation> operations)
{
    const auto found = std::ranges::find_if(
        operations, [text](const Operation &each) { return text.starts_with(each.name); });
    return found == operations.end() ? nullptr : &*found;
}

template <WideNumber (WideNumber::*Round)() const>
constexpr Operation rounding(std::string_view name)
{
    return {name, [](Operand a, Operand) { return (a.*Round)(); }, WholeDouble, 0, One};
}

template <double (*Function)(double)>
constexpr Operation real(std::string_view name)
{
    return {name, [](Operand a, Operand) { return WideNumber(Function(a.toDouble())); }, Double, 0, One};
}

constexpr auto functions = std::to_array<Operation>({
    rounding<&WideNumber::ceil>("ceil"),
    rounding<&WideNumber::floor>("floor"),
    rounding<&WideNumber::round>("round"),
    rounding<&WideNumber::trunc>("trunc"),
    {"abs", [](Operand a, Operand) { return std::signbit(a.toDouble()) ? -a : a; }, {}, 0, One},
    {"sign", [](Operand a, Operand) { return truth(a > 0) - truth(a < 0); }, Integer, 0, One},
    {"min", [](Operand a, Operand b) { return std::min(a, b); }, {}, 0, OneOrMore},
    {"max", [](Operand a, Operand b) { return std::max(a, b); }, {}, 0, OneOrMore},
    {"pow", power, Double},
    {"atan2", [](Operand a, Operand b) { return WideNumber(std::atan2(a.toDouble(), b.toDouble())); },
     Double},
    real<std::sqrt>("sqrt"),
    real<std::exp>("exp"),
    real<std::log>("log"),
    real<std::log2>("log2"),
    real<std::log10>("log10"),
    real<std::sin>("sin"),
    real<std::cos>("cos"),
    real<std::tan>("tan"),
    real<std::asin>("asin"),
    real<std::acos>("acos"),
    real<std::atan>("atan"),
    real<std::sinh>("sinh"),
    real<std::cosh>("cosh"),
    real<std::tanh>("tanh"),
    real<std::asinh>("asinh"),
    real<std::acosh>("acosh"),
    real<std::atanh>("atanh"),
});

} // namespace

const Operation *operatorAt(std::string_view text, Dialect dialect)
{
    const Operation *own = dialect == Dialect::Values ? firstAt(text, valueOperators) : nullptr;
    return own ? own : firstAt(text, commonOperators);
}

const Operation *prefixAt(std::string_view text, Dialect dialect)
{
    const bool isNot = dialect == Dialect::Conditions && text.starts_with('!');
    return isNot ? &logicalNot : firstAt(text, {&negation, 1});
}

const Operation *functionNamed(std::string_view name)
{
    return findBy(functions, name, &Operation::name);
}

} // namespace warpglass
