#include "core/base/Wording.h"
#include "core/experiment/program/ProgramRun.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Shell.h"
#include "core/tools/lessons/Attempt.h"
#include "core/tools/lessons/PrintedOutput.h"

#include <fmt/format.h>

#include <set>

namespace warpglass::tools {
namespace {

using experiment::ProgramRecord;

std::uint64_t widestReadOf(const ProgramRecord &program)
{
    std::uint64_t widest = 0;
    // A program may well split its input among launches, so each allocation's reads are taken together.
    std::map<MemoryBlockId, MemorySpan> spans;
    for (const ProgramCall &call : program.timeline.calls) {
        for (const MemorySpan &read :
             call.kind == CallKind::Launch ? call.reads : std::vector<MemorySpan>()) {
            MemorySpan &span = spans.try_emplace(read.block, read).first->second;
            span = {read.block, std::min(span.begin, read.begin), std::max(span.end, read.end)};
            widest = std::max(widest, span.end - span.begin);
        }
    }
    return widest;
}

/// Outside a lesson these are only notes.
Assessment assessNotes(const JobOutcome &outcome, std::initializer_list<FindingKind> kinds)
{
    for (const Finding &note : outcome.notes) {
        if (std::ranges::count(kinds, note.kind) != 0) {
            const int line = note.location.lineInSource();
            return {.verdict = Verdict::Unfinished,
                    .message = note.message,
                    .line = line != 0 ? std::optional(line) : std::nullopt,
                    .findingKind = note.kind};
        }
    }
    return {};
}

Assessment assessExit(platform::ExitCode exitCode, int expected)
{
    if (exitCode.shellStatus() == expected) {
        return {};
    }
    return {Verdict::WrongOutput,
            fmt::format("The program {}, and should end with status {}.", exitCode.text(), expected)};
}

Assessment assessCalls(const ProgramRecord &program, const CheckRules &rules)
{
    std::set<std::string> functions{program.readsEventTimes ? "cudaEventElapsedTime" : ""};
    std::set<std::optional<std::uint32_t>> streams;
    for (const ProgramCall &call : program.timeline.calls) {
        functions.insert(call.function);
        if (call.launch) {
            streams.insert(call.stream);
        }
    }
    for (const std::string &function : rules.requiredCalls) {
        if (!functions.contains(function)) {
            return {Verdict::Unfinished,
                    fmt::format("The task is to use `{}`, which the program never calls.", function)};
        }
    }
    if (std::ssize(streams) < rules.requiredStreams) {
        return {Verdict::Unfinished, fmt::format("The kernels run in {}, and the task is to use at least {}.",
                                                 countText(streams.size(), "stream"), rules.requiredStreams)};
    }
    return {};
}

class ProgramAttempt : public Attempt
{
public:
    ProgramAttempt(const Lesson &lesson, SourceFile source, AttemptContext context)
        : m_lesson(lesson)
        , m_source(std::move(source))
        , m_context(std::move(context))
    {}

    Result<Answers> recordAnswers() override
    {
        const auto built = assessSource({});
        WARPGLASS_TRY(built);
        if (!built->passed()) {
            return failForSolution(m_lesson, 0, built->text());
        }
        Answers answers;
        for (std::size_t index = 0; index < m_lesson.caseCount(); ++index) {
            const auto record = run(index);
            WARPGLASS_TRY(record);
            const auto exitCode = record->program->exitCode.value_or(platform::ExitCode());
            answers.cases.push_back({.output = record->outcome ? record->outcome->output : "",
                                     .exitStatus = exitCode.shellStatus(),
                                     .widestRead = widestReadOf(*record->program)});
            if (const Assessment assessment = assessRun(*record, answers.cases.back());
                !assessment.passed()) {
                return failForSolution(m_lesson, index, assessment.text());
            }
        }
        return withOutputWithoutLaunches(std::move(answers));
    }

    Result<Assessment> assessSource(const Answers & /*answers*/) override
    {
        auto folder = platform::ScratchFolder::create();
        WARPGLASS_TRY(folder);
        m_folder.emplace(std::move(*folder));
        shareWithIsolatedUser(m_folder->path(), m_context.isolation);
        WARPGLASS_TRY(platform::writeFile(builtPath(), m_source.text));
        auto first = run(0);
        WARPGLASS_TRY(first);
        m_first = std::move(*first);
        if (!m_first->program->executable.empty()) {
            return Assessment();
        }
        Error error = *m_first->error;
        if (error.code == ErrorCode::CompileError && m_first->program->diagnostics.empty()
            && !contains(error.cause, "main()")) {
            // The log is shown nowhere else, and only it has the linker's words.
            constexpr std::size_t mostBytes = 400;
            error.cause =
                "The program could not be built. " + m_first->program->buildLog.substr(0, mostBytes);
        }
        return error.code == ErrorCode::CompileError
                   ? assessCompileError(m_first->program->diagnostics, builtPath(), error)
                   : assessConduct(*m_first);
    }

    Result<Assessment> assessCase(std::size_t index, const Answers &answers) override
    {
        const CaseAnswers &expected = answers.cases.at(index);
        const auto record = run(index);
        WARPGLASS_TRY(record);
        Result<Assessment> assessment = assessRun(*record, expected);
        const bool onlyLeaks = assessment->findingKind == FindingKind::Leak;
        if (assessment->passed() || onlyLeaks) {
            const auto origin = assessOrigin(*record->program, index, expected);
            WARPGLASS_TRY(origin);
            assessment = origin->passed() ? assessment : origin;
        }
        assessment->rightCases = assessment->passed() ? 1 : 0;
        assessment->score = onlyLeaks ? 0.5 : static_cast<double>(assessment->rightCases);
        assessment->output = record->outcome ? record->outcome->output : "";
        return assessment;
    }

private:
    enum class Launches { Run, Skip };

