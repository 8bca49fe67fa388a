#include "core/tools/grading/Reports.h"

#include "core/data/QtText.h"

#include <QRegularExpression>
#include <QStringList>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpglass::tools {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --pass: #0b7a63; --fail: #b3261e; --rule: #8884; }
@media (prefers-color-scheme: dark) { :root { --pass: #5fd4b8; --fail: #ff8a80; } }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; margin-bottom: 2rem; }
tr { border-bottom: 1px solid var(--rule); }
th, td { text-align: left; vertical-align: top; padding: .4rem 1.2rem .4rem 0; overflow-wrap: anywhere; }
.grades { width: 100%; table-layout: fixed; }
.grades th:not(:last-child) { width: 22%; }
.pass { color: var(--pass); }
.fail { color: var(--fail); }
summary { cursor: pointer; opacity: .75; }
pre { font-size: 14px; overflow-x: auto; padding: .6rem; border: 1px solid var(--rule); border-radius: 6px; }
mark { background: #f5b40055; color: inherit; font-weight: bold; }
</style>
)";

std::string verdictCell(Verdict verdict)
{
    const bool passed = verdict == Verdict::Passed;
    return fmt::format(R"(<td class="{}">{} {}</td>)", passed ? "pass" : "fail", passed ? "✓" : "✗",
                       verdictTitle(verdict));
}

std::string folded(std::string_view title, const std::string &html)
{
    return html.empty() ? html
                        : fmt::format("<details><summary>{}</summary><pre>{}</pre></details>", title, html);
}

std::string sourceListingOf(const Grade &grade)
{
    constexpr int maxLines = 2000;
    QStringList lines = QString::fromStdString(grade.source).split('\n');
    if (lines.last().isEmpty()) {
        lines.removeLast();
    }
    std::string html;
    for (int number = 1; number <= std::min<qsizetype>(lines.size(), maxLines); ++number) {
        const std::string line =
            fmt::format("{:4}  {}", number, escapedHtml(lines[number - 1].toStdString()));
        html += number == grade.assessment.line ? fmt::format("<mark>{}</mark>\n", line) : line + '\n';
    }
    return lines.size() > maxLines ? html + "…\n" : html;
}

std::string tallyOf(const Gradebook &book)
{
    std::map<Verdict, int> counts;
    for (const Grade &grade : book.grades) {
        ++counts[grade.assessment.verdict];
    }
    std::string html = "<table>\n";
    for (const auto &[verdict, count] : counts) {
        html += fmt::format("<tr>{}<td>{}</td></tr>\n", verdictCell(verdict), count);
    }
    return html + "</table>\n";
}

std::string pageOf(const std::string &title, const std::string &heading, const std::string &body)
{
    return fmt::format("{}<title>{}</title>\n</head>\n<body>\n<h1>{}</h1>\n{}</body>\n</html>\n", head,
                       escapedHtml(title), escapedHtml(heading), body);
}

std::string detailsOf(const Grade &grade)
{
    return messageHtml(grade.assessment.text()) + folded("Source", sourceListingOf(grade))
           + folded("What it printed", escapedHtml(grade.assessment.output));
}

std::string classTableOf(const Gradebook &book)
{
    std::string html = "<h2>Students</h2>\n<table>\n<tr><th>Student</th><th>Points</th>";
    for (const Checker &checker : book.checkers) {
        html += fmt::format("<th>{}</th>", escapedHtml(checker.lesson().id));
    }
    html += "<th></th></tr>\n";
    for (const StudentResult &result : book.students) {
        html += fmt::format("<tr><td>{}</td><td>{}</td>", escapedHtml(result.student.name),
                            pointsText(result.points));
        for (std::size_t lesson = 0; lesson < book.checkers.size(); ++lesson) {
            html += fmt::format(R"(<td class="{}">{}</td>)",
                                book.assessmentOf(result, lesson).passed() ? "pass" : "fail",
                                result.counted[lesson] ? pointsText(book.pointsOf(result, lesson)) : "–");
        }
        html += fmt::format("<td>{}</td></tr>\n", book.remarkOn(result));
    }
    html += "</table>\n<h2>The commonest mistakes</h2>\n<table>\n";
    for (const std::vector<CommonMistake> mistakes = book.commonMistakes();
         const CommonMistake &mistake : mistakes | std::views::take(10)) {
        html += fmt::format("<tr><td>{}×</td><td>{}</td></tr>\n", mistake.grades.size(),
                            messageHtml(mistake.text));
    }
    return html + "</table>\n<h2>Submissions</h2>\n";
}

std::string feedbackFor(const Gradebook &book, const StudentResult &result)
{
    std::string html = fmt::format("<p>{}: <b>{} of {} points</b></p>\n", escapedHtml(result.student.name),
                                   pointsText(result.points), pointsText(book.fullPoints()));
    html += "<table class=\"grades\">\n";
    for (std::size_t index = 0; index < book.checkers.size(); ++index) {
        const Lesson &lesson = book.lesson(index);
        const Assessment assessment = book.assessmentOf(result, index);
        const std::string cases =
            assessment.failedCase
                ? fmt::format("Right on {} of {} inputs. ", assessment.rightCases, lesson.caseCount())
                : "";
        html += fmt::format("<tr><th>{}<br>{} of {}</th>{}<td>{}{}</td></tr>\n",
                            escapedHtml(lesson.text.title), pointsText(book.pointsOf(result, index)),
                            pointsText(lesson.rules.points), verdictCell(assessment.verdict), cases,
                            result.counted[index] ? detailsOf(book.grades[*result.counted[index]])
                                                  : assessment.message);
    }
    for (const std::size_t index : result.grades) {
        if (const Grade &grade = book.grades[index]; !grade.lesson) {
            html += fmt::format("<tr><th>{}</th>{}<td>{}</td></tr>\n", escapedHtml(grade.name),
                                verdictCell(grade.assessment.verdict), detailsOf(grade));
        }
    }
    return pageOf("Feedback: " + book.title(), book.title(), html + "</table>\n");
}

/// Moodle takes a zip of such files, and hands each to its student.
std::string feedbackStemOf(const Gradebook &book, const Student &student)
{
    const bool isForMoodle = (book.roster ? book.roster->system : book.system) == LearningSystem::Moodle;
    const std::string tail = isForMoodle ? fmt::format("_{}_assignsubmission_file_feedback", student.id) : "";
    return QString::fromStdString(student.name)
               .left(50)
               .replace(QRegularExpression(R"([/\\:*?"<>|_]|^\.)"), " ")
               .trimmed()
               .toStdString()
           + tail;
}

} // namespace

std::string htmlReportOf(const Gradebook &book)
{
    std::string html = fmt::format("<p>{}</p>\n{}{}", escapedHtml(book.summary()), tallyOf(book),
                                   book.isOfClass() ? classTableOf(book) : "");
    html += "<table class=\"grades\">\n<tr><th>Submission</th><th>Verdict</th><th>Why</th></tr>\n";
    for (const Grade &grade : book.grades) {
        html += fmt::format("<tr><td>{}</td>{}<td>{}</td></tr>\n", escapedHtml(grade.name),
                            verdictCell(grade.assessment.verdict), detailsOf(grade));
    }
    html += "</table>\n";
    html += folded("Skipped files", escapedHtml(fmt::format("{}", fmt::join(book.skipped, "\n"))));
    return pageOf("Grades: " + book.title(), book.title(), html);
}

std::map<std::string, std::string> feedbackPagesOf(const Gradebook &book)
{
    std::map<std::string, std::string> pages;
    std::map<std::string, int> namesakes;
    for (const StudentResult &result : book.students) {
        ++namesakes[nameKeyOf(feedbackStemOf(book, result.student))];
    }
    for (const StudentResult &result : book.students) {
        std::string name = feedbackStemOf(book, result.student);
        // A page must not go to a namesake.
        name += namesakes[nameKeyOf(name)] > 1 || name.empty()
                    ? fmt::format(" ({})", nameKeyOf(result.student.id))
                    : "";
        while (pages.contains(name + ".html")) {
            name += '+';
        }
        if (!result.isMissing()) {
            pages[name + ".html"] = feedbackFor(book, result);
        }
    }
    return pages;
}

} // namespace warpglass::tools
