#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Waiter.h"
#include "core/experiment/program/ProgramRun.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/grading/Reports.h"
#include "core/tools/lessons/Authoring.h"
#include "core/tools/lessons/Notebooks.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

using namespace tools;

Json lessonJson(const Lesson &lesson)
{
    return {{"id", lesson.id},
            {"title", lesson.text.title},
            {"starter", lesson.starter.source.path},
            {"solution", orNull(lesson.solution, [](const auto &solution) { return solution.source.path; })},
            {"folder", lesson.folder},
            {"student_launch", lesson.rules.takesStudentsLaunch},
            {"program", lesson.rules.isProgram},
            {"points", lesson.rules.points},
            {"arguments", lesson.rules.arguments},
            {"nvcc_flags", lesson.rules.isProgram
                               ? experiment::nvccFlagsFor(lesson.starter.source, lesson.starter.options)
                               : std::vector<std::string>()}};
}

Result<> listLessons(const Course &course, Report &report)
{
    TextTable table;
    int number = 0;
    for (const Lesson &lesson : course.lessons) {
        const CoursePart *part = course.partStartingAt(lesson);
        table.addRow({fmt::format("{:2}", ++number), lesson.id, lesson.text.title,
                      part != nullptr ? part->text() : ""});
    }
    report.sections.push_back(sectionWith(table.text(), {{"lessons", listOf(course.lessons, lessonJson)}}));
    report.summary = fmt::format("{}, in {}.", countText(course.lessons.size(), "lesson"), course.folder);
    return {};
}

/// Calls `work` with a context for the author's own code.
template <class Work>
auto performWithRunner(const Work &work)
{
    experiment::Runner runner(client::ClientOptions{.keepSpare = false});
    return Waiter().perform([&](const Progress &progress) {
        return work(AttemptContext{runner, std::nullopt, progress.stop}, progress);
    });
}

Result<> reviewLessons(const Course &course, Report &report)
{
    std::string text;
    Json reviews = Json::array();
    std::size_t weakCount = 0;
    for (const Lesson &lesson : course.lessons) {
        const auto review = performWithRunner([&lesson](const AttemptContext &context, const Progress &) {
            return reviewLesson(lesson.folder, context);
        });
        WARPGLASS_TRY(review);
        text += review->starterFailure.empty()
                    ? ""
                    : fmt::format("{}: The starter fails. {}\n", lesson.id, review->starterFailure);
        for (const auto &[severity, message] : review->weaknesses) {
            text += fmt::format("{}: {}: {}\n", lesson.id, severityWord(severity), message);
        }
        const auto weaknessJson = [](const Weakness &each) {
            return Json{{"severity", severityWord(each.severity)}, {"message", each.message}};
        };
        reviews.push_back({{"id", lesson.id},
                           {"starter", review->starterFailure},
                           {"weaknesses", listOf(review->weaknesses, weaknessJson)}});
        weakCount += review->weaknesses.empty() ? 0 : 1;
    }
    report.sections.push_back(sectionWith(text, {{"reviews", reviews}}));
    report.summary = fmt::format("Nothing is weak in {} of {}.", course.lessons.size() - weakCount,
                                 countText(course.lessons.size(), "lesson"));
    return weakCount == 0 ? Result<>() : fail(ErrorCode::UnmetExpectation, report.summary);
}

Result<> writeNotebooks(const Course &course, const std::string &folder, Report &report)
{
    const auto entries = performWithRunner(std::bind_front(notebookEntries, std::cref(course)));
    WARPGLASS_TRY(entries);
    WARPGLASS_TRY(writeFolder(folder, *entries));
    report.sections.push_back(sectionWith("", {{"file", folder}}));
    report.summary = fmt::format("Wrote {} into {}.", countText(course.lessons.size(), "notebook"), folder);
    return {};
}

class LessonsCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText(
            {"ACTION", "", "review, pack, notebooks or autograder. Without one, the lessons are listed."},
            m_action);
        flags.addText(
            {"FOLDER", "", "A folder of your own lessons, or ids with commas between (the built-in ones)"},
            m_folder);
        flags.addText(
            {"-o,--output", "FILE", "Where they go (NAME.warplessons, NAME-notebooks, NAME-autograder.zip)"},
            m_output);
        flags.addSwitch("--with-solutions", m_includesSolutions,
                        "Put the solutions and all cases into the pack");
        flags.addText(
            {"--package", "FILE", "The .deb or .tar.gz of Warpglass, for the autograder to install"},
            m_package);
    }

    Result<> execute(Report &report) const override
    {
        const std::string action = m_action.value_or("");
        if (action != "review" && action != "pack" && action != "notebooks" && action != "autograder") {
            if (m_folder) {
                return fail(ErrorCode::BadArgument, fmt::format("There is no action {}.", quotedText(action)),
                            "Give review, pack, notebooks or autograder.");
            }
            return findCourse(m_action.value_or("built-in")).and_then([&](const Course &course) {
                return listLessons(course, report);
            });
        }
        const auto course = findCourse(m_folder.value_or("built-in"));
        WARPGLASS_TRY(course);
        if (action == "notebooks") {
            return writeNotebooks(*course, m_output.value_or(course->id() + "-notebooks"), report);
        }
        return action == "review" ? reviewLessons(*course, report)
                                  : pack(*course, action == "autograder", report);
    }

private:
    Result<> pack(const Course &course, bool isAutograder, Report &report) const
    {
        const std::string extension(isAutograder ? ".zip" : packExtension);
        const std::string path =
            m_output.value_or(course.id() + (isAutograder ? "-autograder" : "") + extension);
        if (!path.ends_with(extension)) {
            return fail(ErrorCode::BadArgument, fmt::format("The name {} must end in {}.", path, extension));
        }
        const bool withSolutions = isAutograder || m_includesSolutions;
        auto entries = performWithRunner([&](const AttemptContext &context, const Progress &progress) {
            return packEntries(course, withSolutions ? Solutions::Include : Solutions::Withhold, context,
                               progress);
        });
        WARPGLASS_TRY(entries);
        entries = isAutograder ? autograderOf(*entries, m_package) : entries;
        WARPGLASS_TRY(entries);
        WARPGLASS_TRY(writeZip(path, *entries));
        report.sections.push_back(sectionWith("", {{"file", path}}));
        report.summary =
            fmt::format("Wrote {}: {}, {} solutions.", path, countText(course.lessons.size(), "lesson"),
                        withSolutions ? "with" : "without");
        return {};
    }

    std::optional<std::string> m_action;
    std::optional<std::string> m_folder;
    std::optional<std::string> m_output;
    bool m_includesSolutions = false;
    std::string m_package;
};

} // namespace

std::unique_ptr<Command> makeLessonsCommand()
{
    return std::make_unique<LessonsCommand>();
}

} // namespace warpglass::cli
