#include "core/tools/lessons/LessonText.h"

#include <QRegularExpression>

namespace warpglass::tools {
namespace {

QRegularExpression headingPattern(const QString &words)
{
    return QRegularExpression("^##\\s+" + words + "[\\s\\d:#]*$", QRegularExpression::CaseInsensitiveOption);
}

/// A list in which no choice is ticked, or more than one, stays plain text.
void takePrediction(LessonText &text)
{
    const QRegularExpression section(
        R"(^##\s+predict[\s:#]*$(?:\n(?!#).*)*?\n((?:[-*] \[[ xX]\] .*\n)+)((?:(?!#).*\n)*))",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    const QString body = QString::fromStdString(text.body);
    const QRegularExpressionMatch match = section.match(body);
    Prediction prediction{.explanation = match.captured(2).toStdString()};
    int ticks = 0;
    for (const QString &item : match.captured(1).split('\n', Qt::SkipEmptyParts)) {
        if (item[3] != ' ') {
            prediction.right = prediction.choices.size();
            ++ticks;
        }
        prediction.choices.push_back(item.mid(6).toStdString());
    }
    if (ticks == 1) {
        text.body = body.left(match.capturedStart(1)).toStdString();
        text.bodyAfterPrediction = body.mid(match.capturedEnd()).toStdString();
        text.prediction = std::move(prediction);
    }
}

} // namespace

Result<LessonText> parseLessonText(std::string_view markdown)
{
    const QRegularExpression titleLine("^#\\s+(.*?)[\\s#]*$");
    const QRegularExpression hintLine = headingPattern("hint");
    const QRegularExpression afterwordLine = headingPattern("afterwards");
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
    takePrediction(text);
    return text;
}

} // namespace warpglass::tools
