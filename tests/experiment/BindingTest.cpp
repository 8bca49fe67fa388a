#include "core/hardware/GpuProfiles.h"
#include "tests/experiment/Workbench.h"

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

constexpr auto boundSource = R"(
#include <cuda_fp16.h>
enum class Colour { Red, Green = 4 };
struct Body { char tag; double mass; float2 at; short hits[2]; };
struct Matrix { int width; float *elements; };
struct Node { int value; Node *next; };
__constant__ float weights[2][2];
__device__ int counter = 7;
__global__ void floats(int n, float *x) {}
__global__ void bytes(int n, unsigned char *x) {}
__global__ void longs(int n, unsigned long long *x) {}
__global__ void halves(int n, __half *x) {}
__global__ void colours(int n, Colour *x) {}
__global__ void pairs(int n, int2 *x) {}
__global__ void bodies(int n, Body *x) {}
__global__ void nodes(int n, Node *x) {}
__global__ void untyped(int n, void *x) {}
__global__ void two(const float *a, float *b) {}
__global__ void matrix(Matrix m) {}
__global__ void wide(__int128 w) {}
)";

} // namespace

class BindingTest : public QObject
{
    Q_OBJECT

    Binding bind(const Experiment &experiment, const Progress &progress = {})
    {
        return bindExperiment(experiment, *m_compilation, m_device, m_cache, progress);
    }

    Binding bind(const std::string &toml) { return bind(experimentOf(boundSource, toml)); }

    /// A buffer's contents, or else the first problem.
    static std::string shown(const Binding &binding, const std::string &name = "x")
    {
        std::vector<Buffer> buffers;
        std::ranges::transform(binding.job.buffers, std::back_inserter(buffers), &JobBuffer::input);
        return binding.problems.empty() ? contentsOf(buffers, name)
                                        : binding.problems.front().error.message();
    }

    static Experiment withValue(const std::string &kernel, const std::string &value)
    {
        return {.launches = {{.kernel = kernel, .arguments = {{"n", "3"}, {"x", value}}}}};
    }

    std::string filled(const std::string &kernel, const std::string &value)
    {
        return shown(bind(withValue(kernel, value)));
    }

    Runner m_runner;
    FillCache m_cache;
    DeviceInfo m_device;
    std::shared_ptr<const Compilation> m_compilation;

private slots:
    void initTestCase()
    {
        m_device = chooseDevice(m_runner.machine().result().value(), DeviceId::simulator()).value();
        const auto compiled = m_runner.compile({{.text = boundSource}}).result();
        VERIFY_OK(compiled);
        m_compilation = *compiled;
        VERIFY_OK(m_compilation->check());
    }

    void readsLists()
    {
        QCOMPARE(filled("floats", "[1.2, -2, +3e2, 1.5f, inf, n * 2,]"), "1.2, -2, 300, 1.5, inf, 6");
        QCOMPARE(filled("floats", "[[1, 2, 3], [4, 5, 6]]"), "2x3: 1, 2, 3, 4, 5, 6");
        QCOMPARE(filled("floats", "{1, 2}"), "1, 2");
        QCOMPARE(filled("longs", "[18446744073709551615, 0xff, 1 << 40]"),
                 "18446744073709551615, 255, 1099511627776");
        QCOMPARE(filled("halves", "[0.1, 65504]"), "0.1, 65500");
        QCOMPARE(filled("colours", "[Green, Colour::Red, \"Green\", 4]"), "Green, Red, Green, Green");
        QCOMPARE(filled("bytes", "\"hi\""), "104, 105, 0");
    }

    void readsStructsInEverySpelling()
    {
        for (const char *value : {"[{x=1, y=2}, {y=4, x=3}]", R"([{"x": 1, "y": 2}, {.x = 3, .y = 4}])",
                                  "[[1, 2], {3, 4}]", "[1, 2, 3, 4]"}) {
            QCOMPARE(filled("pairs", value), "{x=1, y=2}, {x=3, y=4}");
        }
        QCOMPARE(filled("bodies", "{tag=1, mass=2.5, at={x=3, y=4}, hits=iota(2)}"),
                 "{tag=1, mass=2.5, at={x=3, y=4}, hits=[0, 1]}");
    }

