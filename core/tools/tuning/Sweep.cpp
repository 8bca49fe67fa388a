#include "core/tools/tuning/Sweep.h"

#include "core/base/Multiples.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/Run.h"
#include "core/hardware/DeviceProperties.h"
#include "core/tools/tuning/Benchmark.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpglass::tools {
namespace {

/// Another block adds in another order, which changes a float's last bits.
constexpr experiment::Tolerance sameResult{1e-5, 1e-4};

void setScalar(experiment::Experiment &experiment, const std::string &name, const std::string &value)
{
    // A parameter with no argument takes the scalar of its name. A scalar that exists keeps its own meaning.
    if (!experiment.scalars.contains(name)) {
        for (experiment::Launch &launch : experiment.launches) {
            launch.arguments.erase(name);
        }
    }
    experiment.scalars[name] = value;
}

void setDefine(experiment::Experiment &experiment, const std::string &name, const std::string &value)
{
    std::erase_if(experiment.options.defines,
                  [&name](const std::string &define) { return define.substr(0, define.find('=')) == name; });
    experiment.options.defines.push_back(name + '=' + value);
    experiment.scalars[name] = value;
}

Result<> setBlock(experiment::Experiment &experiment, std::size_t index, std::string block,
                  const Compilation &compilation)
{
    experiment::Launch &launch = experiment.launches[index];
    const KernelInfo *kernel = compilation.findKernel(launch.kernel).value_or(nullptr);
    const bool keepsGrid = trimmed(launch.block).empty() || contains(launch.grid, "blockDim");
    const Result<LaunchShape> before = experiment::evaluateShape(experiment, launch, kernel);
    std::ranges::replace(block, 'x', ',');
    launch.block = block;
    if (keepsGrid) {
        return {};
    }
    WARPGLASS_TRY(before);
    const Result<LaunchShape> after = experiment::evaluateShape(experiment, launch, kernel);
    WARPGLASS_TRY(after);
    std::vector<std::string> extents;
    for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
        const std::uint64_t threads = std::uint64_t{before->grid.*axis} * before->block.*axis;
        extents.push_back(std::to_string(divideRoundingUp(threads, std::max(after->block.*axis, 1U))));
    }
    launch.grid = fmt::format("{}", fmt::join(extents, ", "));
    return {};
}

bool mentions(std::string_view text, std::string_view name)
{
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || !isNamePart(text[at - 1])) && (end == text.size() || !isNamePart(text[end]))) {
            return true;
        }
    }
    return false;
}

/// A name that nothing takes would give the same run again and again.
Result<> checkIsUsed(const SweepAxis &axis, const experiment::Experiment &given,
                     const Compilation &compilation)
{
    const auto takesIt = [&](const KernelInfo &kernel) {
        return std::ranges::any_of(kernel.parameters, [&](const Parameter &parameter) {
            return parameter.name == axis.name && parameter.type.kind != TypeKind::Pointer;
        });
    };
    if (axis.kind == AxisKind::Scalar && !given.scalars.contains(axis.name)
        && std::ranges::none_of(compilation.kernels, takesIt)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is no scalar or parameter {} to vary.", quotedText(axis.name)));
    }
    const auto mentionsIt = [&](std::string_view text) { return mentions(text, axis.name); };
    const bool isMentioned =
        std::ranges::any_of(compilation.deviceFiles, mentionsIt, &SourceFile::text)
        || std::ranges::any_of(given.launches, mentionsIt, &experiment::Launch::kernel)
        || std::ranges::any_of(given.launches, mentionsIt, &experiment::Launch::block)
        || std::ranges::any_of(given.options.defines, [&](std::string_view define) {
               return mentionsIt(define.substr(std::min(define.find('='), define.size())));
           });
    if (axis.kind == AxisKind::Define && !isMentioned) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The source does not mention the macro {}.", quotedText(axis.name)));
    }
    return {};
}

/// A source's own `#define` wins over `-D`, with only a warning.
Result<> checkIsNotRedefined(const SweepAxis &axis, const Compilation &compilation)
{
    for (const Diagnostic &diagnostic : compilation.diagnostics) {
        if (axis.kind == AxisKind::Define
            && contains(diagnostic.message, fmt::format("redefinition of macro \"{}\"", axis.name))) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Line {} defines {} itself, which overrides the sweep.", diagnostic.line,
                                    axis.name),
                        fmt::format("Put #ifndef {} and #endif around it.", axis.name));
        }
    }
    return {};
}

