#include "core/debug/Condition.h"

#include "core/base/Wording.h"
#include "core/formula/Formula.h"

#include <fmt/format.h>

namespace warpglass::debug {
namespace {

using Triple = std::array<double, 3>;

template <class Whole>
Triple tripleOf(const Whole &whole)
{
    return {static_cast<double>(whole.x), static_cast<double>(whole.y), static_cast<double>(whole.z)};
}

} // namespace

/// The formula, and all that it points to.
struct Condition::State
{
    FormulaInputs inputs() const
    {
        FormulaInputs all{{{"warp", &warp}, {"lane", &lane}}};
        for (const auto &[name, triple] :
             {std::pair("threadIdx", &threadIdx), std::pair("blockIdx", &blockIdx),
              std::pair("blockDim", &blockDim), std::pair("gridDim", &gridDim)}) {
            for (std::size_t axis = 0; axis < triple->size(); ++axis) {
                all.variables[fmt::format("{}.{}", name, "xyz"[axis])] = &(*triple)[axis];
            }
        }
        return all;
    }

    std::string text;
    std::optional<Formula> formula;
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
    condition.m_state = std::make_shared<State>();
    State &state = *condition.m_state;
    state.text = text;
    const auto noConstants = [](const std::string &) { return fail(Error()); };
    auto formula = Formula::compile(state.text, noConstants, state.inputs(), Dialect::Conditions);
    if (!formula) {
        return fail(ErrorCode::BadArgument, cause, hint);
    }
    state.formula = std::move(*formula);
    return condition;
}

LaneMask Condition::lanesOf(const Context &context) const
{
    if (!m_state) {
        return context.active;
    }
    State &state = *m_state;
    const LaunchShape &shape = context.launch->call().shape;
    state.blockIdx = tripleOf(context.block->index);
    state.blockDim = tripleOf(shape.block);
    state.gridDim = tripleOf(shape.grid);
    state.warp = context.warp->index;
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        state.lane = lane;
        state.threadIdx = tripleOf(sim::threadAt(shape.block, context.warp->index, lane));
        lanes |= state.formula->evaluate() != 0 ? laneBit(lane) : 0;
    }
    return lanes;
}

} // namespace warpglass::debug
