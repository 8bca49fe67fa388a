#include "tests/structure/Sources.h"

#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace warpglass::test {

const QMap<QString, QString> &productSources()
{
    static const QMap<QString, QString> sources = [] {
        const QDir root(sourcePath("."));
        QMap<QString, QString> texts;
        for (const char *top : {"app", "core", "ui"}) {
            for (QDirIterator files(root.filePath(top), {"*.h", "*.cpp"}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                QFile file(files.next());
                if (!file.open(QIODevice::ReadOnly)) {
                    qFatal("%s cannot be read.", qPrintable(file.fileName()));
                }
                texts[root.relativeFilePath(file.fileName())] = QString::fromUtf8(file.readAll());
            }
        }
        return texts;
    }();
    return sources;
}

SplitSource splitSource(const QString &text)
{
    static const QRegularExpression notCode(R"re(//[^\n]*|/\*.*?\*/)re"
                                            R"re(|\bR"(\w*)\((?<raw>.*?)\)\1")re"
                                            R"re(|"(?<plain>(?:[^"\\\n]|\\.)*+)")re"
                                            R"re(|(?<![0-9A-Fa-f])'(?:[^'\\\n]|\\.)++')re",
                                            QRegularExpression::DotMatchesEverythingOption);
    SplitSource parts;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : notCode.globalMatch(text)) {
        parts.code += text.mid(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        if (!match.capturedView().startsWith('/')) {
            parts.code += R"("")";
            parts.strings += match.captured("raw") + match.captured("plain");
        }
    }
    parts.code += text.mid(copied);
    return parts;
}

QStringList includesIn(const QString &text)
{
    static const QRegularExpression include(R"(^\s*#\s*include\s*["<]([^">]+))",
                                            QRegularExpression::MultilineOption);
    QStringList headers;
    for (const QRegularExpressionMatch &match : include.globalMatch(text)) {
        headers += match.captured(1);
    }
    return headers;
}

} // namespace warpglass::test
