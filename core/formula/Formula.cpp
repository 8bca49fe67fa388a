#include "core/formula/Formula.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpglass {

Result<Formula> Formula::compile(std::string_view text, const NameLookup &lookup, FormulaInputs inputs)
{
    auto expression = parseFormula(text, Dialect::Values);
    WARPGLASS_TRY(expression);
    Formula formula;
    formula.m_root = std::move(*expression);
    formula.m_inputs = std::move(inputs);
    WARPGLASS_TRY(formula.bind(formula.m_root, lookup));
    return formula;
}

WideNumber Formula::evaluate() const
{
    return valueOf(m_root, Reading::Real);
}

FormulaResults Formula::readings() const
{
    FormulaResults both(evaluate(), m_root.constant.type);
    // Where C divides by zero, nobody meant its reading.
    if (const WideNumber inC = valueOf(m_root, Reading::InC); std::isfinite(inC.toDouble())) {
        both.inC = inC;
    }
    if (both.inC != both.real) {
        both.spellings = spellingsOfNames(m_root);
    }
    if (both.inC != both.real && both.spellings.empty()) {
        both.spellings =
            fmt::format("Write {} to divide as C does, or {} to keep the fraction.",
                        spelt(m_root, Reading::InC, dividesBelowZero(m_root) ? "trunc" : "floor"),
                        spelt(m_root, Reading::Real, {}));
    }
    return both;
}

Result<> Formula::bind(Expression &node, const NameLookup &lookup)
{
    if (node.kind == Kind::Name) {
        return bindName(node, lookup);
    }
    if (node.kind == Kind::Random && !m_inputs.random) {
        return fail(ErrorCode::BadArgument, "rand() works only inside fill().");
    }
    m_varies = m_varies || node.kind == Kind::Random;
    for (Expression &operand : node.operands) {
        WARPGLASS_TRY(bind(operand, lookup));
    }
    deriveType(node);
    return {};
}

Result<> Formula::bindName(Expression &node, const NameLookup &lookup)
{
    const std::string name(node.name);
    if (const auto variable = m_inputs.variables.find(name); variable != m_inputs.variables.end()) {
        node.variable = variable->second;
        m_varies = true;
        return {};
    }
    const auto value = lookup(name);
    if (!value && name != "pi") {
        return fail(value.error());
    }
    node.constant = value.value_or(FormulaResults(std::numbers::pi));
    if (node.constant.type == CType::WholeDouble) {
        node.constant.type = CType::Integer;
    }
    if (!node.constant.spellings.empty()) {
        node.constant.spellings = fmt::format("The division is in {}. {}", name, node.constant.spellings);
    }
    return {};
}

void Formula::deriveType(Expression &node)
{
    CType &type = node.constant.type;
    for (std::size_t index = node.kind == Kind::Conditional ? 1 : 0; index < node.operands.size(); ++index) {
        type = std::max(type, node.operands[index].constant.type);
    }
    if (!node.operation) {
        return;
    }
    if (node.operation->name == "/") {
        node.dividesIntegers = type == CType::Integer;
        type = node.dividesIntegers ? CType::Integer : CType::Double;
    }
    type = node.operation->type.value_or(type);
    // Whoever rounds a quotient wants its fraction.
    if (node.operation->type == CType::WholeDouble) {
        makeReal(node);
    }
}

void Formula::makeReal(Expression &node)
{
    node.dividesIntegers = false;
    node.constant = {node.constant.real, node.constant.type};
    std::ranges::for_each(node.operands, makeReal);
}

WideNumber Formula::valueOf(const Expression &node, Reading reading) const
{
    constexpr int floatBits = 24;
    switch (node.kind) {
    case Kind::Number:
    case Kind::Name:
        if (node.variable) {
            return *node.variable;
        }
        return reading == Reading::Real ? node.constant.real : node.constant.inC;
    case Kind::Random:
        return m_inputs.random->fraction(floatBits);
    case Kind::Conditional:
        return valueOf(node.operands[valueOf(node.operands[0], reading) != 0 ? 1 : 2], reading);
    default:
        break;
    }
    WideNumber value = valueOf(node.operands.front(), reading);
    if (node.operands.size() == 1) {
        return node.operation->apply(value, value);
    }
    for (std::size_t index = 1; index < node.operands.size(); ++index) {
        value = node.operation->apply(value, valueOf(node.operands[index], reading));
    }
    return node.dividesIntegers && reading == Reading::InC ? value.trunc() : value;
}

