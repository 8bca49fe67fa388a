#include "core/compile/nvrtc/Installation.h"
#include "core/platform/NvidiaFiles.h"
#include "core/tools/doctor/Diagnosis.h"
#include "tests/field/StandIns.h"
#include "tests/support/Processes.h"

using namespace warpglass;
using namespace warpglass::test;
using tools::CheckStatus;

namespace {

/// "status: message cure" for each check of a topic.
std::string saidOn(const ProgramRun &run, const QString &topic)
{
    QString text;
    for (const QJsonValue check : run.json().value("checks").toArray()) {
        if (check["topic"] == topic) {
            text += check["status"].toString() + ": " + check["message"].toString() + ' '
                    + check["cure"].toString();
        }
    }
    return text.toStdString();
}

ProgramRun doctorWith(const QMap<QString, QString> &variables, const QStringList &flags = {})
{
    Terminal terminal;
    terminal.removeVariable("CUDA_VISIBLE_DEVICES");
    for (const auto &[name, value] : variables.asKeyValueRange()) {
        terminal.setVariable(name, value);
    }
    return terminal.run(QStringList{"doctor", "--json"} + flags);
}

} // namespace

class DoctorTest : public QObject
{
    Q_OBJECT

private slots:
    void aSoundInstallationPasses()
    {
        const ProgramRun run = doctorWith({});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(saidOn(run, "Headers"), "ok: ");
        VERIFY_CONTAINS(saidOn(run, "Kernel"), "right result on Warpglass simulator");
        VERIFY_CONTAINS(saidOn(run, "nvcc"), "builds whole programs");
    }

    void aDriversFaultGetsItsCure_data()
    {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("topic");
        QTest::addColumn<QString>("words");
        QTest::newRow("stub") << "ODD_INIT=34" << "Driver" << "libcuda.so.1 is the toolkit's stub";
        QTest::newRow("updated") << "ODD_INIT=803" << "Driver" << "restart the computer";
        QTest::newRow("forward compatibility") << "ODD_INIT=804" << "Driver" << "cuda-compat";
        QTest::newRow("suspend") << "ODD_INIT=999" << "Driver" << "modprobe nvidia_uvm";
        QTest::newRow("hidden") << "ODD_INIT=100 CUDA_VISIBLE_DEVICES=7" << "Driver" << "leaves no GPU";
        QTest::newRow("ancient driver") << "ODD_VERSION=11080" << "Versions" << "driver 525";
        QTest::newRow("ancient GPU") << "ODD_MAJOR=3" << "Versions" << "too old";
        QTest::newRow("wrong result") << "ODD_MAJOR=8" << "Kernel" << "problem: It failed on Fake GTX 1650";
    }

    void aDriversFaultGetsItsCure()
    {
        QFETCH(QString, setting);
        QFETCH(QString, topic);
        QFETCH(QString, words);
        QMap<QString, QString> variables{{"LD_LIBRARY_PATH", oddDriverFolder()}};
        for (const QString &each : setting.split(' ')) {
            variables[each.section('=', 0, 0)] = each.section('=', 1);
        }
        const ProgramRun run = doctorWith(variables);
        QCOMPARE(run.status, 0); // The simulator still works.
        VERIFY_CONTAINS(saidOn(run, topic), "problem: ");
        VERIFY_CONTAINS(saidOn(run, topic), words.toStdString());
    }

    void whatCuda13LeavesBehindIsCuredByNvrtc12()
    {
        const protocol::NvrtcFacts thirteen{.version = {13, 0}, .architectures = {{7, 5}, {9, 0}}};
        const protocol::NvrtcFacts twelve{.version = {12, 9}, .architectures = {{5, 0}, {9, 0}}};
        const DeviceInfo pascal{.name = "GTX 1080", .computeCapability = {6, 1}};
        const DeviceInfo ampere{.name = "A100", .computeCapability = {8, 0}};
        const auto dropped = tools::diagnoseVersions({{thirteen}}, pascal, {13, 0});
        const auto older = tools::diagnoseVersions({{thirteen}}, ampere, {12, 4});
        VERIFY_CONTAINS(dropped->finding, "CUDA 13 has dropped GTX 1080");
        VERIFY_CONTAINS(older->finding, "older than the toolkit");
        QVERIFY(dropped->download == tools::Download::Nvrtc && older->download == tools::Download::Nvrtc);
        QCOMPARE(tools::diagnoseVersions({{thirteen, twelve}}, pascal, {12, 4})->status, CheckStatus::Fine);
    }

