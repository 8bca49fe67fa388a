#include "core/tools/grading/Gradebook.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/program/ForeignCode.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace warpglass::tools {
namespace {

/// What stays of a failure when its numbers and its advice are left out.
std::string kindOfMistake(const Assessment &assessment)
{
    static const QRegularExpression particulars(R"(\. .*|[-\d][\d,.e]*|\(.*?\))");
    const bool variesInWords = assessment.verdict == Verdict::WrongOutput;
    return fmt::format(
        "{} {}", verdictWord(assessment.verdict),
        variesInWords ? "" : QString::fromStdString(assessment.message).remove(particulars).toStdString());
}

} // namespace

double Gradebook::fullPoints() const
{
    return sumOf<double>(checkers, [](const Checker &checker) { return checker.lesson().rules.points; });
}

std::size_t Gradebook::passedCount() const
{
    return std::ranges::count_if(grades, &Assessment::passed, &Grade::assessment);
}

Assessment Gradebook::assessmentOf(const StudentResult &result, std::size_t lesson) const
{
    if (const std::optional<std::size_t> counted = result.counted[lesson]) {
        return grades[*counted].assessment;
    }
    return {Verdict::Missing, "Nothing was handed in for this lesson."};
}

double Gradebook::pointsOf(const StudentResult &result, std::size_t lesson) const
{
    return result.counted[lesson] ? grades[*result.counted[lesson]].points : 0;
}

std::string Gradebook::remarkOn(const StudentResult &result) const
{
    if (result.isMissing()) {
        return std::string(verdictWord(Verdict::Missing));
    }
    if (roster && !result.rosterRow) {
        return "not on the roster";
    }
    const auto unplaced =
        std::ranges::count_if(result.grades, [this](std::size_t grade) { return !grades[grade].lesson; });
    return unplaced == 0 ? "" : countText(unplaced, "file") + " for no lesson";
}

std::vector<CommonMistake> Gradebook::commonMistakes() const
{
    std::map<std::tuple<std::size_t, std::optional<std::size_t>, std::string>, CommonMistake> byKind;
    for (const StudentResult &result : students) {
        for (const std::optional<std::size_t> &counted : result.counted) {
            if (counted && !grades[*counted].assessment.passed()) {
                const Grade &grade = grades[*counted];
                const std::string text = (checkers.size() > 1 ? lesson(*grade.lesson).text.title + ": " : "")
                                         + grade.assessment.message;
                byKind
                    .try_emplace(
                        {*grade.lesson, grade.assessment.failedCase, kindOfMistake(grade.assessment)},
                        CommonMistake{text})
                    .first->second.grades.push_back(*counted);
            }
        }
    }
    auto mistakes = mapped(byKind, [](const auto &entry) { return entry.second; });
    std::ranges::stable_sort(mistakes, std::greater(),
                             [](const CommonMistake &each) { return each.grades.size(); });
    return mistakes;
}

std::string Gradebook::summary() const
{
    std::string text =
        fmt::format("{} of {} passed.", groupedText(passedCount()), countText(grades.size(), "submission"));
    if (const auto missing = std::ranges::count_if(students, &StudentResult::isMissing); missing != 0) {
        text += fmt::format(" {} of the roster sent nothing.", countText(missing, "student"));
    }
    if (roster && students.size() > roster->rows.size()) {
        text +=
            fmt::format(" The roster lacks {}.", countText(students.size() - roster->rows.size(), "student"));
    }
    if (!skipped.empty()) {
        text += fmt::format(" Skipped {}.", countText(skipped.size(), "other file"));
    }
    if (!wasConfined) {
        text += " This system has no Landlock, so includes were checked in the text alone.";
    }
    return text;
}

void Gradebook::listStudents()
{
    students.clear();
    const std::vector<std::optional<std::size_t>> none(checkers.size());
    for (const Student &student : roster ? roster->students : std::vector<Student>()) {
        students.push_back({student, students.size(), {}, none});
    }
    std::map<std::string, std::size_t> places;
    for (std::size_t index = 0; index < grades.size(); ++index) {
        const Grade &grade = grades[index];
        if (!places.contains(grade.student.id)) {
            places[grade.student.id] =
                (roster ? roster->find(grade.student, system) : std::nullopt).value_or(students.size());
            students.resize(std::max(students.size(), places[grade.student.id] + 1),
                            {grade.student, std::nullopt, {}, none});
        }
        StudentResult &result = students[places[grade.student.id]];
        result.grades.push_back(index);
        if (grade.lesson
            && (!result.counted[*grade.lesson] || grade.points > pointsOf(result, *grade.lesson))) {
            result.points += grade.points - pointsOf(result, *grade.lesson);
            result.counted[*grade.lesson] = index;
        }
    }
}

std::string pointsText(double points)
{
    return fmt::format("{}", std::round(points * 100) / 100);
}

Result<std::string> saveCopyToOpen(const Gradebook &book, const Grade &grade)
{
    if (!grade.lesson || grade.assessment.verdict == Verdict::Refused) {
        return fail(ErrorCode::BadFile,
                    fmt::format("{} cannot be opened. {}", grade.name, grade.assessment.message));
    }
    platform::makeFolder(experiment::openedSubmissionsFolder());
    QTemporaryDir place(QString::fromStdString(experiment::openedSubmissionsFolder() / "XXXXXX"));
    place.setAutoRemove(false);
    const std::string folder = place.path().toStdString();
    if (!place.isValid()) {
        return fail(ErrorCode::BadFile,
                    "No folder can be made for the copy: " + place.errorString().toStdString());
    }
    auto copy = stage(grade.work, folder).and_then([&](experiment::Experiment attempt) {
        const std::string name =
            nameKeyOf(grade.student.name).substr(0, 60) + '-' + book.lesson(*grade.lesson).id + ".cu";
        attempt.source.path =
            std::filesystem::path(attempt.source.path).replace_filename(printableName(name));
        return book.checkers[*grade.lesson].experimentShowing(grade.assessment, attempt, folder);
    });
    WARPGLASS_TRY(copy);
    WARPGLASS_TRY(platform::writeFile(copy->source.path, copy->source.text));
    WARPGLASS_TRY(saveExperiment(*copy, experiment::experimentPathFor(copy->source.path)));
    return copy->source.path;
}

} // namespace warpglass::tools
