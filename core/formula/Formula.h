#pragma once

#include "core/formula/FormulaParser.h"
#include "core/formula/Random.h"

#include <functional>
#include <map>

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

/// Gives the number that a name stands for.
using NameLookup = std::function<Result<FormulaResults>(const std::string &name)>;

/// What may change between two evaluations of a formula. All that it points to must outlive the formula.
struct FormulaInputs
{
    std::map<std::string, const double *> variables;
    Random *random = nullptr; ///< For rand().
};

/// Arithmetic written as in C, with the operators of a Dialect. It points into its text.
class Formula
{
public:
    /// Names that are no variables are looked up now.
    static Result<Formula> compile(std::string_view text, const NameLookup &lookup, FormulaInputs inputs = {},
                                   Dialect dialect = Dialect::Values);

    /// The real reading alone, which is quick.
    WideNumber evaluate() const;

    FormulaResults readings() const;

    /// Whether it depends on the inputs.
    bool varies() const { return m_varies; }

private:
    enum class Reading { Real, InC };

    /// An expression with its names looked up.
    struct Node
    {
        Expression::Kind kind = Expression::Kind::Number;
        std::string_view text;
        FormulaResults constant; ///< Of a number or a name. Its type is that of the node.
        const double *variable = nullptr;
        const Operation *operation = nullptr;
        bool dividesIntegers = false;
        std::vector<Node> operands;
    };

    Formula() = default;
    Result<> bind(const Expression &expression, const NameLookup &lookup, Node &node);
    Result<> bindName(const std::string &name, const NameLookup &lookup, Node &node);
    WideNumber valueOf(const Node &node, Reading reading) const;
    bool dividesBelowZero(const Node &node) const;
    static void deriveType(Node &node);
    static void makeReal(Node &node);
    static std::string spelt(const Node &node, Reading reading, std::string_view rounding);
    static std::string spellingsOfNames(const Node &node);

    Node m_root;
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
