#include "core/cuda/Driver.h"
#include "core/hardware/GpuProfiles.h"
#include "tests/client/Jobs.h"
#include "tests/cuda/FakeDriver.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QScopeGuard>

#include <numeric>

using namespace warpglass;
using namespace warpglass::test;

namespace {

const fake::Ledger &ledger()
{
    return *fake::fakeDriverLedger();
}

std::size_t workerCountOf(client::Client &client)
{
    // This waits its turn behind the starting of a spare.
    client.machine(client::Client::Freshness::Latest).waitForFinished();
    return workersOf(QCoreApplication::applicationPid()).size();
}

Result<JobResult> runOn(client::Client &client, int ordinal, unsigned grid)
{
    Job job = jobFor(client, DeviceId::gpu(ordinal), bufferOf({1}), Ending::Return).value();
    job.launches.front().shape.grid = {grid};
    return client.run(job, {}, {}).result();
}

} // namespace

/// The driver here is FakeDriver.cpp: this program links it, and its workers find it first.
class SeveralGpusTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("LD_LIBRARY_PATH", WARPGLASS_FAKE_DRIVER_FOLDER); }

    void cleanup()
    {
        QCOMPARE(ledger().wrongContextCalls.load(), 0);
        QCOMPARE(ledger().contextDepth.load(), 0);
        QVERIFY(ledger().retained == (std::array{0, 0, 0}));
        QVERIFY(ledger().handles == (std::array{0, 0, 0}));
    }

    void theBestHasTheHighestComputeCapability()
    {
        const MachineInfo machine = cuda::describeGpus();
        QCOMPARE(machine.devices.size(), 3);
        QCOMPARE(chooseDevice(machine, {})->name, "Fake RTX 4090");
        QCOMPARE(machine.devices[1].uuid, "GPU-00000000-0000-0000-0000-0000000000a1");
        QVERIFY(!machine.devices[0].features.tensorCores);
        QVERIFY(machine.devices[1].features.tensorCores);
        QVERIFY(!machine.devices[0].clockHertz);
        QCOMPARE(machine.devices[1].peers, std::vector{2});
        QVERIFY(machine.devices[0].peers.empty());
        QCOMPARE(machine.devices[0].attribute("MAX_SHARED_MEMORY_PER_BLOCK"), 49152);
        QCOMPARE(machine.devices[0].attribute("NUMBER_250"), 7);
        QCOMPARE(cuda::openGpu(3).error().code, ErrorCode::NoDevice);
    }

    void interleavedCallsLandOnTheirOwnGpus()
    {
        std::vector<std::unique_ptr<Device>> gpus;
        std::vector<std::unique_ptr<Allocation>> allocations;
        std::vector<std::unique_ptr<Module>> modules;
        for (const int ordinal : {2, 0, 1, 0}) {
            gpus.push_back(cuda::openGpu(ordinal).value());
        }
        for (const auto &gpu : gpus) {
            allocations.push_back(gpu->allocate({.bytes = 1}).value());
            modules.push_back(gpu->load({.ptx = "code"}).value());
        }
        QVERIFY(ledger().retained == (std::array{2, 1, 1}));
        gpus.clear();
        for (std::size_t index = 0; index < modules.size(); ++index) {
            VERIFY_OK(allocations[index]->write(std::array{std::byte(index)}));
            QCOMPARE(modules[index]->launch({}, {}).value().milliseconds, 2.0);
        }
        std::array<std::byte, 1> first{std::byte(9)};
        VERIFY_OK(allocations.front()->read(first));
        QCOMPARE(int(first[0]), 0);
    }

    void aLargeCopyArrivesWholeBothWays()
    {
        std::vector<std::uint32_t> words((33 << 20) / 4 + 3);
        std::iota(words.begin(), words.end(), 0);
        const auto memory = cuda::openGpu(1).value()->allocate({.bytes = 4 * words.size()}).value();
        VERIFY_OK(memory->write(std::as_bytes(std::span(words))));
        std::vector<std::uint32_t> back(words.size());
        VERIFY_OK(memory->read(std::as_writable_bytes(std::span(back))));
        QVERIFY(back == words);
    }

    void aRaisedStackLastsAsLongAsItsModule()
    {
        const auto gpu = cuda::openGpu(0).value();
        auto module = gpu->load({.ptx = "code", .stackBytes = 8192}).value();
        VERIFY_OK(module->launch({}, {}));
        QCOMPARE(ledger().stackBytes, 8192);
        module.reset();
        QCOMPARE(ledger().stackBytes, 1024);
        module = gpu->load({.ptx = "code", .stackBytes = 2 * fake::mostStackBytes}).value();
        VERIFY_CONTAINS(module->launch({}, {}).error().message(), "smaller stack");
    }

    void printfIsHeldToTheRingThatTheDriverGrants()
    {
        VERIFY_OK(cuda::openGpu(0).value()->load({.ptx = ".extern .func vprintf();"}));
        VERIFY_CONTAINS(ledger().lastCode, "%number, 2048;");
    }

    void aKernelThatCannotPrintLosesNoOutput()
    {
        const auto module = cuda::openGpu(0).value()->load({.ptx = "code"}).value();
        QVERIFY(!module->launch({}, {}).value().outputCut);
    }

    void aLargeCopyNeedsNoPinnedMemory()
    {
        qputenv(fake::pinnableBytesVariable, "0");
        const auto restore = qScopeGuard([] { qunsetenv(fake::pinnableBytesVariable); });
        aLargeCopyArrivesWholeBothWays();
    }

    void theDevicesAreTestedAsFarAsMemoryCanBePinned()
    {
        Terminal terminal;
        const auto copiesWith = [&terminal](const QString &bytes) {
            terminal.setVariable(fake::pinnableBytesVariable, bytes);
            return terminal.run({"devices", "--device=1", "--test", "--json"})
                .json()
                .value("device_tests")[0]["copies"];
        };
        QCOMPARE(copiesWith("20000")["pinned_in"].toArray().size(), 2);
        const QJsonValue unpinned = copiesWith("0");
        QVERIFY(unpinned["pinned_in"].toArray().isEmpty() && !unpinned["on_device"].toArray().isEmpty());
    }

    void aMigInstanceIsKnownByItsOwnPrefix()
    {
        const QJsonValue instance = Terminal().run({"devices", "--live", "--json"}).json().value("live")[2];
        QCOMPARE(instance["uuid"], "MIG-00000000-0000-0000-0000-0000000000a2");
        QCOMPARE(instance["celsius"], 88);
    }

    void aKernelThatLaunchesKernelsDoesNotStopTheOthers()
    {
        const Terminal terminal;
        terminal.write("k.cu", "__global__ void child() {}\n__device__ void go() { child<<<1, 1>>>(); "
                               "}\n__global__ void parent() { go(); }");
        QCOMPARE(terminal.run({"run", "k.cu", "--device=1", "--block=1", "--kernel=child"}).status, 0);
        const ProgramRun parent =
            terminal.run({"run", "k.cu", "--device=1", "--block=1", "--kernel=parent", "--json"});
        QVERIFY2(parent.status == 0
                     || QByteArray::fromStdString(parent.message()).contains("no libcudadevrt.a"),
                 parent.message().c_str());
        QCOMPARE(terminal.run({"compile", "k.cu"}).status, 0);
    }

    void refusalsNameTheirCause()
    {
        const auto gpu = cuda::openGpu(0).value();
        VERIFY_CONTAINS(gpu->allocate({.bytes = 128 << 20, .name = "image"}).error().cause,
                        "128 MiB for image");
        const auto module = gpu->load({.ptx = "code"}).value();
        QCOMPARE(module->launch({.cooperative = true}, {}).error().code, ErrorCode::BadLaunch);
        VERIFY_CONTAINS(module->parameterSizes("k").error().hint, "driver 550");
    }

    void aFaultedWorkerIsReplacedByTheSpare()
    {
        client::Client client({});
        VERIFY_OK(runOn(client, 0, 1));
        QCOMPARE(workerCountOf(client), 3);
        for (int round = 0; round < 3; ++round) {
            const JobResult faulted = runOn(client, 0, fake::faultingGrid).value();
            QCOMPARE(faulted.outcome.findings.at(0).kind, FindingKind::OutOfBounds);
            QVERIFY(faulted.buffers.empty());
        }
        QCOMPARE(runOn(client, 0, 1).value().outcome.end, LaunchEnd::Finished);
        QTRY_COMPARE(workerCountOf(client), 3);
    }

    void anExclusiveGpuGetsNoSpare()
    {
        client::Client client({});
        QCOMPARE(runOn(client, 2, fake::faultingGrid).value().outcome.end, LaunchEnd::Faulted);
        QCOMPARE(runOn(client, 2, 1).value().outcome.end, LaunchEnd::Finished);
        QCOMPARE(workerCountOf(client), 2);
    }
};

WARPGLASS_SUITE(SeveralGpusTest)
#include "SeveralGpusTest.moc"
