// Runs the kernels in kernels/, which check themselves. A GPU runs them too, so what they expect is true.

#include "core/cuda/Driver.h"
#include "core/sim/Simulator.h"
#include "tests/sim/Rig.h"

#include <QRegularExpression>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr std::size_t memoryWords = 262'144;

std::vector<KernelCall> launchesIn(const QString &source)
{
    const QRegularExpression heading(
        R"(void (\w+)\(int \*\w*\) // <<<(\d+), (\d+)(?:, (\d+))?>>>( cooperative)?)");
    std::vector<KernelCall> calls;
    for (const QRegularExpressionMatch &match : heading.globalMatch(source)) {
        const auto number = [&](int part) { return match.captured(part).toUInt(); };
        calls.push_back({.symbol = match.captured(1).toStdString(),
                         .shape = {{number(2)}, {number(3)}, number(4)},
                         .cooperative = match.hasCaptured(5),
                         .hostThreads = 3});
    }
    return calls;
}

Result<> verdictOf(const Result<LaunchOutcome> &outcome, Module &module)
{
    if (const std::string trouble = findingsOf(outcome); !trouble.empty()) {
        return fail(ErrorCode::KernelFault, trouble);
    }
    const auto counter = module.variable("expectations");
    WARPGLASS_TRY(counter);
    std::array<std::byte, 4> count{};
    WARPGLASS_TRY((*counter)->read(count));
    if (std::exchange(count, {}) == std::array<std::byte, 4>{}) {
        return fail(ErrorCode::KernelFault, "It expected nothing.");
    }
    return (*counter)->write(count);
}

Result<> runOnDevice(Device &device, Module &module, KernelCall call)
{
    const std::vector<std::byte> zeros(memoryWords * sizeof(int));
    const auto memory = device.allocate({zeros.size(), "memory", sizeof(int)});
    WARPGLASS_TRY(memory);
    WARPGLASS_TRY((*memory)->write(zeros));
    call.arguments = {RigArgument((*memory)->address()).bytes};
    return verdictOf(module.launch(call, {}), module);
}

Result<> runOnRig(Rig &rig, const KernelCall &call)
{
    std::vector<int> memory(memoryWords);
    rig.cooperative = call.cooperative;
    return verdictOf(rig.run(call.symbol, call.shape, {memory}), rig.module());
}

class Bystander : public sim::Observer
{
    sim::Subscriptions subscriptions() const override { return {true, true, true, true, true, true}; }
};

/// The simulator has more ways to run a kernel than the one that it picks.
Result<> runInOtherWays(Rig &rig, const KernelCall &call)
{
    rig.hostThreads = 1;
    for (const sim::LoweringOptions &way : waysToRun()) {
        rig.lowering = way;
        WARPGLASS_TRY(runOnRig(rig, call));
    }
    Bystander bystander;
    rig.observer = &bystander;
    const Result<> watched = runOnRig(rig, call);
    rig.observer = nullptr;
    return watched;
}

} // namespace

class KernelTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const DeviceId id = deviceUnderTest();
        auto device = id.isSimulator() ? sim::openSimulator() : cuda::openGpu(*id.ordinal);
        if (!device) {
            QSKIP(device.error().message().c_str());
        }
        m_device = std::move(*device);
        if (m_device->info().computeCapability < Version{8, 0}) {
            QSKIP("The kernels need compute capability 8.0.");
        }
    }

    void kernelsPassTheirChecks_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("build");
        for (const char *name :
             {"memory", "calls", "atomics", "warps", "lessons", "groups", "libcu", "cub", "curand"}) {
            QTest::addRow("%s", name) << name << "default";
            QTest::addRow("%s, debug", name) << name << "debug";
        }
        // Fast math changes nothing in the others, which take long to compile.
        for (const char *name : {"memory", "calls", "atomics", "lessons", "curand"}) {
            QTest::addRow("%s, fast math", name) << name << "fast-math";
        }
    }

    void kernelsPassTheirChecks()
    {
        QFETCH(QString, name);
        QFETCH(QString, build);
        const SourceFile file = kernelFile(name.toStdString() + ".cu");
        const QString source = QString::fromStdString(file.text);
        const auto image = compiledFor(m_device->info(), file,
                                       {.fastMath = build == "fast-math", .debug = build == "debug"});
        VERIFY_OK(image);
        const auto module = m_device->load(*image);
        VERIFY_OK(module);
        const std::vector<KernelCall> calls = launchesIn(source);
        QCOMPARE(calls.size(), source.count("__global__"));
        Rig rig(image);
        std::string failures;
        for (const KernelCall &call : calls) {
            Result<> result = runOnDevice(*m_device, **module, call);
            if (result && m_device->info().id.isSimulator()) {
                result = runInOtherWays(rig, call);
            }
            failures += result ? "" : fmt::format("\n{}: {}", call.symbol, result.error().message());
        }
        QVERIFY2(failures.empty(), failures.c_str());
    }

private:
    std::unique_ptr<Device> m_device;
};

WARPGLASS_SUITE(KernelTest)
#include "KernelTest.moc"
