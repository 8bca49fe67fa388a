#include "tests/programs/Programs.h"

#include <QJsonDocument>
#include <QRegularExpression>

using namespace warpglass;
using namespace warpglass::test;

/// The cases print what NVIDIA's libraries made them print on an H200 with CUDA 13.0, which is in NAME.txt.
class RuntimeApiTest : public QObject
{
    Q_OBJECT

    const bool m_isSimulated = deviceUnderTest().isSimulator();
    const QStringList m_device{"--device",
                               m_isSimulated ? "sim" : QString::number(*deviceUnderTest().ordinal)};

private slots:
    void initTestCase()
    {
        if (!m_isSimulated && Terminal().run({"devices", "--json"}).json()["devices"].toArray().size() < 2) {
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
    }

    void printsWhatAGpuPrints()
    {
        QFETCH(QStringList, flags);
        QFETCH(bool, faults);
        const QString name = QTest::currentDataTag();
        const ProgramRun run = Terminal().run(execWords(name + ".cu", m_device + flags));
        VERIFY_STATUS(run, faults ? "fault" : "ok");
        QCOMPARE(printedBy(run), contentsOfCase(name + ".txt").toStdString());
        if (!m_isSimulated && !faults) {
            VERIFY_CONTAINS(run.message(), "Nothing was checked");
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
