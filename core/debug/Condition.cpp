#include "core/debug/Condition.h"

#include "core/base/Wording.h"

#include <fmt/format.h>
#include <muParser.h>

#include <cmath>

namespace warpglass::debug {
namespace {

template <class Test>
double truthOf(double left, double right)
{
    return Test()(left, right) ? 1 : 0;
}

/// The parser's own operators would divide in floating point, and take `=` for an assignment.
void defineOperators(mu::Parser &parser)
{
    enum Precedence { Or = 1, And, Equality, Order, Sum, Product };
    parser.EnableBuiltInOprt(false);
    parser.ClearFun();
    parser.ClearConst();
    parser.DefineOprt("||", truthOf<std::logical_or<>>, Or);
    parser.DefineOprt("&&", truthOf<std::logical_and<>>, And);
    parser.DefineOprt("==", truthOf<std::equal_to<>>, Equality);
    parser.DefineOprt("!=", truthOf<std::not_equal_to<>>, Equality);
    parser.DefineOprt("<", truthOf<std::less<>>, Order);
    parser.DefineOprt("<=", truthOf<std::less_equal<>>, Order);
    parser.DefineOprt(">", truthOf<std::greater<>>, Order);
    parser.DefineOprt(">=", truthOf<std::greater_equal<>>, Order);
    parser.DefineOprt("+", +[](double left, double right) { return left + right; }, Sum);
    parser.DefineOprt("-", +[](double left, double right) { return left - right; }, Sum);
    parser.DefineOprt("*", +[](double left, double right) { return left * right; }, Product);
    parser.DefineOprt("/", +[](double left, double right) { return std::trunc(left / right); }, Product);
    parser.DefineOprt("%", +[](double left, double right) { return std::fmod(left, right); }, Product);
    parser.DefineInfixOprt("!", +[](double value) { return value == 0 ? 1.0 : 0.0; }, Product + 1);
}

using Triple = std::array<double, 3>;

template <class Whole>
Triple tripleOf(const Whole &whole)
{
    return {static_cast<double>(whole.x), static_cast<double>(whole.y), static_cast<double>(whole.z)};
}

} // namespace

struct Condition::Formula
{
    Formula()
    {
        defineOperators(parser);
        parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        parser.DefineVar("warp", &warp);
        parser.DefineVar("lane", &lane);
        for (const auto &[name, triple] :
             {std::pair("threadIdx", &threadIdx), std::pair("blockIdx", &blockIdx),
              std::pair("blockDim", &blockDim), std::pair("gridDim", &gridDim)}) {
            for (std::size_t axis = 0; axis < triple->size(); ++axis) {
                parser.DefineVar(fmt::format("{}.{}", name, "xyz"[axis]), &(*triple)[axis]);
            }
        }
    }

    mu::Parser parser;
    Triple threadIdx{};
    Triple blockIdx{};
    Triple blockDim{};
    Triple gridDim{};
    double warp = 0;
    double lane = 0;
};

Result<Condition> Condition::parse(const std::string &text)
{
    Condition condition;
    if (text.find_first_not_of(" \t") == std::string::npos) {
        return condition;
    }
    const std::string cause = fmt::format("The condition {} cannot be read.", quotedText(text));
    const std::string hint = "Compare threadIdx, blockIdx, blockDim, gridDim, warp or lane, as in "
                             "threadIdx.x == 3 && blockIdx.y > 0.";
    if (text.size() > maxBytes) {
        return fail(ErrorCode::BadArgument, cause,
                    fmt::format("It is longer than {}.", countText(maxBytes, "byte")));
    }
    try {
        condition.m_formula = std::make_shared<Formula>();
        mu::Parser &parser = condition.m_formula->parser;
        parser.SetExpr(text);
        parser.Eval();
        return parser.GetNumResults() == 1 ? Result<Condition>(condition)
                                           : fail(ErrorCode::BadArgument, cause, hint);
    } catch (const mu::ParserError &) {
        return fail(ErrorCode::BadArgument, cause, hint);
    }
}

LaneMask Condition::lanesOf(const Context &context) const
{
    if (!m_formula) {
        return context.active;
    }
    Formula &formula = *m_formula;
    const LaunchShape &shape = context.launch->call().shape;
    formula.blockIdx = tripleOf(context.block->index);
    formula.blockDim = tripleOf(shape.block);
    formula.gridDim = tripleOf(shape.grid);
    formula.warp = context.warp->index;
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        formula.lane = lane;
        formula.threadIdx = tripleOf(sim::threadAt(shape.block, context.warp->index, lane));
        lanes |= formula.parser.Eval() != 0 ? laneBit(lane) : 0;
    }
    return lanes;
}

} // namespace warpglass::debug
