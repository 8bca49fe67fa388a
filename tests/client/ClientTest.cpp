#include "core/hardware/GpuProfiles.h"
#include "tests/client/Jobs.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <csignal>

using namespace std::chrono_literals;
using namespace warpglass;
using namespace warpglass::test;
using client::Client;

namespace {

std::vector<qint64> ownWorkers()
{
    return workersOf(QCoreApplication::applicationPid());
}

void killWorkers()
{
    for (const qint64 worker : ownWorkers()) {
        kill(static_cast<pid_t>(worker), SIGKILL);
    }
}

/// A link that runs `script` in a shell, with the worker's path as $0.
client::ClientOptions viaShell(const QString &script)
{
    return {.via = {"sh", "-c", script.toStdString()},
            .remoteWorker = QCoreApplication::applicationDirPath().toStdString() + "/warpglass-worker"};
}

} // namespace

class ClientTest : public QObject
{
    Q_OBJECT

    QFuture<Result<JobResult>> start(Client &client, Ending ending, std::stop_token stop = {},
                                     std::optional<std::chrono::milliseconds> timeout = {})
    {
        return client.run(jobFor(client, deviceUnderTest(), m_data, ending).value(), timeout,
                          std::move(stop));
    }

    void verifyNextRunWorks(Client &client)
    {
        const Result<JobResult> result = start(client, Ending::Return).result();
        VERIFY_OK(result);
        QCOMPARE(valuesOf(result->buffers.at(0)), std::vector({2, 3, 4}));
        QCOMPARE(valuesOf(m_data), std::vector({1, 2, 3}));
    }

    Buffer m_data = bufferOf({1, 2, 3});

private slots:
    void initTestCase()
    {
        if (!chooseDevice(Client({}).machine(Client::Freshness::Latest).result().value(),
                          deviceUnderTest())) {
            QSKIP("There is no GPU.");
        }
    }

    void cleanup() { QCOMPARE(ownWorkers().size(), 0); }

    void inputsSurviveRuns()
    {
        Client client({});
        verifyNextRunWorks(client);
        verifyNextRunWorks(client);
    }

    void anEmptyBufferTravels()
    {
        Client client({});
        const auto result =
            client.run(jobFor(client, deviceUnderTest(), bufferOf({}), Ending::Return).value(), {}, {})
                .result();
        VERIFY_OK(result);
        QCOMPARE(result->buffers.at(0).count(), 0);
    }

    void faultsCostOnlyTheirOwnRuns()
    {
        Client client({});
        for (int round = 0; round < 3; ++round) {
            const Result<JobResult> result = start(client, Ending::Fault).result();
            VERIFY_OK(result);
            QCOMPARE(result->outcome.end, LaunchEnd::Faulted);
            QCOMPARE(result->outcome.findings.at(0).kind, FindingKind::OutOfBounds);
        }
        verifyNextRunWorks(client);
    }

    void aTimeOutHaltsTheKernel()
    {
        Client client({});
        const Result<JobResult> result = start(client, Ending::Spin, {}, 500ms).result();
        VERIFY_OK(result);
        QCOMPARE(result->outcome.end, LaunchEnd::Halted);
        QVERIFY(result->timedOut);
        if (deviceUnderTest().isSimulator()) {
            QCOMPARE(result->outcome.output, "spinning\n");
            QCOMPARE(result->outcome.running.at(0).location.line, 10);
            QCOMPARE(valuesOf(result->buffers.at(0)), std::vector({2, 3, 4}));
        }
        verifyNextRunWorks(client);
    }

    void stopEndsTheRunAndTheOneQueuedBehindIt()
    {
        Client client({});
        verifyNextRunWorks(client);
        std::stop_source stop;
        const auto running = start(client, Ending::Spin, stop.get_token());
        const auto queued = start(client, Ending::Return, stop.get_token());
        QTest::qWait(300);
        QVERIFY(!running.isFinished());
        stop.request_stop();
        const Result<JobResult> result = running.result();
        QVERIFY(result ? result->outcome.end == LaunchEnd::Halted && !result->timedOut
                       : result.error().code == ErrorCode::Stopped);
        QCOMPARE(queued.result().error().code, ErrorCode::Stopped);
        verifyNextRunWorks(client);
    }

