#include "tests/structure/Sources.h"
#include "tests/support/Suite.h"

#include <QDir>

namespace {

/// What each folder may use, along with all that those may use. Qt's modules count as folders.
const QMap<QString, QStringList> mayUse{
    {"core/base", {}},
    {"core/platform", {"core/base"}},
    {"core/model", {"core/platform"}},
    {"core/hardware", {"core/model"}},
    {"core/formula", {"core/model"}},
    {"core/ptx", {"core/model"}},
    {"core/compile", {"core/hardware", "core/formula", "core/ptx"}},
    {"core/cuda", {"core/hardware", "core/ptx"}},
    {"core/sim", {"core/hardware", "core/ptx"}},
    {"core/analysis", {"core/sim"}},
    {"core/estimate", {"core/analysis"}},
    {"core/debug", {"core/analysis", "core/formula"}},
    {"core/measure", {"core/cuda"}},
    {"core/protocol", {"core/model"}},
    {"core/program", {"core/protocol"}},
    {"core/nvcc", {"core/compile", "core/program"}},
    {"core/runtime", {"core/estimate", "core/program"}},
    {"core/worker", {"core/compile", "core/measure", "core/debug", "core/estimate", "core/protocol"}},
    {"core/api", {"core/compile", "core/cuda", "core/sim"}},
    {"core/client", {"core/hardware", "core/protocol", "QtCore"}},
    {"core/data", {"core/formula", "QtCore"}},
    {"core/pictures", {"core/data"}},
    {"core/experiment", {"core/client", "core/data", "core/program", "QtConcurrent"}},
    {"core/report", {"core/experiment", "core/pictures"}},
    {"core/tools", {"core/experiment"}},
    {"core/cli", {"core/report", "core/tools"}},
    {"ui/widgets", {"core/pictures", "QtGui", "QtSvg", "QtWidgets"}},
    {"ui/backend", {"core/experiment"}},
    {"ui/document", {"ui/backend", "QtGui"}},
    {"ui/<panel>", {"core/report", "core/tools", "ui/document", "ui/widgets"}},
    {"ui/window", {"ui/<panel>"}},
    {"app/cli", {"core/cli"}},
    {"app/gui", {"ui/window"}},
    {"app/nvcc", {"core/nvcc"}},
    {"app/worker", {"core/worker"}},
};

QString folderOf(const QString &path)
{
    return path.section('/', 0, 1);
}

QString rowOf(const QString &folder)
{
    return folder.startsWith("ui/") && !mayUse.contains(folder) ? "ui/<panel>" : folder;
}

bool reaches(const QString &row, const QString &used)
{
    return std::ranges::any_of(mayUse.value(row),
                               [&](const QString &next) { return next == used || reaches(next, used); });
}

/// The folder or the Qt module that an include names. Empty for any other.
QString ownerOf(const QString &header)
{
    if (header.startsWith("core/") || header.startsWith("ui/") || header.startsWith("app/")) {
        return folderOf(header);
    }
    for (const QString module : {"QtCore", "QtConcurrent", "QtGui", "QtSvg", "QtWidgets"}) {
        const QDir qt(WARPGLASS_QT_HEADERS);
        if (header.startsWith(module + '/') || (header.startsWith('Q') && qt.exists(module + '/' + header))) {
            return module;
        }
    }
    return {};
}

QStringList forbiddenIncludes(const QString &path, const QString &text)
{
    const QString folder = folderOf(path);
    const bool isInstalled = path.startsWith("core/api/warpglass/");
    QStringList forbidden;
    for (const QString &header : warpglass::test::includesIn(text)) {
        const QString owner = ownerOf(header);
        const bool isStandard = owner.isEmpty() && !header.contains('.');
        const bool allowed = isInstalled
                                 ? isStandard || header.startsWith("warpglass/")
                                 : owner.isEmpty() || owner == folder || reaches(rowOf(folder), rowOf(owner));
        if (!allowed || header.contains("..")) {
            forbidden += path + " includes " + header;
        }
    }
    return forbidden;
}

} // namespace

class IncludeTest : public QObject
{
    Q_OBJECT

private slots:
    void sourcesKeepToTheTable()
    {
        QStringList problems;
        QSet<QString> rowsSeen;
        for (const auto &[path, text] : warpglass::test::productSources().asKeyValueRange()) {
            rowsSeen += rowOf(folderOf(path));
            problems += forbiddenIncludes(path, text);
        }
        QVERIFY2(problems.isEmpty(), qPrintable(problems.join('\n')));
        QCOMPARE(rowsSeen, QSet(mayUse.keyBegin(), mayUse.keyEnd()));
    }

    void breachesAreNoticed_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("header");
        QTest::newRow("upwards") << "core/model/A.h" << "core/sim/Simulator.h";
        QTest::newRow("Qt in the worker") << "core/worker/A.h" << "QString";
        QTest::newRow("widgets in the command line") << "core/cli/A.h" << "QWidget";
        QTest::newRow("compiler in the window") << "ui/window/A.h" << "core/compile/Compiler.h";
        QTest::newRow("document in the back end") << "ui/backend/A.h" << "ui/document/Document.h";
        QTest::newRow("panel to panel") << "ui/editor/A.h" << "ui/devices/B.h";
        QTest::newRow("third party installed") << "core/api/warpglass/A.h" << "fmt/format.h";
    }

    void breachesAreNoticed()
    {
        QFETCH(QString, path);
        QFETCH(QString, header);
        QCOMPARE(forbiddenIncludes(path, "#include <" + header + ">\n").size(), 1);
    }
};

WARPGLASS_SUITE(IncludeTest)
#include "IncludeTest.moc"
