#include "core/tools/lessons/CheckReader.h"

#include "core/base/Wording.h"
#include "core/experiment/files/TomlReader.h"
#include "core/platform/Shell.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::tools {
namespace {

constexpr std::size_t maxTables = 100;
constexpr int maxKernelSeconds = 600;

class CheckReader : private experiment::TomlReader
{
public:
    CheckReader(const std::string &path, const experiment::Experiment &starter)
        : experiment::TomlReader(path)
        , m_starter(starter)
    {}

    Result<CheckRules> read(const toml::table &root)
    {
        checkVersion(root, checkFileVersion);
        CheckRules rules;
        if (const toml::node *program = root.get("program"); program != nullptr && program->value_or(false)) {
            rules = {
                .kernelTime = std::chrono::seconds(10), .printed = PrintedOrder::Fixed, .isProgram = true};
        }
        const auto addCase = [&](bool isWithheld) {
            return eachTable(maxTables, [&, isWithheld](Node node) {
                rules.cases.push_back(caseOf(node, rules.isProgram, isWithheld));
            });
        };
        readKeys(
            root,
            {
                {"version", [](Node) {}},
                {"student_launch", [&](Node node) { rules.takesStudentsLaunch = flagOf(node); }},
                {"absolute", [&](Node node) { rules.tolerance.absolute = toleranceOf(node); }},
                {"relative", [&](Node node) { rules.tolerance.relative = toleranceOf(node); }},
                {"scratch", [&](Node node) { rules.scratch = stringsOf(node); }},
                {"kernel_seconds", [&](Node node) { rules.kernelTime = secondsOf(node); }},
                {"buffers",
                 [&](Node node) { rules.buffers = replacementsOf(node, m_starter.buffers, "buffers"); }},
                {"case", addCase(false)},
                {"withheld_case", addCase(true)},
                {"printed", [&](Node node) { rules.printed = orderOf(node); }},
                {"varying_lines", [&](Node node) { rules.varyingLines = stringsOf(node); }},
                {"libraries", [&](Node node) { rules.allowsLibraries = flagOf(node); }},
                {"points", [&](Node node) { rules.points = toleranceOf(node); }},
                {"program", [&](Node node) { rules.isProgram = flagOf(node); }},
                {"arguments", [&](Node node) { rules.arguments = argumentsOf(node); }},
                {"calls", [&](Node node) { rules.requiredCalls = stringsOf(node); }},
                {"streams", [&](Node node) { rules.requiredStreams = countOf(node); }},
                {"budget", eachTable(maxTables, [&](Node node) { rules.budgets.push_back(budgetOf(node)); })},
            });
        checkKeysSuit(root, rules.isProgram);
        // So a pack's cases keep their numbers, and with them their seeds.
        std::ranges::stable_partition(rules.cases, std::logical_not(), &CheckCase::isWithheld);
        return unlessMistaken(std::move(rules));
    }

private:
    void checkKeysSuit(const toml::table &root, bool isProgram)
    {
        const std::vector<std::string_view> ofKernels{"student_launch", "scratch", "buffers", "budget",
                                                      "libraries"};
        const std::vector<std::string_view> ofPrograms{"arguments", "calls", "streams"};
        for (const std::string_view name : isProgram ? ofKernels : ofPrograms) {
            if (const toml::node *node = root.get(name)) {
                complain(node->source(),
                         fmt::format("'{}' is only for {}.", name,
                                     isProgram ? "a kernel alone" : "a whole program, with program = true"));
            }
        }
    }

    PrintedOrder orderOf(Node node)
    {
        const std::string word = stringOf(node);
        if (word != "in-order" && word != "any-order") {
            expected(node, R"("in-order" or "any-order")");
        }
        return word == "in-order" ? PrintedOrder::Fixed : PrintedOrder::Any;
    }

    std::string argumentsOf(Node node)
    {
        std::string text = stringOf(node);
        if (const auto words = platform::splitArguments(text); !words) {
            complain(node.source(), words.error().cause);
        }
        return text;
    }

    CheckCase caseOf(Node table, bool isProgram, bool isWithheld)
    {
        CheckCase inputs{.isWithheld = isWithheld};
        if (isProgram) {
            readKeys(table, {{"arguments", [&](Node node) { inputs.arguments = argumentsOf(node); }}});
        } else {
            inputs.scalars = replacementsOf(table, m_starter.scalars, "scalars");
        }
        return inputs;
    }

    std::chrono::seconds secondsOf(Node node)
    {
        const int seconds = countOf(node);
        if (seconds > maxKernelSeconds) {
            expected(node, fmt::format("at most {}", maxKernelSeconds));
        }
        return std::chrono::seconds(seconds);
    }

    /// A misspelt name would leave the check with one input, and nobody would notice.
    experiment::ValueTexts replacementsOf(Node table, const experiment::ValueTexts &known,
                                          std::string_view section)
    {
        experiment::ValueTexts values;
        byName([&](Name name, Node node) {
            if (!known.contains(name) && name != "seed") {
                complain(node.source(),
                         fmt::format("starter.warp.toml has no {} under [{}].", quotedText(name), section),
                         "Put there whatever the check changes.");
            }
            values[name] = valueOf(node);
        })(table);
        return values;
    }

    void readFigure(Node node, Budget &budget)
    {
        const std::string name = stringOf(node);
        const auto *info = std::ranges::find(counterInfos(), name, &CounterInfo::key);
        if (info != counterInfos().end()) {
            budget.counter = info->counter;
        } else if (name == "occupancy" || name == "estimate_ms") {
            budget.figure = name == "occupancy" ? Budget::Figure::Occupancy : Budget::Figure::Time;
        } else {
            complain(node.source(), fmt::format("There is no counter {}.", quotedText(name)),
                     "Give \"occupancy\", \"estimate_ms\", or a key of the counters that `warpglass run "
                     "--profile --json` prints.");
        }
    }

    Budget budgetOf(Node table)
    {
        Budget budget;
        readKeys(table, {
                            {"counter", [&](Node node) { readFigure(node, budget); }},
                            {"at_least", [&](Node node) { budget.atLeast = valueOf(node); }},
                            {"at_most", [&](Node node) { budget.atMost = valueOf(node); }},
                            {"advice", [&](Node node) { budget.advice = stringOf(node); }},
                        });
        if (!table.is_table() || !table.as_table()->contains("counter")
            || (budget.atLeast.empty() && budget.atMost.empty())) {
            complain(table.source(), "A budget needs 'counter', and 'at_least' or 'at_most'.");
        }
        return budget;
    }

    const experiment::Experiment &m_starter;
};

} // namespace

Result<CheckRules> parseCheckRules(const SourceFile &file, const experiment::Experiment &starter)
{
    return experiment::parseToml(file.text, file.path).and_then([&](const toml::table &root) {
        return CheckReader(file.path, starter).read(root);
    });
}

} // namespace warpglass::tools