    void aWorkerKilledInARunIsNamed()
    {
        Client client({});
        const auto running = start(client, Ending::Spin);
        // A kill before the kernel begins only makes the client try again.
        while (!running.isFinished()) {
            QTest::qWait(500);
            killWorkers();
        }
        const Result<JobResult> result = running.result();
        QVERIFY(!result);
        QCOMPARE(result.error().code, ErrorCode::WorkerLost);
        VERIFY_CONTAINS(result.error().cause, "was killed");
        verifyNextRunWorks(client);
    }

    void workersKilledWhileIdleGoUnnoticed()
    {
        Client client({});
        verifyNextRunWorks(client);
        killWorkers();
        verifyNextRunWorks(client);
    }

    void closingEndsARunningKernel()
    {
        QFuture<Result<JobResult>> running;
        {
            Client client({});
            running = start(client, Ending::Spin);
            QTest::qWait(300);
        }
        QVERIFY(running.isFinished());
    }

    void aQueuedRunStopsWithoutWaitingForItsTurn()
    {
        Client client({});
        std::stop_source stopFirst;
        std::stop_source stopSecond;
        const auto first = start(client, Ending::Spin, stopFirst.get_token());
        const auto second = start(client, Ending::Return, stopSecond.get_token());
        stopSecond.request_stop();
        QVERIFY(second.isFinished());
        QCOMPARE(second.result().error().code, ErrorCode::Stopped);
        QVERIFY(!first.isFinished());
        stopFirst.request_stop();
        verifyNextRunWorks(client);
    }

    void aStaleCompileGivesWayToTheNext()
    {
        Client client({});
        std::stop_source stop;
        const auto stale = client.compile(
            {.source = {.text = "#include <cuda_fp16.h>\n__global__ void old() {}"}}, stop.get_token());
        QTest::qWait(50);
        stop.request_stop();
        const auto fresh = client.compile({.source = {.text = "__global__ void fresh() {}"}}, {}).result();
        VERIFY_OK(fresh);
        QCOMPARE((*fresh)->kernels.at(0).name, "fresh");
        QVERIFY(stale.isFinished());
    }

    void aLinkCarriesUnchangedInputsOnce()
    {
        const QTemporaryDir folder;
        const QString log = folder.filePath("sent");
        const Buffer large = bufferOf(std::vector(1 << 18, 7));
        {
            Client client(viaShell(QString("echo Welcome; tee '%1' | \"$0\"").arg(log)));
            for (int round = 0; round < 3; ++round) {
                const auto result =
                    client.run(jobFor(client, deviceUnderTest(), large, Ending::Return).value(), {}, {})
                        .result();
                VERIFY_OK(result);
                QVERIFY(valuesOf(result->buffers.at(0)) == std::vector(1 << 18, 8));
            }
            verifyNextRunWorks(client);
        }
        QCOMPARE(QFileInfo(log).size() / qint64(large.bytes().size()), 1);
    }

    void aLinkRecoversFromFaultsAndTimeOuts()
    {
        Client client(viaShell("exec \"$0\""));
        QCOMPARE(start(client, Ending::Fault).result().value().outcome.end, LaunchEnd::Faulted);
        QVERIFY(start(client, Ending::Spin, {}, 100ms).result().value().timedOut);
        verifyNextRunWorks(client);
    }

    void aBrokenLinkIsExplained_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("explanation");
        QTest::newRow("refused") << "echo No route >&2; exit 255"
                                 << "exited with status 255. It said: No route";
        QTest::newRow("other release") << "echo warpglass-worker protocol 999" << "speaks protocol 999";
        QTest::newRow("endless noise") << "exec yes" << "No worker answered";
    }

    void aBrokenLinkIsExplained()
    {
        QFETCH(QString, script);
        QFETCH(QString, explanation);
        const Result<MachineInfo> machine =
            Client(viaShell(script)).machine(Client::Freshness::Latest).result();
        QVERIFY(!machine);
        QCOMPARE(machine.error().code, ErrorCode::WorkerLost);
        VERIFY_CONTAINS(machine.error().cause, explanation.toStdString());
    }

    void aSilentLinkCanBeStopped()
    {
        Client client(viaShell("exec sleep 60"));
        std::stop_source stop;
        const auto machine = client.machine(Client::Freshness::Latest, stop.get_token());
        QTest::qWait(50);
        stop.request_stop();
        QCOMPARE(machine.result().error().code, ErrorCode::Stopped);
    }
};

WARPGLASS_SUITE(ClientTest)
#include "ClientTest.moc"
