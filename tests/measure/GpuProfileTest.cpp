#include "core/experiment/files/GpuProfileFile.h"
#include "core/hardware/GpuProfiles.h"
#include "tests/measure/Measuring.h"

using namespace warpglass;
using namespace warpglass::test;

/// Profiles as instructors hand them out.
class GpuProfileTest : public QObject
{
    Q_OBJECT

    ProgramRun runWith(const QByteArray &profile) const
    {
        m_terminal.write("lab.toml", profile);
        return runOn("sim:lab.toml");
    }

    ProgramRun runOn(const QString &device) const
    {
        return m_terminal.run({"run", "k.cu", "--json", "--estimate", "--no-check", "--grid=4096",
                               "--block=256", "--arg=x=zeros(2^20)", "--device", device});
    }

    static QJsonValue estimateIn(const ProgramRun &run) { return run.json().value("estimate"); }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        m_terminal.write("k.cu", "__global__ void k(float *x) { x[blockIdx.x * 256 + threadIdx.x] += 1; }");
    }

    void whatIsWrittenIsReadBack()
    {
        for (GpuProfile profile : gpuProfiles()) {
            profile.label += R"( "à" \ 1)";
            const std::string text = experiment::gpuProfileText(profile);
            m_terminal.write("own.toml", QByteArray::fromStdString(text));
            const auto device = experiment::loadGpuProfile(m_terminal.pathOf("own.toml").toStdString());
            VERIFY_OK(device);
            QCOMPARE(experiment::gpuProfileText(profileOf(*device)), text);
            QVERIFY(profileOf(*device).calibration.values == profile.calibration.values);
        }
    }

    void theFileDecidesTheEstimate()
    {
        const double builtIn = estimateIn(runOn("sim:h200"))["ms"].toDouble();
        const QJsonValue same =
            estimateIn(runWith("\xef\xbb\xbf" + profileNamed("Lab").replace("\n", "\r\n")));
        QCOMPARE(same["gpu"], "Lab");
        QCOMPARE(same["calibrated"], true);
        QCOMPARE(same["ms"], builtIn);
        const QByteArray slower = profileNamed("Lab").replace("\nlaunch = ", "\nlaunch = 10");
        QVERIFY(estimateIn(runWith(slower))["ms"].toDouble() > builtIn + 0.05);
    }

    void aDataSheetIsEnoughAndSaysSo()
    {
        const QByteArray whole = profileNamed("Lab");
        const QJsonValue result = estimateIn(runWith(whole.left(whole.indexOf("[costs]"))));
        QCOMPARE(result["calibrated"], false);
        VERIFY_CONTAINS(result["caveats"][0].toString().toStdString(), "not been checked against the card");
    }

    void saysWhatIsWrong_data()
    {
        QTest::addColumn<QByteArray>("right");
        QTest::addColumn<QByteArray>("wrong");
        const auto add = [](const QByteArray &right, const QByteArray &wrong, const char *complaint) {
            QTest::newRow(complaint) << right << wrong;
        };
        add("version = 1", "version = 2", "version 2");
        add("multiprocessors = 132", "multiprocessors = 0", "from 1 to 4,096");
        add("multiprocessors = 132", "", "'multiprocessors' is missing");
        add("multiprocessors", "processors", "'processors' is unknown");
        add("\"9.0\"", "\"Hopper\"", "a compute capability");
        add("\nlaunch = ", "\nlaunch = -", "above 0");
        add("\nlaunch = ", "\nlaunch = nan # ", "at most 1e12");
        add("\nlaunch = ", "\n# ", "'launch' is missing");
    }

    void saysWhatIsWrong()
    {
        QFETCH(const QByteArray, right);
        QFETCH(const QByteArray, wrong);
        const ProgramRun run = runWith(profileNamed("Lab").replace(right, wrong));
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.message(), QTest::currentDataTag());
    }
};

WARPGLASS_SUITE(GpuProfileTest)
#include "GpuProfileTest.moc"
