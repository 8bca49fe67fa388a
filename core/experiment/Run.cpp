#include "core/experiment/Run.h"

#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/experiment/Checks.h"
#include "core/experiment/FormulaScope.h"
#include "core/hardware/GpuProfiles.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

std::string whereabouts(const LaunchOutcome &outcome)
{
    if (outcome.running.empty() || outcome.running.front().line == 0) {
        return {};
    }
    const RunningThreads &most = outcome.running.front();
    return fmt::format(", with {} at line {}", countText(most.count, "thread"), most.line);
}

/// Why the launches did not all finish, if they did not.
Result<> checkEnd(const JobResult &result, const RunOptions &options)
{
    const LaunchOutcome &outcome = result.outcome;
    if (result.timedOut) {
        const auto limit = options.timeout.value_or(std::chrono::milliseconds());
        return fail(ErrorCode::TimedOut,
                    fmt::format("The kernel timed out after {}{}.",
                                durationText(static_cast<double>(limit.count())), whereabouts(outcome)),
                    "Look for a loop that never ends, or allow more time.");
    }
    if (outcome.end == LaunchEnd::Halted) {
        return fail(ErrorCode::Stopped, fmt::format("Stopped{}.", whereabouts(outcome)));
    }
    if (!outcome.findings.empty()) {
        const Finding &first = outcome.findings.front();
        return fail(ErrorCode::KernelFault,
                    first.line ? fmt::format("Line {}: {}", *first.line, first.message) : first.message);
    }
    return outcome.end == LaunchEnd::Faulted ? fail(ErrorCode::KernelFault, "The kernel faulted.")
                                             : Result<>();
}

/// Whether a time-out may be the checks' doing, which are slow and use one core: the job had got past its
/// first block.
bool wasSlowedByChecks(const Job &job, const JobResult &result)
{
    const std::vector<RunningThreads> &running = result.outcome.running;
    const bool isPastFirstBlock = std::ranges::none_of(
        running, [](const RunningThreads &threads) { return threads.block == Index3(); });
    const bool hasSeveralLaunches = job.launches.size() > 1 || !job.repeats.empty();
    return job.analyses.check && result.timedOut && result.outcome.findings.empty()
           && (isPastFirstBlock || hasSeveralLaunches);
}

Result<std::size_t> placeOfExpected(const std::string &name, const std::vector<Buffer> &buffers)
{
    std::vector<std::string> names;
    for (const Buffer &buffer : buffers) {
        if (buffer.name == name) {
            return names.size();
        }
        names.push_back(buffer.name);
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("There is an expectation for {}, but no such buffer.", quotedText(name)),
                fmt::format("The buffers are: {}.", listText(names)));
}

/// A reference launch, with what it leaves out taken from the launch that it checks.
Launch completed(Launch reference, const Launch &checked, const KernelInfo &kernel)
{
    for (const auto text : {&Launch::grid, &Launch::block, &Launch::shared}) {
        reference.*text = (reference.*text).empty() ? checked.*text : reference.*text;
    }
    for (const Parameter &parameter : kernel.parameters) {
        if (const auto given = checked.arguments.find(parameter.name); given != checked.arguments.end()) {
            reference.arguments.insert(*given);
        }
    }
    if (reference.repeat.empty() && reference.swaps.empty() && checked.repeatLast == 1) {
        reference.repeat = checked.repeat;
        reference.swaps = checked.swaps;
    }
    reference.repeatLast = 1;
    return reference;
}

std::vector<Occupancy> occupanciesOf(const Job &job, const Compilation &compilation, const DeviceInfo &device)
{
    std::vector<Occupancy> occupancies;
    for (const JobLaunch &launch : job.launches) {
        auto occupancy = compilation.findKernel(launch.symbol).and_then([&](const KernelInfo *kernel) {
            return occupancyOf(*kernel, launch.shape, device);
        });
        if (!occupancy) {
            return {};
        }
        occupancies.push_back(std::move(*occupancy));
    }
    return occupancies;
}

/// How long timing may take, for launches that are allowed `once` each time.
std::chrono::milliseconds timeLimitFor(const TimingPlan &plan, std::chrono::milliseconds once)
{
    // For each state of the cache there is a warm-up, and the fewest samples may go past the plan's time.
    const auto planned =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(plan.mostSeconds + 1));
    return 2 * (planned + (1 + TimingPlan::fewestSamples) * once);
}

