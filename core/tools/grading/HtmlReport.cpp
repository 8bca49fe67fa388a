#include "core/tools/grading/Reports.h"

#include <QStringList>
#include <fmt/format.h>

#include <algorithm>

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

std::string escaped(const std::string &text)
{
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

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
        const std::string line = fmt::format("{:4}  {}", number, escaped(lines[number - 1].toStdString()));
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

} // namespace

std::string htmlReportOf(const Gradebook &book)
{
    std::string html(head);
    html += fmt::format("<title>Grades: {0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n<p>{1}</p>\n",
                        escaped(book.lessonTitle), escaped(book.summary()));
    html += tallyOf(book);
    html += "<table class=\"grades\">\n<tr><th>Submission</th><th>Verdict</th><th>Why</th></tr>\n";
    for (const Grade &grade : book.grades) {
        html += fmt::format("<tr><td>{}</td>{}<td>{}{}{}</td></tr>\n", escaped(grade.name),
                            verdictCell(grade.assessment.verdict), escaped(grade.assessment.text()),
                            folded("Source", sourceListingOf(grade)),
                            folded("What it printed", escaped(grade.assessment.output)));
    }
    html += "</table>\n";
    html += folded("Skipped files", escaped(fmt::format("{}", fmt::join(book.skipped, "\n"))));
    return html + "</body>\n</html>\n";
}

} // namespace warpglass::tools
