#include "core/compile/source/Constants.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/formula/Operations.h"

#include <charconv>
#include <map>

namespace warpglass::compile {
namespace {

using Value = std::optional<Number>;
using enum Number::Kind;

std::optional<int> sizeOfWord(std::string_view word)
{
    static const std::map<std::string_view, int> sizes{
        {"bool", 1},     {"char", 1},     {"uchar", 1},    {"short", 2},   {"ushort", 2},
        {"half", 2},     {"__half", 2},   {"int", 4},      {"uint", 4},    {"float", 4},
        {"long", 8},     {"ulong", 8},    {"double", 8},   {"size_t", 8},  {"int8_t", 1},
        {"uint8_t", 1},  {"int16_t", 2},  {"uint16_t", 2}, {"int32_t", 4}, {"int64_t", 8},
        {"uint32_t", 4}, {"uint64_t", 8}, {"unsigned", 4}, {"signed", 4},  {"__nv_bfloat16", 2}};
    const bool isVector =
        word.size() > 1 && !sizes.contains(word) && contains("234", word.substr(word.size() - 1));
    const auto found = sizes.find(isVector ? word.substr(0, word.size() - 1) : word);
    if (found == sizes.end()) {
        return std::nullopt;
    }
    return found->second * (isVector ? word.back() - '0' : 1);
}

Value sizeOfType(Tokens type)
{
    std::optional<int> size;
    for (const Token &word : type) {
        if (!isBuiltInType(word)) {
            return std::nullopt;
        }
        // In `unsigned short int`, it is `short` that decides.
        if (!word.is("const") && (!size || !word.isOneOf({"int", "unsigned", "signed"}))) {
            size = sizeOfWord(word.text);
        }
    }
    return size ? Value(Number{WideNumber::ofInteger(*size)}) : std::nullopt;
}

Value truth(bool holds)
{
    return Number{holds ? 1.0 : 0.0, Boolean};
}

Value literal(std::string_view spelt)
{
    std::string text(spelt);
    std::erase(text, '\'');
    const bool isHexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const char *end = text.data() + text.size();
    if (!isHexadecimal && text.find_first_of(".eE") != std::string::npos) {
        double value = 0;
        const auto parsed = std::from_chars(text.data(), end, value);
        const bool isSingle = text.ends_with('f') || text.ends_with('F');
        return parsed.ec == std::errc()
                   ? Value(Number{isSingle ? static_cast<float>(value) : value, Floating})
                   : std::nullopt;
    }
    const bool isBinary = text.starts_with("0b") || text.starts_with("0B");
    const int plainBase = text.starts_with('0') ? 8 : 10;
    const int prefixedBase = isHexadecimal ? 16 : 2;
    const bool hasPrefix = isHexadecimal || isBinary;
    std::uint64_t value = 0;
    const auto parsed =
        std::from_chars(text.data() + (hasPrefix ? 2 : 0), end, value, hasPrefix ? prefixedBase : plainBase);
    const bool isWhole =
        std::string_view(parsed.ptr, end).find_first_not_of("uUlL") == std::string_view::npos;
    return parsed.ec == std::errc() && isWhole ? Value(Number{WideNumber::ofInteger(value)}) : std::nullopt;
}

std::optional<std::int64_t> integerOf(Number number)
{
    return number.kind != Floating ? number.value.toSigned() : std::nullopt;
}

Value bitwise(std::string_view sign, Number left, Number right)
{
    const auto a = integerOf(left);
    const auto b = integerOf(right);
    if (!a || !b || (sign == "%" && *b == 0) || (sign.size() == 2 && (*b < 0 || *b > 63))) {
        return std::nullopt;
    }
    switch (sign.front()) {
    case '&':
        return Number{WideNumber::ofInteger(*a & *b)};
    case '|':
        return Number{WideNumber::ofInteger(*a | *b)};
    case '^':
        return Number{WideNumber::ofInteger(*a ^ *b)};
    default:
        // An integer has no negative zero.
        return Number{operatorAt(sign)->apply(left.value, right.value) + 0};
    }
}

Value arithmetic(std::string_view sign, Number left, Number right)
{
    if (sign == "/" && right.value == 0) {
        return std::nullopt;
    }
    const Number::Kind kind = std::max({left.kind, right.kind, Integer});
    const WideNumber value = operatorAt(sign)->apply(left.value, right.value);
    return Number{kind == Floating ? value : value.trunc(), kind};
}

Value apply(std::string_view sign, const Value &left, const Value &right)
{
    if (sign == "&&" || sign == "||") {
        const bool decisive = sign == "||";
        const auto decides = [&](const Value &side) { return side && (side->value != 0) == decisive; };
        if (decides(left) || decides(right)) {
            return truth(decisive);
        }
        return left && right ? truth(!decisive) : std::nullopt;
    }
    if (!left || !right) {
        return std::nullopt;
    }
    if (sign == "<" || sign == ">" || sign.ends_with('=')) {
        return Number{operatorAt(sign)->apply(left->value, right->value), Boolean};
    }
    return contains("+-*/", sign) ? arithmetic(sign, *left, *right) : bitwise(sign, *left, *right);
}

Value call(std::string_view name, const std::vector<Number> &arguments)
{
    const Operation *function = isKnownFunction(name) ? functionNamed(name) : nullptr;
    if (!function || arguments.size() != (function->arity == Operation::Arity::One ? 1U : 2U)) {
        return std::nullopt;
    }
    if (name == "min" || name == "max") {
        return arguments[(arguments[0].value < arguments[1].value) == (name == "min") ? 0 : 1];
    }
    return Number{function->apply(arguments.front().value, arguments.back().value), Floating};
}

TermPtr operatorTerm(std::string_view sign, const TermPtr &left, const TermPtr &right)
{
    return makeTerm({.form = Term::Form::Operator,
                     .number = apply(sign, left->number, right->number),
                     .kind = contains("+-*/", sign) ? std::max({left->kind, right->kind, Integer}) : Integer,
                     .name = std::string(sign),
                     .operands = {left, right}});
}

TermPtr callTerm(std::string_view function, std::vector<TermPtr> arguments)
{
    function.remove_suffix(function.ends_with('f') ? 1 : 0);
    Term term{.form = Term::Form::Call,
              .kind =
                  function == "min" || function == "max" || !isKnownFunction(function) ? Integer : Floating,
              .name = std::string(function)};
    std::vector<Number> numbers;
    for (const TermPtr &argument : arguments) {
        term.kind = std::max(term.kind, argument->kind);
        if (argument->number) {
            numbers.push_back(*argument->number);
        }
    }
    term.number = numbers.size() == arguments.size() ? call(function, numbers) : std::nullopt;
    term.operands = std::move(arguments);
    return makeTerm(std::move(term));
}

class Evaluator
{
public:
    Evaluator(Tokens tokens, const TermLookup &lookup, int depth)
        : m_rest(tokens)
        , m_lookup(lookup)
        , m_depth(depth)
    {}