class ExperimentRun
{
public:
    ExperimentRun(const RunOptions &options, client::Client &client, FillCache &fills,
                  const Progress &progress)
        : m_options(options)
        , m_client(client)
        , m_fills(fills)
        , m_progress(progress)
    {}

    Result<> perform(const Experiment &given)
    {
        WARPGLASS_TRY(compile(given));
        WARPGLASS_TRY(checkDefaultGrids(given, *report.compilation, m_options.defaults));
        Stopwatch filling;
        m_experiment = withDefaults(given, *report.compilation, m_options.defaults);
        auto job = bind(m_experiment);
        WARPGLASS_TRY(job);
        for (const JobBuffer &buffer : job->buffers) {
            report.inputs.push_back(buffer.input);
        }
        job->analyses = m_options.analyses;
        report.times.fill = filling.elapsed();
        report.job = *job;
        report.occupancies = occupanciesOf(*job, *report.compilation, *report.device);
        // A mistake in an expectation should not wait for a long run.
        WARPGLASS_TRY(makeExpectedValues());
        auto result = execute(*job);
        WARPGLASS_TRY(result);
        const Result<> checked = wasSlowedByChecks(*job, *result)
                                     ? runUnchecked(std::move(*job), *result)
                                     : checkDebugBuild(std::move(*job), *report.compilation, result->outcome,
                                                       m_client, m_options.timeout, m_progress);
        const Result<> ended = checked.and_then([&] { return checkEnd(*result, m_options); });
        report.outcome = std::move(result->outcome);
        report.times.job = result->times;
        report.results = std::move(result->buffers);
        // A kernel that has a race may well give the right numbers, and it is worth saying so.
        const Result<> met =
            checked && report.outcome->end == LaunchEnd::Finished ? checkExpectations() : ended;
        WARPGLASS_TRY(ended ? met : ended);
        WARPGLASS_TRY(checkComplete(*report.outcome));
        return m_options.timing && !report.device->id.isSimulator() ? time(*m_options.timing) : Result<>();
    }

    RunRecord report;

private:
    Result<> compile(const Experiment &experiment)
    {
        WARPGLASS_TRY(m_progress.reach("Compiling", 0, 1));
        const auto machine =
            m_client.machine(client::Client::Freshness::Remembered, m_progress.stop).result();
        WARPGLASS_TRY(machine);
        const bool namesSimulator = m_options.device && m_options.device->isSimulator();
        const auto device = chooseDevice(
            *machine, m_options.analyses.any() && !namesSimulator ? DeviceId::simulator() : m_options.device);
        WARPGLASS_TRY(device);
        report.device = *device;
        m_options.analyses.check |= m_options.checksWhereSimulated && device->id.isSimulator();
        const CompileTarget target = CompileTarget::forDevice(*device, machine->driver);
        CompileRequest request = compileRequestFor(experiment, target);
        request.withDebugImage = m_options.analyses.check;
        const Stopwatch compiling;
        const auto compilation = m_client.compile(std::move(request), m_progress.stop).result();
        WARPGLASS_TRY(compilation);
        report.times.compile = compiling.elapsed();
        report.compilation = *compilation;
        return report.compilation->check();
    }

    Result<Job> bind(const Experiment &experiment)
    {
        Binding binding = bindExperiment(experiment, *report.compilation, *report.device, m_fills, m_progress,
                                         AfterProblem::FillNothing);
        // A reference launch binds the same values again.
        if (!report.job) {
            report.tables = std::move(binding.tables);
        }
        if (!binding.problems.empty()) {
            return fail(binding.problems.front().error);
        }
        binding.job.hostThreads = m_options.hostThreads;
        return std::move(binding.job);
    }

    Result<JobResult> execute(Job job)
    {
        WARPGLASS_TRY(m_progress.reach("Running", 0, 1));
        return m_client.run(std::move(job), m_options.timeout, m_progress.stop).result();
    }

    Result<> time(const TimingPlan &plan)
    {
        WARPGLASS_TRY(m_progress.reach("Timing", 0, 1));
        Job job = *report.job;
        job.timing = plan;
        RunOptions options = m_options;
        if (options.timeout) {
            options.timeout = timeLimitFor(plan, *options.timeout);
        }
        auto result = m_client.run(std::move(job), options.timeout, m_progress.stop).result();
        WARPGLASS_TRY(result);
        WARPGLASS_TRY(checkEnd(*result, options));
        report.outcome->timing = std::move(result->outcome.timing);
        return {};
    }

