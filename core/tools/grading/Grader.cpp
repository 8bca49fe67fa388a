#include "core/tools/grading/Grader.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/platform/Confinement.h"
#include "core/platform/Host.h"
#include "core/tools/grading/LessonMatching.h"

#include <QDir>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace warpglass::tools {
namespace {

/// A token that is stopped with another, or when its time is up.
class Deadline
{
public:
    Deadline(std::chrono::milliseconds time, const std::stop_token &outer)
        : m_relay(outer, [this] { m_stop.request_stop(); })
        , m_timer([this, time](const std::stop_token &cancelled) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, cancelled, time, [] { return false; });
            m_stop.request_stop();
        })
    {}

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::stop_callback<std::function<void()>> m_relay;
    std::jthread m_timer;
};

tl::unexpected<Error> failForTemporaryFolder(const std::string &cause)
{
    return fail(ErrorCode::Unsupported, "The temporary folder cannot be used. " + cause,
                "Make room there, or set TMPDIR to another.");
}

client::ClientOptions optionsFor(const GradingLimits &limits)
{
    return {.keepSpare = false,
            .limits = {.memoryBytes = limits.memoryBytes,
                       .outputBytes = limits.outputBytes,
                       .confinesIncludes = true}};
}

/// A lesson's own code needs no other user, who could not read it.
std::optional<platform::Isolation> isolationOfLessons(const GradingLimits &limits)
{
    return limits.isolation.kind == platform::Isolation::Kind::Sandbox ? std::optional(limits.isolation)
                                                                       : std::nullopt;
}

/// A lesson, ready for grading.
struct GradingKey
{
    Checker checker;
    double startersScore = 0;

    /// What the starter has already earns nothing.
    double pointsFor(const Assessment &assessment) const
    {
        const double gained = std::max(assessment.score - startersScore, 0.0)
                              / std::max(checker.fullScore() - startersScore, 1e-9);
        return checker.lesson().rules.points * (assessment.passed() ? 1 : gained);
    }
};

/// Grades one submission after another, with workers of its own.
class GradingWorker
{
public:
    GradingWorker(std::span<const Submission> all, const GradingLimits &limits)
        : m_all(all)
        , m_limits(limits)
    {}

    /// The solution gets the same memory, so that a limit which nobody could meet is an error.
    Result<GradingKey> prepare(const Lesson &lesson, const std::stop_token &stop)
    {
        const AttemptContext context{runner(), isolationOfLessons(m_limits), stop};
        auto checker = Checker::create(lesson, context);
        WARPGLASS_TRY(checker);
        const auto starter = checker->assess(lesson.starter, context);
        WARPGLASS_TRY(starter);
        if (lesson.rules.isProgram && lesson.solution
            && m_limits.isolation.kind == platform::Isolation::Kind::OtherUser) {
            WARPGLASS_TRY(checkOtherUserCanPass(*checker, stop));
        }
        return GradingKey{std::move(*checker), starter->score};
    }

    Result<> grade(const Submission &submission, const GradingKey &key, const std::stop_token &stop,
                   Grade &grade)
    {
        const QTemporaryDir folder;
        if (!folder.isValid()) {
            return failForTemporaryFolder(
                fmt::format("{}: {}.", QDir::tempPath().toStdString(), folder.errorString().toStdString()));
        }
        const LaunchUse launchUse =
            key.checker.lesson().rules.takesStudentsLaunch ? LaunchUse::Take : LaunchUse::Ignore;
        const Result<> read = readSubmission(submission, m_all, launchUse, grade.work);
        auto assessment = read ? assessWork(grade.work, key.checker, folder.path().toStdString(), stop)
                               : Assessment{Verdict::Refused, read.error().cause};
        WARPGLASS_TRY(assessment);
        if (launchUse == LaunchUse::Take && grade.work.attempt.launches.empty() && assessment->failedCase) {
            assessment->message +=
                " That is the starter's launch, since no .warp.toml file lies beside the source.";
        }
        // Reports go to students, and need not tell them of this computer's folders.
        eraseAll(assessment->message, folder.path().toStdString() + '/');
        eraseAll(assessment->message, submission.folder.string() + '/');
        assessment->message = printableName(assessment->message);
        assessment->output = printableLines(assessment->output.substr(0, m_limits.outputBytes));
        grade.points = key.pointsFor(*assessment);
        grade.assessment = std::move(*assessment);
        grade.source = printableLines(grade.work.attempt.source.text);
        return {};
    }

private:
    experiment::Runner &runner() { return m_runner ? *m_runner : m_runner.emplace(optionsFor(m_limits)); }

