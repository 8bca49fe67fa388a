#include "core/tools/grading/Reports.h"

#include <QRegularExpression>
#include <csv.h>
#include <fmt/format.h>

namespace warpglass::tools {
namespace {

/// Where commas are decimal marks, a spreadsheet begins a new cell at each semicolon.
std::string cellOf(const std::string &plain)
{
    const std::string text = QString::fromStdString(plain)
                                 .replace(QRegularExpression(R"((^|;)(?=[\s"]*[=+@-]))"), R"(\1')")
                                 .toStdString();
    std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(cell.data(), cell.size(), text.data(), text.size());
    return cell;
}

} // namespace

std::string csvReportOf(const Gradebook &book)
{
    std::string text = "submission,lesson,passed,verdict,line,cell,inputs,message\r\n";
    for (const Grade &grade : book.grades) {
        const Assessment &assessment = grade.assessment;
        text += fmt::format("{},{},{},{},{},{},{},{}\r\n", cellOf(grade.name), cellOf(book.lessonId),
                            assessment.passed() ? 1 : 0, verdictWord(assessment.verdict),
                            assessment.line ? std::to_string(*assessment.line) : "",
                            cellOf(assessment.cell ? cellText(assessment.buffer, *assessment.cell, {}) : ""),
                            cellOf(assessment.inputs), cellOf(assessment.message));
    }
    return text;
}

} // namespace warpglass::tools
