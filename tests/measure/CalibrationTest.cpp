#include "core/experiment/files/GpuProfileFile.h"
#include "core/hardware/GpuProfiles.h"
#include "core/tools/tuning/Calibrator.h"
#include "tests/measure/Measuring.h"

#include <set>

using namespace warpglass;
using namespace warpglass::test;

class CalibrationTest : public QObject
{
    Q_OBJECT

    const DeviceInfo &m_gpu = gpuProfiles().front().gpu;
    const DeviceTest m_test{.copies = {{CopyRoute::PinnedIn, 4096, 1e9}}, .queuedMilliseconds = 0.002};
    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        if (lacksDeviceUnderTest()) {
            QSKIP("There is no GPU.");
        }
    }

    /// With one warp and few steps, which is enough to find a wrong name, argument or index.
    void everyMicrobenchmarkRuns()
    {
        std::set<std::string> tried;
        const auto timer = [&](const experiment::Experiment &experiment) -> Result<double> {
            const experiment::Launch &launch = experiment.launches.front();
            if (!tried.insert(launch.kernel).second) {
                return 1;
            }
            m_terminal.write("m.cu", QByteArray::fromStdString(experiment.source.text));
            QStringList words{"run", "m.cu", "--no-check", "--block=32", "--kernel", launch.kernel.c_str()};
            for (const auto &[name, value] : launch.arguments) {
                words +=
                    QString::fromStdString(fmt::format("--arg={}={}", name, name == "steps" ? "64" : value));
            }
            const ProgramRun run = runOnDevice(m_terminal, words);
            return run.status == 0 ? Result<double>(1) : fail(ErrorCode::KernelFault, run.message());
        };
        VERIFY_OK(tools::calibrateWith(m_gpu, timer, m_test));
        QVERIFY(tried.size() > 20);
    }

    void aFailureEndsIt()
    {
        int runs = 0;
        const auto timer = [&runs](const experiment::Experiment &) -> Result<double> {
            return ++runs < 3 ? Result<double>(1) : fail(ErrorCode::OutOfMemory, "Full.");
        };
        QCOMPARE(tools::calibrateWith(m_gpu, timer, m_test).error().code, ErrorCode::OutOfMemory);
        QCOMPARE(runs, 3);
    }

    void writesAProfileThatOthersCanLoad()
    {
        if (deviceUnderTest().isSimulator()) {
            QSKIP("This needs a GPU.");
        }
        QCOMPARE(m_terminal.run({"devices", "--calibrate", "-o", "card.toml"}).status, 0);
        const auto device = experiment::loadGpuProfile(m_terminal.pathOf("card.toml").toStdString());
        VERIFY_OK(device);
        const Calibration &costs = profileOf(*device).calibration;
        QVERIFY(costs.isMeasured);
        QVERIFY(costs[Cost::L1Latency] < costs[Cost::L2Latency]);
        QVERIFY(costs[Cost::L2Latency] < costs[Cost::DramLatency]);
    }
};

WARPGLASS_SUITE(CalibrationTest)
#include "CalibrationTest.moc"
