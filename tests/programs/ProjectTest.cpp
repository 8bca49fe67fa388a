#include "core/experiment/program/ProgramRun.h"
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

    void theToolkitIsKnownBehindAScriptAndALink()
    {
        const auto toolkit = warpglass::experiment::prepareToolkit();
        QVERIFY(toolkit);
        Terminal terminal;
        QDir(terminal.pathOf({})).mkdir("bin");
        terminal.write("bin/nvcc",
                       "#!/bin/sh\nexec '" + QByteArray::fromStdString(toolkit->nvcc) + "' \"$@\"\n");
        QFile::setPermissions(terminal.pathOf("bin/nvcc"), QFile::ReadOwner | QFile::ExeOwner);
        terminal.setVariable("PATH", terminal.pathOf("bin:") + qEnvironmentVariable("PATH"));
        terminal.removeVariable("WARPGLASS_CUDA");
        QVERIFY(QFile::link(QString::fromStdString(toolkit->root), terminal.pathOf("cuda")));
        terminal.write("touch.cu", "#include <cuda_runtime.h>\nint main() {\n    int *numbers;\n"
                                   "    cudaMalloc(&numbers, 4);\n    return numbers[0];\n}\n");
        const ProgramRun run = terminal.run({"exec", "--json", "touch.cu", "-Icuda/include"});
        QVERIFY2(run.message().find("`numbers` is 4 bytes of device memory, allocated at line 4.")
                     != std::string::npos,
                 run.message().c_str());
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
