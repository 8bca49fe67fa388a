#include "tests/programs/Programs.h"

#include <QFile>

namespace warpglass::test {

QString programCase(const QString &name)
{
    return QString::fromStdString(sourcePath("tests/programs/cases")) + '/' + name;
}

QByteArray contentsOfCase(const QString &name)
{
    QFile file(programCase(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

int markedLine(const QString &name, const QString &marker)
{
    const QByteArray source = contentsOfCase(name);
    return static_cast<int>(source.left(source.indexOf("// " + marker.toUtf8() + '\n')).count('\n')) + 1;
}

QStringList execWords(const QString &name, const QStringList &flags, const QStringList &arguments)
{
    return QStringList{"exec", "--json"} + flags + QStringList{programCase(name), "--"} + arguments;
}

std::string statusOf(const ProgramRun &run)
{
    return run.json()["status"].toString().toStdString();
}

std::string printedBy(const ProgramRun &run)
{
    return run.json()["stdout"].toString().toStdString();
}

} // namespace warpglass::test
