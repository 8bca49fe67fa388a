#include "tests/sim/Rig.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

const char *const launchedKernels = R"(
__global__ void number(int *out)
{
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const int index = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[index] += index;
}

struct Settings { char tag; double scale; short steps[5]; };

__global__ void configured(double *out, bool flag, const __grid_constant__ Settings settings, char offset)
{
    out[threadIdx.x] = settings.steps[threadIdx.x] * settings.scale + settings.tag + offset + flag;
}

__global__ void __launch_bounds__(64) bounded() {}

__global__ void count(unsigned *bins, unsigned *peeks)
{
    atomicAdd(&bins[threadIdx.x * 7 % 50], 1);
    atomicAdd(&peeks[blockIdx.x], 1);
    __syncthreads();
    assert(peeks[blockIdx.x] == blockDim.x);
}

/// Reads what nobody wrote: a variable, shared memory, and a lane that has left.
__global__ void careless(float *out, int rounds)
{
    __shared__ float tile[32];
    float sum;
    for (int round = 0; round < rounds; ++round) {
        sum += blockIdx.x + tile[threadIdx.x];
    }
    tile[threadIdx.x] = sum;
    if (threadIdx.x <= blockIdx.x % 32) {
        out[blockIdx.x * 32 + threadIdx.x] = sum + __shfl_down_sync(~0u, sum * 3, 1);
    }
}

/// The result depends on the order in which threads run.
__global__ void jostle(unsigned *out)
{
    for (int round = 0; round < 20; ++round) {
        out[atomicAdd(out, 1) % 999 + 1] += blockIdx.x * threadIdx.x + clock();
    }
})";

} // namespace

class LaunchingTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { VERIFY_OK(m_image); }

    void runsEveryThreadOnce()
    {
        Rig rig(m_image);
        for (const unsigned hostThreads : {1, 7}) {
            rig.hostThreads = hostThreads;
            std::vector<int> out(11 * 7 * 5 * 5 * 3 * 4);
            VERIFY_FINISHES(rig.run("number", {{11, 7, 5}, {5, 3, 4}}, {out}));
            QCOMPARE(out, iota<int>(out.size()));
        }
    }

    void passesStructsAndNarrowArguments()
    {
        struct Settings
        {
            char tag = 10;
            double scale = 0.5;
            std::array<short, 5> steps{2, -4, 6, -8, 10};
        };
        std::vector<double> out(5);
        VERIFY_FINISHES(Rig(m_image).run("configured", {{1}, {5}}, {out, true, Settings{}, char{-3}}));
        QCOMPARE(out, (std::vector<double>{9, 6, 11, 4, 13}));
    }

    void refusesWhatAGpuWould()
    {
        Rig rig(m_image);
        VERIFY_CONTAINS(troubleWith(rig.run("bounded", {{1}, {65}}, {})), "this kernel takes 1 to 64");
        VERIFY_CONTAINS(troubleWith(rig.run("bounded", {{1}, {1}, 300'000}, {})),
                        "300,000 bytes of shared memory");
        VERIFY_CONTAINS(troubleWith(rig.run("bounded", {}, {1})), "takes 0 arguments, not 1");
        VERIFY_CONTAINS(troubleWith(rig.run("number", {}, {1})),
                        "Argument 1 has 4 bytes, but the kernel takes 8");
        VERIFY_CONTAINS(troubleWith(rig.run("absent", {}, {})), "There is no kernel");
        rig.cooperative = true;
        VERIFY_CONTAINS(troubleWith(rig.run("bounded", {{4225}, {64}}, {})), "only 4,224 fit");
    }

    void sumsOfAllHostThreadsArrive()
    {
        Rig rig(m_image);
        rig.hostThreads = 4;
        std::vector<unsigned> bins(50, 1);
        std::vector<unsigned> peeks(2000);
        VERIFY_FINISHES(rig.run("count", {{2000}, {100}}, {bins, peeks}));
        QCOMPARE(bins, std::vector<unsigned>(50, 4001));
    }

    void resultsDoNotDependOnHostThreads()
    {
        for (const bool debug : {false, true}) {
            Rig rig(cudaModule(launchedKernels, {.debug = debug}));
            rig.hostThreads = 3;
            std::vector<float> out(500 * 32);
            VERIFY_FINISHES(rig.run("careless", {{500}, {32}}, {out, 2}));
            for (int block = 0; block < 500; ++block) {
                const int last = block % 32;
                QCOMPARE(out[block * 32 + last], block * (last == 31 ? 8 : 2));
            }
        }
    }

    void oneHostThreadRepeatsExactly()
    {
        Rig rig(m_image);
        rig.hostThreads = 1;
        std::vector<unsigned> first(1000);
        std::vector<unsigned> second(1000);
        VERIFY_FINISHES(rig.run("jostle", {{20}, {100}}, {first}));
        VERIFY_FINISHES(rig.run("jostle", {{20}, {100}}, {second}));
        QCOMPARE(first[0], 40'000);
        QCOMPARE(first, second);
    }

    /// Ops call each other, which must not use up the host's stack.
    void runsVeryLongKernels()
    {
        std::string body;
        for (int step = 0; step < 30'000; ++step) {
            body += "add.s32 %r, %r, 3; bar.sync 0;\n";
        }
        Rig rig(ptxModule(".entry steps(.param .u64 out) { .reg .b32 %r; .reg .b64 %a; mov.b32 %r, 0;" + body
                          + "ld.param.u64 %a, [out]; st.global.u32 [%a], %r; }"));
        std::vector<int> out(1);
        VERIFY_FINISHES(rig.run("steps", {{1}, {256}}, {out}));
        QCOMPARE(out[0], 90'000);
    }

private:
    Result<ModuleImage> m_image = cudaModule(launchedKernels);
};

WARPGLASS_SUITE(LaunchingTest)
#include "LaunchingTest.moc"
