#pragma once

#include "core/formula/Operations.h"

#include <vector>

namespace warpglass {

/// What a formula comes to, read in two ways. They differ only where C would divide integers.
struct FormulaResults
{
    /// A number that is the same in both.
    FormulaResults(WideNumber number = {}, CType typeInC = CType::Double)
        : real(number)
        , inC(number)
        , type(typeInC)
    {}

    WideNumber real; ///< Division keeps its fraction.
    WideNumber inC;  ///< Division of integers drops it, but not inside ceil() and its like.
    CType type;
    std::string spellings; ///< If they differ: a hint that says how to ask for each.
};

/// A formula, or a part of one. It points into the text that it was parsed from.
struct Expression
{
    enum class Kind {
        Number,
        Name,
        Random,      ///< rand()
        Operation,   ///< Of one operand, or folded over several.
        Conditional, ///< a ? b : c
        Subscript,   ///< a[b], in a condition.
        Member,      ///< Its operand's member `name`, after a subscript or an arrow. In a condition.
    };

    Kind kind = Kind::Number;
    std::string_view text; ///< All of it as written, with the brackets around it.
    std::string_view name;
    FormulaResults constant{0, CType::Integer}; ///< Of a number or a name. Its type is the expression's.
    const Operation *operation = nullptr;
    std::vector<Expression> operands;

    // Known once a Formula has looked the names up.
    const double *variable = nullptr;
    bool dividesIntegers = false;
};

/// The type of a number that is written as `text`.
CType typeOfLiteral(std::string_view text, const WideNumber &number);

Result<Expression> parseFormula(std::string_view text, Dialect dialect);

} // namespace warpglass