    Result<Assessment> assessWork(const SubmittedWork &work, const Checker &checker,
                                  const std::string &folder, const std::stop_token &stop)
    {
        const auto attempt = stage(work, folder);
        if (!attempt) {
            return failForTemporaryFolder(attempt.error().cause);
        }
        shareWithIsolatedUser(folder, m_limits.isolation);
        auto assessment = assess(*attempt, checker, m_limits.isolation, stop);
        const bool mayBeOurs =
            assessment
            && (assessment->verdict == Verdict::OverLimit || assessment->verdict == Verdict::Unchecked);
        if (mayBeOurs && checker.lesson().solution) {
            WARPGLASS_TRY(checkSolutionPasses(checker, stop));
        }
        return assessment;
    }

    /// That user may lack the right to read the compiler. It is found out before any submission runs, since
    /// one could read this copy of the solution.
    Result<> checkOtherUserCanPass(const Checker &checker, const std::stop_token &stop)
    {
        const auto folder = platform::ScratchFolder::create();
        WARPGLASS_TRY(folder);
        shareWithIsolatedUser(folder->path(), m_limits.isolation);
        experiment::Experiment copy = *checker.lesson().solution;
        copy.source.path = folder->path() / "solution.cu";
        const auto control = assess(copy, checker, m_limits.isolation, stop);
        WARPGLASS_TRY(control);
        if (control->passed()) {
            return {};
        }
        return fail(ErrorCode::Unsupported,
                    fmt::format("The lesson's own solution fails as the user {}. {}", m_limits.isolation.user,
                                control->text()),
                    "Let that user read Warpglass, nvcc, XDG_CACHE_HOME and the lesson's headers.");
    }

    /// A worker may also be lost or late because of this computer. Then the solution fares no better.
    Result<> checkSolutionPasses(const Checker &checker, const std::stop_token &stop)
    {
        const auto control = assess(*checker.lesson().solution, checker, isolationOfLessons(m_limits), stop);
        WARPGLASS_TRY(control);
        if (control->passed()) {
            return {};
        }
        return fail(ErrorCode::Unsupported, "The lesson's own solution fails here too. " + control->text(),
                    "Grade on a computer that is otherwise idle, with fewer --jobs, or with wider limits.");
    }

    Result<Assessment> assess(const experiment::Experiment &attempt, const Checker &checker,
                              const std::optional<platform::Isolation> &isolation,
                              const std::stop_token &stop)
    {
        const std::chrono::milliseconds time =
            m_limits.time.value_or(std::chrono::seconds(checker.lesson().rules.isProgram ? 120 : 20));
        const Deadline deadline(time, stop);
        Result<Assessment> assessment = checker.assess(attempt, {runner(), isolation, deadline.token()});
        if (!assessment && assessment.error().code == ErrorCode::Stopped && !stop.stop_requested()) {
            assessment =
                Assessment{Verdict::OverLimit, fmt::format("Compiling and checking took more than {}.",
                                                           durationText(static_cast<double>(time.count())))};
        }
        // NVRTC cannot be interrupted, and a worker that has met its limit has no room for the next.
        if (assessment && assessment->verdict == Verdict::OverLimit) {
            m_runner.reset();
        }
        return assessment;
    }

    std::span<const Submission> m_all;
    const GradingLimits &m_limits;
    std::optional<experiment::Runner> m_runner;
};

std::size_t workerCount(const GradingLimits &limits, std::size_t submissions)
{
    const std::uint64_t affordable = std::clamp<std::uint64_t>(
        platform::availableHostMemory() / limits.memoryBytes, 1, platform::hostCores());
    return std::min<std::size_t>(limits.jobs > 0 ? limits.jobs : affordable, submissions);
}

