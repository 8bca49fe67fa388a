#pragma once

#include "core/formula/FormulaParser.h"
#include "core/formula/Random.h"

#include <functional>
#include <map>

namespace warpglass {

/// Gives the number that a name stands for.
using NameLookup = std::function<Result<FormulaResults>(const std::string &name)>;

/// What may change between two evaluations of a formula. All that it points to must outlive the formula.
struct FormulaInputs
{
    std::map<std::string, const double *> variables;
    Random *random = nullptr; ///< For rand().
};

/// Arithmetic written as in C, in Dialect::Values. It points into its text.
class Formula
{
public:
    /// Names that are no variables are looked up now.
    static Result<Formula> compile(std::string_view text, const NameLookup &lookup,
                                   FormulaInputs inputs = {});

    /// The real reading alone, which is quick.
    WideNumber evaluate() const;

    FormulaResults readings() const;

    /// Whether it depends on the inputs.
    bool varies() const { return m_varies; }

private:
    using Kind = Expression::Kind;
    enum class Reading { Real, InC };

    Formula() = default;
    Result<> bind(Expression &node, const NameLookup &lookup);
    Result<> bindName(Expression &node, const NameLookup &lookup);
    WideNumber valueOf(const Expression &node, Reading reading) const;
    bool dividesBelowZero(const Expression &node) const;
    static void deriveType(Expression &node);
    static void makeReal(Expression &node);
    static std::string spelt(const Expression &node, Reading reading, std::string_view rounding);
    static std::string spellingsOfNames(const Expression &node);

    Expression m_root;
    FormulaInputs m_inputs;
    bool m_varies = false;
};

/// The readings of a number or a formula.
Result<FormulaResults> evaluateReadings(std::string_view text, const NameLookup &lookup);

/// The real value of a number or a formula.
Result<WideNumber> evaluateNumber(std::string_view text, const NameLookup &lookup);

/// The value of `text` where an integer is needed, without its fraction. Fails if C would make another
/// integer of it: `(n + 255) / 256` is taken, and `(n + 255) / 256 * 256` is not.
Result<WideNumber> integerOf(const FormulaResults &readings, std::string_view text);

/// A size or a count: such an integer, from 0 up.
Result<std::uint64_t> evaluateCount(std::string_view text, const NameLookup &lookup);

} // namespace warpglass
