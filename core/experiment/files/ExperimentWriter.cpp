#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/data/values/Value.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/files/TomlPatch.h"

#include <QDir>
#include <QFileInfo>
#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

/// The values of a document as TOML writes them, in the order of a new file.
using Entries = std::vector<std::pair<KeyPath, std::string>>;

template <class Number>
bool readsBackAs(std::string_view text)
{
    const std::optional<Number> number = parseNumber<Number>(text);
    return number && fmt::format("{}", *number) == text;
}

/// A number goes without quotes if it comes back spelt the same.
std::string literalOf(std::string_view text)
{
    const bool isFraction = text.find_first_of(".e") != std::string_view::npos && readsBackAs<double>(text);
    const bool isBare = text == "true" || text == "false" || readsBackAs<std::int64_t>(text) || isFraction;
    return isBare ? std::string(text) : tomlString(text);
}

std::string arrayOf(const std::vector<std::string> &literals)
{
    return literals.empty() ? "" : fmt::format("[{}]", fmt::join(literals, ", "));
}

class EntryLister
{
public:
    EntryLister(const Experiment &experiment, const std::string &path)
        : m_folder(QFileInfo(QString::fromStdString(path)).absolutePath())
        , m_dataFolder(QString::fromStdString(experiment.dataFolder))
    {
        add({"version"}, std::to_string(experimentFileVersion));
        add({"source"}, tomlString(relativePath(QDir(), experiment.source.path)));
        add({"defaults"}, experiment.usesDefaults ? "true" : "");
        addOptions(experiment.options);
        addValues({"scalars"}, experiment.scalars);
        addValues({"buffers"}, experiment.buffers);
        addValues({"symbols"}, experiment.symbols);
        for (const auto &[name, format] : experiment.formats) {
            addText({"types", name}, format.type);
            addText({"shapes", name}, format.shape);
        }
        for (std::size_t index = 0; index < experiment.launches.size(); ++index) {
            addLaunch({"launch", std::to_string(index)}, experiment.launches[index]);
        }
        for (const auto &[name, expectation] : experiment.expectations) {
            addExpectation(name, expectation);
        }
        for (const auto &[name, edits] : experiment.edits) {
            addEdits(name, edits);
        }
    }

    Entries entries;

private:
    void add(KeyPath path, std::string literal)
    {
        if (!literal.empty()) {
            entries.emplace_back(std::move(path), std::move(literal));
        }
    }

    void addText(KeyPath path, const std::string &text)
    {
        add(std::move(path), text.empty() ? "" : literalOf(text));
    }

    static KeyPath within(KeyPath table, const std::string &key)
    {
        table.push_back(key);
        return table;
    }

    /// Relative to the experiment's folder, unless the two have only the root in common.
    std::string relativePath(const QDir &base, std::string_view path) const
    {
        const QString absolute =
            QDir::cleanPath(base.absoluteFilePath(QString::fromStdString(std::string(path))));
        const bool isNear = absolute.section('/', 0, 1) == m_folder.absolutePath().section('/', 0, 1);
        const QString relative = isNear ? m_folder.relativeFilePath(absolute) : absolute;
        return relative.isEmpty() ? "." : relative.toStdString();
    }

    std::string valueLiteral(const std::string &text) const
    {
        return literalOf(
            withFilePaths(text, [this](std::string_view file) { return relativePath(m_dataFolder, file); }));
    }

    void addValues(const KeyPath &table, const ValueTexts &values)
    {
        for (const auto &[name, text] : values) {
            add(within(table, name), valueLiteral(text));
        }
    }

    void addOptions(const CompileOptions &options)
    {
        const auto folders = mapped(options.includePaths, [this](const std::string &folder) {
            return tomlString(relativePath(QDir(), folder));
        });
        const bool isUsualStandard = options.standard == CompileOptions().standard;
        add({"compile", "fast_math"}, options.fastMath ? "true" : "");
        add({"compile", "debug"}, options.debug ? "true" : "");
        add({"compile", "standard"},
            isUsualStandard ? "" : std::to_string(static_cast<int>(options.standard)));
        add({"compile", "defines"}, arrayOf(mapped(options.defines, tomlString)));
        add({"compile", "include_paths"}, arrayOf(folders));
        add({"compile", "max_registers"}, options.maxRegisters ? std::to_string(*options.maxRegisters) : "");
        add({"compile", "stack_bytes"}, options.stackBytes ? std::to_string(*options.stackBytes) : "");
    }

