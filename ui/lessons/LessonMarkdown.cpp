#include "ui/lessons/LessonMarkdown.h"

#include "ui/widgets/Controls.h"

namespace warpglass::ui {
namespace {

QString markdownOf(const tools::Prediction &prediction, std::optional<std::size_t> chosen)
{
    QString markdown = "\n";
    for (std::size_t index = 0; index < prediction.choices.size(); ++index) {
        const QString choice = qtText(prediction.choices[index]);
        if (!chosen) {
            markdown += QString("○ [%1](predict:%2)\n\n").arg(choice, QString::number(index));
        } else if (index == prediction.right) {
            markdown += "**✓ " + choice + "**\n\n";
        } else {
            markdown += (index == chosen ? "✗ " : "○ ") + choice + "\n\n";
        }
    }
    if (chosen) {
        markdown += (chosen == prediction.right ? QObject::tr("**Right.** ") : QObject::tr("**Not quite.** "))
                    + qtText(prediction.explanation).trimmed() + "\n\n";
    }
    return markdown;
}

} // namespace

QString markdownOf(const tools::LessonText &text, const Revealed &revealed)
{
    QString markdown = "# " + qtText(text.title + '\n' + text.body);
    if (text.prediction) {
        markdown += markdownOf(*text.prediction, revealed.prediction) + qtText(text.bodyAfterPrediction);
    }
    for (std::size_t index = 0; index < revealed.hints; ++index) {
        markdown += "\n## " + QObject::tr("Hint %1").arg(index + 1) + '\n' + qtText(text.hints.at(index));
    }
    if (revealed.afterword && !text.afterword.empty()) {
        markdown += "\n## " + QObject::tr("Afterwards") + '\n' + qtText(text.afterword);
    }
    return markdown;
}

} // namespace warpglass::ui
