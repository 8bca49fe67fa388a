#include "tests/programs/Programs.h"

#include <QDir>

using namespace warpglass::test;

/// Builds of several files, by tests/programs/project, which prints 7 * factor + 100.
class ProjectTest : public QObject
{
    Q_OBJECT

    static void copyProjectTo(const Terminal &terminal)
    {
        for (const QFileInfo &file : QDir(programCase("../project")).entryInfoList(QDir::Files)) {
            QFile::copy(file.filePath(), terminal.pathOf(file.fileName()));
        }
    }

private slots:
    void aChangedHeaderIsBuiltAgain()
    {
        const Terminal terminal;
        copyProjectTo(terminal);
        const QStringList words{"exec", "--json", "-rdc=true", "main.cc", "kernel.cu", "multiply.cu"};
        const ProgramRun first = terminal.run(words);
        VERIFY_STATUS(first, "ok");
        QCOMPARE(printedBy(first), "142\n");
        terminal.write("scale.cuh", terminal.read("scale.cuh").replace("= 6", "= 7"));
        QCOMPARE(printedBy(terminal.run(words)), "149\n");
    }

    void aMakefileWorksAndItsOutputsAreStaleAfterwards()
    {
        const Terminal terminal;
        copyProjectTo(terminal);
        const ProgramRun run = terminal.run({"exec", "--json", "--", "make", "-s", "run"});
        VERIFY_STATUS(run, "ok");
        QCOMPARE(printedBy(run), "142\n");
        QCOMPARE(QProcess::execute("make", {"-sq", "-C", terminal.pathOf({}), "scale"}), 1);
    }

    void aCMakeProjectWorks()
    {
        const Terminal terminal;
        copyProjectTo(terminal);
        const ProgramRun run = terminal.run({"exec", "--json", "--", "sh", "-c",
                                             "cmake -B b -G Ninja >&2 && cmake --build b >&2 && b/scale"});
        VERIFY_STATUS(run, "ok");
        QCOMPARE(printedBy(run), "142\n");
    }

    void aCommandThatLoadsNoRuntimeIsUnchecked()
    {
        const ProgramRun run = Terminal().run({"exec", "--json", "--", "true"});
        VERIFY_STATUS(run, "unchecked");
        QCOMPARE(run.status, 3);
    }
};

WARPGLASS_SUITE(ProjectTest)
#include "ProjectTest.moc"
