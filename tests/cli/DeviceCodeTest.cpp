#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass::test;

namespace {

constexpr const char *plain = "\n__global__ void k(int *data) { data[0] = 7; }";
constexpr const char *warpgroup = R"(__global__ void other() { asm volatile("wgmma.fence.sync.aligned;"); })";
constexpr const char *tensorMemory = R"(
__device__ void fence() { asm volatile("tcgen05.fence::before_thread_sync;"); }
template <int> __global__ void other() { fence(); }
template __global__ void other<1>();)";

struct Case
{
    const char *name;
    QByteArray source; ///< Its kernel k gets [3, 1, 4, 1], and leaves 7 in the first element.
};

std::vector<Case> languageCases()
{
    return {
        {"beside a kernel for sm_90a", warpgroup + QByteArray(plain)},
        {"beside a kernel for a later GPU", tensorMemory + QByteArray(plain)},
        {"beside too much shared memory",
         "__global__ void other(int *p) { __shared__ int s[20000]; s[*p] = 1; __syncthreads(); *p = s[1]; }"
             + QByteArray(plain)},
        {"beside a call of what is not there",
         "extern __device__ int far(); __global__ void other(int *p) { *p = far(); }" + QByteArray(plain)},
        {"beside the device runtime",
         "__global__ void other(void **p) { cudaMalloc(p, 4); cudaGetLastError(); }" + QByteArray(plain)},
        {"errors and dependent launches", R"(
            #include <cuda_runtime.h>
            __global__ void k(int *data) {
                cudaGridDependencySynchronize();
                if (cudaError_t e = cudaPeekAtLastError()) printf("%s", cudaGetErrorString(e));
                data[0] = cudaGetLastError() == cudaSuccess ? 7 : 0;
                cudaTriggerProgrammaticLaunchCompletion();
            })"},
        {"a float to the power of a double",
         "__global__ void k(int *data) { data[0] = lrint(pow(float(data[0]), 2.0)) - 2; }"},
        {"older spellings", R"(
            #define DIGITS "d"
            extern"C"__device__ int twice(register int x) { return 2 * x; }
            extern "C"__global__ void k(int *data) {
                for (register int i = 0; i < 1; ++i) data[i] = twice(data[i]) + 1;
                printf("%"DIGITS" %"PRIu32, 1, 2U);
            })"},
        {"structs with members for the host", R"(
            #include <memory>
            #include <vector>
            using namespace std;
            using Names = std::vector<std::string>;
            struct Image {
                using Owner = std::unique_ptr<float[]>;
                enum { Bias = 1 };
                static constexpr int gain = 2;
                virtual ~Image() { std::cout << "gone"; }
                Owner pixels; std::shared_ptr<float> shared{nullptr}; vector<int> rows; Names names; FILE *log;
            };
            __global__ void k(int *data) { data[0] = data[0] * Image::gain + Image::Bias; }
            int main() {})"},
    };
}

std::vector<Case> thrustCases()
{
    return {
        {"Thrust's complex numbers", R"(
            #include <thrust/complex.h>
            using namespace thrust;
            __global__ void k(int *data) {
                const complex<float> z(data[0], data[2]);
                data[0] = lrint(abs(z) + (2.0 * exp(z - z)).real());
            }
            int main() {})"},
        {"Thrust's algorithms", R"(
            #include <thrust/execution_policy.h>
            #include <thrust/sort.h>
            __global__ void k(int *data) {
                int places[4], sums[4];
                thrust::sequence(thrust::seq, places, places + 4);
                thrust::sort_by_key(thrust::device, data, data + 4, places);
                assert(places[0] == 1 && places[1] == 3 && places[2] == 0 && places[3] == 2);
                thrust::exclusive_scan(thrust::seq, data, data + 4, sums);
                assert(sums[0] == 0 && sums[3] == 5);
                thrust::sort(thrust::seq, data, data + 4, thrust::greater<int>());
                thrust::swap(data[0], data[1]);
                assert(data[0] == 3 && thrust::max(data[1], data[2]) == 4);
                const int one[] = {1, 2};
                data[0] = thrust::count(thrust::seq, data, data + 4, 1)
                          + thrust::transform_reduce(thrust::seq, one, one + 2, [](int x) { return x * x; }, 0, thrust::plus<int>());
            })"},
        {"Thrust's random numbers", R"(
            #include <thrust/random.h>
            __global__ void k(int *data) {
                thrust::minstd_rand engine;
                data[0] = engine() == 48271 ? thrust::uniform_int_distribution<int>(7, 7)(engine) : 0;
            })"},
    };
}

} // namespace

/// Sources that nvcc takes and NVRTC by itself does not.
class DeviceCodeTest : public QObject
{
    Q_OBJECT

    ProgramRun compile(const QByteArray &source, const QStringList &flags) const
    {
        m_terminal.write("k.cu", source);
        return m_terminal.run(QStringList{"compile", "k.cu", "--json"} + flags);
    }

