#include "core/client/remote/ReplyValidation.h"
#include "core/client/Client.h"
#include "core/protocol/Encoding.h"
#include "core/protocol/Structure.h"
#include "core/sim/Simulator.h"
#include "tests/field/StandIns.h"

using namespace warpglass;
using namespace warpglass::test;
using protocol::Reply;

namespace {

QByteArray framed(const QByteArray &body)
{
    const auto length = static_cast<std::uint32_t>(body.size());
    return QByteArray(reinterpret_cast<const char *>(&length), sizeof length) + body + '\n';
}

QByteArray framed(const Reply &reply)
{
    const std::vector<std::uint8_t> bytes = protocol::encode(reply);
    return framed(QByteArray(reinterpret_cast<const char *>(bytes.data()), std::ssize(bytes)));
}

template <class Change>
Reply machineWith(Change change)
{
    MachineInfo machine{.devices = {sim::simulatorInfo()}};
    change(machine.devices.front());
    return machine;
}

/// Asks for the devices of a worker that answers with these bytes.
Result<MachineInfo> machineFrom(const QByteArray &answer)
{
    const Sandbox sandbox;
    const QString file = sandbox.write("answer", "warpglass-worker protocol "
                                                     + QByteArray::number(protocol::version) + '\n' + answer);
    const QString script = writeScript(sandbox, "worker", R"(cat "$1"; cat >/dev/null)");
    return client::Client({.via = {script.toStdString(), file.toStdString()}})
        .machine(client::Client::Freshness::Latest)
        .result();
}

} // namespace

class ReplyValidationTest : public QObject
{
    Q_OBJECT

private slots:
    void anUnfitAnswerEndsTheLink_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *name, const QByteArray &answer, const char *cause) {
            QTest::newRow(name) << answer << cause;
        };
        row("deep arrays", framed(QByteArray(1 << 20, '\x81')), "unreadable");
        row("deep strings", framed(QByteArray(1 << 20, '\x7f')), "unreadable");
        row("endless array", framed(QByteArray::fromHex("9b7fffffffffffffff00")), "unreadable");
        row("too long", QByteArray::fromHex("00000020"), "unreadable");
        row("too many values",
            framed(MachineInfo{.devices = {{.attributes = std::vector<DeviceAttribute>(1 << 20)}}}),
            "unreadable");
        row("another reply", framed(protocol::Started{}), "not asked");
        row("code", framed(Compilation{}), "compiled code");
        row("no lanes", framed(machineWith([](DeviceInfo &device) { device.warpSize = 0; })), "cannot exist");
        row("out of order", framed(machineWith([](DeviceInfo &device) { device.id.ordinal = 3; })),
            "cannot exist");
        row("odd error", framed(Error{static_cast<ErrorCode>(99)}), "unknown kind");
        row("odd finding", framed(JobOutcome{.findings = {{.kind = static_cast<FindingKind>(-1)}}}),
            "no sense");
        row("no time", framed(JobOutcome{.milliseconds = NAN}), "no sense");
        row("trace", framed(JobOutcome{.launches = {{.trace = std::make_shared<Trace>()}}}), "trace");
        row("odd end of a launch", framed(JobOutcome{.launches = {{.end = static_cast<LaunchEnd>(3)}}}),
            "no sense");
        row("odd line", framed(JobOutcome{.running = {{.location = {-1}}}}), "no sense");
        row("odd throttle", framed(GpuStatus{.throttling = {{static_cast<Throttle>(9)}}}), "no sense");
        row("debugging", framed(DebugView{}), "debugger");
    }

    void anUnfitAnswerEndsTheLink()
    {
        QFETCH(QByteArray, answer);
        QFETCH(QString, cause);
        const Result<MachineInfo> machine = machineFrom(answer);
        QVERIFY(!machine);
        QCOMPARE(machine.error().code, ErrorCode::WorkerLost);
        VERIFY_CONTAINS(machine.error().cause, cause.toStdString());
    }

    void aNameCannotSteerTheTerminal()
    {
        const auto machine = machineFrom(
            framed(machineWith([](DeviceInfo &device) { device.name = "Größe\033[2J\xC2\x9B!"; })));
        VERIFY_OK(machine);
        QCOMPARE(machine->devices.at(0).name, "Größe?[2J?!");
    }

    void everyTextOfAnOutcomeIsCleanedButTheKernelsOutput()
    {
        Reply reply =
            JobOutcome{.output = "\033[1m",
                       .notes = {{.kind = FindingKind::Contention, .otherLocation = {1, "a\033.cuh"}}}};
        VERIFY_OK(client::validate(reply));
        QCOMPARE(std::get<JobOutcome>(reply).output, "\033[1m");
        QCOMPARE(std::get<JobOutcome>(reply).notes.at(0).otherLocation.header, "a?.cuh");
    }

    void aNumberMustFitItsField()
    {
        std::vector<std::uint8_t> bytes = protocol::encode(
            Reply(machineWith([](DeviceInfo &device) { device.computeCapability.major = 0x7abcdef1; })));
        Reply received;
        QVERIFY(protocol::decode(bytes, received));
        *std::ranges::search(bytes, std::array{0x7a, 0xbc, 0xde}).begin() = 0xfa;
        QVERIFY(!protocol::decode(bytes, received));
    }
};

WARPGLASS_SUITE(ReplyValidationTest)
#include "ReplyValidationTest.moc"
