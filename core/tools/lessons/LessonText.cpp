#include "core/tools/lessons/LessonText.h"

#include <QRegularExpression>

namespace warpglass::tools {

Result<LessonText> parseLessonText(std::string_view markdown)
{
    const QRegularExpression titleLine("^#\\s+(.*?)[\\s#]*$");
    const QRegularExpression hintLine("^##\\s+hint[\\s\\d:#]*$", QRegularExpression::CaseInsensitiveOption);
    const QRegularExpression afterwordLine("^##\\s+afterwards[\\s:#]*$",
                                           QRegularExpression::CaseInsensitiveOption);
    QStringList lines =
        QString::fromStdString(std::string(markdown)).trimmed().split(QRegularExpression("\r\n?|\n"));
    LessonText text{.title = titleLine.match(lines.takeFirst()).captured(1).toStdString()};
    if (text.title.empty()) {
        return fail(ErrorCode::BadFile, "The text has no title.",
                    "Begin it with a line such as \"# Guards\".");
    }
    std::string *part = &text.body;
    bool isInCode = false;
    for (const QString &line : lines) {
        isInCode = isInCode != (line.startsWith("```") || line.startsWith("~~~"));
        if (!isInCode && hintLine.match(line).hasMatch()) {
            part = &text.hints.emplace_back();
        } else if (!isInCode && afterwordLine.match(line).hasMatch()) {
            part = &text.afterword;
        } else {
            *part += line.toStdString() + '\n';
        }
    }
    return text;
}

} // namespace warpglass::tools
