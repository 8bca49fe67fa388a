#include "core/tools/lessons/PrintedOutput.h"

#include "core/base/Text.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <cmath>

namespace warpglass::tools {
namespace {

struct PrintedLine
{
    std::string words; ///< Without spaces, and with a mark for each number.
    std::vector<double> numbers;
    std::string text;

    bool comesBefore(const PrintedLine &other) const
    {
        return std::tie(words, numbers) < std::tie(other.words, other.numbers);
    }
};

PrintedLine printedLineOf(QString line, const CheckRules &rules)
{
    static const QRegularExpression number(R"((?<![\w.])-?\d+(\.\d*)?([eE][-+]?\d+)?)");
    PrintedLine parsed{.text = line.trimmed().toStdString()};
    const bool varies = std::ranges::any_of(
        rules.varyingLines, [&parsed](const std::string &word) { return contains(parsed.text, word); });
    for (const QRegularExpressionMatch &match : number.globalMatch(varies ? QString() : line)) {
        parsed.numbers.push_back(match.captured().toDouble());
    }
    parsed.words = line.replace(number, "\n").remove(' ').remove('\t').remove('\r').toStdString();
    return parsed;
}

std::vector<PrintedLine> printedLinesOf(const std::string &output, const CheckRules &rules)
{
    std::vector<PrintedLine> lines;
    for (const QString &line : QString::fromStdString(output).split('\n')) {
        if (!line.trimmed().isEmpty()) {
            lines.push_back(printedLineOf(line, rules));
        }
    }
    if (rules.printed == PrintedOrder::Any) {
        std::ranges::stable_sort(lines, &PrintedLine::comesBefore);
    }
    return lines;
}

bool matches(const PrintedLine &line, const PrintedLine &expected, const CheckRules &rules)
{
    const auto isClose = [&rules](double value, double wanted) {
        return std::abs(value - wanted)
               <= rules.tolerance.absolute + rules.tolerance.relative * std::abs(wanted);
    };
    return line.words == expected.words && std::ranges::equal(line.numbers, expected.numbers, isClose);
}

std::string shown(const PrintedLine &line)
{
    constexpr qsizetype longest = 120;
    const QString text = QString::fromStdString(line.text).remove('`');
    return fmt::format("`{}{}`", text.left(longest).toStdString(), text.size() > longest ? "…" : "");
}

} // namespace

Assessment assessOutput(const std::string &printed, const std::string &expected, const CheckRules &rules)
{
    const std::vector<PrintedLine> lines = printedLinesOf(printed, rules);
    const std::vector<PrintedLine> wanted = printedLinesOf(expected, rules);
    const auto [line, goal] = std::ranges::mismatch(
        lines, wanted, [&rules](const auto &one, const auto &other) { return matches(one, other, rules); });
    const bool hasLine = line != lines.end();
    const bool hasGoal = goal != wanted.end();
    if (!hasLine && !hasGoal) {
        return {};
    }
    if (hasLine && hasGoal && rules.printed == PrintedOrder::Fixed) {
        return {Verdict::WrongOutput,
                fmt::format("It prints {} where {} was expected.", shown(*line), shown(*goal))};
    }
    if (hasGoal && (!hasLine || lines.size() <= wanted.size() || goal->comesBefore(*line))) {
        const auto lacks = [&](const PrintedLine &one) {
            return std::ranges::none_of(lines,
                                        [&](const PrintedLine &other) { return matches(other, one, rules); });
        };
        const auto missing =
            std::find_if(goal, goal + std::min<std::ptrdiff_t>(wanted.end() - goal - 1, 100), lacks);
        return {Verdict::WrongOutput,
                fmt::format("The output lacks the line {}.", shown(lacks(*missing) ? *missing : *goal))};
    }
    return {Verdict::WrongOutput, fmt::format("The output has a line too many: {}.", shown(*line))};
}

std::optional<std::string> firstCommonLine(const std::string &printed, const std::string &expected,
                                           const std::string &excused, const CheckRules &rules)
{
    const auto sorted = [&rules](const std::string &output) {
        std::vector<PrintedLine> lines = printedLinesOf(output, rules);
        std::ranges::sort(lines, &PrintedLine::comesBefore);
        return lines;
    };
    const auto has = [&rules](const std::vector<PrintedLine> &lines, const PrintedLine &line) {
        const auto next = std::ranges::lower_bound(lines, line, &PrintedLine::comesBefore);
        return (next != lines.end() && matches(*next, line, rules))
               || (next != lines.begin() && matches(*std::prev(next), line, rules));
    };
    const std::vector<PrintedLine> own = sorted(printed);
    const std::vector<PrintedLine> harmless = sorted(excused);
    for (const PrintedLine &line : printedLinesOf(expected, rules)) {
        if (has(own, line) && !has(harmless, line)) {
            return shown(line);
        }
    }
    return std::nullopt;
}

} // namespace warpglass::tools