    void aSystemIsReadFromItsFiles_data()
    {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("words");
        const QStringList card{"sys/bus/pci/devices/0/vendor=0x10de", "sys/bus/pci/devices/0/class=0x030000"};
        const QStringList wsl{"proc/sys/kernel/osrelease=5.15.153.1-microsoft-standard-WSL2"};
        const QStringList lent = wsl + QStringList{"usr/lib/wsl/lib/libcuda.so.1="};
        const QString usual = "/lib/x86_64-linux-gnu/libcuda.so.1";
        QTest::newRow("no card") << QStringList() << "" << "no NVIDIA card";
        QTest::newRow("no driver") << card << "" << "but no driver";
        QTest::newRow("nouveau") << card + QStringList{"sys/module/nouveau/refcnt=1"} << "" << "nouveau";
        QTest::newRow("no library") << QStringList{"proc/driver/nvidia/version=580"} << ""
                                    << "libcuda.so.1 is missing";
        QTest::newRow("slept") << QStringList{"sys/power/suspend_stats/success=2"} << usual
                               << "was suspended";
        QTest::newRow("WSL, nothing lent") << wsl << "" << "install the driver in Windows";
        QTest::newRow("WSL, off the path") << lent << "" << "Add /usr/lib/wsl/lib to LD_LIBRARY_PATH";
        QTest::newRow("WSL, hidden") << lent << usual << "hides WSL2's own";
    }

    void aSystemIsReadFromItsFiles()
    {
        QFETCH(QStringList, files);
        QFETCH(QString, library);
        QFETCH(QString, words);
        const Sandbox sandbox;
        for (const QString &file : files) {
            sandbox.write(file.section('=', 0, 0), file.section('=', 1).toUtf8() + '\n');
        }
        protocol::DriverFacts facts{platform::examineSystem(sandbox.path("").toStdString()),
                                    library.toStdString()};
        if (!library.isEmpty()) {
            facts.initStatus = protocol::InitStatus::Unknown;
        }
        const tools::DoctorCheck check = tools::diagnoseDriver(facts, {.cudaProblem = Error()});
        VERIFY_CONTAINS(check.finding + check.cure, words.toStdString());
    }

    void aToolkitIsMendedPieceByPiece()
    {
        const Sandbox sandbox;
        const compile::Installation real = compile::findInstallations().value().front();
        const QMap<QString, QString> variables{{"WARPGLASS_CUDA", sandbox.path("cuda")}};
        const auto link = [&](const std::filesystem::path &file) {
            QDir().mkpath(sandbox.path("cuda/lib"));
            std::filesystem::create_symlink(file, sandbox.path("cuda/lib").toStdString() / file.filename());
        };
        ProgramRun run = doctorWith(variables);
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(saidOn(run, "NVRTC"), "--fetch-nvrtc");
        QVERIFY(!QFile::exists(sandbox.path("cuda")));

        link(real.library);
        run = doctorWith(variables);
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(saidOn(run, "NVRTC"), "no libnvrtc-builtins");

        link(real.builtins);
        run = doctorWith(variables);
        QVERIFY2(run.status == 0, run.output.c_str());
        VERIFY_CONTAINS(saidOn(run, "Headers"), "has no cuda_fp16.h");
        VERIFY_CONTAINS(saidOn(run, "nvcc"), "--fetch-nvcc");
    }

    void aFetchThatFailsLeavesNothing()
    {
        const Sandbox sandbox;
        for (const char *tool : {"python3", "micromamba"}) {
            writeScript(sandbox, QString("tools/") + tool, "exit 1");
        }
        const ProgramRun run = doctorWith({{"WARPGLASS_CUDA", sandbox.path("far/cuda")},
                                           {"PATH", sandbox.path("tools") + ":/usr/bin:/bin"}},
                                          {"--fetch-nvrtc"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.message(), "could not be fetched");
        QVERIFY(QDir(sandbox.path("far")).isEmpty());
    }
};

WARPGLASS_SUITE(DoctorTest)
#include "DoctorTest.moc"