    void addLaunch(const KeyPath &table, const Launch &launch)
    {
        const auto swaps = mapped(launch.swaps, [](const auto &swap) {
            return arrayOf({tomlString(swap.first), tomlString(swap.second)});
        });
        add(within(table, "kernel"), launch.kernel.empty() ? "" : tomlString(launch.kernel));
        addText(within(table, "grid"), launch.grid);
        addText(within(table, "block"), launch.block);
        addText(within(table, "shared"), launch.shared);
        addValues(within(table, "args"), launch.arguments);
        addText(within(table, "repeat"), launch.repeat);
        add(within(table, "repeat_last"), launch.repeatLast == 1 ? "" : std::to_string(launch.repeatLast));
        add(within(table, "swap"), swaps.size() == 1 ? swaps.front() : arrayOf(swaps));
    }

    void addExpectation(const std::string &name, const Expectation &expectation)
    {
        const KeyPath table{"expect", name};
        if (!expectation.reference) {
            add(within(table, "values"), valueLiteral(expectation.values));
        } else if (*expectation.reference == Launch{expectation.reference->kernel}) {
            add(within(table, "reference"), tomlString(expectation.reference->kernel));
        } else {
            addLaunch(within(table, "reference"), *expectation.reference);
        }
        const auto [absolute, relative] = expectation.tolerance;
        add(within(table, "absolute"), absolute == 0 ? "" : fmt::format("{}", absolute));
        add(within(table, "relative"), relative == 0 ? "" : fmt::format("{}", relative));
    }

    void addEdits(const std::string &name, const CellEdits &edits)
    {
        std::string lines;
        for (const auto &[cell, text] : edits) {
            lines += fmt::format("    [{}, {}{}],\n", cell.element,
                                 cell.column.empty() ? "" : tomlString(cell.column) + ", ", literalOf(text));
        }
        add({"edits", name}, lines.empty() ? "" : fmt::format("[\n{}]", lines));
    }

    QDir m_folder;
    QDir m_dataFolder;
};

/// Takes out the launches that are gone where the two first differ, so that comments stay with the others.
void dropLaunches(TomlPatch &patch, std::vector<Launch> &before, const std::vector<Launch> &after)
{
    while (before.size() > after.size()) {
        const auto gone = std::ranges::mismatch(before, after).in1;
        patch.remove({"launch", std::to_string(gone - before.begin())});
        before.erase(gone);
    }
}

std::string patched(TomlPatch patch, const Entries &before, std::size_t launchesBefore, const Entries &after,
                    std::size_t launchesAfter)
{
    const std::map<KeyPath, std::string> old(before.begin(), before.end());
    const std::map<KeyPath, std::string> wanted(after.begin(), after.end());
    for (const auto &[path, literal] : before) {
        const auto next = wanted.lower_bound({path.front(), path.size() > 1 ? path[1] : ""});
        const bool losesExpectation =
            path.front() == "expect"
            && (next == wanted.end() || next->first.front() != "expect" || next->first[1] != path[1]);
        if (!wanted.contains(path)) {
            patch.remove(losesExpectation ? KeyPath{"expect", path[1]} : path);
        }
    }
    std::size_t launches = launchesBefore;
    for (const auto &[path, literal] : after) {
        for (; path.front() == "launch" && launches <= std::stoul(path[1]); ++launches) {
            patch.appendTable("launch");
        }
        if (const auto kept = old.find(path); kept == old.end() || kept->second != literal) {
            patch.set(path, literal);
        }
    }
    for (; launches < launchesAfter; ++launches) {
        patch.appendTable("launch");
    }
    return patch.text();
}

} // namespace

std::string experimentText(const Experiment &experiment, const std::string &path,
                           std::string_view previousText)
{
    const Entries wanted = EntryLister(experiment, path).entries;
    const std::size_t launchCount = experiment.launches.size();
    auto previous = parseExperiment(previousText, path);
    if (!previous || trimmed(previousText).empty()) {
        return patched(TomlPatch({}), {}, 0, wanted, launchCount);
    }
    if (previous->launches.size() == launchCount && EntryLister(*previous, path).entries == wanted) {
        return std::string(previousText);
    }
    TomlPatch patch{std::string(previousText)};
    patch.makeArray("launch");
    dropLaunches(patch, previous->launches, experiment.launches);
    const std::size_t written = patch.countTables("launch");
    std::string text = patched(patch, EntryLister(*previous, path).entries, written, wanted, launchCount);
    if (const auto result = parseExperiment(text, path);
        result && result->launches.size() == launchCount && EntryLister(*result, path).entries == wanted) {
        return text;
    }
    // TOML has ways to write a table that cannot be added to in place. The comments are kept all the same.
    return TomlPatch(std::string(previousText)).comments()
           + patched(TomlPatch({}), {}, 0, wanted, launchCount);
}

} // namespace warpglass::experiment
