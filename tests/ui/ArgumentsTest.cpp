#include "tests/ui/WindowRig.h"
#include "ui/editor/SourceEditor.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::ui;
using test::WindowRig;

namespace {

constexpr const char *twoKernels = R"(__global__ void scale(float *data, float factor, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= factor;
}
__global__ void add(float *data, float amount, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += amount;
}
)";

QString defaultOf(WindowRig &rig, const QString &field)
{
    const auto &edit = rig.find<QLineEdit>(field);
    return edit.text().isEmpty() ? edit.placeholderText() : "entered: " + edit.text();
}

} // namespace

/// The launch panel.
class ArgumentsTest : public QObject
{
    Q_OBJECT

private slots:
    void defaultsFollowTheThreadsAndAreNotStored()
    {
        WindowRig rig;
        rig.startWith(twoKernels);
        rig.type("Block", "8");
        rig.type("Grid", "3");
        QCOMPARE(defaultOf(rig, "n"), "24");
        QCOMPARE(rig.find<DataGrid>("Input").table().rowCount(), 24);
        QVERIFY(rig.experiment().launches[0].arguments.empty());

        rig.find<QLineEdit>("n").setFocus();
        rig.press(Qt::Key_Right);
        QCOMPARE(defaultOf(rig, "n"), "entered: 24");
    }