    void fills()
    {
        QCOMPARE(filled("floats", "zeros(n)"), "0, 0, 0");
        QCOMPARE(filled("floats", "iota(2, n, start=1, step=0.5)"), "2x3: 1, 1.5, 2, 2.5, 3, 3.5");
        QCOMPARE(filled("floats", "fill(n, 2.5)"), "2.5, 2.5, 2.5");
        QCOMPARE(filled("floats", "fill(2, 1, 2, 100 * z + 10 * y + x)"), "2x1x2: 0, 1, 100, 101");
        QCOMPARE(filled("floats", "fill(4, i % 2 == 0 ? i^2 : floor(pi))"), "0, 3, 4, 3");
        QCOMPARE(filled("bytes", "fill(4, i / 2)"), "0, 0, 1, 1");
        QCOMPARE(filled("pairs", "fill(2, {x=i, y=-i})"), "{x=0, y=0}, {x=1, y=-1}");
        QCOMPARE(filled("pairs", "fill(1, 7)"), "{x=7, y=7}");
        QCOMPARE(filled("floats", "zeros((n + 1) / 3 + sizeof(short) - 2)"), "0");
    }

    void givesTheSameRandomNumbersInEveryRelease()
    {
        // SplitMix64 from 0 starts with 0xe220a8397b1dcdaf and 0x6e789e6aa1b965f4.
        QCOMPARE(filled("bytes", "random(2, seed=0, max=255)"), "226, 110");
        QCOMPARE(filled("floats", "random(1, seed=0, min=0, max=2^24)"), std::to_string(0xe220a8));
        QCOMPARE(filled("floats", "fill(1, rand() * 2^24, seed=0)"), std::to_string(0xe220a8));
        const Binding both = bind("launch = {kernel = 'two', args = {a = 'random(4)', b = 'random(4)'}}");
        QVERIFY(shown(both, "a") != shown(both, "b"));
    }

