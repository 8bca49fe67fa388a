#include "core/base/Wording.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/files/TomlReader.h"

#include <QDir>
#include <QFileInfo>
#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

constexpr std::size_t maxLaunches = 1000;

/// Turns a parsed document into an experiment.
class ExperimentReader : private TomlReader
{
public:
    explicit ExperimentReader(const std::string &path)
        : TomlReader(path)
        , m_folder(QFileInfo(QString::fromStdString(path)).dir())
    {}

    Result<Experiment> read(const toml::table &root)
    {
        checkVersion(root, experimentFileVersion);
        Experiment experiment;
        experiment.source.path = sourcePathFor(path());
        experiment.dataFolder = m_folder.absolutePath().toStdString();
        readKeys(
            root,
            {
                {"version", [](Node) {}},
                {"source", [&](Node node) { experiment.source.path = pathOf(node); }},
                {"defaults", [&](Node node) { experiment.usesDefaults = flagOf(node); }},
                {"compile", [&](Node node) { readOptions(node, experiment.options); }},
                {"scalars", [&](Node node) { experiment.scalars = valuesOf(node); }},
                {"buffers", [&](Node node) { experiment.buffers = valuesOf(node); }},
                {"symbols", [&](Node node) { experiment.symbols = valuesOf(node); }},
                {"types",
                 byName([&](Name name, Node node) { experiment.formats[name].type = stringOf(node); })},
                {"shapes",
                 byName([&](Name name, Node node) { experiment.formats[name].shape = extentsOf(node); })},
                {"launch",
                 eachTable(maxLaunches, [&](Node node) { experiment.launches.push_back(launchOf(node)); })},
                {"expect",
                 byName([&](Name name, Node node) { experiment.expectations[name] = expectationOf(node); })},
                {"edits", byName([&](Name name, Node node) { experiment.edits[name] = editsOf(node); })},
            });
        if (experiment.launches.empty()) {
            experiment.launches.emplace_back();
        }
        return unlessMistaken(std::move(experiment));
    }

private:
    std::string pathOf(Node node)
    {
        return QDir::cleanPath(m_folder.filePath(QString::fromStdString(stringOf(node)))).toStdString();
    }

    void readOptions(Node table, CompileOptions &options)
    {
        const auto readStandard = [&](Node node) {
            const int year = countOf(node);
            if (year != 11 && year != 14 && year != 17 && year != 20) {
                expected(node, "11, 14, 17 or 20");
                return;
            }
            options.standard = static_cast<LanguageStandard>(year);
        };
        readKeys(table, {
                            {"fast_math", [&](Node node) { options.fastMath = flagOf(node); }},
                            {"debug", [&](Node node) { options.debug = flagOf(node); }},
                            {"standard", readStandard},
                            {"defines", [&](Node node) { options.defines = stringsOf(node); }},
                            {"include_paths",
                             [&](Node node) {
                                 options.includePaths =
                                     listOf(node, [this](Node item) { return pathOf(item); });
                             }},
                            {"max_registers", [&](Node node) { options.maxRegisters = countOf(node); }},
                            {"stack_bytes", [&](Node node) { options.stackBytes = countOf(node); }},
                        });
    }

    void readSwaps(Node node, Launch &launch)
    {
        if (node.is_array() && (node.as_array()->empty() || node.as_array()->front().is_array())) {
            for (Node pair : *node.as_array()) {
                readSwaps(pair, launch);
            }
        } else if (const auto names = stringsOf(node); names.size() == 2) {
            launch.swaps.emplace_back(names[0], names[1]);
        } else {
            expected(node, "the names of two buffers, or a list of such pairs");
        }
    }

    Launch launchOf(Node table)
    {
        Launch launch;
        readKeys(table, {
                            {"kernel", [&](Node node) { launch.kernel = stringOf(node); }},
                            {"grid", [&](Node node) { launch.grid = extentsOf(node); }},
                            {"block", [&](Node node) { launch.block = extentsOf(node); }},
                            {"shared", [&](Node node) { launch.shared = valueOf(node); }},
                            {"args", [&](Node node) { launch.arguments = valuesOf(node); }},
                            {"repeat", [&](Node node) { launch.repeat = valueOf(node); }},
                            {"repeat_last", [&](Node node) { launch.repeatLast = countOf(node); }},
                            {"swap", [&](Node node) { readSwaps(node, launch); }},
                        });
        return launch;
    }

    Expectation expectationOf(Node table)
    {
        if (!table.is_table()) {
            return {valueOf(table)};
        }
        Expectation expectation;
        const std::string name = key();
        readKeys(table,
                 {
                     {"values", [&](Node node) { expectation.values = valueOf(node); }},
                     {"reference",
                      [&](Node node) {
                          expectation.reference = node.is_table() ? launchOf(node) : Launch{stringOf(node)};
                      }},
                     {"absolute", [&](Node node) { expectation.tolerance.absolute = toleranceOf(node); }},
                     {"relative", [&](Node node) { expectation.tolerance.relative = toleranceOf(node); }},
                 });
        if (table.as_table()->contains("values") == expectation.reference.has_value()) {
            complain(table.source(),
                     fmt::format("The expectation for {} needs either 'values' or 'reference'.",
                                 quotedText(name)));
        }
        return expectation;
    }

    CellEdits editsOf(Node list)
    {
        constexpr std::string_view what = "a list of [INDEX, VALUE] or [INDEX, \"FIELD\", VALUE]";
        if (!list.is_array()) {
            expected(list, what);
            return {};
        }
        CellEdits edits;
        for (Node item : *list.as_array()) {
            const toml::array *edit = item.as_array();
            if (!edit || edit->size() < 2 || edit->size() > 3 || as<std::int64_t>(edit->front(), what) < 0) {
                expected(item, what);
                return {};
            }
            const auto element = static_cast<std::size_t>(as<std::int64_t>(edit->front(), what));
            edits[{element, edit->size() == 3 ? stringOf((*edit)[1]) : ""}] = valueOf(edit->back());
        }
        return edits;
    }

    QDir m_folder;
};

} // namespace

Result<Experiment> parseExperiment(std::string_view text, const std::string &path)
{
    return parseToml(text, path).and_then([&](const toml::table &root) {
        return ExperimentReader(path).read(root);
    });
}

} // namespace warpglass::experiment
