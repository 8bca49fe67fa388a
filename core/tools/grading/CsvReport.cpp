#include "core/tools/grading/Reports.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"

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

using Row = Roster::Row;

std::string tableText(const std::vector<Row> &rows)
{
    return sumOf<std::string>(
        rows, [](const Row &row) { return fmt::format("{}\r\n", fmt::join(mapped(row, cellOf), ",")); });
}

/// A grade that is left empty stays as it is in the system, where 0 would overrule an excuse.
std::string gradeText(const Gradebook &book, const StudentResult &result, double maximum)
{
    return result.isMissing()
               ? ""
               : pointsText(book.fullPoints() > 0 ? result.points * maximum / book.fullPoints() : 0);
}

std::optional<double> decimalIn(std::string cell)
{
    std::ranges::replace(cell, ',', '.');
    return parseNumber<double>(cell);
}

/// "Lab 1 (4711)" or "Lab 1 [Total Pts: 20 Score] |4711".
std::optional<std::size_t> assignmentColumn(const Roster *roster, const std::string &assignment)
{
    const Row header = roster != nullptr ? roster->header : Row();
    const auto found = std::ranges::find_if(header, [&](const std::string &name) {
        return name.starts_with(assignment + " (") || name.starts_with(assignment + " [");
    });
    return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
}

/// The worksheet's headings are in the user's language. Its grade stands before its maximum, which is the
/// last column with one and the same decimal in each row.
Result<std::vector<Row>> moodleRows(const Gradebook &book, const Roster *worksheet)
{
    if (worksheet == nullptr) {
        std::vector<Row> rows{{"Identifier", "Full name", "Grade", "Last modified (grade)"}};
        for (const StudentResult &result : book.students) {
            rows.push_back({"Participant " + result.student.id, result.student.name,
                            gradeText(book, result, book.fullPoints()), ""});
        }
        return rows;
    }
    std::size_t maximum = worksheet->header.size() - 1;
    const auto isMaximum = [&](const Row &row) {
        return row[maximum] == worksheet->rows.front()[maximum] && decimalIn(row[maximum]);
    };
    for (; maximum > 0 && !std::ranges::all_of(worksheet->rows, isMaximum); --maximum) {
    }
    if (maximum < 2) {
        return fail(ErrorCode::BadFile, "Moodle's worksheet has no maximum grade.",
                    "Let the assignment be graded in points.");
    }
    std::vector<Row> rows{worksheet->header};
    for (const StudentResult &result : std::span(book.students).first(worksheet->rows.size())) {
        Row &row = rows.emplace_back(worksheet->rows[*result.rosterRow]);
        std::ranges::replace(row, std::string("-"), std::string());
        row[maximum - 1] = gradeText(book, result, *decimalIn(row[maximum]));
        std::ranges::replace(row[maximum - 1], '.', contains(row[maximum], ",") ? ',' : '.');
    }
    return rows;
}

std::vector<Row> canvasRows(const Gradebook &book, const Roster *roster, const std::string &assignment)
{
    const Row names{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"};
    const auto column = assignmentColumn(roster, assignment);
    const double maximum =
        (column && !roster->pointsPossible.empty() ? decimalIn(roster->pointsPossible[*column])
                                                   : std::nullopt)
            .value_or(book.fullPoints());
    std::vector<Row> rows{names, {"    Points Possible", "", "", "", "", pointsText(maximum)}};
    rows.front().push_back(column ? roster->header[*column] : assignment);
    for (const StudentResult &result : book.students) {
        Row &row = rows.emplace_back(
            Row{result.student.name, result.student.id, "", "", "", gradeText(book, result, maximum)});
        for (std::size_t place = 2; roster != nullptr && result.rosterRow && place < names.size(); ++place) {
            const auto own = roster->column(names[place]);
            row[place] = own ? roster->rows[*result.rosterRow][*own] : "";
        }
    }
    return rows;
}

std::vector<Row> blackboardRows(const Gradebook &book, const Roster *roster, const std::string &assignment)
{
    const auto column = assignmentColumn(roster, assignment);
    const std::string heading = column ? roster->header[*column] : assignment;
    const QString total =
        QRegularExpression(R"(\[\D*([\d.,]+))").match(QString::fromStdString(heading)).captured(1);
    const double maximum = decimalIn(total.toStdString()).value_or(book.fullPoints());
    std::vector<Row> rows{{"Username", heading}};
    for (const StudentResult &result : book.students) {
        rows.push_back({result.student.id, gradeText(book, result, maximum)});
    }
    return rows;
}

std::vector<Row> plainRows(const Gradebook &book)
{
    std::vector<Row> rows{{"student", "id", "points", "of", "remark"}};
    for (const Checker &checker : book.checkers) {
        rows.front().push_back(checker.lesson().id);
    }
    for (const StudentResult &result : book.students) {
        Row &row = rows.emplace_back(Row{result.student.name, result.student.id, pointsText(result.points),
                                         pointsText(book.fullPoints()), book.remarkOn(result)});
        for (std::size_t lesson = 0; lesson < book.checkers.size(); ++lesson) {
            row.push_back(result.counted[lesson] ? pointsText(book.pointsOf(result, lesson)) : "missing");
        }
    }
    return rows;
}

} // namespace

Result<std::string> importTableOf(const Gradebook &book, const std::string &assignment)
{
    const Roster *roster = book.roster ? &*book.roster : nullptr;
    // With a roster, the students have its ids.
    switch (roster != nullptr ? roster->system : book.system) {
    case LearningSystem::Moodle:
        return moodleRows(book, roster).map(tableText);
    case LearningSystem::Canvas:
        return tableText(canvasRows(book, roster, assignment));
    case LearningSystem::Blackboard:
        return tableText(blackboardRows(book, roster, assignment));
    default:
        return tableText(plainRows(book));
    }
}

std::string csvReportOf(const Gradebook &book)
{
    std::string text = "submission,lesson,passed,verdict,line,cell,inputs,message,student,points\r\n";
    for (const Grade &grade : book.grades) {
        const Assessment &assessment = grade.assessment;
        text += fmt::format("{},{},{},{},{},{},{},{},{},{}\r\n", cellOf(grade.name),
                            cellOf(grade.lesson ? book.lesson(*grade.lesson).id : ""),
                            assessment.passed() ? 1 : 0, verdictWord(assessment.verdict),
                            assessment.line ? std::to_string(*assessment.line) : "",
                            cellOf(assessment.cell ? cellText(assessment.buffer, *assessment.cell, {}) : ""),
                            cellOf(assessment.inputs), cellOf(assessment.message), cellOf(grade.student.name),
                            pointsText(grade.points));
    }
    return text;
}

} // namespace warpglass::tools
