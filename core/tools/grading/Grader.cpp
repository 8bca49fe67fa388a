#include "core/tools/grading/Grader.h"

#include "core/base/Wording.h"
#include "core/platform/Confinement.h"
#include "core/platform/Host.h"
#include "core/tools/grading/Staging.h"
#include "core/tools/lessons/Checker.h"

#include <QDir>
#include <QRegularExpression>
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

/// Without control characters and bidirectional overrides, which would act on a terminal or on the text
/// around.
QString printableLines(const std::string &text)
{
    const QRegularExpression controls(R"((?![\t\n])[\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}])");
    return QString::fromStdString(text)
        .replace(QRegularExpression("\r\n?"), "\n")
        .replace(controls, QChar(QChar::ReplacementCharacter));
}

std::string printableLine(const QString &text)
{
    constexpr qsizetype maxLength = 1000;
    const QString line =
        printableLines(text.left(maxLength).toStdString()).replace('\n', ' ').replace('\t', ' ');
    return (text.size() > maxLength ? line + "…" : line).toStdString();
}

/// Archives from Windows leave names in Latin-1.
std::string printableName(const std::string &name)
{
    const QByteArrayView bytes(name);
    return printableLine(bytes.isValidUtf8() ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes));
}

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

/// Grades one submission after another, with workers of its own.
class GradingWorker
{
public:
    GradingWorker(const Checker &checker, std::span<const Submission> all, const GradingLimits &limits)
        : m_checker(checker)
        , m_all(all)
        , m_limits(limits)
    {}

    Result<Grade> grade(const Submission &submission, const std::stop_token &stop)
    {
        const QTemporaryDir folder;
        if (!folder.isValid()) {
            return failForTemporaryFolder(
                fmt::format("{}: {}.", QDir::tempPath().toStdString(), folder.errorString().toStdString()));
        }
        SubmittedWork work;
        const LaunchUse launchUse =
            m_checker.lesson().rules.takesStudentsLaunch ? LaunchUse::Take : LaunchUse::Ignore;
        const Result<> read = readSubmission(submission, m_all, launchUse, work);
        auto assessment = read ? assessWork(work, folder.path().toStdString(), stop)
                               : Assessment{Verdict::Refused, read.error().cause};
        WARPGLASS_TRY(assessment);
        if (launchUse == LaunchUse::Take && work.attempt.launches.empty() && assessment->failedCase) {
            assessment->message +=
                " That is the starter's launch, since no .warp.toml file lies beside the source.";
        }
        // Reports go to students, and need not tell them of this computer's folders.
        assessment->message =
            printableLine(QString::fromStdString(assessment->message)
                              .remove(folder.path() + '/')
                              .remove(QString::fromStdString(submission.folder.string() + '/')));
        assessment->output = printableLines(assessment->output).toStdString();
        return Grade{printableName(submission.name), std::move(*assessment),
                     printableLines(work.attempt.source.text).toStdString(), std::move(work.files)};
    }

private:
    Result<Assessment> assessWork(const SubmittedWork &work, const std::string &folder,
                                  const std::stop_token &stop)
    {
        const auto attempt = stage(work, folder);
        if (!attempt) {
            return failForTemporaryFolder(attempt.error().cause);
        }
        auto assessment = assess(*attempt, stop);
        if (assessment
            && (assessment->verdict == Verdict::OverLimit || assessment->verdict == Verdict::Unchecked)) {
            WARPGLASS_TRY(checkSolutionPasses(stop));
        }
        return assessment;
    }

    /// A worker may also be lost or late because of this computer. Then the solution fares no better.
    Result<> checkSolutionPasses(const std::stop_token &stop)
    {
        const auto control = assess(m_checker.lesson().solution, stop);
        WARPGLASS_TRY(control);
        if (control->passed()) {
            return {};
        }
        return fail(ErrorCode::Unsupported, "The lesson's own solution fails here too. " + control->text(),
                    "Grade on a computer that is otherwise idle, with fewer --jobs, or with wider limits.");
    }

    Result<Assessment> assess(const experiment::Experiment &attempt, const std::stop_token &stop)
    {
        if (!m_runner) {
            m_runner.emplace(optionsFor(m_limits));
        }
        const Deadline deadline(m_limits.time, stop);
        Result<Assessment> assessment = m_checker.assess(attempt, *m_runner, deadline.token());
        if (!assessment && assessment.error().code == ErrorCode::Stopped && !stop.stop_requested()) {
            assessment = Assessment{Verdict::OverLimit,
                                    fmt::format("Compiling and checking took more than {}.",
                                                durationText(static_cast<double>(m_limits.time.count())))};
        }
        // NVRTC cannot be interrupted, and a worker that has met its limit has no room for the next.
        if (assessment && assessment->verdict == Verdict::OverLimit) {
            m_runner.reset();
        }
        return assessment;
    }

    const Checker &m_checker;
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

/// The solution gets the same memory, so that a limit which nobody could meet is an error.
Result<Checker> checkerFor(const Lesson &lesson, const GradingLimits &limits, const Progress &progress)
{
    WARPGLASS_TRY(progress.reach("Running the solution", 0, 1));
    experiment::Runner runner(optionsFor(limits));
    return Checker::create(lesson, runner, progress.stop);
}

std::vector<std::string> skippedFiles(const SubmissionSet &handIn, const std::vector<Grade> &grades)
{
    std::set<std::filesystem::path> covered;
    for (const Grade &grade : grades) {
        covered.insert(grade.files.begin(), grade.files.end());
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

std::size_t Gradebook::passedCount() const
{
    return std::ranges::count_if(grades, &Assessment::passed, &Grade::assessment);
}

std::string Gradebook::summary() const
{
    std::string text =
        fmt::format("{} of {} passed.", groupedText(passedCount()), countText(grades.size(), "submission"));
    if (!skipped.empty()) {
        text += fmt::format(" Skipped {}.", countText(skipped.size(), "other file"));
    }
    if (!wasConfined) {
        text += " This system has no Landlock, so includes were checked in the text alone.";
    }
    return text;
}

Result<Gradebook> gradeSubmissions(const Lesson &lesson, const SubmissionSet &handIn,
                                   const GradingLimits &limits, const Progress &progress)
{
    const std::vector<Submission> &submissions = handIn.submissions;
    const auto checker = checkerFor(lesson, limits, progress);
    WARPGLASS_TRY(checker);
    Gradebook book{lesson.id, lesson.text.title, std::vector<Grade>(submissions.size())};
    const std::string task = "Grading " + countText(submissions.size(), "submission");
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t done = 0;
    Result<> state;
    const auto work = [&] {
        GradingWorker worker(*checker, submissions, limits);
        for (std::size_t index = next++; index < submissions.size(); index = next++) {
            Result<Grade> grade = worker.grade(submissions[index], progress.stop);
            const std::scoped_lock lock(mutex);
            if (state) {
                state = grade ? progress.reach(task, ++done, submissions.size()) : fail(grade.error());
            }
            if (!state) {
                return;
            }
            book.grades[index] = std::move(*grade);
        }
    };
    std::vector<std::jthread> threads(workerCount(limits, submissions.size()));
    std::ranges::generate(threads, [&work] { return std::jthread(work); });
    threads.clear();
    WARPGLASS_TRY(state);
    book.skipped = skippedFiles(handIn, book.grades);
    book.wasConfined = platform::canConfineReading();
    return book;
}

} // namespace warpglass::tools
