#include "core/tools/tuning/SweepAxes.h"
#include "tests/measure/Measuring.h"
#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::tools;
using namespace warpglass::test;

namespace {

constexpr const char *sweptKernels = R"(#ifndef WIDTH
#define WIDTH 32
#endif
#define FIXED 1
__global__ void twice(int n, int *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] *= 2; }
__global__ void assumes64(int *x) { x[blockIdx.x * 64 + threadIdx.x % 64] = FIXED; }
__global__ void column(int *x) {
    __shared__ volatile int tile[32][WIDTH];
    tile[threadIdx.x][0] = threadIdx.x;
    x[threadIdx.x] = tile[threadIdx.x][0];
}
__global__ void reach(int *x, long long at) { x[at] = 1; }
)";

const QStringList twice{"--kernel=twice", "--arg=n=1000", "--arg=x=iota(n)", "--block=250", "--grid=4"};

QString fieldOfRows(const ProgramRun &run, const QString &key)
{
    QStringList values;
    for (const auto &row : run.json().value("sweep")["rows"].toArray()) {
        const QJsonValue value = row.toObject().value(key);
        values.append((value.isArray() ? value[0] : value).toVariant().toString());
    }
    return values.join('|');
}

} // namespace

class SweepTest : public QObject
{
    Q_OBJECT

    ProgramRun sweep(const QStringList &flags) const
    {
        return runOnDevice(m_terminal, QStringList{"sweep", "k.cu", "--max-time=0.05"} + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        if (lacksDeviceUnderTest()) {
            QSKIP("There is no GPU.");
        }
        m_terminal.write("k.cu", sweptKernels);
    }

    void readsListsAsPeopleTypeThem_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("reading");
        const auto row = [](const char *text, const char *reading) {
            QTest::newRow(text) << text << reading;
        };
        row(" [64, 128 256;] ", "64 128 256");
        row("16 x 16, 8×8×4, 4X4", "16x16 8x8x4 4x4");
        row("32 .. 200 * 2, 1..3, 32..96 + 32", "32 64 128 1 2 3 32 64 96");
        row("8..4", "not a rising range");
        row("1..8*1", "not a rising range");
        row("0..8*2", "not a rising range");
        row("1..999999999999", "no more than 1,000 runs");
        row("1,000", "write 1000000, not 1,000,000");
        row("16x", "not a block");
        row(",", "no values");
    }

    void readsListsAsPeopleTypeThem()
    {
        QFETCH(QString, text);
        QFETCH(QString, reading);
        const auto axis = parseAxis(AxisKind::Block, {}, text.toStdString());
        if (axis) {
            QCOMPARE(fmt::format("{}", fmt::join(axis->values, " ")), reading.toStdString());
        } else {
            VERIFY_CONTAINS(axis.error().message(), reading.toStdString());
        }
    }

    void theGridFollowsTheBlockAndInvalidOnesAreSkipped()
    {
        const ProgramRun run =
            sweep(twice + QStringList{"--vary-block=64,1024,2048,0", "--expect=x=fill(1000, 2 * i)"});
        QCOMPARE(run.status, 0);
        QCOMPARE(fieldOfRows(run, "verdict"), "passed|passed|skipped|skipped");
        QCOMPARE(fieldOfRows(run, "grid"), "16|1||");
        VERIFY_CONTAINS(fieldOfRows(run, "note").toStdString(), "A block has 2,048 threads");
        const QJsonObject first = run.json().value("sweep")["rows"][0].toObject();
        QCOMPARE(first.contains("cold_ms"), !deviceUnderTest().isSimulator());
        QCOMPARE(first.contains("instructions"), deviceUnderTest().isSimulator());
    }

    void aWrongRunFailsTheSweepAndHasNoTime()
    {
        const QStringList words{"--kernel=assumes64", "--arg=x=zeros(256)", "--block=64", "--grid=4",
                                "--vary-block=64,128"};
        const ProgramRun run = sweep(words + QStringList{"--expect=x=fill(256, 1)"});
        QCOMPARE(run.status, 1);
        QCOMPARE(fieldOfRows(run, "verdict"), "passed|wrong");
        QVERIFY(fieldOfRows(run, "cold_ms").endsWith('|'));
        VERIFY_CONTAINS(run.message(), "With block 128: x[128] is 0");
        VERIFY_CONTAINS(fieldOfRows(sweep(words), "note").toStdString(),
                        "x differs from the first such run's in 128 values");
    }

    void aFaultDoesNotEndTheSweep()
    {
        const ProgramRun run = sweep({"--kernel=reach", "--arg=x=zeros(2)", "--vary=at=0,2^40,1"});
        QCOMPARE(run.json()["status"], "fault");
        QCOMPARE(fieldOfRows(run, "verdict"), "unchecked|failed|unchecked");
    }

    void scalarsReachBuffersAndGrids()
    {
        const ProgramRun run =
            sweep({"--kernel=twice", "--arg=n=1", "--arg=x=iota(n)", "--grid=ceil(n/blockDim.x)",
                   "--vary=n=100,1000", "--vary-block=50,100", "--expect=x=fill(n, 2 * i)"});
        QCOMPARE(fieldOfRows(run, "verdict"), "passed|passed|passed|passed");
        QCOMPARE(fieldOfRows(run, "grid"), "2|1|20|10");
    }

    void macrosAreCompiledAndFormulasCanNameThem()
    {
        const ProgramRun run = sweep({"--kernel=column", "--arg=x=zeros(32)", "--block=min(WIDTH, 32)",
                                      "--vary-define=WIDTH=16,32,33,9999"});
        QCOMPARE(fieldOfRows(run, "verdict"), "unchecked|unchecked|unchecked|skipped");
        QCOMPARE(fieldOfRows(run, "block"), "16|32|32|");
        QCOMPARE(fieldOfRows(run, "shared_bank_conflicts"),
                 deviceUnderTest().isSimulator() ? "14|62|0|" : "|||");
    }

    void refusesWhatWouldVaryNothing()
    {
        VERIFY_CONTAINS(sweep(twice).message(), "varies nothing");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary=m=1,2"}).message(), "no scalar or parameter");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary-define=WIDHT=1,2"}).message(), "does not mention");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary-define=WID=1,2"}).message(), "does not mention");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary-define=FIXED=1,2"}).message(),
                        "Line 4 defines FIXED itself");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary=n=1..40", "--vary-block=1..40"}).message(),
                        "1,000 runs");
        VERIFY_CONTAINS(sweep(twice + QStringList{"--vary=n=1", "-o", "k.cu"}).message(),
                        "does not end in .csv");
        QCOMPARE(m_terminal.read("k.cu"), sweptKernels);
    }

    void theTableHoldsNoFormula()
    {
        sweep(twice + QStringList{"--vary=n=-5,=1+1,8", "-o", "table.csv"});
        const QList<QByteArray> lines = m_terminal.read("table.csv").trimmed().split('\n');
        QCOMPARE(lines.size(), 4);
        QVERIFY(lines[0].startsWith("\"n\",\"grid\",\"verdict\","));
        QVERIFY(lines[1].startsWith("-5,,\"skipped\","));
        QVERIFY(lines[2].startsWith("\"'=1+1\","));
        QVERIFY(lines[3].startsWith("8,4,\"unchecked\","));
    }
};

WARPGLASS_SUITE(SweepTest)
#include "SweepTest.moc"
