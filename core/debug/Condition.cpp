#include "core/debug/Condition.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/debug/Values.h"
#include "core/debug/Variables.h"
#include "core/formula/FormulaParser.h"

#include <fmt/format.h>

namespace warpglass::debug {
namespace {

using ExpressionKind = Expression::Kind;

std::string_view afterDot(std::string_view name)
{
    return name.substr(std::min(beforeDot(name).size() + 1, name.size()));
}

bool isBuiltInName(std::string_view name)
{
    const std::string_view whole = beforeDot(name);
    const bool isTriple = isOneOf(whole, {"threadIdx", "blockIdx", "blockDim", "gridDim"});
    return (isTriple && afterDot(name).size() == 1 && contains("xyz", afterDot(name))) || name == "warp"
           || name == "lane";
}

bool isDeclared(std::string_view name, const SourceSymbols &symbols)
{
    for (const FunctionSymbols &function : symbols.functions) {
        for (const SourceScope &scope : function.scopes) {
            if (std::ranges::count(scope.variables, name, &SourceVariable::name) != 0) {
                return true;
            }
        }
    }
    return std::ranges::count(symbols.shared, name, &SharedSymbol::name) != 0;
}

Result<> checkNames(const Expression &node, const SourceSymbols &symbols)
{
    if (node.kind == ExpressionKind::Name && !isBuiltInName(node.name)
        && !isDeclared(beforeDot(node.name), symbols)) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no variable {}.", quotedText(node.name)));
    }
    for (const Expression &operand : node.operands) {
        WARPGLASS_TRY(checkNames(operand, symbols));
    }
    return {};
}

/// Evaluates for one lane. A failure's cause is a Condition::Outcome's obstacle.
class LaneEvaluator
{
public:
    LaneEvaluator(const SourceMap &source, LaneMemory memory, std::uint32_t pc)
        : m_source(source)
        , m_memory(memory)
        , m_pc(pc)
    {}

    Result<LaneNumber> valueOf(const Expression &node) const
    {
        if (node.kind == ExpressionKind::Number) {
            return LaneNumber{node.constant.real,
                              node.constant.type == CType::Integer ? ScalarKind::Int64 : ScalarKind::Double};
        }
        if (node.kind == ExpressionKind::Conditional) {
            return valueOf(node.operands[0]).and_then([&](const LaneNumber &test) {
                return valueOf(node.operands[test.value != 0 ? 1 : 2]);
            });
        }
        if (node.kind == ExpressionKind::Operation) {
            return resultOf(node);
        }
        const bool mayBeOwn = node.name == "warp" || node.name == "lane";
        if (node.kind == ExpressionKind::Name && isBuiltInName(node.name)
            && !(mayBeOwn && variable(node.name))) {
            return LaneNumber{builtIn(node.name), ScalarKind::Int64};
        }
        const Result<std::optional<LaneObject>> object = objectOf(node);
        WARPGLASS_TRY(object);
        if (const std::optional<LaneNumber> number = *object ? (*object)->number() : std::nullopt) {
            return *number;
        }
        return fail(ErrorCode::BadArgument, fmt::format("`{}` has no value here", trimmed(node.text)));
    }

private:
    double builtIn(std::string_view name) const
    {
        const Context &context = *m_memory.context;
        if (name == "warp" || name == "lane") {
            return name == "warp" ? context.warp->index : m_memory.lane;
        }
        const LaunchShape &shape = context.launch->call().shape;
        const auto along = [axis = name.back() - 'x'](const auto &triple) {
            return std::array{triple.x, triple.y, triple.z}[axis];
        };
        if (name.starts_with("threadIdx")) {
            return along(sim::threadAt(shape.block, context.warp->index, m_memory.lane));
        }
        return name.starts_with("blockIdx") ? along(context.block->index)
                                            : along(name.starts_with("blockDim") ? shape.block : shape.grid);
    }