/// Calls `work(worker, index)` for each index below `count`, on several threads, until one fails.
Result<> forEachInParallel(std::size_t count, const std::string &task, std::span<const Submission> all,
                           const GradingLimits &limits, const Progress &progress,
                           const std::function<Result<>(GradingWorker &, std::size_t)> &work)
{
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t done = 0;
    Result<> state = progress.reach(task, 0, count);
    const auto serve = [&] {
        GradingWorker worker(all, limits);
        for (std::size_t index = next++; index < count; index = next++) {
            const Result<> outcome = work(worker, index);
            const std::scoped_lock lock(mutex);
            if (state) {
                state = outcome ? progress.reach(task, ++done, count) : outcome;
            }
            if (!state) {
                return;
            }
        }
    };
    std::vector<std::jthread> threads(workerCount(limits, count));
    std::ranges::generate(threads, [&serve] { return std::jthread(serve); });
    threads.clear();
    return state;
}

Result<GradingLimits> limitsFor(const Course &course, const SubmissionSet &handIn, GradingLimits limits)
{
    if (std::ranges::none_of(course.lessons, &CheckRules::isProgram, &Lesson::rules)) {
        return limits;
    }
    if (const Result<> works = checkIsolation(limits.isolation); !works) {
        const bool isSandbox = limits.isolation.kind == platform::Isolation::Kind::Sandbox;
        return fail(works.error().code, works.error().cause,
                    works.error().hint
                        + (isSandbox
                               ? " On a computer with nothing to lose, `warpglass grade` takes --no-sandbox."
                               : ""));
    }
    // Room to map is more than a program touches.
    limits.isolation.memoryBytes = 2 * limits.memoryBytes;
    limits.isolation.hidden = {course.folder};
    appendTo(limits.isolation.hidden, mapped(handIn.submissions, &Submission::folder));
    return limits;
}

Grade ungraded(const Submission &submission, const Course &course)
{
    const LessonMatch match = matchLesson(submission, course.lessons);
    const std::string unplaced =
        fmt::format("It cannot be told which lesson this is for. Name it after one, such as {}.cu.",
                    course.lessons.front().id);
    return {printableName(submission.name),
            match.student,
            match.lesson,
            {Verdict::Refused, submission.refusal.empty() ? unplaced : printableName(submission.refusal)}};
}

std::vector<std::string> skippedFiles(const SubmissionSet &handIn, const std::vector<Grade> &grades)
{
    std::set<std::filesystem::path> covered;
    for (const Grade &grade : grades) {
        covered.insert(grade.work.files.begin(), grade.work.files.end());
    }
    std::vector<std::string> names;
    for (const Submission &file : handIn.otherFiles) {
        if (!covered.contains(file.path)) {
            names.push_back(printableName(file.name));
        }
    }
    return names;
}

} // namespace

Result<Gradebook> gradeSubmissions(const Course &course, const SubmissionSet &handIn,
                                   std::optional<Roster> roster, const GradingLimits &limits,
                                   const Progress &progress)
{
    const std::vector<Submission> &submissions = handIn.submissions;
    const auto own = limitsFor(course, handIn, limits);
    WARPGLASS_TRY(own);
    std::vector<std::optional<GradingKey>> keys(course.lessons.size());
    WARPGLASS_TRY(forEachInParallel(
        keys.size(), "Running the solutions", submissions, *own, progress,
        [&](GradingWorker &worker, std::size_t index) {
            return worker.prepare(course.lessons[index], progress.stop).map([&](GradingKey key) {
                keys[index] = std::move(key);
            });
        }));
    Gradebook book{.id = course.id(),
                   .roster = std::move(roster),
                   .system = handIn.system,
                   .wasConfined = platform::canConfineReading()};
    book.grades.resize(submissions.size());
    WARPGLASS_TRY(forEachInParallel(
        submissions.size(), "Grading " + countText(submissions.size(), "submission"), submissions, *own,
        progress, [&](GradingWorker &worker, std::size_t index) {
            Grade &grade = book.grades[index] = ungraded(submissions[index], course);
            return grade.lesson ? worker.grade(submissions[index], *keys[*grade.lesson], progress.stop, grade)
                                : Result<>();
        }));
    book.checkers = mapped(keys, [](std::optional<GradingKey> &key) { return std::move(key->checker); });
    book.skipped = skippedFiles(handIn, book.grades);
    book.listStudents();
    return book;
}

} // namespace warpglass::tools