    /// Replaces the result with that of a run without the checks.
    Result<> runUnchecked(Job job, JobResult &result)
    {
        job.analyses = {};
        auto plain = execute(std::move(job));
        WARPGLASS_TRY(plain);
        if (plain->outcome.end != LaunchEnd::Halted) {
            plain->outcome.notes.push_back(tooSlowToCheckNote());
        }
        result = std::move(*plain);
        return {};
    }

    Result<> makeExpectedValues()
    {
        const Launch &first = m_experiment.launches.front();
        FormulaScope scope(m_experiment, first,
                           report.compilation->findKernel(first.kernel).value_or(nullptr));
        for (const auto &[name, expectation] : m_experiment.expectations) {
            const auto place = placeOfExpected(name, report.inputs);
            WARPGLASS_TRY(place);
            if (expectation.reference) {
                continue;
            }
            const auto onTable = [this](const TableReading &table) {
                report.tables.emplace_back(table).isExpectation = true;
            };
            const ValueContext context{.name = name,
                                       .lookup = scope.forExperiment(),
                                       .dataFolder = m_experiment.dataFolder,
                                       .progress = m_progress,
                                       .onPointer = [](const PointerRequest &) { return Result<>(); },
                                       .onTable = onTable};
            auto expected = parseValue(expectation.values).and_then([&](const Value &value) {
                return makeBuffer(value, report.inputs[*place].element, context);
            });
            if (!expected) {
                return fail(located("An expectation", expected.error()));
            }
            WARPGLASS_TRY(checkComparable(report.inputs[*place], *expected));
            m_expected[name] = std::move(*expected);
        }
        return {};
    }

    /// Binds the reference after the experiment's own launches, so that it finds the same buffers, and runs
    /// it alone.
    Result<std::vector<Buffer>> runReference(const Launch &reference)
    {
        const auto kernel = report.compilation->findKernel(reference.kernel);
        WARPGLASS_TRY(kernel);
        Experiment both = m_experiment;
        both.launches.push_back(completed(reference, m_experiment.launches.back(), **kernel));
        auto job = bind(both);
        WARPGLASS_TRY(job);
        const std::size_t last = m_experiment.launches.size();
        job->launches = {job->launches[last]};
        std::erase_if(job->repeats, [last](const JobRepeat &repeat) { return repeat.firstLaunch < last; });
        for (JobRepeat &repeat : job->repeats) {
            repeat.firstLaunch = 0;
        }
        auto result = execute(std::move(*job));
        WARPGLASS_TRY(result);
        WARPGLASS_TRY(checkEnd(*result, m_options));
        return std::move(result->buffers);
    }

    /// Expectations that name the same reference share one run of it.
    Result<> makeReferenceValues(const Launch &reference)
    {
        const auto buffers = runReference(reference);
        if (!buffers) {
            return fail(located("The reference " + reference.kernel, buffers.error()));
        }
        for (const Buffer &buffer : *buffers) {
            const auto expectation = m_experiment.expectations.find(buffer.name);
            if (expectation != m_experiment.expectations.end()
                && expectation->second.reference == reference) {
                m_expected[buffer.name] = buffer;
            }
        }
        return {};
    }

    Result<> checkExpectations()
    {
        for (const auto &[name, expectation] : m_experiment.expectations) {
            if (!m_expected.contains(name)) {
                WARPGLASS_TRY(makeReferenceValues(*expectation.reference));
            }
            const auto place = placeOfExpected(name, report.results);
            WARPGLASS_TRY(place);
            auto comparison =
                compareBuffers(report.results[*place], m_expected[name], expectation.tolerance, m_progress);
            WARPGLASS_TRY(comparison);
            report.expectations.push_back(std::move(*comparison));
        }
        const auto unmet = std::ranges::find_if_not(report.expectations, &Comparison::passed);
        return unmet == report.expectations.end() ? Result<>()
                                                  : fail(ErrorCode::UnmetExpectation, unmet->message);
    }

    RunOptions m_options;
    client::Client &m_client;
    FillCache &m_fills;
    const Progress &m_progress;
    Experiment m_experiment;
    std::map<std::string, Buffer> m_expected;
};

} // namespace

RunRecord runToEnd(const Experiment &experiment, const RunOptions &options, client::Client &client,
                   FillCache &fills, const Progress &progress)
{
    ExperimentRun run(options, client, fills, progress);
    if (const Result<> done = run.perform(experiment); !done) {
        run.report.error = done.error();
    }
    return std::move(run.report);
}

} // namespace warpglass::experiment