    std::string builtPath() const { return m_folder->path() / "program.cu"; }

    Result<experiment::RunRecord> run(std::size_t index, Launches launches = Launches::Run) const
    {
        if (m_first && index == 0 && launches == Launches::Run) {
            return *m_first;
        }
        experiment::ProgramRequest request{
            .nvccWords = experiment::nvccFlagsFor(m_source, m_lesson.starter.options),
            .arguments = platform::splitArguments(m_lesson.argumentsAt(index)).value(),
            .mainSource = builtPath(),
            .folder = std::filesystem::absolute(m_source.path).parent_path(),
            .checks = launches == Launches::Run,
            .samples = false,
            .timeout = m_lesson.rules.kernelTime,
            .skipsLaunches = launches == Launches::Skip,
            .isolation = m_context.isolation,
            .headerFolders = m_lesson.headerFolders(),
            .earlierBuild = m_first ? m_first->program : nullptr,
            .route = platform::StreamRoute::Detached};
        request.nvccWords.insert(request.nvccWords.begin(),
                                 {request.mainSource, "-I" + request.folder.string()});
        experiment::RunRecord record = runProgram(request, {m_context.stop});
        // A program can interrupt itself, which is no reason to stop grading.
        if (record.error && record.error->code == ErrorCode::Stopped && !m_context.stop.stop_requested()) {
            record.error->code = ErrorCode::KernelFault;
        }
        const bool hasBegun = record.outcome || !record.program->buildLog.empty();
        if (record.error
            && (m_context.stop.stop_requested()
                || (!hasBegun && record.error->code != ErrorCode::CompileError))) {
            return fail(*record.error);
        }
        return record;
    }

    /// A note tells why an output is wrong better than the output does. A leak is the least of all.
    Assessment assessRun(const experiment::RunRecord &record, const CaseAnswers &expected) const
    {
        using enum FindingKind;
        // Such a program has left out the task, which the rest tells better.
        const bool hasCalledNothing = record.error && record.error->code == ErrorCode::Unchecked
                                      && record.program->timeline.calls.empty();
        if (Assessment conduct = assessConduct(record); !conduct.passed() && !hasCalledNothing) {
            return conduct;
        }
        const JobOutcome &outcome = *record.outcome;
        const std::array parts{assessNotes(outcome, {Uncollected, Unwritten, HostTimer, NeedlessCopy}),
                               assessOutput(outcome.output, expected.output, m_lesson.rules),
                               assessExit(*record.program->exitCode, expected.exitStatus),
                               assessCalls(*record.program, m_lesson.rules), assessNotes(outcome, {Leak})};
        const auto *failure = std::ranges::find_if_not(parts, &Assessment::passed);
        return failure != parts.end() ? *failure : Assessment();
    }

    /// The kernels must read the input, and what they do must matter to the output.
    Result<Assessment> assessOrigin(const ProgramRecord &program, std::size_t index,
                                    const CaseAnswers &expected) const
    {
        if (const std::uint64_t read = widestReadOf(program); 2 * read < expected.widestRead) {
            return Assessment{
                Verdict::WrongMethod,
                fmt::format("The kernels read {} of the input, so the answer does not come from them.",
                            read == 0 ? "none" : "less than half")};
        }
        if (!expected.outputWithoutLaunches) {
            return Assessment();
        }
        const auto idle = run(index, Launches::Skip);
        WARPGLASS_TRY(idle);
        const auto line = firstCommonLine(idle->outcome ? idle->outcome->output : "", expected.output,
                                          *expected.outputWithoutLaunches, m_lesson.rules);
        return line ? Assessment{Verdict::WrongMethod,
                                 fmt::format("The program prints {} even when its kernels do nothing, so "
                                             "that does not come from them.",
                                             *line)}
                    : Assessment();
    }

    /// For the case that ends well and reads most, of those that a pack has.
    Result<Answers> withOutputWithoutLaunches(Answers answers) const
    {
        const auto shown = std::span(answers.cases).first(1 + m_lesson.rules.handedOutCases());
        const auto chosen = std::ranges::max_element(shown, {}, [](const CaseAnswers &each) {
            return std::pair(each.exitStatus == 0, each.widestRead);
        });
        const std::size_t index = chosen - shown.begin();
        const auto idle = run(index, Launches::Skip);
        WARPGLASS_TRY(idle);
        chosen->outputWithoutLaunches = idle->outcome ? idle->outcome->output : "";
        if (assessOutput(*chosen->outputWithoutLaunches, chosen->output, m_lesson.rules).passed()) {
            return failForSolution(m_lesson, index, "It prints the same when its kernels do nothing.");
        }
        return answers;
    }

    const Lesson &m_lesson;
    SourceFile m_source;
    AttemptContext m_context;
    std::optional<platform::ScratchFolder> m_folder; ///< Has a copy of the source, for nvcc.
    std::optional<experiment::RunRecord> m_first;    ///< Of the first case, which has built the program.
};

} // namespace

std::unique_ptr<Attempt> makeProgramAttempt(const Lesson &lesson, SourceFile source, AttemptContext context)
{
    return std::make_unique<ProgramAttempt>(lesson, std::move(source), std::move(context));
}

} // namespace warpglass::tools
