#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/RunFlags.h"
#include "core/cli/measure/TimingFlags.h"
#include "core/platform/FileWriter.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/tuning/SweepTable.h"

#include <QFileInfo>

namespace warpglass::cli {
namespace {

using tools::AxisKind;
using tools::Metric;
using tools::Sweep;
using tools::SweepRow;

std::string tableText(const Sweep &sweep)
{
    const auto columns = filtered(metricsIn(sweep), &Metric::isMain);
    auto heading = mapped(sweep.axes, &tools::SweepAxis::name);
    heading.insert(heading.end(), {"Grid", "Result"});
    for (const Metric *metric : columns) {
        heading.emplace_back(metric->label);
    }
    TextTable table(TextTable::Alignment::Right);
    table.addRow(heading);
    std::string notes;
    for (const SweepRow &row : sweep.rows) {
        std::vector<std::string> cells = row.values;
        cells.push_back(row.shape ? toText(row.shape->grid) : "");
        cells.emplace_back(verdictWord(row.verdict));
        for (const Metric *metric : columns) {
            cells.push_back(metric->text(row.figures));
        }
        table.addRow(cells);
        notes += row.note.empty() ? "" : fmt::format("{}: {}\n", sweep.pointText(row), row.note);
    }
    return table.text() + (notes.empty() ? "" : '\n' + notes);
}

Json rowJson(const Sweep &sweep, const SweepRow &row)
{
    Json values;
    for (std::size_t index = 0; index < sweep.axes.size(); ++index) {
        values[sweep.axes[index].name] = row.values[index];
    }
    Json json{{"values", values},
              {"verdict", verdictWord(row.verdict)},
              {"note", row.note},
              {"grid", row.shape ? tripleJson(row.shape->grid) : Json()},
              {"block", row.shape ? tripleJson(row.shape->block) : Json()}};
    for (const Metric &metric : tools::metrics()) {
        if (const std::optional<double> value = metric.valueOf(row.figures)) {
            json[std::string(metric.key)] = metric.unit == tools::MetricUnit::Count
                                                ? Json(static_cast<std::uint64_t>(*value))
                                                : Json(*value);
        }
    }
    return json;
}

ReportSection sweepSection(const Sweep &sweep)
{
    const SweepRow *fastest = sweep.fastest();
    const Json json{{"rows", listOf(sweep.rows, std::bind_front(rowJson, std::cref(sweep)))},
                    {"fastest", fastest != nullptr ? Json(fastest - sweep.rows.data()) : Json()}};
    return sectionWith(tableText(sweep), {{"device", orNull(sweep.device, deviceJson)}, {"sweep", json}});
}

class SweepCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_run.declare(flags);
        flags.addText({"--vary-block", "LIST", "Blocks to try, such as 64,128,16x16 or 32..1024*2"},
                      m_blocks);
        flags.addList(
            {"--vary", "NAME=LIST", "Values for a scalar or a parameter, such as n=1000..9000+2000"},
            m_scalars);
        flags.addList({"--vary-define", "NAME=LIST", "Values for a macro. Formulas can name it too"},
                      m_defines);
        flags.addText({"-o,--output", "FILE.csv", "Also write the table, with every figure"}, m_output);
        m_timing.declare(flags, tools::SweepOptions().plan);
    }

    Result<> execute(Report &report) const override
    {
        const auto link = m_run.link.clientOptions();
        WARPGLASS_TRY(link);
        auto options = sweepOptions();
        WARPGLASS_TRY(options);
        WARPGLASS_TRY(checkOutput());
        experiment::Runner runner(*link);
        Waiter waiter;
        const auto loaded = withFirstDefines(options->axes).load(options->run, runner, waiter, report);
        WARPGLASS_TRY(loaded);
        WARPGLASS_TRY(inputFilesOf(m_run.experiment, *loaded).checkOutput(m_output));
        if (!m_blocks.empty() && !options->launch && loaded->launches.size() > 1) {
            return fail(ErrorCode::BadArgument, "The experiment has several launches.",
                        "Say whose block to vary with --launch N, counting from 1.");
        }
        const Sweep sweep = waiter.performOn(runner, tools::sweep, *loaded, *options);
        report.summary = sweep.verdict();
        if (!sweep.rows.empty()) {
            report.sections.push_back(sweepSection(sweep));
            WARPGLASS_TRY(sweep.headers.checkOutput(m_output));
            WARPGLASS_TRY(m_output.empty() ? Result<>() : platform::writeFile(m_output, sweepCsv(sweep)));
        }
        return sweep.error ? fail(withFlagsNamed(*sweep.error)) : Result<>();
    }

private:
    static Result<> addAxes(AxisKind kind, std::string_view flag, const std::vector<std::string> &words,
                            std::vector<tools::SweepAxis> &axes)
    {
        const auto assignments = splitAssignments(flag, words);
        WARPGLASS_TRY(assignments);
        for (const auto &[name, values] : *assignments) {
            const auto axis = tools::parseAxis(kind, name, values);
            WARPGLASS_TRY(axis);
            axes.push_back(*axis);
        }
        return {};
    }

    Result<tools::SweepOptions> sweepOptions() const
    {
        const auto run = m_run.runOptions();
        WARPGLASS_TRY(run);
        tools::SweepOptions options{.run = *run};
        options.plan = m_timing.appliedTo(options.plan);
        if (m_run.experiment.launch > 0) {
            options.launch = m_run.experiment.launch - 1;
        }
        // The block changes fastest, since it needs neither a new compilation nor new inputs.
        WARPGLASS_TRY(addAxes(AxisKind::Scalar, "--vary", m_scalars, options.axes));
        WARPGLASS_TRY(addAxes(AxisKind::Define, "--vary-define", m_defines, options.axes));
        if (!m_blocks.empty()) {
            WARPGLASS_TRY(addAxes(AxisKind::Block, "--vary-block", {"block=" + m_blocks}, options.axes));
        }
        if (options.axes.empty()) {
            return fail(ErrorCode::BadArgument, "The sweep varies nothing.",
                        "Give --vary-block, --vary or --vary-define.");
        }
        return options;
    }

    /// A mistake here should not wait for a long sweep, nor cost the experiment's own file.
    Result<> checkOutput() const
    {
        const QFileInfo file(QString::fromStdString(m_output));
        if (!m_output.empty() && file.suffix().toLower() != "csv") {
            return fail(ErrorCode::BadFile, fmt::format("{} does not end in .csv.", quotedText(m_output)));
        }
        if (!m_output.empty() && !QFileInfo(file.absolutePath()).isDir()) {
            return fail(ErrorCode::BadFile, fmt::format("There is no folder for {}.", quotedText(m_output)));
        }
        return {};
    }

    /// Loading may compile, and the source may need the macros for that.
    RunFlags withFirstDefines(const std::vector<tools::SweepAxis> &axes) const
    {
        RunFlags flags = m_run;
        for (const tools::SweepAxis &axis : axes) {
            if (axis.kind == AxisKind::Define) {
                flags.experiment.compiler.defines.push_back(axis.name + '=' + axis.values.front());
            }
        }
        return flags;
    }

    RunFlags m_run;
    TimingFlags m_timing;
    std::string m_blocks;
    std::vector<std::string> m_scalars; ///< Each is NAME=LIST, as is the next.
    std::vector<std::string> m_defines;
    std::string m_output;
};

} // namespace

std::unique_ptr<Command> makeSweepCommand()
{
    return std::make_unique<SweepCommand>();
}

} // namespace warpglass::cli
