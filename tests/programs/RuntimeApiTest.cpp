#include "tests/programs/Programs.h"

#include <QJsonDocument>
#include <QRegularExpression>

using namespace warpglass;
using namespace warpglass::test;

/// The cases print what NVIDIA's libraries made them print on an H200 with CUDA 13.0, which is in NAME.txt.
class RuntimeApiTest : public QObject
{
    Q_OBJECT

    const Terminal m_terminal; ///< In one folder, a case is compiled once.
    const bool m_isSimulated = deviceUnderTest().isSimulator();
    const QStringList m_device{"--device",
                               m_isSimulated ? "sim" : QString::number(*deviceUnderTest().ordinal)};

private slots:
    void initTestCase()
    {
        if (!m_isSimulated && m_terminal.run({"devices", "--json"}).json()["devices"].toArray().size() < 2) {
            QSKIP("There is no GPU.");
        }
    }

    void printsWhatAGpuPrints_data()
    {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<bool>("faults");
        QTest::newRow("api") << QStringList() << false;
        QTest::newRow("errors") << QStringList() << false;
        QTest::newRow("sticky") << QStringList() << true;
        QTest::newRow("libraries") << QStringList{"-lcublas", "-lcurand"} << false;
        QTest::newRow("cub") << QStringList() << false;
        QTest::newRow("textures") << QStringList() << false;
        QTest::newRow("children") << QStringList{"-rdc=true"} << false;
        QTest::newRow("clusters") << QStringList{"-arch=sm_90a"} << false;
        QTest::newRow("tensor_maps") << QStringList{"-arch=sm_90a", "-lcuda"} << false;
        QTest::newRow("warpgroups") << QStringList{"-arch=sm_90a"} << false;
    }

    void printsWhatAGpuPrints()
    {
        QFETCH(QStringList, flags);
        QFETCH(bool, faults);
        const QString name = QTest::currentDataTag();
        const ProgramRun run = m_terminal.run(execWords(name + ".cu", m_device + flags));
        VERIFY_STATUS(run, faults ? "fault" : "ok");
        QCOMPARE(printedBy(run), contentsOfCase(name + ".txt").toStdString());
        if (!m_isSimulated && !faults) {
            VERIFY_CONTAINS(run.message(), "Nothing was checked");
        }
    }

    void aLibrarysKernelIsCheckedForUnsetInput()
    {
        if (!m_isSimulated) {
            QSKIP("A GPU has no checks.");
        }
        const ProgramRun run = m_terminal.run(execWords("cub.cu", {}, {"unfilled"}));
        VERIFY_STATUS(run, "fault");
        VERIFY_CONTAINS(run.message(), "reads `numbers`, which nothing has written");
    }

    void capturesNoLaunchThatWouldRunOtherwise()
    {
        VERIFY_CONTAINS(
            m_terminal.run(execWords("clusters.cu", {"-arch=sm_90a", "--no-check", "--capture=3"})).message(),
            "no launch attribute for clusters");
    }

    /// An H200 printed about 1.4, 0.168, 0.065, 0.167, 0.45 and 0.26 ms, in the order of the stretches.
    void eventsTellTheTimesOfTheSimulatedGpu()
    {
        if (!m_isSimulated) {
            QSKIP("A real GPU's times are for benchmarks.");
        }
        const Terminal terminal;
        const ProgramRun run = terminal.run(execWords("timed.cu", {"--no-check", "--trace=t.json"}));
        VERIFY_STATUS(run, "ok");
        QMap<QString, double> times;
        for (const QString &line : QString::fromStdString(printedBy(run)).split('\n')) {
            times[line.section(' ', 0, 0)] = line.section(' ', 1).toDouble();
        }
        const QJsonArray events = QJsonDocument::fromJson(terminal.read("t.json"))["traceEvents"].toArray();
        const auto longLaunch = std::find_if(events.begin(), events.end(), [](const QJsonValue &event) {
            return event["args"]["launch"] == 2;
        });
        QVERIFY(longLaunch != events.end());
        const double microseconds = longLaunch->toObject()["dur"].toDouble();
        QVERIFY(microseconds > 140 && microseconds < 190);
        // The host's own time counts too, and a busy host only lengthens a stretch.
        for (const auto &[name, least] : {std::pair("pageable", 1.0),
                                          {"pinned", 0.15},
                                          {"short", 0.04},
                                          {"long", 0.15},
                                          {"serial", 0.4},
                                          {"overlapped", 0.2},
                                          {"host", 19.9}}) {
            QVERIFY2(times[name] >= least, printedBy(run).c_str());
        }
    }

    void aLaunchThatFailsUnnoticedIsReported()
    {
        const Terminal terminal;
        terminal.write("big.cu", "__global__ void big() {}\n"
                                 "int main(int count, char **) { big<<<1, 4000>>>();\n"
                                 "if (count > 1) { cudaGetLastError(); } }");
        const QStringList words = QStringList{"exec", "--json", "big.cu"} + m_device;
        const ProgramRun unnoticed = terminal.run(words);
        VERIFY_STATUS(unnoticed, "fault");
        VERIFY_CONTAINS(unnoticed.message(), "Line 2: The launch of big fails");
        const ProgramRun asked = terminal.run(words + QStringList{"--", "ask"});
        VERIFY_STATUS(asked, "ok");
    }

    void theTimelineHasEachCallWithItsLine()
    {
        const Terminal terminal;
        const ProgramRun run =
            terminal.run(execWords("behaviour.cu", m_device + QStringList{"--trace", "t.json"}, {"gather"}));
        VERIFY_STATUS(run, "ok");
        QCOMPARE(run.json()["launch_count"].toInt(), 2);
        QStringList names;
        for (const QJsonValue event :
             QJsonDocument::fromJson(terminal.read("t.json"))["traceEvents"].toArray()) {
            if (event["args"]["line"] == markedLine("behaviour.cu", "gathers")) {
                names += event["name"].toString();
            }
        }
        QCOMPARE(names.filter(QRegularExpression("^gather.*<<<1, 3>>>$")).size(), 1);
    }
};

WARPGLASS_SUITE(RuntimeApiTest)
#include "RuntimeApiTest.moc"
