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
    if (budget.figure == Budget::Figure::Time) {
        return run.estimate()->milliseconds();
    }
    return budget.counter ? static_cast<double>(run.outcome->profile->total()[*budget.counter])
                          : lowestOccupancy(run).share();
}

std::string boundText(const Budget &budget, const BudgetBounds &allowance, bool isOver)
{
    const double bound = std::max(isOver ? allowance.most : allowance.least, 0.0);
    if (budget.figure == Budget::Figure::Time) {
        return fmt::format("at {} {}", isOver ? "most" : "least", durationText(bound));
    }
    const std::string number =
        budget.counter ? groupedText(static_cast<std::uint64_t>(isOver ? bound : std::ceil(bound)))
                       : fmt::format("{:.3g}%", 100 * bound);
    return isOver && bound == 0 ? "none" : fmt::format("at {} {}", isOver ? "most" : "least", number);
}

std::string figureText(const Budget &budget, const experiment::RunRecord &run)
{
    if (budget.figure == Budget::Figure::Time) {
        return "The estimated time is " + durationText(figureOf(budget, run));
    }
    if (!budget.counter) {
        return "Occupancy is " + lowestOccupancy(run).text();
    }
    return fmt::format("{} come to {}", counterInfos().at(static_cast<std::size_t>(*budget.counter)).label,
                       groupedText(run.outcome->profile->total()[*budget.counter]));
}

std::optional<int> costliestLine(const Budget &budget, const experiment::RunRecord &run)
{
    int inSource = 0;
    if (budget.figure == Budget::Figure::Time && !run.estimate()->lines.empty()) {
        inSource = run.estimate()->lines.front().location.lineInSource();
    } else if (const auto &lines = run.outcome->profile->lines; budget.counter && !lines.empty()) {
        const auto countOf = [&budget](const LineCounts &line) { return line.counts[*budget.counter]; };
        inSource = std::ranges::max(lines, {}, countOf).location.lineInSource();
    }
    return inSource != 0 ? std::optional(inSource) : std::nullopt;
}

/// The author's, after the reason for a time.
std::string adviceOn(const Budget &budget, const experiment::RunRecord &run)
{
    const std::string_view reason =
        budget.figure == Budget::Figure::Time ? run.estimate()->limit().explanation : "";
    return fmt::format("{}{}{}{}", reason.empty() ? "" : " ", reason, budget.advice.empty() ? "" : " ",
                       budget.advice);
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
            .message = fmt::format("{}, and the goal is {}.{}", figureText(budget, run),
                                   boundText(budget, allowance, isOver), adviceOn(budget, run)),
            .line = isOver ? costliestLine(budget, run) : std::nullopt,
            .counter = budget.counter};
}

} // namespace warpglass::tools
