#include "core/platform/ChildProcess.h"

#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <csignal>

using warpglass::platform::ChildProcess;

class ChildProcessTest : public QObject
{
    Q_OBJECT

private slots:
    void givesAllOutputAndTheStatus()
    {
        const auto writer = ChildProcess::start({"sh", "-c", "cat; head -c 1000000 /dev/zero"}).value();
        QCOMPARE(writer->readToEnd().size(), 1000000);
        QVERIFY(writer->hasSucceeded());

        const auto failing = ChildProcess::start({"sh", "-c", "echo out; echo why >&2; exit 3"}).value();
        QCOMPARE(failing->readToEnd(), "out\n");
        QVERIFY(!failing->hasSucceeded());
        QCOMPARE(failing->lastErrors(), "why");
    }

    void aFailureIsSeenThoughChildrenWereIgnored()
    {
        std::signal(SIGCHLD, SIG_IGN);
        const auto failing = ChildProcess::start({"sh", "-c", "exit 3"}).value();
        failing->readToEnd();
        QCOMPARE(failing->end(), "exited with status 3");
    }

    void aStoppedProgramMayTidyUp()
    {
        const QTemporaryDir folder;
        const std::string mark = folder.filePath("mark").toStdString();
        const auto script =
            ChildProcess::start(
                {"bash", "-c", R"(trap 'rm "$0"' EXIT; touch "$0"; echo; while sleep 0.1; do :; done)", mark})
                .value();
        QCOMPARE(script->stream().readSome(), "\n");
        QVERIFY(std::filesystem::exists(mark));
        std::stop_source stop;
        stop.request_stop();
        script->readToEnd(stop.get_token());
        QVERIFY(script->hasEnded() && !script->hasSucceeded());
        QVERIFY(!std::filesystem::exists(mark));
    }
};

WARPGLASS_SUITE(ChildProcessTest)
#include "ChildProcessTest.moc"