/// Nothing for an error that no other values would mend, and that ends the sweep.
std::optional<SweepVerdict> verdictOn(const experiment::RunRecord &report)
{
    if (!report.error) {
        return report.expectations.empty() ? SweepVerdict::Unchecked : SweepVerdict::Passed;
    }
    switch (report.error->code) {
    case ErrorCode::UnmetExpectation:
        return SweepVerdict::Wrong;
    case ErrorCode::KernelFault:
    case ErrorCode::TimedOut:
        return SweepVerdict::Failed;
    case ErrorCode::CompileError:
    case ErrorCode::BadArgument:
    case ErrorCode::BadLaunch:
    case ErrorCode::OutOfMemory:
        return SweepVerdict::Skipped;
    default:
        return std::nullopt;
    }
}

class Sweeper
{
public:
    Sweeper(const experiment::Experiment &experiment, const SweepOptions &options, client::Client &client,
            experiment::FillCache &fills, const Progress &progress)
        : m_given(experiment)
        , m_options(options)
        , m_client(client)
        , m_fills(fills)
        , m_progress(progress)
    {}

    Result<> perform(Sweep &result)
    {
        const auto points = pointsOf(m_options.axes);
        WARPGLASS_TRY(points);
        WARPGLASS_TRY(findDevice(result));
        for (const std::vector<std::string> &point : *points) {
            WARPGLASS_TRY(m_progress.reach("Sweeping", result.rows.size(), points->size()));
            auto row = runAt(point, result.headers);
            WARPGLASS_TRY(row);
            result.rows.push_back(std::move(*row));
        }
        return {};
    }

private:
    Result<> findDevice(Sweep &result)
    {
        const auto device = experiment::chooseTarget(m_client, m_options.run.device, m_progress.stop);
        WARPGLASS_TRY(device);
        result.device = device->info;
        m_run = measuringOptions(m_options.run, m_options.plan, device->info.id);
        m_target = device->target;
        m_launch = m_options.launch.value_or(std::max<std::size_t>(m_given.launches.size(), 1) - 1);
        return {};
    }

    /// Fails only for what ends the sweep.
    Result<experiment::RunRecord> reportAt(const std::vector<std::string> &point,
                                           experiment::InputFiles &headers)
    {
        experiment::Experiment experiment = m_given;
        std::string block;
        for (std::size_t index = 0; index < point.size(); ++index) {
            const SweepAxis &axis = m_options.axes[index];
            if (axis.kind == AxisKind::Block) {
                block = point[index];
            } else {
                (axis.kind == AxisKind::Scalar ? setScalar : setDefine)(experiment, axis.name, point[index]);
            }
        }
        const auto compilation =
            m_client.compile(compileRequestFor(experiment, m_target), m_progress.stop).result();
        WARPGLASS_TRY(compilation);
        headers.addHeadersOf(**compilation);
        for (const SweepAxis &axis : m_options.axes) {
            WARPGLASS_TRY(checkIsNotRedefined(axis, **compilation));
            WARPGLASS_TRY((*compilation)->succeeded ? checkIsUsed(axis, m_given, **compilation) : Result<>());
        }
        if ((*compilation)->succeeded && !block.empty()) {
            // Defaults come first, because they may take the sizes from the number of threads.
            experiment = withDefaults(std::move(experiment), **compilation, m_run.defaults);
            if (const Result<> set = setBlock(experiment, m_launch, block, **compilation); !set) {
                return experiment::RunRecord{.error = set.error()};
            }
        }
        return runToEnd(experiment, m_run, m_client, m_fills, {m_progress.stop});
    }

    Result<SweepRow> runAt(const std::vector<std::string> &point, experiment::InputFiles &headers)
    {
        const auto report = reportAt(point, headers);
        WARPGLASS_TRY(report);
        const std::optional<SweepVerdict> verdict = verdictOn(*report);
        if (!verdict) {
            return fail(*report->error);
        }
        SweepRow row{.values = point,
                     .verdict = *verdict,
                     .error = report->error,
                     .figures = Figures::of(*report, m_launch)};
        if (report->job && m_launch < report->job->launches.size()) {
            row.shape = report->job->launches[m_launch].shape;
        }
        if (report->error) {
            row.note = report->error->cause;
            return row;
        }
        std::vector<std::string> notes = report->outcome->timing.value_or(Timing()).warnings();
        if (row.verdict == SweepVerdict::Unchecked) {
            notes.push_back(differenceFromFirst(point, report->results));
        }
        row.note = trimmed(fmt::format("{}", fmt::join(notes, " ")));
        return row;
    }

