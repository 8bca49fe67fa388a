#include "core/client/RequestChannel.h"
#include "core/client/remote/WorkerCopy.h"
#include "tests/client/Jobs.h"
#include "tests/field/StandIns.h"

#include <csignal>

using namespace std::chrono_literals;
using namespace warpglass;
using namespace warpglass::test;
using client::Client;
using enum client::LinkState;

namespace {

Result<JobResult> runOn(Client &client, const DeviceId &device, const Buffer &data = bufferOf({1, 2}))
{
    return jobFor(client, device, data, Ending::Return).and_then([&](const Job &job) {
        return client.run(job, {}, {}).result();
    });
}

Result<protocol::Done> ping(Client &client)
{
    return client.runChannel().askSideRequest<protocol::Done>(protocol::Ping{}).result();
}

} // namespace

class LinkTest : public QObject
{
    Q_OBJECT

private slots:
    void aQueueIsReportedAndWaitedOut()
    {
        const Sandbox sandbox;
        Cluster cluster(sandbox);
        cluster.setBusy(true);
        Client client(cluster.options());
        const auto machine = client.machine(Client::Freshness::Latest);
        QVERIFY(eventually([&] { return cluster.states() == std::vector{Connecting, Queued}; }));
        cluster.setBusy(false);
        VERIFY_OK(machine.result());
        QVERIFY(cluster.states() == (std::vector{Connecting, Queued, Connected}));
    }

    void aLinkThatPassesOnlyWholeLinesWorks()
    {
        // As srun does with a program's output.
        Client client({.via = {"sh", "-c", "\"$0\" | grep -a --line-buffered ''"},
                       .remoteWorker = programPath("warpglass-worker").toStdString()});
        const Result<JobResult> result = runOn(client, DeviceId::simulator());
        VERIFY_OK(result);
        QCOMPARE(valuesOf(result->buffers.at(0)), std::vector({2, 3}));
    }

    void reroutingLeavesTheQueue()
    {
        const Sandbox sandbox;
        Cluster cluster(sandbox);
        cluster.setBusy(true);
        Client client(cluster.options());
        const auto machine = client.machine(Client::Freshness::Latest);
        QVERIFY(eventually([&] { return cluster.states().size() == 2; }));
        client.reroute({});
        QCOMPARE(machine.result().error().code, ErrorCode::Stopped);
        QCOMPARE(cluster.cancelled(), "4711");
        VERIFY_OK(runOn(client, DeviceId::simulator()));
    }

    void anIdleGpuIsGivenBackAndOnlyAGpuRunTakesItAgain()
    {
        const Sandbox sandbox;
        Cluster cluster(sandbox);
        client::ClientOptions options = cluster.options();
        options.idleLimit = 1s;
        Client client(options);
        VERIFY_OK(runOn(client, DeviceId::gpu(0)));
        // Watching the GPU is no use of it.
        QVERIFY(eventually([&] { return !ping(client); }));
        QCOMPARE(cluster.states().back(), GivenBack);
        QVERIFY(!cluster.isAllocated());

        const int allocations = cluster.allocationsMade();
        const Result<JobResult> simulated = runOn(client, DeviceId::simulator());
        VERIFY_OK(simulated);
        QCOMPARE(valuesOf(simulated->buffers.at(0)), std::vector({2, 3}));
        QCOMPARE(cluster.allocationsMade(), allocations);
        VERIFY_OK(runOn(client, DeviceId::gpu(0)));
        QCOMPARE(cluster.allocationsMade(), allocations + 1);
    }

    void aWorkerWhoseClientHasFallenSilentExits()
    {
        const auto worker =
            client::Worker::start({.via = {"env"},
                                   .remoteWorker = programPath("warpglass-remote-worker").toStdString(),
                                   .idleLimit = 1s},
                                  {});
        VERIFY_OK(worker);
        QVERIFY(!(*worker)->hasEnded());
        QVERIFY(eventually([&] { return (*worker)->hasEnded(); }));
    }

    void anotherKindOfGpuIsNoticed()
    {
        const Sandbox sandbox;
        Cluster cluster(sandbox);
        Client client(cluster.options());
        VERIFY_OK(runOn(client, DeviceId::gpu(0)));
        cluster.setGeneration(9);
        kill(static_cast<pid_t>(cluster.lastProcess()), SIGKILL);
        const Result<JobResult> stale = runOn(client, DeviceId::gpu(0));
        QVERIFY(!stale);
        VERIFY_CONTAINS(stale.error().cause, "another kind of GPU");
        QCOMPARE(
            client.machine(Client::Freshness::Remembered).result()->devices.at(0).computeCapability.major, 9);
        VERIFY_OK(runOn(client, DeviceId::gpu(0)));
    }

    void aSilentLinkIsDroppedButALongKernelIsNot()
    {
        const Sandbox sandbox;
        Cluster cluster(sandbox);
        client::ClientOptions options = cluster.options();
        options.remoteWorker = programPath("warpglass-worker").toStdString();
        options.silenceLimit = 1500ms;
        Client client(options);
        const auto spinning =
            client.run(jobFor(client, DeviceId::simulator(), bufferOf({1}), Ending::Spin).value(), {}, {});
        QVERIFY(!QTest::qWaitFor([&] { return spinning.isFinished(); }, 2500));
        VERIFY_OK(ping(client));
        kill(static_cast<pid_t>(cluster.lastProcess()), SIGSTOP);
        QVERIFY(!spinning.result());
        VERIFY_CONTAINS(spinning.result().error().cause, "has not answered for");
        VERIFY_OK(runOn(client, DeviceId::simulator()));
    }

    void aBrokenWorkerDoesNotReplaceAGoodCopy()
    {
        const Sandbox sandbox;
        const std::vector<std::string> via{"env", "HOME=" + sandbox.path("far").toStdString()};
        const auto good = client::copyWorker(programPath("warpglass-remote-worker").toStdString(), via, {});
        VERIFY_OK(good);
        const auto bad = client::copyWorker(sandbox
                                                .write("other", "\x7f"
                                                                "ELF\1")
                                                .toStdString(),
                                            via, {});
        QVERIFY(!bad);
        VERIFY_CONTAINS(bad.error().cause, "does not run there");
        QCOMPARE(QDir(sandbox.path("far/.local/share/warpglass")).entryList(QDir::Files).size(), 1);
        VERIFY_OK(Client({.via = via, .remoteWorker = *good}).machine(Client::Freshness::Latest).result());
    }

    void resultMemoryIsLentAgainOnlyOnceNobodyHoldsIt()
    {
        client::ResultMemory memory;
        auto first = memory.take(protocol::largeBufferBytes).value();
        const std::byte *place = first->bytes().data();
        const std::weak_ptr remembered = first;
        const auto second = memory.take(protocol::largeBufferBytes).value();
        QVERIFY(second->bytes().data() != place);
        first.reset();
        const auto third = memory.take(protocol::largeBufferBytes).value();
        QVERIFY(third->bytes().data() == place);
        QVERIFY(remembered.expired());
    }

    void outputIsCutAtItsLimit()
    {
        Client client({.limits = {.outputBytes = 4}});
        const auto result =
            client.run(jobFor(client, DeviceId::simulator(), bufferOf({1}), Ending::Spin).value(), 1s, {})
                .result();
        VERIFY_OK(result);
        QCOMPARE(result->outcome.output, "spin");
        QVERIFY(result->outcome.outputCut);
    }
};

WARPGLASS_SUITE(LinkTest)
#include "LinkTest.moc"