    void namesWhatIsWrongWithAValue()
    {
        VERIFY_CONTAINS(filled("bytes", "[1, 256]"), "x[1]: '256' is out of range for unsigned char");
        VERIFY_CONTAINS(filled("bytes", "[1.5]"), "not a whole number");
        VERIFY_CONTAINS(filled("bytes", "iota(300)"), "256 is out of range");
        VERIFY_CONTAINS(filled("halves", "[1e6]"), "out of range for __half");
        VERIFY_CONTAINS(filled("floats", "[1, 2"), "closing ']' is missing");
        VERIFY_CONTAINS(filled("floats", "[1 2]"), "a comma is missing");
        VERIFY_CONTAINS(filled("floats", "[1 -2]"), "ambiguous");
        VERIFY_CONTAINS(filled("floats", "[[1, 2], [3]]"), "x[1]: '[3]' is not a list of 2 values");
        VERIFY_CONTAINS(filled("floats", "5"), "is not a buffer");
        VERIFY_CONTAINS(filled("floats", "ones(5)"), "zeros(N)");
        VERIFY_CONTAINS(filled("floats", "zeros(m)"), "'m' is not a number");
        VERIFY_CONTAINS(filled("floats", "zeros(-1)"), "not a whole number from 0 up");
        VERIFY_CONTAINS(filled("floats", "zeros(1,000)"), "thousands");
        VERIFY_CONTAINS(filled("floats", "zeros((1,5))"), "decimal point");
        VERIFY_CONTAINS(filled("floats", "[n=3]"), "cannot assign");
        VERIFY_CONTAINS(filled("floats", "random(3, sead=1)"), "no option 'sead'");
        VERIFY_CONTAINS(filled("floats", "@missing.csv"), "There is no file missing.csv");
        VERIFY_CONTAINS(filled("floats", std::string(100'000, '[')), "nested more than 32 deep");
        VERIFY_CONTAINS(filled("colours", "[Blue]"), "Red, Green");
        VERIFY_CONTAINS(filled("pairs", "[{x=1}]"), "x[0]: The field 'y' has no value");
        VERIFY_CONTAINS(filled("pairs", "[{x=1, z=2}]"), "no field 'z'");
        VERIFY_CONTAINS(filled("pairs", "[{x=1, x=2}]"), "given twice");
        VERIFY_CONTAINS(filled("bodies", "{tag=1, mass=2, at=[3, 4], hits=[1, 99999]}"), "x[0].hits[1]:");
        VERIFY_CONTAINS(filled("bodies", "{tag=1, mass=2, at=[3, 4], hits=[1]}"), "has 2 elements, not 1");
    }

    void namesWhatIsWrongWithALaunch()
    {
        const std::string start = "[[launch]]\nkernel = 'floats'\nargs.x = [1]\n";
        VERIFY_CONTAINS(shown(bind(start)), "The parameter 'n' has no value");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\nargs.m = 2")), "floats has no parameter 'm'");
        VERIFY_CONTAINS(shown(bind(start + "args.n = '1,5'")), "decimal point");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\nblock = 2048")), "2,048 threads");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\ngrid = 5000000000")), "past the limit");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 'gridDim.x'\ngrid = 'n'")), "depends on itself");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\nrepeat = 0")), "must be from 1");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\nswap = ['x', 'y']")), "There is no buffer 'y'");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\n[buffers]\nspare = [1]")),
                        "No launch uses the buffer 'spare'");
        VERIFY_CONTAINS(shown(bind(start + "args.n = 1\n" + start
                                   + "args.n = 1\nswap = ['x', 'y']\n[buffers]\ny = [1, 2]")),
                        "cannot be swapped");
        VERIFY_CONTAINS(shown(bind("launch = {kernel = 'floats', args.n = 1}")),
                        "The parameter 'x' has no value");
        VERIFY_CONTAINS(shown(bind("launch = {kernel = 'wide', args.w = 1}")), "is not supported");
    }

    void refusesWhatIsTooBigBeforeFillingAnything()
    {
        bool filledAny = false;
        const Binding binding =
            bind(experimentOf(boundSource,
                              "launch = {kernel = 'two', args = {a = 'random(9)', b = 'zeros(1e15)'}}"),
                 {.report = [&filledAny](const std::string &, double) { filledAny = true; }});
        QCOMPARE(binding.problems.size(), 1U);
        QCOMPARE(binding.problems.front().name, "b");
        QCOMPARE(binding.problems.front().error.code, ErrorCode::OutOfMemory);
        QVERIFY(!filledAny);
        VERIFY_CONTAINS(filled("floats", "zeros(2^32, 2^32)"), "memory");

        const Binding refused = bind("launch = {kernel = 'bytes', args = {n = 3000000000, x = 'random(n)'}}");
        QCOMPARE(refused.problems.size(), 1U);
        VERIFY_CONTAINS(shown(refused), "out of range for int");
        QVERIFY(std::ranges::none_of(refused.job.buffers, &std::string::empty, &JobBuffer::variableSymbol));
    }

    void evaluatesDimensionsFromScalars()
    {
        const Experiment experiment = experimentOf(boundSource, R"(
            scalars = {side = 100, cells = 'side * side'}
            [launch]
            args.m = {width = 'cells / 10', elements = 'null'}
            grid = ['ceil(m.width / blockDim.x)', '(side + 2) / 3']
            block = '32, 2'
            shared = 'blockDim.x * blockDim.y * sizeof(float4)')");
        const LaunchShape expected{{32, 34}, {32, 2}, 1024};
        QCOMPARE(evaluateShape(experiment, experiment.launches.front()).value(), expected);
    }

    void placesPointers()
    {
        const Binding shifted = bind("launch = {kernel = 'two', args = {a = 'b + 2', b = 'iota(4)'}}");
        QCOMPARE(shown(shifted, "b"), "0, 1, 2, 3");
        QCOMPARE(shifted.job.launches[0].arguments[0].pointers.at(0).offset, 8U);
        QVERIFY(bind("launch = {kernel = 'two', args = {a = 'null', b = [1]}}")
                    .job.launches[0]
                    .arguments[0]
                    .pointers.empty());
        VERIFY_CONTAINS(shown(bind("launch = {kernel = 'two', args = {a = '&b[5]', b = 'iota(4)'}}")),
                        "outside");

        const Binding inStruct =
            bind("launch = {kernel = 'matrix', args.m = '{width=2, elements=iota(m.width)}'}");
        QCOMPARE(shown(inStruct, "m.elements"), "0, 1");
        QCOMPARE(inStruct.job.launches[0].arguments[0].pointers.at(0).at, 8U);

        // Binding again must report the pointers again, although the text is the same.
        for (int round = 0; round < 2; ++round) {
            const Binding list = bind(withValue("nodes", "fill(n, {value=i, next=x + (i + 1) % n})"));
            QCOMPARE(list.job.buffers.at(0).pointers.size(), 3U);
            QCOMPARE(list.job.buffers.at(0).pointers.at(1).at, 24U);
            QCOMPARE(list.job.buffers.at(0).pointers.at(1).offset, 32U);
        }
    }

    void appliesTypesShapesAndEdits()
    {
        VERIFY_CONTAINS(filled("untyped", "iota(2)"), "need a type");
        Experiment experiment = withValue("untyped", "iota(6)");
        experiment.formats["x"] = {"uint8_t", "2, n"};
        experiment.edits["x"] = {{{1, ""}, "9"}, {{99, ""}, "1"}, {{0, "gone"}, "1"}};
        QCOMPARE(shown(bind(experiment)), "2x3: 0, 9, 2, 3, 4, 5");
        experiment.formats["x"].shape = "2, 2";
        VERIFY_CONTAINS(shown(bind(experiment)), "is 2×2, but the buffer has 6 elements");
        experiment.edits["x"][{2, ""}] = "-1";
        VERIFY_CONTAINS(shown(bind(experiment)), "x[2]: '-1' is out of range");
    }

    void bindsVariables()
    {
        Experiment experiment = withValue("floats", "[1]");
        experiment.symbols["weights"] = "[1, 2, n]";
        const Binding binding = bind(experiment);
        QCOMPARE(shown(binding, "weights"), "2x2: 1, 2, 3, 0");
        for (const JobBuffer &buffer : binding.job.buffers) {
            QCOMPARE(buffer.keepsInitialValue, buffer.input.name == "counter");
        }
        experiment.symbols["weights"] = "iota(5)";
        VERIFY_CONTAINS(shown(bind(experiment)), "holds 4 elements, not 5");
        experiment.symbols = {{"wieghts", "[1]"}};
        VERIFY_CONTAINS(shown(bind(experiment)), "variable 'wieghts'");
    }

    void fillsAgainOnlyWhatChanged()
    {
        Experiment experiment = withValue("floats", "iota(n)");
        const Buffer first = bind(experiment).job.buffers.at(0).input;
        experiment.launches[0].block = "64";
        QCOMPARE(bind(experiment).job.buffers.at(0).input.memory, first.memory);
        experiment.launches[0].arguments["n"] = "2";
        QCOMPARE(shown(bind(experiment)), "0, 1");

        const Folder folder;
        const std::string value = '@' + folder.write("a b.csv", "1\n");
        QCOMPARE(filled("floats", value), "1");
        folder.write("a b.csv", "2\n3\n");
        QCOMPARE(filled("floats", value), "2, 3");
    }

    void stopsInTheMiddleOfAFill()
    {
        std::stop_source stop;
        double reached = 0;
        const auto report = [&](const std::string &, double share) {
            reached = share;
            if (share > 0) {
                stop.request_stop();
            }
        };
        const Binding binding = bind(withValue("floats", "random(1e7)"), {stop.get_token(), report});
        QCOMPARE(binding.problems.at(0).error.code, ErrorCode::Stopped);
        QVERIFY(reached > 0 && reached < 0.5);
    }
};

WARPGLASS_SUITE(BindingTest)
#include "BindingTest.moc"
