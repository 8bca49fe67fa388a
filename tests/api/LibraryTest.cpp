#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <warpglass/core.h>

namespace core = warpglass::core;
using Code = core::Failure::Code;

namespace {

constexpr const char *kernels = R"(
struct Body { char kind; double mass; };
struct Matrix { int width; float *elements; };
namespace physics { __global__ void weigh(Body *bodies, double factor) { bodies[threadIdx.x].mass *= factor; } }
extern "C" __global__ void scale(float *data, float factor) { if (data) data[threadIdx.x] *= factor; }
__global__ void corner(Matrix matrix) { matrix.elements[0] = matrix.width; printf("width %d\n", matrix.width); }
template <class T> __global__ void set(T *out) { *out = 7; }
__global__ void wild(float *data) { data[1LL << 40] = 0; }
)";

struct Body
{
    char kind;
    double mass;
};

struct Matrix
{
    int width;
    float *elements;
};

core::Device openDeviceUnderTest()
{
    const std::optional<int> ordinal = warpglass::test::deviceUnderTest().ordinal;
    return ordinal ? core::Device::open(*ordinal) : core::Device::openSimulator();
}

/// The message of the Failure that `action` throws, if it has this code.
template <class Action>
std::string failureOf(Code code, Action action)
{
    try {
        action();
    } catch (const core::Failure &failure) {
        return failure.code() == code ? failure.what() : "another code";
    }
    return "no failure";
}

} // namespace

class LibraryTest : public QObject
{
    Q_OBJECT

    template <class... Values>
    std::string complaintAbout(const core::Module &module, const Values &...values)
    {
        return failureOf(Code::BadArgument,
                         [&] { std::ignore = module.kernel("scale").launch({}, values...); });
    }

    void verifyKernelsRun(const core::Module &module)
    {
        const auto data = m_device->copyIn(std::array{1.5F, 2.0F});
        QVERIFY(!module.kernel("scale").launch({.block = {2}}, data, 2.0F).fault);
        QCOMPARE(data.toVector(), std::vector({3.0F, 4.0F}));
        const auto bodies = m_device->copyIn(std::vector<Body>{{'a', 1}, {'b', 2}});
        QVERIFY(!module.kernel("physics::weigh").launch({.block = {2}}, bodies, 0.25).fault);
        QCOMPARE(bodies.toVector()[1].kind, 'b');
        QCOMPARE(bodies.toVector()[1].mass, 0.5);
        VERIFY_CONTAINS(complaintAbout(module, data), "takes 2 arguments, not 1");
        VERIFY_CONTAINS(complaintAbout(module, data, 2.0), "8-byte floating-point");
    }

    std::optional<core::Device> m_device;
    std::optional<core::Program> m_program;

private slots:
    void initTestCase()
    {
        if (!warpglass::test::deviceUnderTest().isSimulator() && !core::systemInfo().isCudaAvailable()) {
            QSKIP("There is no GPU.");
        }
        m_device = openDeviceUnderTest();
        m_program = m_device->compile(kernels, {.templateKernels = {"set<short>"}});
        QVERIFY(m_program->succeeded());
    }

    void theSystemIsDescribed()
    {
        const core::SystemInfo system = core::systemInfo();
        QVERIFY(system.compilers.at(0).major >= 12);
        QCOMPARE(system.whyNoGpu.empty(), system.isCudaAvailable());
        QCOMPARE(core::Device::openBest().info().isSimulated(), system.gpus.empty());
        QCOMPARE(core::Device::openDefault().info().ordinal.value_or(-1), system.gpus.empty() ? -1 : 0);
        const core::DeviceInfo info = m_device->info();
        QVERIFY(info.freeMemory.value() <= info.totalMemory);
        QCOMPARE(info.warpSize, 32);
        VERIFY_CONTAINS(failureOf(Code::NoDevice, [] { core::Device::open(99); }), "no device 99");
    }

    void programsPtxAndCubinsRun()
    {
        verifyKernelsRun(m_device->load(*m_program));
        verifyKernelsRun(m_device->loadPtx(m_program->ptx()));
        if (m_device->info().isSimulated()) {
            VERIFY_CONTAINS(failureOf(Code::Unsupported, [&] { m_device->loadCubin(m_program->cubin()); }),
                            "PTX");
        } else {
            verifyKernelsRun(m_device->loadCubin(m_program->cubin()));
        }
        VERIFY_CONTAINS(failureOf(Code::BadFile, [&] { m_device->loadPtx("hello"); }), "no kernel");
    }