    TermPtr whole()
    {
        TermPtr value = conditional();
        return m_rest.empty() ? value : opaqueTerm();
    }

private:
    const Token &next(std::size_t ahead = 0) const { return tokenAt(m_rest, ahead); }
    void skip(std::size_t count) { m_rest = m_rest.subspan(std::min(count, m_rest.size())); }
    TermPtr inner(Tokens tokens) const { return Evaluator(tokens, m_lookup, m_depth + 1).whole(); }

    bool accept(std::string_view text)
    {
        const bool matches = next().is(text);
        skip(matches ? 1 : 0);
        return matches;
    }

    /// Takes the bracket that is next, and returns what it holds.
    Tokens bracketed()
    {
        const std::size_t close = closerOf(m_rest, 0);
        const Tokens inside = close < m_rest.size() ? m_rest.subspan(1, close - 1) : Tokens();
        skip(close + 1);
        return inside;
    }

    TermPtr conditional()
    {
        TermPtr condition = binary(1);
        if (++m_depth > maxNesting || !accept("?")) {
            return condition;
        }
        const TermPtr ifTrue = conditional();
        const TermPtr ifFalse = accept(":") ? conditional() : opaqueTerm();
        const TermPtr &chosen = condition->number && condition->number->value != 0 ? ifTrue : ifFalse;
        return makeTerm({.form = Term::Form::Conditional,
                         .number = condition->number ? chosen->number : std::nullopt,
                         .kind = std::max(ifTrue->kind, ifFalse->kind),
                         .operands = {condition, ifTrue, ifFalse}});
    }

    TermPtr binary(int lowest)
    {
        TermPtr left = unary();
        for (;;) {
            const bool isShift = next().isOneOf({"<", ">"}) && next(1).is(next().text);
            const std::string sign = std::string(next().text) + std::string(isShift ? next().text : "");
            const int precedence = precedenceOf(sign);
            if (precedence < lowest) {
                return left;
            }
            skip(isShift ? 2 : 1);
            left = operatorTerm(sign, left, binary(precedence + 1));
        }
    }