    ProgramRun run(const QByteArray &source, const QStringList &flags) const
    {
        m_terminal.write("k.cu", source);
        return m_terminal.run(QStringList{"run", "k.cu", "--device=sim", "--check", "--json", "--block=1"}
                              + flags);
    }

    Terminal m_terminal;

private slots:
    void aPlainCharIsShownAsTheKernelTakesIt()
    {
        const Terminal terminal;
        terminal.write(
            "k.cu",
            "#include <limits.h>\n"
            "__global__ void k(char *text, int *seen) { seen[0] = text[0]; seen[1] = CHAR_MIN < 0; }");
        const QJsonArray buffers =
            terminal.run({"run", "k.cu", "--arg=text=\"é\"", "--arg=seen=zeros(2)", "--json"})
                .json()["buffers"]
                .toArray();
        const int shown = buffers[0]["values"][0].toInt();
        QCOMPARE(shown & 0xff, 0xc3);
        QCOMPARE(buffers[1]["values"].toArray(), (QJsonArray{shown, shown < 0 ? 1 : 0}));
    }

    void runs_data()
    {
        QTest::addColumn<QByteArray>("source");
        for (const std::vector<Case> &cases : {languageCases(), thrustCases()}) {
            for (const Case &each : cases) {
                QTest::newRow(each.name) << each.source;
            }
        }
    }

    void runs()
    {
        QFETCH(const QByteArray, source);
        const ProgramRun ran = run(source, {"--kernel=k", "--arg=data=[3, 1, 4, 1]"});
        QVERIFY2(ran.status == 0, ran.output.c_str());
        QCOMPARE(ran.json().value("buffers")[0]["values"][0], 7);
    }

    void aKernelThatWasLeftOutNeverPasses()
    {
        const QByteArray source = tensorMemory + QByteArray(plain);
        const ProgramRun ran = run(source, {"--kernel=other<1>"});
        QCOMPARE(ran.status, 1);
        VERIFY_CONTAINS(ran.message(), "other<1> cannot be run: Instruction 'tcgen05.fence'");
        QCOMPARE(compile(source, {"--arch=sm_90"}).status, 1);
        QCOMPARE(compile(source, {"--arch=sm_90", "--kernel=k"}).status, 0);
    }

    void aSlipInAnotherKernelIsStillAnError()
    {
        QCOMPARE(
            run("__global__ void other() { slip(); }" + QByteArray(plain), {"--kernel=k", "--arg=data=[0]"})
                .status,
            1);
    }

    void aStructThatLostAMemberIsPointedOut()
    {
        const QByteArray type = "struct Job { static const int size = 4; std::string name; int n; };\n";
        VERIFY_CONTAINS(compile(type + "__global__ void k(Job *jobs) { jobs->n = sizeof(Job); }", {}).output,
                        "smaller here");
        QCOMPARE(
            compile(type + "__global__ void k(int *n) { *n = Job::size; }", {}).json().value("diagnostics"),
            QJsonArray());
    }

    void aSourceGetsTheArchitectureThatItNeeds()
    {
        VERIFY_CONTAINS(compile(plain, {"--arch=sm_90"}).message(), "for sm_90 ");
        VERIFY_CONTAINS(compile(plain, {"--arch=sm_90a"}).message(), "for sm_90a ");
        VERIFY_CONTAINS(compile(warpgroup, {"--arch=sm_90"}).message(), "for sm_90a ");
        VERIFY_CONTAINS(compile("#ifndef __CUDA_ARCH_FEAT_SM90_ALL\n#error no\n#endif" + QByteArray(plain),
                                {"--arch=sm_90"})
                            .message(),
                        "for sm_90a ");
        VERIFY_CONTAINS(compile(warpgroup, {"--arch=sm_80"}).message(), "wgmma.fence");
        VERIFY_CONTAINS(compile(plain, {"--arch=sm_90f"}).message(), "There is no architecture sm_90f");
    }

    void aFamilyIsAnArchitecture()
    {
        if (compile(plain, {"--arch=sm_103"}).message().find("for sm_103 ") == std::string::npos) {
            QSKIP("This NVRTC is older than 12.9.");
        }
        VERIFY_CONTAINS(compile(tensorMemory, {"--arch=sm_100f"}).message(), "for sm_100f ");
        VERIFY_CONTAINS(compile(tensorMemory, {"--arch=sm_100"}).message(), "for sm_100a ");
    }

    void anOldGpuIsNoCauseForAWarning()
    {
        const ProgramRun compiled = compile(plain, {"--arch=sm_61"});
        if (compiled.json().value("status") == "no-compiler") {
            QSKIP("Only NVRTC 12 knows sm_61.");
        }
        QCOMPARE(compiled.status, 0);
        QCOMPARE(compiled.json().value("diagnostics"), QJsonArray());
    }
};

WARPGLASS_SUITE(DeviceCodeTest)
#include "DeviceCodeTest.moc"
