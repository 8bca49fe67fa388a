#include "core/base/Text.h"
#include "core/cli/Commands.h"
#include "core/cli/Waiter.h"
#include "core/platform/FileWriter.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/grading/Reports.h"
#include "core/tools/lessons/Course.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

using namespace experiment;
using namespace tools;

Json gradeJson(const Grade &grade)
{
    const Assessment &assessment = grade.assessment;
    return {{"submission", grade.name},
            {"passed", assessment.passed()},
            {"verdict", verdictWord(assessment.verdict)},
            {"line", orNull(assessment.line)},
            {"cell", orNull(assessment.cell,
                            [&](const Cell &cell) { return cellText(assessment.buffer, cell, {}); })},
            {"inputs", assessment.inputs},
            {"message", assessment.message}};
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
    return {table.text(), [book](Json &json) {
                json["lesson"] = book.lessonId;
                json["grades"] = listOf(book.grades, gradeJson);
                json["skipped"] = book.skipped;
                json["confined"] = book.wasConfined;
            }};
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

InputFiles inputFilesOf(const Lesson &lesson, const std::vector<Submission> &submissions)
{
    InputFiles inputs = lesson.files();
    for (const Submission &submission : submissions) {
        inputs.addFilesOf({.source = {submission.path}});
    }
    return inputs;
}

class GradeCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addRequired({"LESSON", "", "An id that `warpglass lessons` lists, or a lesson's folder"},
                          m_lesson);
        flags.addRequired({"FILE_OR_FOLDER", "", "Submissions: .cu or .warp.toml files, or folders of them"},
                          m_paths);
        flags.addText({"--csv", "FILE.csv", "The table of grades (LESSON-grades.csv)"}, m_csv);
        flags.addText({"--html", "FILE.html", "The report with the sources (LESSON-grades.html)"}, m_html);
        flags.addSwitch("--no-reports", m_writesNothing, "Write only the reports that are named");
        flags.addInteger({"-j,--jobs", "N", "Submissions at once (one for each core)"}, m_jobs, 1, 256);
        flags.addReal({"--timeout", "SECONDS", "For each submission, compiling included (20)"}, m_seconds,
                      0.1, 3600);
        flags.addInteger({"--memory", "MIB", "For each worker (2048)"}, m_mebibytes, 256, 1 << 20);
    }

    Result<> execute(Report &report) const override
    {
        const auto lesson = findLesson(m_lesson);
        WARPGLASS_TRY(lesson);
        const auto handIn = findSubmissions(m_paths);
        WARPGLASS_TRY(handIn);
        const auto files = reportFilesFor(lesson->id, inputFilesOf(*lesson, handIn->submissions));
        WARPGLASS_TRY(files);
        const auto book = Waiter().perform(
            [&](const Progress &progress) { return gradeSubmissions(*lesson, *handIn, limits(), progress); });
        WARPGLASS_TRY(book);
        report.sections.push_back(sectionOf(*book));
        std::vector<std::string> written;
        for (const ReportFile &file : *files) {
            WARPGLASS_TRY(platform::writeFile(file.path, file.textOf(*book)));
            written.push_back(file.path);
        }
        report.sections.push_back({"", [written](Json &json) { json["reports"] = written; }});
        report.summary =
            book->summary() + (written.empty() ? "" : fmt::format(" Wrote {}.", fmt::join(written, " and ")));
        return book->passedCount() == book->grades.size() ? Result<>()
                                                          : fail(ErrorCode::UnmetExpectation, report.summary);
    }

private:
    struct ReportFile
    {
        std::string path;
        std::string (*textOf)(const Gradebook &);
    };

    Result<std::vector<ReportFile>> reportFilesFor(const std::string &lessonId,
                                                   const InputFiles &inputs) const
    {
        std::vector<ReportFile> files;
        for (const auto &[named, extension, textOf] :
             {std::tuple(m_csv, ".csv", &csvReportOf), std::tuple(m_html, ".html", &htmlReportOf)}) {
            if (named || !m_writesNothing) {
                files.push_back({named.value_or(lessonId + "-grades" + extension), textOf});
                WARPGLASS_TRY(checkReportPath(files.back().path, extension, inputs));
            }
        }
        return files;
    }

    GradingLimits limits() const
    {
        GradingLimits limits{.jobs = m_jobs};
        if (m_seconds) {
            limits.time =
                std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*m_seconds));
        }
        if (m_mebibytes) {
            limits.memoryBytes = *m_mebibytes << 20;
        }
        return limits;
    }

    std::string m_lesson;
    std::vector<std::string> m_paths;
    std::optional<std::string> m_csv;
    std::optional<std::string> m_html;
    bool m_writesNothing = false;
    unsigned m_jobs = 0;
    std::optional<double> m_seconds;
    std::optional<std::uint64_t> m_mebibytes;
};

} // namespace

std::unique_ptr<Command> makeGradeCommand()
{
    return std::make_unique<GradeCommand>();
}

} // namespace warpglass::cli
