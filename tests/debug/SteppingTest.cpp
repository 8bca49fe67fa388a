#include "tests/debug/DebugRig.h"
#include <fmt/format.h>
#include <numeric>

#include <QFileInfo>
#include <QTemporaryDir>

#include <fstream>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr auto structSource = R"(struct Point { float x, y; int tags[2]; };
__device__ Point moved(Point from, float by) {
    Point to = from;
    to.x += by;
    return to;
}
__global__ void shift(Point start, float *out) {
    int i = threadIdx.x;
    Point end = moved(start, i);
    out[i] = end.x;
})";

constexpr auto structLaunch =
    "block = 4\nargs.start = \"{x=1.5, y=2, tags=[7, 8]}\"\nargs.out = \"zeros(4)\"";

} // namespace

class SteppingTest : public QObject
{
    Q_OBJECT

private slots:
    void lanesLeaveADivergentLoopOneByOneAndMeetAfterIt()
    {
        DebugRig rig(R"(__global__ void triangle(int *out) {
            int i = threadIdx.x;
            int sum = 0;
            for (int j = 0; j < i % 4; ++j) {
                sum += j + 10;
            }
            out[i] = sum;
        })",
                     "block = 32\nargs.out = \"zeros(32)\"");
        QCOMPARE(rig.view().location.line, 2);
        QCOMPARE(rig.values("i", 2), "? ?");
        QCOMPARE(rig.linesOfSteps(3), "3 4 5");
        QCOMPARE(rig.values("i"), sequenceOf(32, std::identity()));
        QCOMPARE(DebugRig::states(rig.view().lanes, 5), "7 >5 >5 >5 7");
        QCOMPARE(rig.linesOfSteps(2), "4 5");
        QCOMPARE(DebugRig::states(rig.view().lanes, 4), "7 7 >5 >5");
        QCOMPARE(rig.values("j", 4), "- - 1 1");
        QCOMPARE(rig.values("sum", 4), "0 10 10 10");
        QCOMPARE(rig.linesOfSteps(4), "4 5 4 7");
        QCOMPARE(DebugRig::states(rig.view().lanes, 4), ">7 >7 >7 >7");
        QCOMPARE(rig.values("sum"),
                 sequenceOf(32, [](int lane) { return std::array{0, 10, 21, 33}[lane % 4]; }));
        QCOMPARE(rig.values("j"), "no such variable");
        QCOMPARE(rig.linesOfSteps(8, StepKind::Over, Direction::Back), "4 5 4 5 4 5 4 3");
    }

    void eachArmOfABranchShowsItsOwnValues()
    {
        DebugRig rig(R"(__global__ void arms(int *out) {
            int i = threadIdx.x;
            int v = 100;
            if (i % 2) {
                v = v + i;
                out[4] = v;
            } else {
                out[5] = v;
                v = v - i;
            }
            out[i] = v;
        })",
                     "block = 4\nargs.out = \"zeros(6)\"");
        QCOMPARE(rig.linesOfSteps(4), "3 4 5 6");
        QCOMPARE(rig.values("v", 4), "100 101 100 103");
        QCOMPARE(rig.linesOfSteps(3), "8 9 11");
        QCOMPARE(rig.values("v", 4), "100 101 98 103");
    }

    void anAssignmentThatTheCompilerDroppedLeavesNoStaleValue()
    {
        DebugRig rig(R"(#define BUMP(x) x += 2
        __global__ void dropped(int *out, int n) {
            int kept = n + 1, stale = n + 2, viaMacro = n + 3;
            out[0] = kept + stale + viaMacro;
            stale = stale * 3;
            BUMP(viaMacro);
            out += n;
        })",
                     "block = 1\nargs.out = \"zeros(1)\"\nargs.n = 1");
        QCOMPARE(rig.step().location.line, 4);
        QCOMPARE(rig.values("stale", 1), "3");
        rig.make(moves::ToLine{{8}});
        QCOMPARE(rig.values("kept", 1), "2");
        for (const char *name : {"stale", "viaMacro", "out"}) {
            QCOMPARE(rig.values(name, 1), "?");
        }
    }

    void aBlocksWarpsStepTogetherFromTheFirstLine()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(8));
        QCOMPARE(DebugRig::states(rig.step(StepKind::Over, Direction::Forward, StepScope::Block).warps),
                 ">5 >5");
    }

    void aTiledProductIsSteppedByWarpOrByBlock()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(16));
        QCOMPARE(rig.linesOfSteps(6), "5 6 7 8 9 10");
        QCOMPARE(DebugRig::states(rig.view().warps), ">10 >1");
        QCOMPARE(rig.memory("aTile"),
                 sequenceOf(64, [](int at) { return at < 32 ? at / 8 * 16 + at % 8 : 0; }));
        QCOMPARE(rig.view().shared.front().shape, (std::vector<std::size_t>{8, 8}));
        QCOMPARE(rig.linesOfSteps(2), "11 12");
        const auto partial = [](int terms, int row, int column) {
            int sum = 0;
            for (int k = 0; k < terms; ++k) {
                sum += (row * 16 + k) * (k * 16 + column);
            }
            return sum;
        };
        QCOMPARE(rig.values("sum"), sequenceOf(32, [&](int lane) { return partial(8, lane / 8, lane % 8); }));

        rig.make(moves::ToThread{{3, 32}});
        rig.make(moves::ToLine{{8}});
        QCOMPARE(rig.values("row", 9), "12 12 12 12 12 12 12 12 13");
        QCOMPARE(DebugRig::states(rig.view().warps), "|10 >8");
        const auto stepBlock = [&](Direction direction) {
            return DebugRig::states(rig.step(StepKind::Over, direction, StepScope::Block).warps);
        };
        for (const char *expected : {"|10 >9", "|10 >10", ">11 >11", ">12 >12", ">7 >7", ">8 >8"}) {
            QCOMPARE(stepBlock(Direction::Forward), expected);
        }
        QCOMPARE(stepBlock(Direction::Back), ">7 >7");
        QCOMPARE(stepBlock(Direction::Back), ">12 >12");
        rig.make(moves::Continue());
        QCOMPARE(rig.memory("c"), sequenceOf(256, [&](int at) { return partial(16, at / 16, at % 16); }));
    }

    void theOtherWarpsStandStillWhileOneSteps()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(8));
        rig.make(moves::ToThread{{0, 40}});
        rig.make(moves::Step());
        QCOMPARE(rig.linesOfSteps(4), "5 6 7 8");
        QCOMPARE(DebugRig::states(rig.view().warps), ">4 >8");
        QCOMPARE(rig.view().picked.thread, 40U);
    }

    void aShuffleReductionFoldsTheLanes()
    {
        DebugRig rig(R"(__global__ void reduce(const int *in, int *out) {
            int v = in[threadIdx.x];
            for (int offset = 16; offset > 0; offset /= 2) {
                v += __shfl_down_sync(0xffffffff, v, offset);
            }
            if (threadIdx.x == 0) *out = v;
        })",
                     "block = 32\nargs.in = \"iota(32)\"\nargs.out = \"zeros(1)\"");
        std::vector<int> expected(32);
        std::iota(expected.begin(), expected.end(), 0);
        for (int offset = 16; offset > 0; offset /= 2) {
            QCOMPARE(rig.linesOfSteps(2, StepKind::Into), "3 4");
            QCOMPARE(rig.values("offset", 1), std::to_string(offset));
            QCOMPARE(rig.values("v"), sequenceOf(32, [&](int lane) { return expected[lane]; }));
            for (int lane = 0; lane < 32; ++lane) {
                expected[lane] += expected[lane + offset < 32 ? lane + offset : lane];
            }
        }
        QCOMPARE(rig.linesOfSteps(3), "3 6 7");
        QCOMPARE(rig.memory("out"), "496");
    }

    void aFunctionWithAStructIsSteppedIntoAndOutOf()
    {
        DebugRig rig(structSource, structLaunch);
        rig.settings.expanded = {"to", "to.tags", "end", "out"};
        QCOMPARE(rig.linesOfSteps(4, StepKind::Into), "9 3 4 5");
        QCOMPARE(rig.calls(), "moved:5 shift:9");
        QCOMPARE(rig.values("by", 4), "0 1 2 3");
        QCOMPARE(rig.values("to.x", 4), "1.5 2.5 3.5 4.5");
        QCOMPARE(rig.values("to.tags[1]", 4), "8 8 8 8");
        QCOMPARE(rig.values("from", 1), "{1.5, 2, {7, 8}}");

        rig.settings.frame = 1;
        QCOMPARE(rig.make(moves::Stay()).location.line, 9);
        QCOMPARE(rig.values("i", 4), "0 1 2 3");
        QCOMPARE(rig.values("out", 1), "&out[0]");
        rig.settings.frame = 0;
        rig.step(StepKind::Out);
        QCOMPARE(rig.calls(), "shift:9");
        QCOMPARE(rig.linesOfSteps(2), "10 11");
        QCOMPARE(rig.values("end.x", 4), "1.5 2.5 3.5 4.5");
        QCOMPARE(rig.values("out[0]", 1), "1.5");
        QCOMPARE(rig.linesOfSteps(3, StepKind::Over, Direction::Back), "10 9 8");
    }

    void aStructIsNotShownBeforeItsDeclarationHasRun()
    {
        DebugRig rig(structSource, structLaunch);
        QCOMPARE(rig.values("end"), "no such variable");
        QCOMPARE(rig.step().location.line, 9);
        QCOMPARE(rig.values("end", 1), "?");
        QCOMPARE(rig.step(StepKind::Into).location.line, 3);
        rig.settings.frame = 1;
        rig.make(moves::Stay());
        QCOMPARE(rig.values("end", 1), "?");
    }

    void inlinedAndRecursiveCallsHaveFramesOfTheirOwn()
    {
        DebugRig rig(R"(__device__ __forceinline__ int twice(int v) {
            int w = v * 2;
            return w + 1;
        }
        __device__ int factorial(int n) {
            if (n <= 1) return twice(n);
            return n * factorial(n - 1);
        }
        __global__ void calls(int *out) {
            int a = twice(threadIdx.x + 5);
            out[0] = a + factorial(3);
        })",
                     "block = 1\nargs.out = \"zeros(1)\"");
        QCOMPARE(rig.linesOfSteps(1), "11");
        rig.make(moves::Begin());
        rig.step(StepKind::Into);
        QCOMPARE(rig.calls(), "twice:2 calls:10");
        QCOMPARE(rig.values("v", 1), "5");
        rig.step(StepKind::Out);
        rig.make(moves::ToLine{{3}});
        QCOMPARE(rig.calls(), "twice:3 factorial:6 factorial:7 factorial:7 calls:11");
        for (const std::uint32_t frame : {1U, 2U, 3U}) {
            rig.settings.frame = frame;
            rig.make(moves::Stay());
            QCOMPARE(rig.values("n", 1), std::to_string(frame));
        }
    }

    void valuesOfEveryKindReadAsTheSourceHasThem()
    {
        DebugRig rig(R"(#include <cuda_fp16.h>
        enum Colour { Red, Green = -3 };
        struct Counter { int count; __device__ void add(const int &by) {
            count += by;
        } };
        __global__ void kinds(float *out, int n) {
            extern __shared__ short pool[];
            __shared__ double total;
            const int fixed = -7;
            signed char small = -n;
            unsigned long long large = 1ull << (n + 35);
            double third = 1.0 / n;
            Colour colour = n > 0 ? Green : Red;
            __half half = __float2half(n * 0.5f);
            float2 pair = make_float2(n, -n);
            bool isOdd = n % 2;
            float *nowhere = nullptr;
            short *second = pool + 1;
            out += n;
            n = n * 2;
            *second = 9; total = 2.5;
            Counter counter{n};
            counter.add(n);
            *out = fixed + small + large + third + colour + float(half) + pair.y + isOdd + (nowhere == out) + counter.count;
        })",
                     "block = 1\nshared = 6\nargs.out = \"zeros(8)\"\nargs.n = 5");
        rig.settings.expanded = {"this", "this[0]"};
        rig.make(moves::ToLine{{4}});
        QCOMPARE(rig.values("by", 1), "10");
        QCOMPARE(rig.values("this[0].count", 1), "10");
        rig.make(moves::ToLine{{24}});
        const std::map<std::string, std::string> expected{
            {"fixed", "-7"},        {"small", "-5"},        {"large", "1099511627776"}, {"third", "0.2"},
            {"colour", "Green"},    {"half", "2.5"},        {"pair", "{5, -5}"},        {"isOdd", "true"},
            {"nowhere", "nullptr"}, {"second", "&pool[1]"}, {"out", "&out[5]"},         {"n", "10"},
            {"counter", "{20}"}};
        for (const auto &[name, value] : expected) {
            QCOMPARE(fmt::format("{} = {}", name, rig.values(name, 1)), fmt::format("{} = {}", name, value));
        }
        QCOMPARE(rig.memory("pool"), "0 9 0");
        QCOMPARE(rig.memory("total"), "2.5");
    }

    void anInstructionStepShowsTheLinesRegisters()
    {
        DebugRig rig("__global__ void one(int *out) {\n out[0] = threadIdx.x * 1234;\n}",
                     "block = 2\nargs.out = \"zeros(1)\"");
        rig.settings.expanded = {"%"};
        const auto hasProduct = [&rig] {
            return std::ranges::any_of(rig.view().variables, [&](const VariableView &row) {
                return rig.values(row.path, 2) == "0 1234";
            });
        };
        const DebugView start = rig.make(moves::Stay());
        QVERIFY(!hasProduct());
        QCOMPARE(rig.linesOfSteps(2, StepKind::Instruction), "2 2");
        QCOMPARE(rig.view().ptxLine, start.ptxLine + 2);
        QVERIFY(hasProduct());
    }

    void aHeaderHasItsOwnLinesCallsAndVariables()
    {
        QTemporaryDir folder;
        const std::string path = QFileInfo(folder.path()).canonicalFilePath().toStdString() + "/twice.cuh";
        std::ofstream(path) << "__device__ __forceinline__ int twice(int value) {\n"
                               "    int doubled = min(value, 9) * 2;\n"
                               "    return doubled;\n"
                               "}\n";
        DebugRig rig(
            "#include \"" + path
                + "\"\n\n__global__ void k(int *x) {\n int i = threadIdx.x;\n x[i] = twice(i + 1);\n}",
            "block = 2\nargs.x = \"zeros(2)\"");
        rig.settings.breakpoints = {{{3, path}}};
        QCOMPARE(rig.make(moves::Continue()).location, (SourceLocation{3, path}));
        QCOMPARE(rig.calls(), "twice:twice.cuh:3 k:5");
        QCOMPARE(rig.values("doubled", 2), "2 4");

        // A line without code stands for the next of its own file.
        rig.settings.breakpoints = {{{7}}};
        rig.make(moves::Begin());
        QVERIFY(rig.make(moves::Continue()).hasEnded);
        QVERIFY(!rig.tryTo(moves::Begin{1}));
    }

    void steppingGoesOnThroughWarpsBlocksAndLaunches()
    {
        DebugRig rig(
            "__global__ void next(const int *from, int *to) {\n to[blockIdx.x] = from[blockIdx.x] + 1;\n}",
            "grid = 2\nblock = 1\nargs.from = \"[0, 10]\"\nargs.to = \"zeros(2)\"\nrepeat = 2\nswap = "
            "[\"from\", \"to\"]");
        QCOMPARE(rig.linesOfSteps(5), "3 0 2 3 2");
        QCOMPARE(rig.view().launch, (LaunchId{0, 1}));
        QCOMPARE(rig.memory("from"), "1 11");
        QVERIFY(rig.make(moves::Continue()).hasEnded);
        QCOMPARE(rig.memory("from"), "2 12");
        QCOMPARE(rig.make(moves::Continue{Direction::Back}).launch, LaunchId());
        QCOMPARE(rig.memory("from"), "0 10");
    }
};

WARPGLASS_SUITE(SteppingTest)
#include "SteppingTest.moc"
