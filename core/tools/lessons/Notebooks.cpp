#include "core/tools/lessons/Notebooks.h"

#include "core/base/Text.h"
#include "core/data/QtText.h"
#include "core/data/files/Files.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"

#include <QMimeDatabase>
#include <QRegularExpression>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace warpglass::tools {
namespace {

using NotebookJson = nlohmann::ordered_json;

constexpr std::uint64_t maxPictureBytes = 16 << 20;

constexpr const char *howToUse =
    "*In this notebook, running the cell below does what **Run** and **Check Answer** do in Warpglass's "
    "window. "
    "The results, the pictures and the counters appear under it. The debugger is only in the window.*";

/// The pictures go into the text, so that the notebook is whole alone. Links to the window's panels go.
std::string selfContained(const std::string &markdown, const Lesson &lesson)
{
    static const QRegularExpression panelLink(R"(\[([^\]]*)\]\(show:[\w-]*\))");
    static const QRegularExpression picture(picturePattern);
    const QString linked = qtText(markdown).replace(panelLink, R"(**\1**)");
    QString text = linked;
    for (const QRegularExpressionMatch &match : picture.globalMatch(linked)) {
        const std::filesystem::path file =
            std::filesystem::path(match.captured(2).trimmed().toStdString()).lexically_normal();
        const auto bytes = platform::readFile(lesson.folder / file, maxPictureBytes);
        if (bytes && file.is_relative() && *file.begin() != "..") {
            const QString type =
                QMimeDatabase()
                    .mimeTypeForFile(match.captured(2).trimmed(), QMimeDatabase::MatchExtension)
                    .name();
            text.replace(match.captured(), match.captured(1) + "data:" + type + ";base64,"
                                               + QByteArray::fromStdString(*bytes).toBase64());
        }
    }
    return text.toStdString();
}

std::string hiddenUnder(std::string_view title, std::string_view markdown)
{
    return fmt::format("<details><summary>{}</summary>\n\n{}\n\n</details>\n\n", title, trimmed(markdown));
}

std::string textBeforeCode(const LessonText &text)
{
    std::string markdown = fmt::format("# {}\n{}\n", text.title, text.body);
    if (const std::optional<Prediction> &prediction = text.prediction) {
        markdown += fmt::format("- {}\n\n", fmt::join(prediction->choices, "\n- "));
        markdown +=
            hiddenUnder("The answer", fmt::format("**{}**\n\n{}", prediction->choices[prediction->right],
                                                  prediction->explanation));
    }
    return fmt::format("{}{}\n\n{}", markdown, trimmed(text.bodyAfterPrediction), howToUse);
}

std::string textAfterCode(const LessonText &text)
{
    std::string markdown;
    for (std::size_t index = 0; index < text.hints.size(); ++index) {
        markdown += hiddenUnder(fmt::format("Hint {}", index + 1), text.hints[index]);
    }
    return text.afterword.empty() ? markdown : markdown + hiddenUnder("When you have passed", text.afterword);
}

/// Where the launch is the exercise, it stands on the magic's line.
std::string starterCell(const Lesson &lesson, const std::string &name)
{
    std::string line = fmt::format(R"(%%cuda --lesson "{}")", name);
    if (lesson.rules.takesStudentsLaunch) {
        const experiment::Launch &launch = lesson.starter.launches.front();
        for (const auto &[flag, formula] :
             {std::pair("grid", launch.grid), {"block", launch.block}, {"shared", launch.shared}}) {
            line += formula.empty() ? "" : fmt::format(R"( --{} "{}")", flag, formula);
        }
    }
    return fmt::format("{}\n{}", line, trimmed(lesson.starter.source.text));
}

/// In nbformat 4.5.
std::string notebookOf(const Lesson &lesson, const std::string &name)
{
    const auto cell = [](const char *type, const char *id, const std::string &source) {
        return NotebookJson{
            {"cell_type", type}, {"id", id}, {"metadata", NotebookJson::object()}, {"source", source}};
    };
    const auto code = [&cell](const char *id, const std::string &source) {
        NotebookJson json = cell("code", id, source);
        json["execution_count"] = nullptr;
        json["outputs"] = NotebookJson::array();
        return json;
    };
    const NotebookJson notebook{
        {"cells",
         {code("load", "%load_ext warpglass"),
          cell("markdown", "lesson", selfContained(textBeforeCode(lesson.text), lesson)),
          code("answer", starterCell(lesson, name)),
          cell("markdown", "hints", selfContained(textAfterCode(lesson.text), lesson))}},
        {"metadata",
         {{"kernelspec", {{"display_name", "Python 3"}, {"language", "python"}, {"name", "python3"}}}}},
        {"nbformat", 4},
        {"nbformat_minor", 5}};
    return notebook.dump(1, ' ', false, NotebookJson::error_handler_t::replace) + '\n';
}

} // namespace

Result<ArchiveEntries> notebookEntries(const Course &course, const AttemptContext &context,
                                       const Progress &progress)
{
    ArchiveEntries entries;
    Course own{course.folder};
    for (const Lesson &lesson : course.lessons) {
        const std::filesystem::path folder = lesson.folder;
        const bool isBuiltIn = platform::isSameFile(folder.parent_path(), builtInCourseFolder());
        const std::string name = folder.filename();
        entries[name + ".ipynb"] = {notebookOf(lesson, isBuiltIn ? lesson.id : "lessons/" + name)};
        if (!isBuiltIn) {
            own.lessons.push_back(lesson);
        }
    }
    const auto packed = packEntries(own, Solutions::Withhold, context, progress);
    WARPGLASS_TRY(packed);
    for (const auto &[path, entry] : *packed) {
        entries["lessons/" + path] = entry;
    }
    return entries;
}

Result<> writeFolder(const std::filesystem::path &folder, const ArchiveEntries &entries)
{
    if (std::error_code unreadable;
        platform::pathExists(folder) && !std::filesystem::is_empty(folder, unreadable)) {
        return fail(ErrorCode::BadFile, fmt::format("{} is not empty.", folder.string()),
                    "Name a new folder with -o.");
    }
    for (const auto &[path, entry] : entries) {
        platform::makeFolder((folder / path).parent_path());
        WARPGLASS_TRY(platform::writeFile(folder / path, entry.bytes));
    }
    return {};
}

} // namespace warpglass::tools
