#include "core/experiment/Run.h"

#include "core/base/Containers.h"
#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/experiment/Checks.h"
#include "core/experiment/FormulaScope.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

std::string runningText(const JobOutcome &outcome, const Job &job)
{
    if (outcome.running.empty() || !outcome.running.front().location) {
        return {};
    }
    const RunningThreads &most = outcome.running.front();
    const std::string launch = launchText(job, most.launch);
    return fmt::format(", with {} at {}{}", countText(most.count, "thread"), toText(most.location),
                       launch.empty() ? "" : " in " + launch);
}

/// Why the launches did not all finish, if they did not.
Result<> checkEnd(const Job &job, const JobResult &result, std::optional<std::chrono::milliseconds> timeout)
{
    const JobOutcome &outcome = result.outcome;
    if (result.timedOut) {
        const auto limit = timeout.value_or(std::chrono::milliseconds());
        return fail(ErrorCode::TimedOut,
                    fmt::format("The kernel timed out after {}{}.",
                                durationText(static_cast<double>(limit.count())), runningText(outcome, job)),
                    "Look for a loop that never ends, or allow more time.");
    }
    if (outcome.end == LaunchEnd::Halted) {
        return fail(ErrorCode::Stopped, fmt::format("Stopped{}.", runningText(outcome, job)));
    }
    if (!outcome.findings.empty()) {
        return fail(ErrorCode::KernelFault, placedMessage(outcome.findings.front(), job));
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
        running, [](const RunningThreads &threads) { return threads.first.block == Index3(); });
    const bool hasSeveralLaunches = job.launches.size() > 1 || !job.repeats.empty();
    return job.analyses.check && result.timedOut && result.outcome.findings.empty()
           && (isPastFirstBlock || hasSeveralLaunches);
}

/// Only the window's defaults make buffers, and they guess their sizes.
void blameGuesses(std::vector<Finding> &findings, const Experiment &given, const Experiment &complete)
{
    const auto hasValueFor = [](const Experiment &experiment, const std::string &buffer) {
        const std::string parameter = buffer.substr(0, buffer.find('.'));
        return experiment.buffers.contains(parameter)
               || std::ranges::any_of(experiment.launches, [&](const Launch &launch) {
                      return launch.arguments.contains(parameter);
                  });
    };
    for (Finding &finding : findings) {
        if (finding.kind == FindingKind::OutOfBounds && hasValueFor(complete, finding.buffer)
            && !hasValueFor(given, finding.buffer)) {
            finding.message += fmt::format(
                " But the size of `{}` is a guess, which may be all that is wrong: enter its real size.",
                finding.buffer);
        }
    }
}

Result<const Buffer *> bufferExpectedIn(const std::string &name, const std::vector<Buffer> &buffers)
{
    if (const Buffer *buffer = findBy(buffers, name, &Buffer::name)) {
        return buffer;
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("There is an expectation for {}, but no such buffer.", quotedText(name)),
                fmt::format("The buffers are: {}.", listText(mapped(buffers, &Buffer::name))));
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
        WARPGLASS_TRY(checkDefaultGrids(given, *record.compilation, m_options.defaults));
        Stopwatch filling;
        m_experiment = withDefaults(given, *record.compilation, m_options.defaults);
        auto job = bind(m_experiment);
        WARPGLASS_TRY(job);
        record.inputs = mapped(job->buffers, &JobBuffer::input);
        job->analyses = m_options.analyses;
        record.times.fill = filling.elapsed();
        record.job = *job;
        record.occupancies = occupanciesOf(*job, *record.compilation, *record.device);
        // A mistake in an expectation should not wait for a long run.
        WARPGLASS_TRY(makeExpectedValues());
        auto result = execute(*job);
        WARPGLASS_TRY(result);
        const Result<> checked = wasSlowedByChecks(*job, *result)
                                     ? runUnchecked(std::move(*job), *result)
                                     : checkDebugBuild(std::move(*job), *record.compilation, result->outcome,
                                                       m_client, m_options.timeout, m_progress);
        blameGuesses(result->outcome.findings, given, m_experiment);
        silenceIn(result->outcome);
        Result<> ended = checked.and_then([&] { return checkEnd(*record.job, *result, m_options.timeout); });
        record.outcome = std::move(result->outcome);
        record.times.job = result->times;
        if (m_options.analyses.samplesBlocks) {
            record.outcome->output.clear();
            return ended;
        }
        record.results = std::move(result->buffers);
        // A kernel that has a race may well give the right numbers, and it is worth saying so.
        const Result<> met =
            checked && record.outcome->end == LaunchEnd::Finished ? checkExpectations() : ended;
        WARPGLASS_TRY(ended ? met : ended);
        WARPGLASS_TRY(checkComplete(*record.outcome));
        return m_options.timing && !record.device->id.isSimulator() ? time(*m_options.timing) : Result<>();
    }

    RunRecord record;

