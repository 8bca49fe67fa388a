#pragma once

#include "core/formula/WideNumber.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::compile {

/// The value of a constant expression.
struct Number
{
    enum class Kind { Boolean, Integer, Floating };

    WideNumber value;
    Kind kind = Kind::Integer;
};

struct Term;
using TermPtr = std::shared_ptr<const Term>;

/// A value in the host code, with how it was worked out.
struct Term
{
    enum class Form {
        Opaque, ///< How is not known.
        Literal,
        Variable, ///< What one assignment left in a variable. Its operand is what was assigned.
        Cast,
        Operator,
        Call,
        Conditional,
    };

    Form form = Form::Opaque;
    std::optional<Number> number; ///< Empty unless it is constant.
    Number::Kind kind = Number::Kind::Integer;
    std::string name; ///< Of an operator or a function.
    std::vector<TermPtr> operands;

    /// Where a literal's text lies, which is the same for each use of a macro.
    std::uintptr_t origin = 0;

    std::size_t size = 1; ///< How many terms it is made of.
};

/// Completes `kind` and `size`. A term that would be too large to walk becomes opaque.
TermPtr makeTerm(Term term);

TermPtr opaqueTerm(std::optional<Number> number = {});

/// Whether the two are one value by the way they came about, and not merely equal.
bool isSame(const Term &one, const Term &other);

} // namespace warpglass::compile