/// The node's text, with each division of integers written so that it has only the one reading.
std::string Formula::spelt(const Expression &node, Reading reading, std::string_view rounding)
{
    std::string text;
    auto copied = node.text.begin();
    for (const Expression &operand : node.operands) {
        text.append(copied, operand.text.begin());
        copied = operand.text.end();
        if (node.dividesIntegers && reading == Reading::InC && &operand == &node.operands.front()) {
            text += fmt::format("{}(", rounding);
        }
        const bool makesReal =
            node.dividesIntegers && reading == Reading::Real && &operand == &node.operands.back();
        const std::string inner = spelt(operand, reading, rounding);
        if (!makesReal) {
            text += inner;
        } else {
            text += std::ranges::all_of(inner, isDigit) ? inner + ".0" : fmt::format("(1.0 * {})", inner);
        }
    }
    text += node.dividesIntegers && reading == Reading::InC ? ")" : "";
    return text.append(copied, node.text.end());
}

/// Whether floor() would not do for C's division, which rounds towards zero.
bool Formula::dividesBelowZero(const Expression &node) const
{
    if (node.dividesIntegers
        && (valueOf(node.operands[0], Reading::InC) < 0 || valueOf(node.operands[1], Reading::InC) < 0)) {
        return true;
    }
    return std::ranges::any_of(node.operands,
                               [this](const Expression &operand) { return dividesBelowZero(operand); });
}

/// Those of the first name whose own readings differ.
std::string Formula::spellingsOfNames(const Expression &node)
{
    for (const Expression &operand : node.operands) {
        if (std::string spellings = spellingsOfNames(operand); !spellings.empty()) {
            return spellings;
        }
    }
    return node.constant.spellings;
}

Result<FormulaResults> evaluateReadings(std::string_view text, const NameLookup &lookup)
{
    if (const auto literal = WideNumber::parse(trimmed(text))) {
        return FormulaResults(*literal, typeOfLiteral(trimmed(text), *literal));
    }
    return Formula::compile(text, lookup).map(&Formula::readings);
}

Result<WideNumber> evaluateNumber(std::string_view text, const NameLookup &lookup)
{
    if (const auto literal = WideNumber::parse(trimmed(text))) {
        return *literal;
    }
    return Formula::compile(text, lookup).map(&Formula::evaluate);
}

Result<WideNumber> integerOf(const FormulaResults &readings, std::string_view text)
{
    const WideNumber whole = readings.real.trunc();
    if (whole.isWhole() && whole != readings.inC.trunc()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is ambiguous: it is {} in C, and {} with real division.",
                                quotedText(text), readings.inC.trunc().text(), readings.real.text()),
                    readings.spellings);
    }
    return whole;
}

Result<std::uint64_t> evaluateCount(std::string_view text, const NameLookup &lookup)
{
    const auto readings = evaluateReadings(text, lookup);
    WARPGLASS_TRY(readings);
    const auto whole = integerOf(*readings, text);
    WARPGLASS_TRY(whole);
    const bool isLiteral = WideNumber::parse(trimmed(text)).has_value();
    const bool isTooLarge = *whole >= 0x1p63 || whole->hasOverflowed();
    const auto count = whole->toUnsigned();
    if (count && !isTooLarge && (!isLiteral || readings->real.isWhole())) {
        return *count;
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("{} is {}{}.", quotedText(text),
                            isLiteral ? "" : fmt::format("{}, which is ", readings->real.text()),
                            isTooLarge ? "too large" : "not a whole number from 0 up"));
}

} // namespace warpglass
