#include "core/base/Text.h"
#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/platform/FileWriter.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/grading/Grader.h"
#include "core/tools/grading/Reports.h"
#include "core/tools/lessons/Course.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass::cli {
namespace {

using namespace experiment;
using namespace tools;

Json gradeJson(const Gradebook &book, const Grade &grade)
{
    const Assessment &assessment = grade.assessment;
    return {{"submission", grade.name},
            {"passed", assessment.passed()},
            {"verdict", verdictWord(assessment.verdict)},
            {"line", orNull(assessment.line)},
            {"cell", orNull(assessment.cell,
                            [&](const Cell &cell) { return cellText(assessment.buffer, cell, {}); })},
            {"inputs", assessment.inputs},
            {"message", assessment.message},
            {"lesson", orNull(grade.lesson, [&book](std::size_t index) { return book.lesson(index).id; })},
            {"student", grade.student.name},
            {"points", grade.points}};
}

Json studentJson(const Gradebook &book, const StudentResult &result)
{
    Json lessons = Json::object();
    for (std::size_t index = 0; index < book.checkers.size(); ++index) {
        const Assessment assessment = book.assessmentOf(result, index);
        lessons[book.lesson(index).id] = {{"verdict", verdictWord(assessment.verdict)},
                                          {"points", book.pointsOf(result, index)},
                                          {"right_cases", assessment.rightCases}};
    }
    return {{"student", result.student.name},
            {"id", result.student.id},
            {"points", result.points},
            {"remark", book.remarkOn(result)},
            {"lessons", lessons}};
}

std::string classText(const Gradebook &book)
{
    TextTable table;
    for (const StudentResult &result : book.students) {
        table.addRow({result.student.name,
                      fmt::format("{} of {}", pointsText(result.points), pointsText(book.fullPoints())),
                      book.remarkOn(result)});
    }
    TextTable mistakes;
    for (const std::vector<CommonMistake> all = book.commonMistakes();
         const CommonMistake &mistake : all | std::views::take(5)) {
        mistakes.addRow({fmt::format("{}×", mistake.grades.size()), mistake.text});
    }
    return table.text() + '\n' + mistakes.text();
}

ReportSection sectionOf(const Gradebook &book)
{
    TextTable table;
    for (const Grade &grade : book.grades) {
        table.addRow({grade.name, std::string(verdictWord(grade.assessment.verdict)),
                      grade.assessment.passed() ? "" : grade.assessment.text()});
    }
    for (const std::string &name : book.skipped) {
        table.addRow({name, "skipped", "It is neither a source nor part of one."});
    }
    const Json keys{{"lesson", book.id},
                    {"grades", listOf(book.grades, std::bind_front(gradeJson, std::cref(book)))},
                    {"students", listOf(book.students, std::bind_front(studentJson, std::cref(book)))},
                    {"full_points", book.fullPoints()},
                    {"skipped", book.skipped},
                    {"confined", book.wasConfined}};
    return sectionWith(book.isOfClass() ? classText(book) : table.text(), keys);
}

/// Finds out before the grading, not after it. The extension keeps a slip from replacing someone's work.
Result<> checkReportPath(const std::string &path, std::string_view extension, const InputFiles &inputs)
{
    if (!lowered(path).ends_with(extension)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The name of the report {} must end in {}.", path, extension));
    }
    WARPGLASS_TRY(inputs.checkOutput(path));
    return platform::FileWriter(path).open();
}

InputFiles inputFilesOf(const Course &course, const SubmissionSet &handIn,
                        const std::optional<std::string> &roster)
{
    InputFiles inputs;
    inputs.add(InputFiles::Role::Data, roster.value_or(""));
    for (const Lesson &lesson : course.lessons) {
        std::ranges::for_each(lesson.files().paths(), [&inputs](const std::string &path) {
            inputs.add(InputFiles::Role::Lesson, path);
        });
    }
    for (const Submission &submission : handIn.submissions) {
        inputs.addFilesOf({.source = {submission.path}});
    }
    return inputs;
}

class GradeCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addRequired(
            {"LESSON", "", "A lesson's or a course's folder, or built-in ids with commas between"}, m_lesson);
        flags.addRequired(
            {"FILE_OR_FOLDER", "", "Submissions: .cu or .warp.toml files, or folders or archives of them"},
            m_paths);
        flags.addText({"--roster", "FILE.csv",
                       "Who is in the class, as Moodle, Canvas, Blackboard or GitHub Classroom lists them"},
                      m_roster);
        flags.addText({"--student", "NAME", "All submissions are this one student's"}, m_student);
        flags.addText({"--csv", "FILE.csv", "A row for each submission (LESSON-grades.csv)"}, m_csv);
        flags.addText({"--html", "FILE.html", "The report with the sources (LESSON-grades.html)"}, m_html);
        flags.addText({"--gradebook", "FILE.csv",
                       "A row for each student, to import (for a class, LESSON-gradebook.csv)"},
                      m_gradebook);
        flags.addText({"--assignment", "NAME", "The gradebook's column (LESSON)"}, m_assignment);
        flags.addText({"--feedback", "FOLDER", "A page for each student (for a class, LESSON-feedback)"},
                      m_feedback);
        flags.addText({"--junit", "FILE.xml", "The verdicts for CI"}, m_junit);
        flags.addText({"--gradescope", "FILE.json", "Gradescope's results, for one student"}, m_gradescope);
        flags.addSwitch("--no-reports", m_writesNothing, "Write only the reports that are named");
        flags.addInteger({"-j,--jobs", "N", "Submissions at once (one for each core)"}, m_jobs, 1, 256);
        flags.addReal(
            {"--timeout", "SECONDS", "For each submission, compiling included (20, or 120 for a program)"},
            m_seconds, 0.1, 3600);
        flags.addInteger({"--memory", "MIB", "For each worker (2048)"}, m_mebibytes, 256, 1 << 20);
        flags.addSwitch("--no-sandbox", m_lacksSandbox, "Run submitted programs with your own rights");
        flags.addText({"--user", "NAME", "With --no-sandbox, and as root: run them as this user"}, m_user);
    }

    Result<> execute(Report &report) const override
    {
        if (m_user && !m_lacksSandbox) {
            return fail(ErrorCode::BadArgument, "--user goes with --no-sandbox.");
        }
        if (m_gradescope && m_roster) {
            return fail(ErrorCode::BadArgument, "--gradescope is for one student, so it takes no --roster.");
        }
        const auto course = findCourse(m_lesson);
        WARPGLASS_TRY(course);
        const auto roster =
            m_roster
                ? loadRoster(*m_roster).map([](Roster loaded) { return std::optional(std::move(loaded)); })
                : std::optional<Roster>();
        WARPGLASS_TRY(roster);
        const auto handIn = readHandIn();
        WARPGLASS_TRY(handIn);
        const bool isOfClass =
            m_roster || handIn->system != LearningSystem::None || course->lessons.size() > 1;
        const auto files = reportFilesFor(course->id(), isOfClass, inputFilesOf(*course, *handIn, m_roster));
        WARPGLASS_TRY(files);
        const auto book = Waiter().perform([&](const Progress &progress) {
            return gradeSubmissions(*course, *handIn, *roster, limits(), progress);
        });
        WARPGLASS_TRY(book);
        report.sections.push_back(sectionOf(*book));
        const auto written = writeReports(*book, *files);
        WARPGLASS_TRY(written);
        report.sections.push_back(sectionWith("", {{"reports", *written}}));
        report.summary = book->summary()
                         + (written->empty() ? "" : fmt::format(" Wrote {}.", fmt::join(*written, " and ")));
        const auto lacksOne = [](const StudentResult &result) {
            return !std::ranges::all_of(result.counted, &std::optional<std::size_t>::has_value);
        };
        const bool isAllWell =
            book->passedCount() == book->grades.size() && std::ranges::none_of(book->students, lacksOne);
        return isAllWell ? Result<>() : fail(ErrorCode::UnmetExpectation, report.summary);
    }

