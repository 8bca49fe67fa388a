#include "core/tools/lessons/Budgets.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/FormulaScope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::tools {
namespace {

Occupancy lowestOccupancy(const experiment::RunRecord &run)
{
    return run.occupancies.empty() ? Occupancy() : std::ranges::min(run.occupancies, {}, &Occupancy::share);
}

double figureOf(const Budget &budget, const experiment::RunRecord &run)
{
    return budget.counter ? static_cast<double>(run.outcome->profile->total()[*budget.counter])
                          : lowestOccupancy(run).share();
}

std::string boundText(const Budget &budget, const BudgetBounds &allowance, bool isOver)
{
    const double bound = std::max(isOver ? allowance.most : allowance.least, 0.0);
    const std::string number =
        budget.counter ? groupedText(static_cast<std::uint64_t>(isOver ? bound : std::ceil(bound)))
                       : fmt::format("{:.3g}%", 100 * bound);
    return isOver && bound == 0 ? "none" : fmt::format("at {} {}", isOver ? "most" : "least", number);
}

std::string figureText(const Budget &budget, const experiment::RunRecord &run)
{
    if (!budget.counter) {
        return "Occupancy is " + lowestOccupancy(run).text();
    }
    return fmt::format("{} come to {}", counterInfos().at(static_cast<std::size_t>(*budget.counter)).label,
                       groupedText(run.outcome->profile->total()[*budget.counter]));
}

std::optional<int> costliestLine(const Profile &profile, Counter counter)
{
    const auto line = std::ranges::max_element(
        profile.lines, {}, [counter](const LineCounts &each) { return each.counts[counter]; });
    const int inSource = line != profile.lines.end() ? line->location.lineInSource() : 0;
    return inSource != 0 ? std::optional(inSource) : std::nullopt;
}

} // namespace

Result<BudgetBounds> allowanceFor(const Budget &budget, const experiment::Experiment &experiment,
                                  const experiment::RunRecord &solved)
{
    experiment::FormulaScope scope(experiment, experiment.launches.front(), nullptr);
    const NameLookup lookup = [&](const std::string &name) {
        return name == "solution" ? FormulaResults(figureOf(budget, solved)) : scope.forExperiment()(name);
    };
    BudgetBounds allowance;
    const auto least =
        budget.atLeast.empty() ? WideNumber(allowance.least) : evaluateNumber(budget.atLeast, lookup);
    const auto most =
        budget.atMost.empty() ? WideNumber(allowance.most) : evaluateNumber(budget.atMost, lookup);
    if (!least || !most) {
        return fail(located("A budget", least ? most.error() : least.error()));
    }
    allowance.least = least->toDouble();
    allowance.most = most->toDouble();
    return allowance;
}

Assessment assessSpending(const Budget &budget, const BudgetBounds &allowance,
                          const experiment::RunRecord &run)
{
    const double figure = figureOf(budget, run);
    if (figure >= allowance.least && figure <= allowance.most) {
        return {};
    }
    const bool isOver = figure > allowance.most;
    return {.verdict = Verdict::OverBudget,
            .message = fmt::format("{}, and the goal is {}.{}{}", figureText(budget, run),
                                   boundText(budget, allowance, isOver), budget.advice.empty() ? "" : " ",
                                   budget.advice),
            .line = isOver && budget.counter ? costliestLine(*run.outcome->profile, *budget.counter)
                                             : std::nullopt,
            .counter = budget.counter};
}

} // namespace warpglass::tools
