#include "tests/programs/Programs.h"

#include <csignal>

using namespace warpglass::test;

/// What goes into a program and comes out of it, and how it ends.
class ProgramControlTest : public QObject
{
    Q_OBJECT

    const Terminal m_terminal; ///< In one folder, a case is compiled once.

    static std::string lineText(const char *marker)
    {
        return fmt::format("ine {}", markedLine("behaviour.cu", marker));
    }

private slots:
    void inputOutputArgumentsAndStatusAreItsOwn()
    {
        const Terminal terminal;
        const auto process =
            terminal.start({"exec", programCase("behaviour.cu"), "--", "echo", "--json two"});
        process->write("21\n");
        const ProgramRun run = Terminal::finish(*process);
        QCOMPARE(run.output, "number? 42 [--json two]\n");
        QVERIFY2(run.errors.starts_with("to errors\n"), run.errors.c_str());
        QCOMPARE(run.status, 21);
    }

    void aTimeoutNamesTheKernelsLineAndTheHosts()
    {
        const ProgramRun run = m_terminal.run(execWords("behaviour.cu", {"--timeout", "2"}, {"spin"}));
        VERIFY_STATUS(run, "timeout");
        VERIFY_CONTAINS(run.message(), lineText("spins"));
        VERIFY_CONTAINS(run.message(), lineText("launches"));
    }

    void ctrlCNamesTheLineAndLeavesNoProcess()
    {
        const Terminal terminal;
        const auto process = terminal.start({"exec", programCase("behaviour.cu"), "--", "wait"});
        QByteArray printed;
        while (printed.count('\n') < 2 && process->waitForReadyRead(120'000)) {
            printed += process->readAllStandardOutput();
        }
        // The parent prints its child's number, and the child a zero.
        const qint64 child =
            printed.split('\n').value(0).toLongLong() + printed.split('\n').value(1).toLongLong();
        QVERIFY(isRunning(child));
        ::kill(static_cast<pid_t>(process->processId()), SIGINT);
        const ProgramRun run = Terminal::finish(*process);
        QVERIFY(run.status > 0);
        VERIFY_CONTAINS(run.errors, lineText("waits"));
        QVERIFY(!isRunning(child));
    }

    void aCallThatIsLackingIsRefusedByName()
    {
        const ProgramRun run = m_terminal.run(execWords("behaviour.cu", {}, {"lacking"}));
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.message(), "cudaIpcGetMemHandle");
        VERIFY_CONTAINS(run.message(), lineText("lacks"));
        QCOMPARE(printedBy(run), "");
    }

    void manyRoundsAreSampledUnlessThatIsRefused()
    {
        const ProgramRun sampled = m_terminal.run(execWords("behaviour.cu", {}, {"many", "5000"}));
        VERIFY_STATUS(sampled, "sampled");
        VERIFY_CONTAINS(sampled.output, "of its 5,000 rounds");
        QCOMPARE(printedBy(sampled), "5000\n");
        QCOMPARE(sampled.status, 0);
        const ProgramRun whole =
            m_terminal.run(execWords("behaviour.cu", {"--no-sampling"}, {"many", "5000"}));
        VERIFY_STATUS(whole, "ok");
    }

    void aCapturedLaunchGivesTheProgramsResult()
    {
        const Terminal terminal;
        const ProgramRun program =
            terminal.run(execWords("behaviour.cu", {"--capture", "2=g.warp.toml"}, {"gather"}));
        VERIFY_STATUS(program, "ok");
        QCOMPARE(printedBy(program), "1120 1190 1120\n0\n");
        const ProgramRun alone =
            terminal.run({"run", "g.warp.toml", "--json", "--expect", "out=[1120, 1190, 1120]"});
        VERIFY_STATUS(alone, "ok");
        QVERIFY(terminal.run(execWords("behaviour.cu", {"--capture", "3"}, {"gather"})).status != 0);
    }

    void aProgramNeverRunsBehindALink()
    {
        const ProgramRun run = m_terminal.run(execWords("behaviour.cu", {"--via", "env"}, {"gather"}));
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.message(), "only on this computer");
    }

    void aBuildsErrorsAreData()
    {
        const Terminal terminal;
        terminal.write("bad.cu", "int main()\n{\n    return unknown;\n}\n");
        const ProgramRun run = terminal.run({"exec", "--json", "bad.cu"});
        VERIFY_STATUS(run, "compile-error");
        QCOMPARE(run.json()["diagnostics"].toArray().at(0)["line"].toInt(), 3);
    }
};

WARPGLASS_SUITE(ProgramControlTest)
#include "ProgramControlTest.moc"
