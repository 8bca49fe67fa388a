#include "core/data/QtText.h"

#include <QRegularExpression>

namespace warpglass {

QString briefText(std::uint64_t number)
{
    if (number < 10'000) {
        return QString::number(number);
    }
    const QString prefixes = "kMGTPE";
    double scaled = static_cast<double>(number) / 1000;
    qsizetype prefix = 0;
    while (scaled >= 999.5) {
        scaled /= 1000;
        ++prefix;
    }
    return QString::number(scaled, 'g', 3) + prefixes[prefix];
}

std::string escapedHtml(std::string_view text)
{
    return qtText(text).toHtmlEscaped().toStdString();
}

std::string messageHtml(std::string_view message)
{
    static const QRegularExpression code("`([^`]+)`");
    return qtText(message).toHtmlEscaped().replace(code, R"(<code>\1</code>)").toStdString();
}

} // namespace warpglass
