#include "core/base/Text.h"
#include "core/tools/lessons/Authoring.h"

#include <QString>
#include <fmt/format.h>

namespace warpglass::tools {
namespace {

/// Whether one table of results would do for both cases. The shorter need only be the start of the longer.
bool haveSameAnswers(const CaseAnswers &one, const CaseAnswers &other, const CheckRules &rules)
{
    const auto agree = [](const ExpectedBuffer &first, const ExpectedBuffer &second) {
        return !(first.isOutput || second.isOutput) || first.bytes.starts_with(second.bytes)
               || second.bytes.starts_with(first.bytes);
    };
    return std::ranges::equal(one.buffers, other.buffers, agree)
           && (rules.printed == PrintedOrder::Unchecked || one.output == other.output);
}

void reviewCases(const Checker &checker, std::vector<Weakness> &weaknesses)
{
    const Lesson &lesson = checker.lesson();
    const std::vector<CaseAnswers> &cases = checker.answers().cases;
    const auto isLikeFirst = [&](const CaseAnswers &each) {
        return haveSameAnswers(each, cases.front(), lesson.rules);
    };
    const auto &longest = std::ranges::max(cases, {}, [](const CaseAnswers &each) {
        return each.buffers.empty() ? 0 : each.buffers.back().bytes.size();
    });
    const auto isLikeLongest = [&](const CaseAnswers &each) {
        return haveSameAnswers(each, longest, lesson.rules);
    };
    if (std::ranges::all_of(cases, isLikeFirst) && std::ranges::all_of(cases, isLikeLongest)) {
        weaknesses.push_back(
            {.message = lesson.rules.isProgram
                            ? "Every case has the same answer, so a constant one would pass. Let the program "
                              "take its inputs from its arguments, and vary those."
                            : "Every case has the same answer, so a constant one would pass. Add cases to "
                              "check.toml, and let a fill under [buffers] depend on `seed`."});
        return;
    }
    for (std::size_t index = 1; index < cases.size(); ++index) {
        const auto twin =
            std::ranges::find_if(std::span(cases).first(index), [&](const CaseAnswers &earlier) {
                return earlier.output == cases[index].output && earlier.exitStatus == cases[index].exitStatus
                       && std::ranges::equal(earlier.buffers, cases[index].buffers, {},
                                             &ExpectedBuffer::bytes, &ExpectedBuffer::bytes);
            });
        if (const std::size_t earlier = twin - std::span(cases).begin();
            earlier < index && !cases[index].buffers.empty()) {
            weaknesses.push_back({.message = fmt::format("The case with {} only repeats the one with {}.",
                                                         lesson.caseText(index), lesson.caseText(earlier))});
        }
    }
    const bool variesSizes = std::ranges::any_of(lesson.rules.cases, [](const CheckCase &each) {
        return each.scalars.size() > each.scalars.count("seed");
    });
    if (!lesson.rules.isProgram && !variesSizes && !lesson.starter.scalars.empty()) {
        weaknesses.push_back({.message = "No case changes a scalar, so an answer that has the size written "
                                         "in, or lacks a guard, may pass."});
    }
}

void reviewText(const LessonText &text, std::vector<Weakness> &weaknesses)
{
    const std::string whole =
        fmt::format("{}{}{}{}{}", text.body, text.prediction.value_or(Prediction()).explanation,
                    text.bodyAfterPrediction, fmt::join(text.hints, ""), text.afterword);
    if (const qsizetype gaps = QString::fromStdString(whole).count("TODO:"); gaps != 0) {
        weaknesses.push_back({.message = fmt::format("The text still has {} of the outline's TODOs.", gaps)});
    }
}

} // namespace

Result<LessonReview> reviewLesson(const std::string &folder, const AttemptContext &context)
{
    const auto checker = loadLesson(folder).and_then(
        [&context](Lesson lesson) { return Checker::create(std::move(lesson), context); });
    if (!checker && checker.error().code == ErrorCode::BadFile) {
        std::string message = checker.error().message();
        eraseAll(message, " of " + folder);
        eraseAll(message, folder + '/');
        return LessonReview{{{Severity::Error, message}}};
    }
    WARPGLASS_TRY(checker);
    const auto starter = checker->assess(checker->lesson().starter, context);
    WARPGLASS_TRY(starter);
    LessonReview review{.starterFailure = starter->passed() ? "" : starter->text()};
    if (starter->passed()) {
        review.weaknesses.push_back(
            {Severity::Error,
             "The starter passes as it is. Take out what the student is to write, or add a budget."});
    }
    reviewCases(*checker, review.weaknesses);
    reviewText(checker->lesson().text, review.weaknesses);
    return review;
}

} // namespace warpglass::tools
