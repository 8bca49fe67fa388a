#include "tests/measure/Measuring.h"

#include <QJsonDocument>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *estimatedKernels = R"(
__global__ void copy(int stride, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * stride];
}
__global__ void banks(int stride, float *out) {
    __shared__ float words[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) words[i] = i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 256; ++i)
        sum += words[(threadIdx.x * stride + i) % 1024]; // The conflicts.
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
template <class T> __global__ void chain(T *out) {
    T x = threadIdx.x;
    for (int i = 0; i < 2048; ++i) x = x * x + T(0.25);
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
__global__ void total(float *sum) { atomicAdd(sum, 1.5f); }
__global__ void overrun(float *out) { out[threadIdx.x] = 1; }
__global__ void talk(float *out) { printf("%f\n", *out); }
)";

QStringList wordsOf(const QString &line)
{
    return line.split(' ', Qt::SkipEmptyParts);
}

QByteArray ladderFile(const QString &name)
{
    QFile file(sourcePath("tests/estimate/ladders/development") / name.toStdString());
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

class EstimateTest : public QObject
{
    Q_OBJECT

    ProgramRun run(const QString &flags) const
    {
        return m_terminal.run(wordsOf("run k.cu --json --no-check " + flags));
    }

    QJsonObject estimate(const QString &flags) const
    {
        return run("--estimate " + flags).json().value("estimate").toObject();
    }

    static QString copying(int stride)
    {
        return QString("--kernel=copy --grid=4096 --block=256 --arg=in=zeros(2^20*%1) --arg=out=zeros(2^20) "
                       "--arg=stride=%1")
            .arg(stride);
    }

    static QString conflicting(int stride)
    {
        return QString("--kernel=banks --grid=528 --block=256 --arg=out=zeros(2^18) --arg=stride=%1")
            .arg(stride);
    }

    static bool isNear(const QJsonValue &first, const QJsonValue &second, double share)
    {
        return first.toDouble() > 0 && std::abs(first.toDouble() / second.toDouble() - 1) <= share;
    }

    Terminal m_terminal;

private slots:
    void initTestCase() { m_terminal.write("k.cu", estimatedKernels); }

    void namesTheLimit_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::newRow("launch") << "--kernel=total --block=1 --arg=sum=zeros(1)";
        QTest::newRow("atomics") << "--kernel=total --grid=256 --block=256 --arg=sum=zeros(1)";
        QTest::newRow("latency") << "--kernel=chain<float> --block=32 --arg=out=zeros(32)";
        QTest::newRow("fp64")
            << "--kernel=chain<double> --grid=80 --block=512 --arg=out=zeros(2^16) --device=sim:t4";
        QTest::newRow("shared_memory") << conflicting(32);
        QTest::newRow("dram") << copying(8);
    }

    void namesTheLimit()
    {
        QFETCH(const QString, flags);
        const QJsonObject result = estimate(flags);
        QCOMPARE(result["limited_by"].toString(), QTest::currentDataTag());
        QVERIFY(result["low_ms"].toDouble() < result["ms"].toDouble());
        QVERIFY(result["high_ms"].toDouble() > result["ms"].toDouble());
        double sum = 0;
        for (const QJsonValue part : result["parts_ms"].toObject()) {
            sum += part.toDouble();
        }
        QVERIFY(isNear(sum, result["ms"], 1e-9));
    }

    void foreseesWhatMendingWouldGain()
    {
        const QJsonObject conflicted = estimate(conflicting(32));
        const QJsonObject mended = estimate(conflicting(1));
        QVERIFY(conflicted["ms"].toDouble() > 4 * mended["ms"].toDouble());
        QVERIFY(isNear(conflicted["without_bank_conflicts_ms"], mended["ms"], 0.25));
        QVERIFY(isNear(mended["without_bank_conflicts_ms"], mended["ms"], 1e-6));
        QCOMPARE(conflicted["lines"][0]["line"], 12);
        QVERIFY(isNear(estimate(copying(8))["fully_coalesced_ms"], estimate(copying(1))["ms"], 0.25));
    }

    void aSampleStandsForAllAndGivesNoResults()
    {
        const ProgramRun sampled = run("--estimate-only " + copying(2));
        const QJsonObject report = sampled.json();
        QCOMPARE(sampled.status, 0);
        QCOMPARE(report["status"], "estimated");
        QVERIFY(report["buffers"].toArray().isEmpty() && !report["checked"].toBool());
        QVERIFY(report["estimate"]["simulated_blocks"].toInt() < report["estimate"]["blocks"].toInt());
        QVERIFY(isNear(report["estimate"]["ms"], estimate(copying(2))["ms"], 0.1));
        QCOMPARE(run("--estimate-only --save=out=out.npy " + copying(1)).status, 2);
    }

    void leavesTheResultsAsTheyAre()
    {
        const QJsonValue plain = run(conflicting(3)).json().value("buffers");
        QVERIFY(!plain.toArray().isEmpty());
        QCOMPARE(run("--estimate " + conflicting(3)).json().value("buffers"), plain);
    }

    void aFaultyKernelHasNone()
    {
        for (const QString flag : {"--estimate", "--estimate-only"}) {
            const QJsonObject report = run(flag + " --kernel=overrun --block=32 --arg=out=zeros(8)").json();
            QCOMPARE(report["status"], "fault");
            QVERIFY(!report.contains("estimate"));
        }
    }

    void saysWhatItCannotKnow()
    {
        const auto caveatsOf = [this](const QString &flags) {
            return estimate(flags)["caveats"].toVariant().toStringList().join(' ').toStdString();
        };
        QCOMPARE(caveatsOf(copying(1)), "");
        VERIFY_CONTAINS(caveatsOf(copying(1) + " --device=sim:t4"), "not been checked against the card");
        VERIFY_CONTAINS(caveatsOf("--kernel=talk --block=1 --arg=out=zeros(1)"), "printf");
    }

    void theRangeHoldsWhatAGpuTook_data()
    {
        QTest::addColumn<QString>("gpu");
        QTest::addColumn<QString>("ladder");
        for (const char *ladder : {"count", "functions", "gemv", "scan"}) {
            QTest::newRow(ladder) << "h200" << ladder;
        }
        for (const char *ladder : {"fractal", "stream"}) {
            QTest::newRow(ladder) << "h100" << ladder;
        }
    }

    /// One miss in a ladder is allowed, as the range is for nine kernels in ten.
    void theRangeHoldsWhatAGpuTook()
    {
        QFETCH(const QString, gpu);
        QFETCH(const QString, ladder);
        const QByteArray source = ladderFile(ladder + ".cu");
        m_terminal.write("ladder.cu", source);
        const QJsonArray measured = QJsonDocument::fromJson(ladderFile(gpu + ".json"))[ladder].toArray();
        const QStringList launches = QString(source).split('\n').filter(QRegularExpression("^//:"));
        QVERIFY(!launches.isEmpty() && launches.size() == measured.size());
        QStringList misses;
        for (qsizetype index = 0; index < launches.size(); ++index) {
            const QString command = "run ladder.cu --json --estimate-only --device=sim:%1 --kernel %2";
            const QJsonValue result =
                m_terminal.run(wordsOf(command.arg(gpu, launches[index].mid(3)))).json().value("estimate");
            const double time = measured[index].toDouble();
            if (time < result["low_ms"].toDouble() || time > result["high_ms"].toDouble()) {
                misses += launches[index];
            }
        }
        QVERIFY2(misses.size() <= 1, qPrintable(misses.join('\n')));
    }
};

WARPGLASS_SUITE(EstimateTest)
#include "EstimateTest.moc"