    Result<LaneNumber> resultOf(const Expression &node) const
    {
        const Operation &operation = *node.operation;
        Result<LaneNumber> left = valueOf(node.operands.front());
        WARPGLASS_TRY(left);
        if ((operation.name == "&&" && left->value == 0) || (operation.name == "||" && left->value != 0)) {
            return LaneNumber{left->value != 0 ? 1 : 0, ScalarKind::Bool};
        }
        Result<LaneNumber> right = node.operands.size() == 1 ? left : valueOf(node.operands.back());
        WARPGLASS_TRY(right);
        // The user who writes `x == 0.1` means the float that the debugger shows as 0.1.
        const bool isSingle = left->kind == ScalarKind::Float || right->kind == ScalarKind::Float;
        const auto rounded = [isSingle](const WideNumber &number) {
            return isSingle ? WideNumber(static_cast<float>(number.toDouble())) : number;
        };
        const WideNumber result = operation.apply(rounded(left->value), rounded(right->value));
        if (operation.type == CType::Integer || !(isFloating(left->kind) || isFloating(right->kind))) {
            return LaneNumber{result.trunc(), ScalarKind::Int64};
        }
        return LaneNumber{rounded(result), isSingle ? ScalarKind::Float : ScalarKind::Double};
    }

    std::optional<LaneObject> variable(std::string_view name) const
    {
        const std::vector<SourceFrame> frames = m_source.framesOf(*m_memory.context, m_memory.lane, m_pc);
        return frames.empty() ? std::nullopt : objectNamed(name, m_source, frames.front(), m_memory);
    }

    /// It holds nothing if there is no such object.
    Result<std::optional<LaneObject>> objectOf(const Expression &node) const
    {
        if (node.kind == ExpressionKind::Name) {
            return membersOf(variable(beforeDot(node.name)), afterDot(node.name));
        }
        auto whole = objectOf(node.operands.front());
        if (!whole || !*whole || node.kind == ExpressionKind::Member) {
            return whole.map([&node](const auto &object) { return membersOf(object, node.name); });
        }
        return valueOf(node.operands.back()).map([&whole](const LaneNumber &index) {
            return (*whole)->element(
                static_cast<std::int64_t>(std::clamp(index.value.toDouble(), -0x1p40, 0x1p40)));
        });
    }

    /// `path` is "", "x" or "position.x".
    static std::optional<LaneObject> membersOf(std::optional<LaneObject> object, std::string_view path)
    {
        for (; object && !path.empty(); path = afterDot(path)) {
            object = object->member(beforeDot(path));
        }
        return object;
    }

    const SourceMap &m_source;
    LaneMemory m_memory;
    std::uint32_t m_pc;
};

} // namespace

/// The expression points into the text.
struct Condition::State
{
    std::string text;
    Expression expression;
};

Result<Condition> Condition::parse(const std::string &text, const SourceSymbols &symbols)
{
    Condition condition;
    if (trimmed(text).empty()) {
        return condition;
    }
    const std::string cause = fmt::format("The condition {} cannot be read.", quotedText(text));
    if (text.size() > maxBytes) {
        return fail(ErrorCode::BadArgument, cause,
                    fmt::format("It is longer than {}.", countText(maxBytes, "byte")));
    }
    const auto state = std::make_shared<State>(State{text});
    auto expression = parseFormula(state->text, Dialect::Conditions);
    if (!expression) {
        return fail(ErrorCode::BadArgument, cause,
                    "Compare variables, threadIdx or blockIdx as in C: i == 3 && in[i] > 0.5.");
    }
    if (const Result<> known = checkNames(*expression, symbols); !known) {
        return fail(ErrorCode::BadArgument, cause, known.error().cause);
    }
    state->expression = std::move(*expression);
    condition.m_state = state;
    return condition;
}

Condition::Outcome Condition::test(const SourceMap &source, const WrittenMemory &written,
                                   const Context &context, const Op &op) const
{
    if (!m_state) {
        return {context.active};
    }
    Outcome holding;
    Outcome untold;
    for (const unsigned lane : LanesOf(context.active)) {
        const Result<LaneNumber> value =
            LaneEvaluator(source, {&context, &written, lane}, context.pcOf(op)).valueOf(m_state->expression);
        if (value) {
            holding.lanes |= value->value != 0 ? laneBit(lane) : 0;
        } else if (untold.lanes == 0) {
            untold = {laneBit(lane), value.error().cause};
        }
    }
    return holding.lanes != 0 ? holding : untold;
}

} // namespace warpglass::debug
