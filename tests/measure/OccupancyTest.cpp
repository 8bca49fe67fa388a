#include "core/hardware/Occupancy.h"
#include "core/compile/Compiler.h"
#include "core/cuda/Driver.h"
#include "core/cuda/GpuModule.h"
#include "core/hardware/GpuProfiles.h"
#include "tests/measure/Measuring.h"
#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *occupancyKernels = R"(
__global__ void plain(float *x) { x[threadIdx.x] += 1; }
__global__ void __launch_bounds__(192) bounded(float *x) { x[threadIdx.x] += 1; }
template <int Floats> __global__ void tiled(float *x) {
    __shared__ float tile[Floats];
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = tile[Floats - 1 - threadIdx.x];
}
template <int Values> __global__ void hungry(volatile float *x) {
    float held[Values];
    #pragma unroll
    for (int i = 0; i < Values; ++i) held[i] = x[i];
    #pragma unroll
    for (int i = 0; i < Values; ++i) x[i] = held[Values - 1 - i];
}
__global__ void barriers(float *x) { asm volatile("bar.sync 9;"); *x = 1; }
)";

} // namespace

class OccupancyTest : public QObject
{
    Q_OBJECT

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        if (lacksDeviceUnderTest()) {
            QSKIP("There is no GPU.");
        }
        m_terminal.write("k.cu", occupancyKernels);
    }

    void followsTheRulesOfEachGeneration_data()
    {
        QTest::addColumn<QString>("device");
        QTest::addColumn<unsigned>("threads");
        QTest::addColumn<unsigned>("registers");
        QTest::addColumn<unsigned>("shared");
        QTest::addColumn<unsigned>("blocks");
        QTest::addColumn<QString>("limit");
        QTest::newRow("full") << "sim" << 256U << 16U << 0U << 8U << "warps";
        QTest::newRow("33 registers count as 40") << "sim" << 256U << 33U << 0U << 6U << "registers";
        QTest::newRow("tiny blocks") << "sim" << 32U << 16U << 0U << 32U << "blocks";
        QTest::newRow("a part of a warp is a warp") << "sim:t4" << 100U << 16U << 0U << 8U << "warps";
        QTest::newRow("48 warps") << "sim:rtx4090" << 1024U << 16U << 0U << 1U << "warps";
        QTest::newRow("41 KiB and 1 reserved")
            << "sim:a100" << 64U << 16U << 41U * 1024 << 3U << "shared_memory";
        QTest::newRow("none reserved on Turing")
            << "sim:t4" << 64U << 16U << 32U * 1024 << 2U << "shared_memory";
    }

    void followsTheRulesOfEachGeneration()
    {
        QFETCH(QString, device);
        QFETCH(unsigned, threads);
        QFETCH(unsigned, registers);
        QFETCH(unsigned, shared);
        const DeviceInfo gpu = profileOf(*deviceNamed(device.toStdString()).value()).gpu;
        const Occupancy occupancy =
            occupancyOf({.registers = registers}, {{1}, {threads}, shared}, gpu).value();
        QTEST(occupancy.blocks, "blocks");
        QTEST(QString::fromStdString(std::string(limitWord(occupancy.limitedBy))), "limit");
        QCOMPARE(occupancy.curve.at((threads - 1) / 32).blocks, occupancy.blocks);
    }

    void comesWithEveryRunAndCountsSpills()
    {
        const QStringList words{"run", "k.cu", "--kernel=hungry<60>", "--block=256", "--arg=x=zeros(60)"};
        const QJsonValue roomy = runOnDevice(m_terminal, words).json().value("occupancy");
        QCOMPARE(roomy["limited_by"], "registers");
        QCOMPARE(roomy["spill_store_bytes"], 0);
        const QJsonValue capped =
            runOnDevice(m_terminal, words + QStringList{"--max-registers=32"}).json().value("occupancy");
        QCOMPARE(capped["share"], 1);
        QVERIFY(capped["spill_store_bytes"].toInt() > 0 && capped["spill_load_bytes"].toInt() > 0);
    }

    void aProfileRefusesWhatItsGpuWould()
    {
        const auto run = [this](const QString &device, const QStringList &flags) {
            return m_terminal.run(
                QStringList{"run", "k.cu", "--arg=x=zeros(1024)", "--json", "--device", device} + flags);
        };
        const QStringList roomy{"--kernel=plain", "--shared=70000", "--check"};
        QCOMPARE(run("sim:a100", roomy).json().value("device")["id"], "sim:a100");
        QCOMPARE(run("sim:a100", roomy).status, 0);
        VERIFY_CONTAINS(run("sim:t4", roomy).message(), "the limit of Warpglass simulator as T4 is 65,536");
    }

    void aGridThatSynchronisesMustFitTheProfile()
    {
        m_terminal.write("sync.cu", "#include <cooperative_groups.h>\n__global__ void together() { "
                                    "cooperative_groups::this_grid().sync(); }");
        const ProgramRun run =
            m_terminal.run({"sweep", "sync.cu", "--device=sim:t4", "--grid=ceil(40 * 1024 / blockDim.x)",
                            "--vary-block=1024,992", "--json"});
        const QJsonValue rows = run.json().value("sweep")["rows"];
        QCOMPARE(rows[0]["verdict"], "unchecked");
        VERIFY_CONTAINS(rows[1]["note"].toString().toStdString(), "holds only 40");
    }

    void equalsTheDriversAnswer()
    {
        if (deviceUnderTest().isSimulator()) {
            QSKIP("This needs a GPU.");
        }
        const auto gpu = cuda::openGpu(*deviceUnderTest().ordinal).value();
        const DeviceInfo &info = gpu->info();
        const Compilation compilation =
            compile::Compiler()
                .compile({.source = {.text = occupancyKernels},
                          .target = CompileTarget::forDevice(info, cuda::describeGpus().driver),
                          .kernelNames = {"tiled<1024>", "tiled<3001>", "tiled<12288>", "hungry<30>",
                                          "hungry<60>", "hungry<100>", "hungry<220>"}})
                .value();
        QCOMPARE(compilation.kernels.size(), 10);
        const auto module = gpu->load(compilation.image).value();
        QStringList differences;
        for (const KernelInfo &kernel : compilation.kernels) {
            for (const std::uint32_t shared :
                 {0U, 1U, 6272U, 6273U, 15'000U, info.limits.sharedBytesPerBlockOptIn - kernel.sharedBytes}) {
                for (std::uint32_t threads = 16; threads <= kernel.maxThreadsPerBlock.value_or(1024);
                     threads += 16) {
                    const LaunchShape shape{{1}, {threads}, shared};
                    const auto theirs = static_cast<cuda::GpuModule &>(*module)
                                            .residentBlocks({kernel.symbol, shape})
                                            .value();
                    if (const std::uint32_t ours = occupancyOf(kernel, shape, info)->blocks; ours != theirs) {
                        differences.append(fmt::format("{}, {} threads, {} bytes: {}, not {}", kernel.name,
                                                       threads, shared, ours, theirs)
                                               .c_str());
                    }
                }
            }
        }
        QVERIFY2(differences.isEmpty(), qPrintable(differences.mid(0, 20).join('\n')));
    }
};

WARPGLASS_SUITE(OccupancyTest)
#include "OccupancyTest.moc"