    /// Without expectations, runs with the same scalars can still be held against each other. Only the latest
    /// scalars' results are kept, since they may be large.
    std::string differenceFromFirst(const std::vector<std::string> &point, const std::vector<Buffer> &results)
    {
        std::vector<std::string> scalars;
        scalars.reserve(point.size());
        for (std::size_t index = 0; index < point.size(); ++index) {
            scalars.push_back(m_options.axes[index].kind == AxisKind::Scalar ? point[index] : "");
        }
        if (std::exchange(m_firstScalars, scalars) != scalars || m_firstResults.size() != results.size()) {
            m_firstResults = results;
        }
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (results[index].element != m_firstResults[index].element) {
                continue;
            }
            const auto comparison =
                experiment::compareBuffers(results[index], m_firstResults[index], sameResult);
            if (comparison && !comparison->passed()) {
                return fmt::format("{} differs from the first such run's in {}.", results[index].name,
                                   countText(comparison->wrongCount, "value"));
            }
        }
        return {};
    }

    const experiment::Experiment &m_given;
    const SweepOptions &m_options;
    client::Client &m_client;
    experiment::FillCache &m_fills;
    const Progress &m_progress;
    experiment::RunOptions m_run;
    CompileTarget m_target;
    std::size_t m_launch = 0;
    std::vector<std::string> m_firstScalars;
    std::vector<Buffer> m_firstResults;
};

Result<> checkRows(const Sweep &result)
{
    const auto isBad = [](const SweepRow &row) {
        return row.verdict == SweepVerdict::Wrong || row.verdict == SweepVerdict::Failed;
    };
    if (const auto bad = std::ranges::find_if(result.rows, isBad); bad != result.rows.end()) {
        return fail(
            located(fmt::format("{} of {} went wrong. With {}", std::ranges::count_if(result.rows, isBad),
                                countText(result.rows.size(), "run"), result.pointText(*bad)),
                    *bad->error));
    }
    if (std::ranges::none_of(result.rows, &SweepRow::ranRight)) {
        return fail(located("Every run was skipped. With " + result.pointText(result.rows.front()),
                            *result.rows.front().error));
    }
    return {};
}

} // namespace

std::string_view verdictWord(SweepVerdict verdict)
{
    constexpr std::array words{"passed", "unchecked", "wrong", "failed", "skipped"};
    return words.at(static_cast<std::size_t>(verdict));
}

std::string Sweep::pointText(const SweepRow &row) const
{
    std::vector<std::string> parts;
    parts.reserve(axes.size());
    for (std::size_t index = 0; index < axes.size(); ++index) {
        parts.push_back(axes[index].name + ' ' + row.values[index]);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

const SweepRow *Sweep::fastest() const
{
    const auto changesWork = [](const SweepAxis &axis) {
        return axis.kind == AxisKind::Scalar && axis.values.size() > 1;
    };
    if (std::ranges::any_of(axes, changesWork)) {
        return nullptr;
    }
    const SweepRow *best = nullptr;
    for (const SweepRow &row : rows) {
        const std::optional<double> time = row.figures.milliseconds();
        if (time && (best == nullptr || time < best->figures.milliseconds())) {
            best = &row;
        }
    }
    return best;
}

std::string Sweep::verdict() const
{
    if (error || !device) {
        return error ? error->message() : "Nothing has run.";
    }
    const auto skipped =
        static_cast<std::size_t>(std::ranges::count(rows, SweepVerdict::Skipped, &SweepRow::verdict));
    const bool isSimulator = device->id.isSimulator();
    std::string line = fmt::format("{} {} on {}{}.", isSimulator ? "Counted" : "Timed",
                                   countText(rows.size() - skipped, "run"), titleOf(*device),
                                   skipped == 0 ? "" : fmt::format(", and skipped {}", skipped));
    if (const SweepRow *best = fastest()) {
        line += fmt::format(" The fastest is {}, at {}{}.", pointText(*best),
                            isSimulator ? "an estimated " : "", durationText(*best->figures.milliseconds()));
    }
    if (std::ranges::count(rows, SweepVerdict::Unchecked, &SweepRow::verdict) > 0) {
        line += " There is no expectation to check them against.";
    }
    return line;
}

Sweep sweep(const experiment::Experiment &experiment, const SweepOptions &options, client::Client &client,
            experiment::FillCache &fills, const Progress &progress)
{
    Sweep result{.axes = options.axes};
    const Result<> done = Sweeper(experiment, options, client, fills, progress).perform(result).and_then([&] {
        return checkRows(result);
    });
    if (!done) {
        result.error = done.error();
    }
    return result;
}

} // namespace warpglass::tools
