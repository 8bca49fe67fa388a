#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass::test;

namespace {

constexpr auto spreadSource = R"(__global__ void spread(int *x, int step) {
    const int value = x[threadIdx.x];
    x[threadIdx.x * step] = value + 1;
})";

} // namespace

class AnalysisCommandTest : public QObject
{
    Q_OBJECT

    ProgramRun run(const QStringList &flags) const
    {
        return m_terminal.run(QStringList{"run", "k.cu", "--block", "32", "--arg", "x=iota(128)"} + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase() { m_terminal.write("k.cu", spreadSource); }

    void aFindingFailsTheRunAndANoteDoesNot()
    {
        const ProgramRun racy = run({"--arg", "step=2", "--check", "--json"});
        QCOMPARE(racy.status, 1);
        const QJsonValue race = racy.json().value("findings")[0];
        QCOMPARE(race["kind"], "race");
        QCOMPARE(race["line"], 3);
        QCOMPARE(race["other_line"], 2);
        QCOMPARE(race["thread"], QJsonArray({1, 0, 0}));
        QCOMPARE(race["index"], 2);
        QCOMPARE(race["count"], 15);

        const ProgramRun clean = run({"--arg", "step=1", "--check", "--json"});
        QCOMPARE(clean.status, 0);
        QCOMPARE(clean.json().value("notes")[0]["kind"], "unwritten");
        QVERIFY(!clean.json().contains("counters"));
        VERIFY_CONTAINS(run({"--arg", "step=1", "--check"}).output,
                        "k.cu:3: note: unwritten: The launch covers 32 of 128");
    }

    void theSimulatorChecksUnlessToldNotTo()
    {
        const QStringList racy{"--arg", "step=2", "--device", "sim", "--json"};
        QCOMPARE(run(racy).status, 1);
        QCOMPARE(run(racy).json().value("checked"), true);

        const ProgramRun skipped = run(racy + QStringList{"--no-check"});
        QCOMPARE(skipped.status, 0);
        QCOMPARE(skipped.json().value("checked"), false);
        VERIFY_CONTAINS(skipped.json().value("message").toString().toStdString(), "It was not checked.");
        QCOMPARE(run(racy + QStringList{"--no-check", "--check"}).status, 2);
    }

    void benchAndSweepCheckToo()
    {
        const QStringList racy{"k.cu", "--block=32", "--arg=x=iota(128)", "--arg=step=2", "--device=sim"};
        for (const QStringList &command : {QStringList{"bench"}, {"sweep", "--vary=step=1,2"}}) {
            QCOMPARE(m_terminal.run(command + racy).status, 1);
            QCOMPARE(m_terminal.run(command + racy + QStringList{"--no-check"}).status, 0);
        }
    }

    void aConstantIndexOutsideItsArrayIsAFindingIfItsLineRuns()
    {
        m_terminal.write("last.cu", R"(__global__ void k(int *x, bool goesTooFar) {
            int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
            if (goesTooFar)
                a[4] = 0;
            *x = a[*x] + b[*x];
        })");
        const QStringList words{"run", "last.cu", "--check", "--json", "--arg=x=[0]"};
        QCOMPARE(m_terminal.run(words + QStringList{"--arg=goesTooFar=false"}).status, 0);
        const QJsonValue findings =
            m_terminal.run(words + QStringList{"--arg=goesTooFar=true"}).json().value("findings");
        QCOMPARE(findings.toArray().size(), 1);
        QCOMPARE(findings[0]["kind"], "out-of-bounds");
        QCOMPARE(findings[0]["line"], 4);
    }

    void aCheckThatCannotFinishIsNotClean()
    {
        // Only the optimiser sees that this loop does nothing.
        m_terminal.write(
            "slow.cu", "__global__ void k(int *x) { for (long long i = 0; i < 1LL << 60; ++i) {} *x = 1; }");
        const ProgramRun slow =
            m_terminal.run({"run", "slow.cu", "--check", "--timeout", "1", "--arg", "x=[0]", "--json"});
        QCOMPARE(slow.status, 3);
        QCOMPARE(slow.json().value("status"), "unchecked");
        QCOMPARE(slow.json().value("checked"), false);
        QCOMPARE(slow.json().value("buffers")[0]["values"][0], 1);
        VERIFY_CONTAINS(slow.json().value("message").toString().toStdString(), "--no-check");
    }

    void whatIsUnsetIsNoNumber()
    {
        m_terminal.write("half.cu", "__global__ void k(int *x) { *x = 1; }");
        const QStringList words{"run", "half.cu", "--check", "--arg", "x=empty(2)"};
        const QJsonValue buffer = m_terminal.run(words + QStringList{"--json"}).json().value("buffers")[0];
        QCOMPARE(buffer["values"], QJsonArray({1, QJsonValue::Null}));
        QCOMPARE(buffer["statistics"]["unset_count"], 1);
        VERIFY_CONTAINS(m_terminal.run(words).output, "unset");
    }

    void countersComeInTotalAndByLine()
    {
        const QJsonValue counters = run({"--arg", "step=4", "--profile", "--json"}).json().value("counters");
        QCOMPARE(counters["global_store_sectors"], 16);
        QCOMPARE(counters["lines"][1]["line"], 2);
        QCOMPARE(counters["lines"][1]["global_load_sectors"], 4);
        VERIFY_CONTAINS(run({"--arg", "step=4", "--profile"}).output, "writes x with a stride of 4");
    }

    void aGpuCannotBeChecked()
    {
        const ProgramRun refused = run({"--arg", "step=1", "--check", "--device", "0", "--json"});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.output, "need the simulator");
    }
};

WARPGLASS_SUITE(AnalysisCommandTest)
#include "AnalysisCommandTest.moc"