    TermPtr unary()
    {
        if (m_depth >= maxNesting) {
            skip(m_rest.size());
            return opaqueTerm();
        }
        ++m_depth;
        TermPtr value = prefixed();
        --m_depth;
        return value;
    }

    TermPtr prefixed()
    {
        if (next().isOneOf({"-", "+"})) {
            const std::string_view sign = next().text;
            skip(1);
            return operatorTerm(sign, opaqueTerm(Number{}), unary());
        }
        if (accept("!")) {
            return operatorTerm("==", opaqueTerm(Number{}), unary());
        }
        if (accept("~")) {
            return operatorTerm("-", opaqueTerm(Number{-1}), unary());
        }
        if (next().is("(")) {
            const Tokens inside = bracketed();
            const bool isCast = !inside.empty() && std::ranges::all_of(inside, isBuiltInType);
            return isCast ? converted(Term::Form::Cast, unary(), inside) : inner(inside);
        }
        if (next().isWord()) {
            return named();
        }
        const Token token = next();
        skip(1);
        return makeTerm({.form = Term::Form::Literal,
                         .number = token.kind == TokenKind::Number ? literal(token.text) : std::nullopt,
                         .origin = reinterpret_cast<std::uintptr_t>(token.text.data())});
    }

    TermPtr named()
    {
        while (next(1).is("::")) {
            skip(2);
        }
        const Token word = next();
        skip(1);
        if (word.is("static_cast") && next().is("<")) {
            const Tokens type = bracketed();
            const TermPtr value = unary();
            return std::ranges::all_of(type, isBuiltInType) ? converted(Term::Form::Cast, value, type)
                                                            : opaqueTerm();
        }
        if (next().is("(")) {
            return called(word, bracketed());
        }
        if (word.isOneOf({"true", "false"})) {
            return opaqueTerm(truth(word.is("true")));
        }
        std::string name(word.text);
        for (; next().is(".") && next(1).isWord(); skip(2)) {
            name.append(".").append(next(1).text);
        }
        return m_lookup(name);
    }

    TermPtr called(const Token &function, Tokens inside) const
    {
        if (function.is("sizeof")) {
            return inside.size() == 1 && !isBuiltInType(inside[0]) ? m_lookup("sizeof " + spelling(inside))
                                                                   : opaqueTerm(sizeOfType(inside));
        }
        if (isBuiltInType(function)) {
            return converted(Term::Form::Cast, inner(inside), {&function, 1});
        }
        return callTerm(function.text,
                        mapped(splitAtCommas(inside), [this](Tokens argument) { return inner(argument); }));
    }

    Tokens m_rest;
    const TermLookup &m_lookup;
    int m_depth;
};

} // namespace

TermPtr termOf(Tokens expression, const TermLookup &lookup)
{
    return Evaluator(expression, lookup, 0).whole();
}

TermPtr converted(Term::Form form, TermPtr operand, Tokens type)
{
    const Number number = converted(operand->number.value_or(Number{.kind = operand->kind}), type);
    return makeTerm({.form = form,
                     .number = operand->number ? Value(number) : std::nullopt,
                     .kind = number.kind,
                     .operands = {std::move(operand)}});
}

int precedenceOf(std::string_view sign)
{
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    return valueOr(levels, sign);
}

bool isKnownFunction(std::string_view name)
{
    return Token{.text = name}.isOneOf({"ceil", "floor", "round", "sqrt", "log2", "pow", "min", "max"});
}

Number converted(Number number, Tokens type)
{
    for (const Token &word : type) {
        if (word.isOneOf({"float", "half", "__half"})) {
            return {static_cast<float>(number.value.toDouble()), Floating};
        }
        if (word.is("double")) {
            return {number.value.toDouble(), Floating};
        }
        if (word.is("bool")) {
            return *truth(number.value != 0);
        }
    }
    const bool isInteger =
        std::ranges::any_of(type, [](const Token &word) { return sizeOfWord(word.text).has_value(); });
    return isInteger ? Number{number.value.trunc(), Integer} : number;
}

bool isBuiltInType(const Token &word)
{
    return word.is("const") || sizeOfWord(word.text).has_value();
}

} // namespace warpglass::compile
