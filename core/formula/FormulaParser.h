#pragma once

#include "core/formula/Operations.h"

#include <vector>

namespace warpglass {

/// The syntax of a formula, or of a part of one. It points into the text that it was parsed from.
struct Expression
{
    enum class Kind {
        Number,
        Name,
        Random,      ///< rand()
        Operation,   ///< Of one operand, or folded over several.
        Conditional, ///< a ? b : c
    };

    Kind kind = Kind::Number;
    std::string_view text; ///< All of it as written, with the brackets around it.
    std::string_view name;
    WideNumber number;
    CType type = CType::Integer; ///< Of a number.
    const Operation *operation = nullptr;
    std::vector<Expression> operands;
};

/// The type of a number that is written as `text`.
CType typeOfLiteral(std::string_view text, const WideNumber &number);

Result<Expression> parseFormula(std::string_view text, Dialect dialect);

} // namespace warpglass
