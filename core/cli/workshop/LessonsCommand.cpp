#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/lessons/Course.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

using tools::Lesson;

Json lessonJson(const Lesson &lesson)
{
    return {{"id", lesson.id},
            {"title", lesson.text.title},
            {"starter", lesson.starter.source.path},
            {"solution", lesson.solution.source.path},
            {"folder", lesson.folder},
            {"student_launch", lesson.rules.takesStudentsLaunch}};
}

class LessonsCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText({"FOLDER", "", "A folder of your own lessons (the built-in ones)"}, m_folder);
    }

    Result<> execute(Report &report) const override
    {
        const std::string folder = m_folder.value_or(tools::builtInCourseFolder());
        const auto course = tools::loadCourse(folder);
        WARPGLASS_TRY(course);
        TextTable table;
        int number = 0;
        for (const Lesson &lesson : *course) {
            table.addRow({fmt::format("{:2}", ++number), lesson.id, lesson.text.title});
        }
        report.sections.push_back({table.text(), [lessons = *course](Json &json) {
                                       json["lessons"] = listOf(lessons, lessonJson);
                                   }});
        report.summary = fmt::format("{}, in {}.", countText(course->size(), "lesson"), folder);
        return {};
    }

private:
    std::optional<std::string> m_folder;
};

} // namespace

std::unique_ptr<Command> makeLessonsCommand()
{
    return std::make_unique<LessonsCommand>();
}

} // namespace warpglass::cli
