#include "tests/programs/Programs.h"

#include <QRegularExpression>

using namespace warpglass::test;

/// Each mistake of cases/mistakes.cu is found on its line, and nothing else is.
class HostMistakeTest : public QObject
{
    Q_OBJECT

    const Terminal m_terminal; ///< In one folder, a case is compiled once.

private slots:
    void isFound_data()
    {
        static const QRegularExpression label(R"([;{] // ([a-z-]+): (note )?([a-z-]+), (.+)$)");
        QTest::addColumn<int>("line");
        QTest::addColumn<bool>("isNote");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("words");
        int line = 0;
        for (const QByteArray &text : contentsOfCase("mistakes.cu").split('\n')) {
            ++line;
            if (const auto match = label.match(text); match.hasMatch()) {
                QTest::newRow(qPrintable(match.captured(1)))
                    << line << match.hasCaptured(2) << match.captured(3) << match.captured(4);
            }
        }
    }

    void isFound()
    {
        QFETCH(int, line);
        QFETCH(bool, isNote);
        QFETCH(QString, kind);
        QFETCH(QString, words);
#ifdef __SANITIZE_ADDRESS__
        if (QStringList{"host-memcpy", "free-device", "delete-pinned"}.contains(QTest::currentDataTag())) {
            QSKIP("The sanitizer's own memcpy and free come upon this mistake first.");
        }
#endif
        const ProgramRun run =
            m_terminal.run(execWords("mistakes.cu", {"--gpus", "2"}, {QTest::currentDataTag()}));
        VERIFY_STATUS(run, isNote ? "ok" : "fault");
        QCOMPARE(run.status == 0, isNote);
        const QJsonObject report = run.json();
        QCOMPARE(report["findings"].toArray().size(), isNote ? 0 : 1);
        QString said;
        for (const QJsonValue entry : report[isNote ? "notes" : "findings"].toArray()) {
            if (entry["kind"] == kind && (entry["line"] == line || entry["host_line"] == line)) {
                said += entry["message"].toString();
            }
        }
        QVERIFY2(said.contains(words), qPrintable(said));
    }

    void managedMemoryAndPeersRaiseNoAlarm()
    {
        const ProgramRun run = m_terminal.run(execWords("simulated.cu", {"--gpus", "2"}));
        VERIFY_STATUS(run, "ok");
        QCOMPARE(printedBy(run), contentsOfCase("simulated.txt").toStdString());
    }

    void aRunWithoutChecksSaysSo()
    {
        const ProgramRun run = m_terminal.run(execWords("mistakes.cu", {"--no-check"}, {"two-streams"}));
        VERIFY_STATUS(run, "ok");
        VERIFY_CONTAINS(run.message(), "Nothing was checked");
    }
};

WARPGLASS_SUITE(HostMistakeTest)
#include "HostMistakeTest.moc"
