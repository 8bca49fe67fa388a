#include "core/base/Containers.h"
#include "core/model/Column.h"
#include "core/model/Statistics.h"
#include "core/report/BufferText.h"
#include "core/report/EstimateText.h"
#include "core/report/Json.h"
#include "core/report/Printers.h"

#include <ranges>

namespace warpglass {
namespace {

constexpr int formatVersion = 1;
constexpr std::size_t maxValues = 64;

Json fixJson(const SourceFix &fix)
{
    return {{"title", fix.title},
            {"line", fix.line},
            {"column", fix.column},
            {"removed", fix.removed},
            {"inserted", fix.inserted}};
}

Json diagnosticJson(const Diagnostic &diagnostic)
{
    return {{"severity", severityWord(diagnostic.severity)},
            {"file", diagnostic.file},
            {"line", diagnostic.line},
            {"column", diagnostic.column},
            {"message", diagnostic.message},
            {"hint", diagnostic.hint},
            {"fix", orNull(diagnostic.fix, fixJson)}};
}

/// Adds a type's keys to `json`.
Json withType(Json json, const Type &type)
{
    json["type"] = type.name;
    json["size"] = type.size;
    if (type.kind == TypeKind::Struct) {
        json["padding"] = type.paddingBytes();
        json["fields"] = listOf(type.fields, [](const Field &field) {
            return withType({{"name", field.name}, {"offset", field.offset}}, field.type);
        });
    } else if (!type.inner.empty()) {
        json["element"] = withType(Json::object(), type.element());
    }
    return json;
}

Json kernelJson(const KernelInfo &kernel)
{
    const auto parameterJson = [](const Parameter &parameter) {
        return withType({{"name", parameter.name}}, parameter.type);
    };
    return {{"name", kernel.name},
            {"symbol", kernel.symbol},
            {"line", kernel.line},
            {"parameters", listOf(kernel.parameters, parameterJson)},
            {"registers", kernel.registers},
            {"shared_bytes", kernel.sharedBytes},
            {"local_bytes", kernel.localBytes}};
}

Json variableJson(const VariableInfo &variable)
{
    const char *space = variable.space == VariableSpace::Constant ? "constant" : "device";
    return withType({{"name", variable.name}, {"space", space}}, variable.type);
}

Json templateJson(const KernelTemplate &kernel)
{
    return {{"name", kernel.name}, {"line", kernel.line}, {"parameters", kernel.parameters}};
}

Json profileJson(const Profile &profile, const std::string &sourceName)
{
    Json json = countsJson(profile.total());
    json["lines"] = listOf(profile.lines, [&](const LineCounts &line) {
        return locationJson(line.location, sourceName, countsJson(line.counts));
    });
    return json;
}

Json runningJson(const RunningThreads &group, const std::string &sourceName)
{
    return locationJson(group.location, sourceName,
                        {{"count", group.count},
                         {"block", tripleJson(group.first.block)},
                         {"thread", tripleJson(group.first.thread)},
                         {"launch", group.launch.index},
                         {"round", group.launch.round}});
}

std::string_view endWord(LaunchEnd end)
{
    constexpr std::array words{"finished", "faulted", "halted"};
    return words.at(static_cast<std::size_t>(end));
}

Json launchJson(const experiment::RunRecord &run, std::size_t index)
{
    const JobLaunch &launch = run.job->launches[index];
    const LaunchRecord *record = run.launch(index);
    Json json{{"kernel", run.compilation->findKernel(launch.symbol).value()->name},
              {"grid", tripleJson(launch.shape.grid)},
              {"block", tripleJson(launch.shape.block)},
              {"shared_bytes", launch.shape.sharedBytes},
              {"end", record ? Json(endWord(record->end)) : Json()},
              {"rounds", record ? Json(record->rounds) : Json()},
              {"kernel_ms", record ? Json(record->milliseconds) : Json()}};
    if (record && record->profile) {
        json["counters"] = profileJson(*record->profile, run.compilation->image.sourceName);
    }
    if (record && record->estimate) {
        json["estimate"] = estimateJson(*record->estimate, run.device->id, run.sourceName());
    }
    return json;
}

/// Goes by the shortest text, so that the float 2.2 is not 2.200000047683716. JSON has no NaN and no
/// infinity, so those are strings.
Json scalarJson(ScalarKind kind, const std::byte *bytes)
{
    const std::string text = formatScalar(kind, bytes);
    const Json number = Json::parse(text == "-0" ? "-0.0" : text, nullptr, false);
    return number.is_discarded() ? Json(text) : number;
}

/// The part of an element that begins at `offset`. What is unset is null.
Json valueJson(const Buffer &buffer, std::size_t element, const Type &type, std::size_t offset)
{
    Json json;
    if (type.kind == TypeKind::Scalar && !buffer.isUnset(element, offset, type.size)) {
        json = scalarJson(type.scalar, buffer.at(element) + offset);
    } else if (type.kind == TypeKind::Array) {
        json = listOf(
            std::views::iota(std::size_t{0}, std::min(type.length, maxValues)), [&](std::size_t index) {
                return valueJson(buffer, element, type.element(), offset + index * type.element().size);
            });
    }
    for (const Field &field : type.fields) {
        json[field.name] = valueJson(buffer, element, field.type, offset + field.offset);
    }
    return json;
}

Json figureJson(double figure)
{
    return scalarJson(ScalarKind::Double, reinterpret_cast<const std::byte *>(&figure));
}

Json bufferJson(const Buffer &buffer)
{
    const Statistics statistics = statisticsOf(buffer);
    const auto firstIndices = std::views::iota(std::size_t{0}, std::min(buffer.count(), maxValues));
    return {{"name", buffer.name},
            {"type", buffer.element.name},
            {"shape", shapeOf(buffer)},
            {"statistics",
             {{"min", orNull(statistics.minimum, figureJson)},
              {"max", orNull(statistics.maximum, figureJson)},
              {"mean", orNull(statistics.mean, figureJson)},
              {"nan_count", statistics.nanCount},
              {"unset_count", statistics.unsetCount}}},
            {"values", listOf(firstIndices, [&](std::size_t index) {
                 return valueJson(buffer, index, buffer.element, 0);
             })}};
}

Json expectationJson(const experiment::Comparison &comparison)
{
    const auto cellJson = [&comparison](const Cell &cell) {
        const std::vector<Column> columns = columnsOf(comparison.actual.element);
        const Column &column = *findBy(columns, cell.column, &Column::path);
        return Json{
            {"index", cell.element},
            {"field", cell.column.empty() ? Json() : Json(cell.column)},
            {"actual", valueJson(comparison.actual, cell.element, Type::of(column.scalar), column.offset)},
            {"expected", scalarJson(column.scalar, comparison.expected.at(cell.element) + column.offset)}};
    };
    return {{"buffer", comparison.actual.name},
            {"passed", comparison.passed()},
            {"count", comparison.cellCount},
            {"wrong_count", comparison.wrongCount},
            {"first_wrong", orNull(comparison.firstWrong, cellJson)},
            {"message", comparison.message}};
}

Json tableJson(const TableReading &table)
{
    return {{"name", table.name},
            {"expectation", table.isExpectation},
            {"file", table.path},
            {"separator", wordFor(table.separator)},
            {"decimal", wordFor(table.decimal)},
            {"rows", table.rows},
            {"columns", table.columns},
            {"header_row", orNull(table.headerRow)},
            {"field_columns", table.fieldColumns},
            {"left_out",
             {{"title_rows", table.titleRows},
              {"label_columns", table.labelColumns},
              {"unused_columns", table.unusedColumns},
              {"comment_count", table.commentRows},
              {"empty_row_count", table.emptyRows}}},
            {"message", table.text()}};
}

void addMachine(Json &json, const MachineInfo &machine, const Result<std::vector<CompilerInfo>> &compilers)
{
    const auto compilerJson = [](const CompilerInfo &compiler) {
        return Json{{"version", toText(compiler.version)}, {"path", compiler.path}};
    };
    json["devices"] = listOf(machine.devices, deviceJsonInFull);
    json["cuda_available"] = !machine.cudaProblem;
    json["cuda_problem"] = orNull(machine.cudaProblem, std::mem_fn(&Error::message));
    json["driver_version"] = machine.driver ? Json(toText(*machine.driver)) : Json();
    json["compilers"] = compilers ? listOf(*compilers, compilerJson) : Json::array();
    json["compiler_problem"] = compilers ? Json() : Json(compilers.error().message());
}

void addCompilation(Json &json, const Compilation &compilation, const std::vector<KernelInfo> &kernels)
{
    json["nvrtc_version"] = toText(compilation.compiler);
    json["diagnostics"] = listOf(compilation.diagnostics, diagnosticJson);
    json["kernels"] = listOf(kernels, kernelJson);
    json["templates"] = listOf(compilation.templates, templateJson);
    json["variables"] = listOf(compilation.variables, variableJson);
}

void addProgram(Json &json, const experiment::ProgramRecord &program)
{
    json["diagnostics"] = listOf(program.diagnostics, diagnosticJson);
    json["build_log"] = program.buildLog;
    if (program.exitCode) {
        json["stderr"] = program.errors;
        json["exit_code"] = program.exitCode->value;
        json["launch_count"] = program.launchCount;
    }
}

std::string_view statusOf(const Report &report)
{
    if (report.error) {
        return statusWord(report.error->code);
    }
    const bool ranSample = report.run && report.run->job && report.run->job->analyses.samplesBlocks;
    if (ranSample) {
        return "estimated";
    }
    return report.run && report.run->isSampled() ? "sampled" : "ok";
}

void addRun(Json &json, const experiment::RunRecord &run)
{
    json["device"] = orNull(run.device, deviceJson);
    json["tables"] = listOf(run.tables, tableJson);
    if (run.job) {
        json["launches"] = listOf(std::views::iota(std::size_t{0}, run.job->launches.size()),
                                  [&run](std::size_t index) { return launchJson(run, index); });
    }
    if (!run.occupancies.empty()) {
        json["occupancy"] = occupancyJson(run.occupancies.back());
    }
    if (run.occupancies.size() > 1) {
        json["occupancy"]["launches"] = listOf(run.occupancies, occupancyJson);
    }
    if (run.outcome) {
        const std::string source = run.sourceName();
        const auto ofFinding = [&source](const Finding &finding) { return findingJson(finding, source); };
        json["kernel_ms"] = run.outcome->milliseconds;
        json["stdout"] = run.outcome->output;
        json["stdout_cut"] = run.outcome->outputCut;
        json["checked"] = run.isChecked();
        json["findings"] = listOf(run.outcome->findings, ofFinding);
        json["notes"] = listOf(run.outcome->notes, ofFinding);
        json["silenced"] = listOf(run.silenced, ofFinding);
        if (run.outcome->profile) {
            json["counters"] = profileJson(*run.outcome->profile, source);
        }
        if (run.estimate() != nullptr) {
            json["estimate"] = estimateJson(*run.estimate(), run.device->id, source);
        }
        json["running"] = listOf(run.outcome->running, [&source](const RunningThreads &group) {
            return runningJson(group, source);
        });
        json["buffers"] = listOf(run.results, bufferJson);
        json["expectations"] = listOf(run.expectations, expectationJson);
    }
    if (run.program) {
        addProgram(json, *run.program);
    }
}

} // namespace

Json locationJson(const SourceLocation &location, const std::string &sourceName, const Json &more)
{
    Json json{{"file", location ? Json(location.file(sourceName)) : Json()}, {"line", location.line}};
    json.update(more);
    return json;
}

Json findingJson(const Finding &finding, const std::string &sourceName)
{
    const auto file = [&](const SourceLocation &location) {
        return location ? Json(location.file(sourceName)) : Json();
    };
    const auto line = [](const SourceLocation &location) { return location ? Json(location.line) : Json(); };
    const auto block = [](const ThreadCoordinates &coordinates) { return tripleJson(coordinates.block); };
    const auto thread = [](const ThreadCoordinates &coordinates) { return tripleJson(coordinates.thread); };
    return {{"kind", kindWord(finding.kind)},
            {"launch", orNull(finding.launch, std::mem_fn(&LaunchId::index))},
            {"round", orNull(finding.launch, std::mem_fn(&LaunchId::round))},
            {"child_grid", orNull(finding.launch, std::mem_fn(&LaunchId::child))},
            {"file", file(finding.location)},
            {"line", line(finding.location)},
            {"block", orNull(finding.thread, block)},
            {"thread", orNull(finding.thread, thread)},
            {"other_file", file(finding.otherLocation)},
            {"other_line", line(finding.otherLocation)},
            {"other_block", orNull(finding.otherThread, block)},
            {"other_thread", orNull(finding.otherThread, thread)},
            {"host_file", file(finding.hostLocation)},
            {"host_line", line(finding.hostLocation)},
            {"buffer", finding.buffer.empty() ? Json() : Json(finding.buffer)},
            {"index", orNull(finding.index)},
            {"count", finding.count},
            {"message", finding.message}};
}

Json occupancyJson(const Occupancy &occupancy)
{
    Json rooms;
    for (const auto &[limit, blocks] : occupancy.blockLimits) {
        rooms[std::string(limitWord(limit))] = blocks;
    }
    const auto pointJson = [](const OccupancyPoint &point) {
        return Json{{"threads_per_block", point.threadsPerBlock},
                    {"blocks_per_sm", point.blocks},
                    {"share", point.share}};
    };
    const KernelInfo &kernel = occupancy.kernel;
    return {{"kernel", kernel.name},
            {"blocks_per_sm", occupancy.blocks},
            {"warps_per_sm", occupancy.warps},
            {"max_warps_per_sm", occupancy.mostWarps},
            {"share", occupancy.share()},
            {"limited_by", limitWord(occupancy.limitedBy)},
            {"block_limits", rooms},
            {"waves", occupancy.waves},
            {"threads_per_block", occupancy.shape.block.volume()},
            {"registers", kernel.registers},
            {"spill_store_bytes", kernel.spillStoreBytes},
            {"spill_load_bytes", kernel.spillLoadBytes},
            {"local_bytes", kernel.localBytes},
            {"static_shared_bytes", kernel.sharedBytes},
            {"dynamic_shared_bytes", occupancy.shape.sharedBytes},
            {"curve", listOf(occupancy.curve, pointJson)}};
}

Json countsJson(const Counts &counts)
{
    Json json;
    for (const CounterInfo &info : counterInfos()) {
        json[std::string(info.key)] = counts[info.counter];
    }
    json["active_lanes"] = counts.activeLanes();
    return json;
}

std::string jsonOf(const Report &report)
{
    Json json{{"format", formatVersion},
              {"status", statusOf(report)},
              {"message", report.error ? report.error->message() : report.summary}};
    if (report.machine && report.compilers) {
        addMachine(json, *report.machine, *report.compilers);
    }
    if (report.compilation) {
        addCompilation(json, *report.compilation, report.kernels);
    }
    if (report.listing) {
        json[report.listing->key] = report.listing->text;
    }
    if (!report.exportedFiles.empty()) {
        json["files"] = report.exportedFiles;
    }
    if (report.run) {
        addRun(json, *report.run);
    }
    for (const ReportSection &section : report.sections) {
        if (section.addKeys) {
            section.addKeys(json);
        }
    }
    return documentText(json);
}

} // namespace warpglass
