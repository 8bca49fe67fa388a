#include "core/formula/FormulaParser.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/formula/ElementTypes.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::size_t maxFormulaBytes = 4096;
constexpr int maxFormulaDepth = 256;

bool isHexadecimal(std::string_view number)
{
    return number.starts_with("0x") || number.starts_with("0X");
}

/// A name with its fields, or a number with its exponent and suffix.
std::string_view leadingWord(std::string_view text)
{
    const bool isDecimal =
        (text.starts_with('.') || (!text.empty() && isDigit(text[0]))) && !isHexadecimal(text);
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        const bool signsExponent = isDecimal && (text[end] == '-' || text[end] == '+')
                                   && (text[end - 1] == 'e' || text[end - 1] == 'E');
        if (!isNamePart(text[end]) && text[end] != '.' && !signsExponent) {
            break;
        }
    }
    return text.substr(0, end);
}

class FormulaParser
{
public:
    FormulaParser(std::string_view text, Dialect dialect)
        : m_text(text)
        , m_rest(trimmed(text))
        , m_dialect(dialect)
    {}

    Result<Expression> parseAll()
    {
        if (m_text.size() > maxFormulaBytes) {
            return refuse(fmt::format("A formula has at most {} characters.", groupedText(maxFormulaBytes)));
        }
        auto expression = parseConditional(0);
        return !expression || m_rest.empty() ? std::move(expression) : refuseRest();
    }

private:
    void skip(std::size_t count) { m_rest = trimmed(m_rest.substr(count)); }

    bool take(char letter)
    {
        const bool found = m_rest.starts_with(letter);
        skip(found ? 1 : 0);
        return found;
    }

    /// What was taken since the rest was `start`.
    std::string_view takenSince(std::string_view start) const
    {
        return trimmed(start.substr(0, start.size() - m_rest.size()));
    }

    tl::unexpected<Error> refuse(std::string hint) const
    {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a number or a formula.", quotedText(m_text)), std::move(hint));
    }

    /// For what follows a value, and is neither an operator nor the end of that value.
    tl::unexpected<Error> refuseRest() const
    {
        switch (m_rest.empty() ? '\0' : m_rest.front()) {
        case '\0':
            return refuse("A closing bracket is missing.");
        case ',':
            return refuse("Write a decimal point, and no thousands separator.");
        case '=':
            return refuse("A formula cannot assign. Compare with ==.");
        case ')':
            return refuse("Check its brackets.");
        case '&':
        case '|':
            return refuse("Formulas have no operators on bits but << and >>.");
        default:
            return refuse("An operator or a comma is missing.");
        }
    }

    Result<Expression> parseConditional(int depth)
    {
        const std::string_view start = m_rest;
        auto condition = parseBinary(0, depth);
        if (!condition || !take('?')) {
            return condition;
        }
        Expression choice{.kind = Expression::Kind::Conditional};
        choice.operands.push_back(std::move(*condition));
        WARPGLASS_TRY(addOperand(choice, parseConditional(depth + 1)));
        if (!take(':')) {
            return refuse("A ? needs its :.");
        }
        WARPGLASS_TRY(addOperand(choice, parseConditional(depth + 1)));
        choice.text = takenSince(start);
        return choice;
    }

    /// Takes the operators that bind tighter than `looser`.
    Result<Expression> parseBinary(int looser, int depth)
    {
        const std::string_view start = m_rest;
        auto left = parseSigned(depth);
        for (const Operation *sign = operatorAt(m_rest, m_dialect); left && sign && sign->precedence > looser;
             sign = operatorAt(m_rest, m_dialect)) {
            skip(sign->name.size());
            Expression both{.kind = Expression::Kind::Operation, .operation = sign};
            both.operands.push_back(std::move(*left));
            // Powers group from the right.
            WARPGLASS_TRY(
                addOperand(both, parseBinary(std::min(sign->precedence, signPrecedence), depth + 1)));
            both.text = takenSince(start);
            left = std::move(both);
        }
        return left;
    }

    Result<Expression> parseSigned(int depth)
    {
        if (depth > maxFormulaDepth) {
            return refuse(fmt::format("A formula nests at most {} deep.", maxFormulaDepth));
        }
        const std::string_view start = m_rest;
        Result<Expression> parsed =
            Expression{.kind = Expression::Kind::Operation, .operation = prefixAt(m_rest, m_dialect)};
        if (parsed->operation) {
            skip(1);
            WARPGLASS_TRY(addOperand(*parsed, parseBinary(signPrecedence, depth + 1)));
        } else {
            parsed = take('+') ? parseBinary(signPrecedence, depth + 1) : parsePrimary(depth);
        }
        if (parsed) {
            parsed->text = takenSince(start);
        }
        return parsed;
    }