    void signaturesGoDownToPadding()
    {
        const core::Declaration bodies = m_program->kernels().at(0).parameters.at(0);
        QCOMPARE(bodies.name, "bodies");
        QCOMPARE(bodies.element.at(0).padding, 7);
        QCOMPARE(bodies.element.at(0).fields.at(1).offset, offsetof(Body, mass));
    }

    void argumentsOfTheRightSizeButWrongTypeAreRefused()
    {
        const core::Module module = m_device->load(*m_program);
        const auto floats = m_device->allocate<float>(1);
        VERIFY_CONTAINS(complaintAbout(module, floats, 2), "`float factor`");
        VERIFY_CONTAINS(complaintAbout(module, m_device->allocate<int>(1), 2.0F), "slice of 4-byte integers");
        VERIFY_CONTAINS(complaintAbout(module, 0L, 2.0F), "Argument 1");
        VERIFY_CONTAINS(complaintAbout(module, core::Device::openSimulator().allocate<float>(1), 2.0F),
                        "another Device");
        QCOMPARE(complaintAbout(module, nullptr, 2.0F), "no failure");
        static_assert(!std::is_constructible_v<core::Argument, float *>);
    }

    void structsHoldPointersAndKernelsPrint()
    {
        const auto elements = m_device->allocate<float>(1);
        const core::LaunchResult result =
            m_device->load(*m_program).kernel("corner").launch({}, Matrix{9, elements.devicePointer()});
        QCOMPARE(elements.toVector()[0], 9.0F);
        QCOMPARE(result.output, "width 9\n");
        QVERIFY(!result.outputCut);
        QCOMPARE(result.simulated, m_device->info().isSimulated());
    }

    void whatWasMadeKeepsItsDeviceOpen()
    {
        std::optional device = openDeviceUnderTest();
        const core::Kernel kernel = device->load(*m_program).kernel("set<short>");
        const auto out = device->allocate<short>(1);
        device.reset();
        QVERIFY(!kernel.launch({}, out).fault);
        QCOMPARE(out.toVector()[0], 7);
    }

    void filesCompileWithOptions()
    {
        const warpglass::test::Terminal folder;
        folder.write("include/value.h", "__device__ consteval float value() { return VALUE; }");
        folder.write("k.cu", "#include <value.h>\n__global__ void k(float *x) { *x = value() / *x; }");
        const std::filesystem::path file = folder.pathOf("k.cu").toStdString();
        const core::Program program =
            m_device->compileFile(file, {.fastMath = true,
                                         .standard = core::CompileOptions::Standard::Cpp20,
                                         .defines = {"VALUE=3"},
                                         .includePaths = {folder.pathOf("include").toStdString()},
                                         .maxRegisters = 32});
        VERIFY_CONTAINS(program.ptx(), "div.approx");
        VERIFY_CONTAINS(failureOf(Code::BadFile, [&] { m_device->compileFile(file / "none"); }), "none");
    }

    void compileErrorsAreData()
    {
        const core::Program program = m_device->compile("__global__ void k()\n{ oops; }");
        QVERIFY(!program.succeeded());
        QCOMPARE(program.diagnostics().at(0).line, 2);
        VERIFY_CONTAINS(failureOf(Code::CompileError, [&] { m_device->load(program); }), "oops");
    }

    void limitsAreExplained()
    {
        VERIFY_CONTAINS(failureOf(Code::OutOfMemory, [&] { m_device->allocate<char>(900ULL << 30); }),
                        "900 GiB");
        VERIFY_CONTAINS(failureOf(Code::OutOfMemory, [&] { m_device->allocate<double>(1ULL << 61); }),
                        "limit");
        auto data = m_device->allocate<float>(2);
        VERIFY_CONTAINS(failureOf(Code::BadArgument, [&] { data.copyFrom(std::array{1.0F}); }), "4 bytes");
        const core::Kernel kernel = m_device->load(*m_program).kernel("scale");
        VERIFY_CONTAINS(
            failureOf(Code::BadLaunch, [&] { std::ignore = kernel.launch({.block = {2048}}, data, 1.0F); }),
            "1,024");
        QVERIFY(m_device->copyIn(std::vector<int>()).toVector().empty());
    }

    // Last, because a GPU is of no more use to this process afterwards.
    void aFaultIsData()
    {
        const auto data = m_device->allocate<float>(1);
        const core::LaunchResult result = m_device->load(*m_program).kernel("wild").launch({}, data);
        QVERIFY(result.fault);
        QCOMPARE(result.fault->line.value_or(0), result.simulated ? 8 : 0);
    }
};

WARPGLASS_SUITE(LibraryTest)
#include "LibraryTest.moc"