    void coversElements()
    {
        WindowRig rig;
        rig.startWith(twoKernels);
        rig.type("Block", "32");
        rig.type("n", "50");
        rig.type("Cover", "n + n");
        VERIFY_SAYS(rig.labels(), "4 blocks × 32 = 128 threads");
        rig.type("Block", "64");
        VERIFY_SAYS(rig.labels(), "2 blocks × 64 = 128 threads");
        rig.type("Grid", "5");
        QCOMPARE(rig.find<QLineEdit>("Cover").text(), "");
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.find<QLineEdit>("Cover").text(), "n + n");
    }

    void keepsWhatWasEnteredThroughEditsAndOtherKernels()
    {
        WindowRig rig;
        rig.startWith(twoKernels);
        rig.type("data", "[1, 2]");
        rig.type("factor", "10");
        rig.choose("Kernel", "add");
        rig.type("amount", "5");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "6 7");

        rig.choose("Kernel", "scale");
        auto &editor = rig.find<SourceEditor>("Kernel source");
        editor.setText("__global__ void renamed(");
        rig.settle();
        QCOMPARE(defaultOf(rig, "factor"), "entered: 10");
        editor.setText("__global__ void renamed(int factor, double *data) { data[threadIdx.x] -= factor; }");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "-9 -8");
    }

    void offersFills()
    {
        WindowRig rig;
        rig.startWith(twoKernels);
        rig.type("n", "12");
        rig.pickFill("data", "A Formula of the Index");
        QCOMPARE(rig.column("Input", "data"), "0 1 2 3 4 5 6 7 8 9 0 1");
        rig.pickFill("data", "Random");
        rig.pickFill("data", "A Constant");
        rig.type("n", "3");
        QCOMPARE(rig.column("Input", "data"), "1 1 1");
        rig.pickFill("data", "Use the Default");
        QCOMPARE(defaultOf(rig, "data"), "iota(n)");
    }

    void takesAWholeProgramWithItsLaunch()
    {
        WindowRig rig;
        rig.drop(m_sandbox.write("course.cu", QByteArray("#include <iostream>\n") + twoKernels + R"(
            int main() { float *p; cudaMalloc(&p, 24); add<<<2, 3>>>(p, 0.5f, 6); std::cout << "done"; })"));
        rig.turnTo("What runs", "One kernel");
        QCOMPARE(rig.find<QComboBox>("Kernel").currentText(), "add");
        QCOMPARE(defaultOf(rig, "Grid"), "2");
        QCOMPARE(defaultOf(rig, "Block"), "3");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "0.5 1.5 2.5 3.5 4.5 5.5");
    }

    void instantiatesATemplate()
    {
        WindowRig rig;
        rig.startWith("template <class T, int Step> __global__ void count(T *out) { out[threadIdx.x] = Step "
                      "* threadIdx.x; }");
        VERIFY_SAYS(rig.labels(), "int Step");
        rig.type("Template arguments", "short, 3");
        rig.type("Block", "3");
        rig.run();
        QCOMPARE(rig.find<QComboBox>("Kernel").currentText(), "count<short, 3>");
        QCOMPARE(rig.column("Result", "out"), "0 3 6");
    }

    void takesTemplateArgumentsFromTheHost()
    {
        WindowRig rig;
        rig.startWith(R"(template <int Value> __global__ void set(int *out) { *out = Value; }
            int main() { int *p = nullptr; set<4><<<1, 1>>>(p); })");
        rig.turnTo("What runs", "One kernel");
        QCOMPARE(defaultOf(rig, "Template arguments"), "4");
        rig.type("out", "zeros(1)");
        rig.type("Template arguments", "42");
        rig.run();
        QCOMPARE(rig.column("Result", "out"), "42");
        rig.type("Template arguments", "");
        rig.run();
        QCOMPARE(rig.column("Result", "out"), "4");
    }

    void editsAndReadsVariables()
    {
        WindowRig rig;
        rig.startWith(R"(__constant__ int weights[3] = {1, 2, 3};
            __device__ int total;
            __global__ void sum() { if (threadIdx.x < 3) atomicAdd(&total, weights[threadIdx.x]); })");
        rig.run();
        QCOMPARE(rig.column("Result", "total"), "6");
        rig.type("weights", "[10, 20, 30]");
        rig.type("total", "1");
        rig.run();
        QCOMPARE(rig.column("Result", "total"), "61");
    }

    void typesAVoidPointer()
    {
        WindowRig rig;
        rig.startWith("__global__ void poke(void *raw) { ((unsigned char *)raw)[1] = 1; }");
        rig.type("raw", "zeros(2)");
        rig.pickFill("raw", "short");
        rig.run();
        QCOMPARE(rig.column("Result", "raw"), "256 0");
    }

    void namesAnUnsupportedParameter()
    {
        WindowRig rig;
        rig.startWith("__global__ void wide(__int128 huge, int *out) { *out = int(huge); }");
        QCOMPARE(rig.verdictTone(), Tone::Warning);
        VERIFY_SAYS(rig.verdict(), "huge");
    }

    void chainsAndRepeatsLaunches()
    {
        WindowRig rig;
        rig.startWith(twoKernels);
        rig.type("data", "[1, 2]");
        rig.type("factor", "2");
        rig.click("Add a launch after this one");
        rig.choose("Kernel", "add");
        rig.type("amount", "1");
        rig.type("n", "2");
        rig.type("Rounds", "3");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "5 7");
        rig.choose("Launches in a round", "Launches 1 to 2");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "15 23");

        rig.turnTo("Launches", "1");
        rig.click("Remove this launch");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "4 5");
    }

    void swapsBuffersBetweenRounds()
    {
        WindowRig rig;
        rig.startWith(
            "__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }");
        rig.type("in", "[1, 3]");
        rig.type("Rounds", "4");
        rig.type("Swap", "in, out");
        rig.run();
        QCOMPARE(rig.column("Result", "in"), "16 48");
    }

    void blamesAWrongScalarOnce()
    {
        WindowRig rig;
        rig.type("n", "plenty");
        QCOMPARE(rig.labels().count("'plenty'"), 2); // Under its field, and in the verdict.
    }

    void tabsThroughTheArgumentsInOrder()
    {
        WindowRig rig;
        rig.find<QLineEdit>("Shared").setFocus();
        QStringList visited;
        for (int step = 0; step < 7; ++step) {
            rig.press(Qt::Key_Tab);
            visited.append(rig.window().focusWidget()->accessibleName().remove("Choose a value "));
        }
        QCOMPARE(visited.join(", "), "n, a, x, for x, y, for y, Rounds");
    }

private:
    test::Sandbox m_sandbox;
};

WARPGLASS_SUITE(ArgumentsTest)
#include "ArgumentsTest.moc"