    Result<Expression> parsePrimary(int depth)
    {
        if (take('(')) {
            auto inner = parseConditional(depth + 1);
            return !inner || take(')') ? std::move(inner) : refuseRest();
        }
        const std::string_view word = leadingWord(m_rest);
        if (word.empty()) {
            return refuse(m_rest.empty() ? "It ends too soon."
                                         : fmt::format("A value is missing before {}.", quotedText(m_rest)));
        }
        skip(word.size());
        if (isDigit(word.front()) || word.front() == '.') {
            return parseLiteral(word);
        }
        if (m_dialect == Dialect::Conditions) {
            return parsePostfix({.kind = Expression::Kind::Name, .name = word}, depth);
        }
        if (!take('(')) {
            return Expression{.kind = Expression::Kind::Name, .name = word};
        }
        if (word == "rand" && take(')')) {
            return Expression{.kind = Expression::Kind::Random};
        }
        return word == "sizeof" ? parseSizeOf() : parseCall(word, depth);
    }

    /// A name may hold dots itself.
    Result<Expression> parsePostfix(Expression object, int depth)
    {
        Expression outer;
        if (take('[')) {
            outer.kind = Expression::Kind::Subscript;
            outer.operands.push_back(std::move(object));
            WARPGLASS_TRY(addOperand(outer, parseConditional(depth + 1)));
            return take(']') ? parsePostfix(std::move(outer), depth + 1) : refuseRest();
        }
        if (!m_rest.starts_with('.') && !m_rest.starts_with("->")) {
            return object;
        }
        skip(m_rest.starts_with('.') ? 1 : 2);
        outer.kind = Expression::Kind::Member;
        outer.name = leadingWord(m_rest);
        outer.operands.push_back(std::move(object));
        skip(outer.name.size());
        return outer.name.empty() ? refuseRest() : parsePostfix(std::move(outer), depth + 1);
    }

    Result<Expression> parseLiteral(std::string_view word) const
    {
        // C needs the suffix of 1ULL << 40. Here every integer is wide enough.
        const auto number = WideNumber::parse(word.substr(0, word.find_last_not_of("uUlL") + 1));
        if (!number) {
            return refuse("An operator or a comma is missing.");
        }
        return Expression{.constant = {*number, typeOfLiteral(word, *number)}};
    }

    Result<Expression> parseSizeOf()
    {
        const std::string_view name = m_rest.substr(0, m_rest.find(')'));
        const auto type = elementTypeNamed(name);
        WARPGLASS_TRY(type);
        skip(name.size());
        if (!take(')')) {
            return refuseRest();
        }
        return Expression{.constant = {static_cast<double>(type->size), CType::Integer}};
    }

    Result<Expression> parseCall(std::string_view name, int depth)
    {
        using enum Operation::Arity;
        Expression call{.kind = Expression::Kind::Operation, .operation = functionNamed(name)};
        if (!call.operation) {
            return refuse(fmt::format("There is no function {}.", quotedText(name)));
        }
        do {
            WARPGLASS_TRY(addOperand(call, parseConditional(depth + 1)));
        } while (take(','));
        if (!take(')')) {
            return refuseRest();
        }
        const std::size_t wanted = call.operation->arity == One ? 1 : 2;
        if (call.operation->arity != OneOrMore && call.operands.size() != wanted) {
            return refuse(fmt::format("{} takes {}.", name, countText(wanted, "number")));
        }
        return call;
    }

    static Result<> addOperand(Expression &expression, Result<Expression> operand)
    {
        WARPGLASS_TRY(operand);
        expression.operands.push_back(std::move(*operand));
        return {};
    }

    std::string_view m_text;
    std::string_view m_rest;
    Dialect m_dialect;
};

} // namespace

CType typeOfLiteral(std::string_view text, const WideNumber &number)
{
    if (!number.isWhole() || contains(text, ".")) {
        return CType::Double;
    }
    const bool hasExponent = !isHexadecimal(text) && text.find_first_of("eE") != std::string_view::npos;
    return hasExponent ? CType::WholeDouble : CType::Integer;
}

Result<Expression> parseFormula(std::string_view text, Dialect dialect)
{
    return FormulaParser(text, dialect).parseAll();
}

} // namespace warpglass