private:
    using ReportText = std::function<Result<std::string>(const Gradebook &)>;

    struct ReportFile
    {
        std::optional<std::string> path;
        std::string defaultPath; ///< Empty if it is written only when it is named.
        std::string_view extension;
        ReportText textOf;
    };

    Result<SubmissionSet> readHandIn() const
    {
        auto handIn =
            Waiter().perform([this](const Progress &progress) { return findSubmissions(m_paths, progress); });
        if (handIn && (m_student || m_gradescope)) {
            for (Submission &submission : handIn->submissions) {
                submission.student = {"*", printableName(m_student.value_or("student"))};
            }
        }
        return handIn;
    }

    Result<std::vector<ReportFile>> reportFilesFor(const std::string &id, bool isOfClass,
                                                   const InputFiles &inputs) const
    {
        const auto importTable = [assignment = m_assignment.value_or(id)](const Gradebook &book) {
            return importTableOf(book, assignment);
        };
        std::vector<ReportFile> files{
            {m_csv, id + "-grades.csv", ".csv", csvReportOf},
            {m_html, id + "-grades.html", ".html", htmlReportOf},
            {m_junit, "", ".xml", junitReportOf},
            {m_gradescope, "", ".json", gradescopeResultsOf},
            {m_gradebook, isOfClass ? id + "-gradebook.csv" : "", ".csv", importTable}};
        std::erase_if(files, [this](const ReportFile &file) {
            return !file.path && (m_writesNothing || file.defaultPath.empty());
        });
        for (ReportFile &file : files) {
            file.path = file.path.value_or(file.defaultPath);
            WARPGLASS_TRY(checkReportPath(*file.path, file.extension, inputs));
        }
        return files;
    }

    Result<std::vector<std::string>> writeReports(const Gradebook &book,
                                                  const std::vector<ReportFile> &files) const
    {
        std::vector<std::string> written;
        for (const ReportFile &file : files) {
            WARPGLASS_TRY(file.textOf(book).and_then(
                [&file](const std::string &text) { return platform::writeFile(*file.path, text); }));
            written.push_back(*file.path);
        }
        if (m_feedback || (book.isOfClass() && !m_writesNothing)) {
            written.push_back(m_feedback.value_or(book.id + "-feedback"));
            WARPGLASS_TRY(platform::writeFilesInto(written.back(), feedbackPagesOf(book)));
        }
        return written;
    }

    GradingLimits limits() const
    {
        using enum platform::Isolation::Kind;
        GradingLimits limits{.jobs = m_jobs, .time = timeLimitOf(m_seconds)};
        if (m_mebibytes) {
            limits.memoryBytes = *m_mebibytes << 20;
        }
        if (m_lacksSandbox) {
            limits.isolation = {m_user ? OtherUser : LimitsOnly, m_user.value_or("")};
        }
        return limits;
    }

    std::string m_lesson;
    std::vector<std::string> m_paths;
    std::optional<std::string> m_roster;
    std::optional<std::string> m_student;
    std::optional<std::string> m_csv;
    std::optional<std::string> m_html;
    std::optional<std::string> m_gradebook;
    std::optional<std::string> m_assignment;
    std::optional<std::string> m_feedback;
    std::optional<std::string> m_junit;
    std::optional<std::string> m_gradescope;
    bool m_writesNothing = false;
    unsigned m_jobs = 0;
    double m_seconds = 0;
    std::optional<std::uint64_t> m_mebibytes;
    bool m_lacksSandbox = false;
    std::optional<std::string> m_user;
};

} // namespace

std::unique_ptr<Command> makeGradeCommand()
{
    return std::make_unique<GradeCommand>();
}

} // namespace warpglass::cli
