#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass::test;

namespace {

constexpr const char *listedKernels = R"(struct Body { char kind; double mass; };
__constant__ float gain;
namespace physics { __global__ void weigh(const Body *bodies, float *out) { out[0] = bodies->mass * gain; } }
extern "C" __global__ void fill(int *out) { out[0] = VALUE; }
)";

} // namespace

/// The commands that need no particular device.
class CommandLineTest : public QObject
{
    Q_OBJECT

private slots:
    void devicesEndWithTheSimulator()
    {
        const Terminal terminal;
        const ProgramRun run = terminal.run({"devices", "--json"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.json()["format"], 1);
        const QJsonObject last = run.json()["devices"].toArray().last().toObject();
        QCOMPARE(last["id"], "sim");
        QCOMPARE(last["simulated"], true);
        QCOMPARE(last["warp_size"], 32);
        QCOMPARE(last["compute_capability"], "9.0");
        QVERIFY(last["total_memory"].toDouble() >= last["free_memory"].toDouble());
        VERIFY_CONTAINS(terminal.run({"devices"}).output, "1,024 threads");
    }

    void withoutNvrtcItListsDevicesAndSaysWhatToInstall()
    {
        Terminal terminal;
        terminal.setVariable("WARPGLASS_CUDA", terminal.pathOf("nowhere"));
        const ProgramRun devices = terminal.run({"devices"});
        QCOMPARE(devices.status, 0);
        VERIFY_CONTAINS(devices.output, "Warpglass simulator");
        VERIFY_CONTAINS(devices.output, "No NVRTC");
        terminal.write("k.cu", "__global__ void k() {}");
        const ProgramRun run = terminal.run({"run", "k.cu", "--json"});
        QCOMPARE(run.status, 3);
        QCOMPARE(run.json()["status"], "no-compiler");
        VERIFY_CONTAINS(run.message(), "nstall");
    }

    void compileListsKernelsDownToPadding()
    {
        const Terminal terminal;
        terminal.write("k.cu", listedKernels);
        const ProgramRun run =
            terminal.run({"compile", "k.cu", "-DVALUE=1", "--kernel", "physics::weigh", "--json"});
        QCOMPARE(run.status, 0);
        const QJsonArray listed = run.json()["kernels"].toArray();
        QCOMPARE(listed.size(), 1);
        const QJsonValue bodies = listed[0]["parameters"][0];
        QCOMPARE(bodies["name"], "bodies");
        QCOMPARE(bodies["element"]["padding"], 7);
        QCOMPARE(bodies["element"]["fields"][1]["offset"], 8);
        QVERIFY(listed[0]["registers"].toInt() > 0);

        const std::string text = terminal.run({"compile", "k.cu", "-D", "VALUE=1"}).output;
        VERIFY_CONTAINS(text, "double mass at 8");
        VERIFY_CONTAINS(text, "__constant__ float gain");
    }

    void ptxIsPrintedAlone()
    {
        const Terminal terminal;
        terminal.write("k.cu", listedKernels);
        const ProgramRun run =
            terminal.run({"compile", "k.cu", "-DVALUE=4242", "--arch", "sm_80", "--emit", "ptx"});
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.starts_with("//"));
        VERIFY_CONTAINS(run.output, ".target sm_80");
        VERIFY_CONTAINS(run.output, "4242");
    }

    void aCompileErrorHasItsPlace()
    {
        const Terminal terminal;
        terminal.write("k.cu", listedKernels);
        const ProgramRun run = terminal.run({"compile", "k.cu", "--json"});
        QCOMPARE(run.status, 1);
        QCOMPARE(run.json()["status"], "compile-error");
        const QJsonValue diagnostic = run.json().value("diagnostics")[0];
        QCOMPARE(diagnostic["line"], 4);
        QCOMPARE(diagnostic["column"], 54);
        VERIFY_CONTAINS(terminal.run({"compile", "k.cu"}).errors, "k.cu:4:54: error: identifier \"VALUE\"");
    }

    void aWrongCallIsExplained_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("explanation");
        const auto row = [](const char *words, int status, const char *explanation) {
            QTest::newRow(words) << words << status << explanation;
        };
        row("rnu", 2, "neither a command nor a file");
        row("k.cu", 3, "no display");
        row("run", 2, "FILE is required");
        row("run missing.cu", 2, "missing.cu");
        row("run k.cu --colour", 2, "--colour");
        row("run k.cu --device gpu", 2, "names no device");
        row("run k.cu --device 99", 3, "no device 99");
        row("run k.cu --arg out", 2, "NAME=VALUE");
        row("run k.cu --arg out=1 --arg out=2", 2, "more than once");
        row("run k.cu --timeout -1", 2, "--timeout");
        row("run k.cu --timeout nan", 2, "--timeout");
        row("run k.cu --threads 0", 2, "--threads");
        row("run k.cu --save out=out.doc", 2, ".npy");
        row("run k.cu --via a|b", 2, "not a plain command");
        row("run k.cu --via no-such-program", 3, "Could not start no-such-program");
        row("run k.cu -DVALUE=1", 2, "physics::weigh, fill");
        row("compile k.cu -DVALUE=1 --kernel fil", 2, "no kernel");
        row("compile k.cu --arch hopper", 2, "sm_90");
        row("compile k.cu --emit cubin", 2, "ptx");
    }

    void aWrongCallIsExplained()
    {
        QFETCH(QString, words);
        QFETCH(int, status);
        QFETCH(QString, explanation);
        Terminal terminal;
        for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            terminal.removeVariable(name);
        }
        terminal.write("k.cu", listedKernels);
        const ProgramRun json = terminal.run(words.split(' ') << "--json");
        VERIFY_CONTAINS(json.message(), explanation.toStdString());
        QCOMPARE(json.status, status);
        const ProgramRun text = terminal.run(words.split(' '));
        VERIFY_CONTAINS(text.errors, explanation.toStdString());
        QCOMPARE(text.output, "");
    }

    void helpIsForTheCommandThatWasNamed()
    {
        const Terminal terminal;
        const ProgramRun run = terminal.run({"run", "--help"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.output, "--grid X[,Y[,Z]]");
        QVERIFY(terminal.run({"--version"}).output.starts_with("warpglass "));
    }
};

WARPGLASS_SUITE(CommandLineTest)
#include "CommandLineTest.moc"