private:
    Result<> compile(const Experiment &experiment)
    {
        WARPGLASS_TRY(m_progress.reach("Compiling", 0, 1));
        const bool namesSimulator = m_options.device && m_options.device->isSimulator();
        const auto wanted =
            m_options.analyses.any() && !namesSimulator ? DeviceId::simulator() : m_options.device;
        const auto device = chooseTarget(m_client, wanted, m_progress.stop);
        WARPGLASS_TRY(device);
        record.device = device->info;
        Analyses &analyses = m_options.analyses;
        if (device->info.id.isSimulator() && !analyses.samplesBlocks) {
            analyses.check |= m_options.checksWhereSimulated;
            analyses.profile |= m_options.picturesWhereSimulated;
            analyses.trace |= m_options.picturesWhereSimulated;
        }
        CompileRequest request = compileRequestFor(experiment, device->target);
        request.withDebugImage = m_options.analyses.check;
        const Stopwatch compiling;
        const auto compilation = m_client.compile(std::move(request), m_progress.stop).result();
        WARPGLASS_TRY(compilation);
        record.times.compile = compiling.elapsed();
        record.compilation = *compilation;
        return record.compilation->check();
    }

    Result<Job> bind(const Experiment &experiment)
    {
        Binding binding = bindExperiment(experiment, *record.compilation, *record.device, m_fills, m_progress,
                                         AfterProblem::FillNothing);
        // A reference launch binds the same values again.
        if (!record.job) {
            record.tables = std::move(binding.tables);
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

    void silenceIn(JobOutcome &outcome)
    {
        const auto textOf = [&files = record.compilation->deviceFiles](const std::string &path) {
            const SourceFile *file = findBy(files, path, &SourceFile::path);
            return file ? file->text : "";
        };
        if (m_options.suppressions) {
            record.silenced = silence(outcome, *m_options.suppressions, record.sourceName(), textOf);
        }
    }

    Result<> time(const TimingPlan &plan)
    {
        WARPGLASS_TRY(m_progress.reach("Timing", 0, 1));
        Job job = *record.job;
        job.timing = plan;
        const auto timeout =
            m_options.timeout ? std::optional(timeLimitFor(plan, *m_options.timeout)) : std::nullopt;
        auto result = m_client.run(std::move(job), timeout, m_progress.stop).result();
        WARPGLASS_TRY(result);
        WARPGLASS_TRY(checkEnd(*record.job, *result, timeout));
        record.outcome->timing = std::move(result->outcome.timing);
        return {};
    }

    /// Replaces the result with that of a run without the checks.
    Result<> runUnchecked(Job job, JobResult &result)
    {
        job.analyses = {.estimate = job.analyses.estimate};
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
                           record.compilation->findKernel(first.kernel).value_or(nullptr));
        for (const auto &[name, expectation] : m_experiment.expectations) {
            const auto input = bufferExpectedIn(name, record.inputs);
            WARPGLASS_TRY(input);
            if (expectation.reference) {
                continue;
            }
            const auto onTable = [this](const TableReading &table) {
                record.tables.emplace_back(table).isExpectation = true;
            };
            const ValueContext context{.name = name,
                                       .lookup = scope.forExperiment(),
                                       .dataFolder = m_experiment.dataFolder,
                                       .progress = m_progress,
                                       .onPointer = [](const PointerRequest &) { return Result<>(); },
                                       .onTable = onTable};
            auto expected = parseValue(expectation.values).and_then([&](const Value &value) {
                return makeBuffer(value, (*input)->element, context);
            });
            WARPGLASS_TRY(withPlace("An expectation", expected));
            WARPGLASS_TRY(checkComparable(**input, *expected));
            m_expected[name] = std::move(*expected);
        }
        return {};
    }

    /// Binds the reference after the experiment's own launches, so that it finds the same buffers, and runs
    /// it alone.
    Result<std::vector<Buffer>> runReference(const Launch &reference)
    {
        const auto kernel = record.compilation->findKernel(reference.kernel);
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
        auto result = execute(*job);
        WARPGLASS_TRY(result);
        WARPGLASS_TRY(checkEnd(*job, *result, m_options.timeout));
        return std::move(result->buffers);
    }

    /// Expectations that name the same reference share one run of it.
    Result<> makeReferenceValues(const Launch &reference)
    {
        const auto buffers = withPlace("The reference " + reference.kernel, runReference(reference));
        WARPGLASS_TRY(buffers);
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
            const auto result = bufferExpectedIn(name, record.results);
            WARPGLASS_TRY(result);
            auto comparison = compareBuffers(**result, m_expected[name], expectation.tolerance, m_progress);
            WARPGLASS_TRY(comparison);
            record.expectations.push_back(std::move(*comparison));
        }
        const auto unmet = std::ranges::find_if_not(record.expectations, &Comparison::passed);
        return unmet == record.expectations.end() ? Result<>()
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
        run.record.error = done.error();
    }
    return std::move(run.record);
}

} // namespace warpglass::experiment
