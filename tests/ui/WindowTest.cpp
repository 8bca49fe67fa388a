#include "tests/ui/WindowRig.h"
#include "ui/editor/SourceEditor.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

#include <csignal>
#include <numbers>

using namespace warpglass;
using namespace warpglass::ui;
using test::eventually;
using test::WindowRig;

namespace {

constexpr const char *increment = R"(extern "C" __global__ void increment(float *values)
{
    values[threadIdx.x + blockDim.x * blockIdx.x] += 1;
}
)";

/// With `wait` set it seems endless, yet a GPU that nobody stops is free again after 15 seconds.
constexpr const char *spinner = R"(__global__ void spin(int *data, bool wait)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); if (wait) ++((volatile int *)data)[threadIdx.x];
    } while (wait && now - start < 15000000000ull);
    data[threadIdx.x] = 7;
}
)";

bool isSimulated()
{
    return test::deviceUnderTest().isSimulator();
}

/// The processes that this one has started, which are its workers.
QList<int> workerIds()
{
    QList<int> ids;
    for (const QFileInfo &process : QDir("/proc").entryInfoList({"[0-9]*"}, QDir::Dirs)) {
        QFile status(process.filePath() + "/status");
        const QByteArray parent = "\nPPid:\t" + QByteArray::number(QCoreApplication::applicationPid()) + '\n';
        if (status.open(QIODevice::ReadOnly) && status.readAll().contains(parent)) {
            ids.append(process.fileName().toInt());
        }
    }
    return ids;
}

void startSpinning(WindowRig &rig)
{
    rig.startWith(spinner);
    rig.type("data", "[1, 2]");
    rig.type("wait", "true");
    rig.click("Run");
    QVERIFY(eventually([&] { return rig.verdict().startsWith("Running on"); }));
    QTest::qWait(700);
}

void verifyNextRunWorks(WindowRig &rig)
{
    QCOMPARE(rig.experiment().source.text, spinner);
    QCOMPARE(rig.column("Input", "data"), "1 2");
    rig.type("wait", "false");
    rig.run();
    QCOMPARE(rig.column("Result", "data"), "7 7");
}

} // namespace

/// The main job, on the simulator or on a GPU.
class WindowTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        WindowRig rig;
        if (rig.workspace().builder.device()->id != test::deviceUnderTest()) {
            QSKIP("There is no such GPU.");
        }
    }

    void opensOnAnExampleThatRuns()
    {
        WindowRig rig;
        VERIFY_SAYS(rig.verdict(), "Ready");
        VERIFY_SAYS(rig.labels(), "4 blocks × 256 = 1,024 threads");
        rig.press(Qt::Key_F5);
        QVERIFY(eventually([&] { return rig.verdictTone() == Tone::Success; }));
        QVERIFY(rig.column("Result", "y").startsWith("1 3 5 7 "));
        QCOMPARE(rig.verdict().contains("simulator"), isSimulated());
        QCOMPARE(rig.find<QComboBox>("Device").currentText().contains("simulator"), isSimulated());
        QVERIFY(rig.window().minimumSizeHint().width() <= 1366
                && rig.window().minimumSizeHint().height() <= 700);
    }

    void runsEveryExample()
    {
        WindowRig rig;
        const QList<QAction *> examples = rig.find<QToolButton>("Open an example").menu()->actions();
        QVERIFY(examples.size() > 1);
        for (QAction *example : examples) {
            example->trigger();
            rig.settle();
            rig.run();
            const bool isMeantToFail = example->text().startsWith("Race") && isSimulated();
            QVERIFY2(rig.verdictTone() == (isMeantToFail ? Tone::Error : Tone::Success),
                     qPrintable(example->text() + ": " + rig.verdict()));
        }
    }

    void checksAnUncheckedRunInOneClick()
    {
        WindowRig rig(":/examples/race/race.warp.toml");
        const auto restore = qScopeGuard([&] { rig.action("Check Every Simulated Run").setChecked(true); });
        rig.action("Check Every Simulated Run").setChecked(!isSimulated());
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
        QCOMPARE(rig.verdict().contains("simulator"), isSimulated());
        rig.click("Check on the simulator");
        rig.finishRun();
        VERIFY_SAYS(rig.verdict(), "a race");
        QCOMPARE(rig.workspace().builder.device()->id, test::deviceUnderTest());
    }

    void incrementsAList()
    {
        WindowRig rig;
        rig.startWith(increment);
        rig.type("values", "[1.2, 2.8, 0.123]");
        rig.run();
        QCOMPARE(rig.column("Input", "values"), "1.2 2.8 0.123");
        QCOMPARE(rig.column("Result", "values"), "2.2 3.8 1.123");
        QCOMPARE(rig.markAt("Result", {2, 0}), CellMark::Changed);
    }

    void takesStructsApart()
    {
        WindowRig rig;
        rig.startWith(R"(struct Span { float x, y; };
            extern "C" __global__ void offset(const Span *spans, float *out)
            {
                out[threadIdx.x] = spans[threadIdx.x].y - spans[threadIdx.x].x;
            })");
        QStringList spans;
        for (int start = 0; start < 10; ++start) {
            spans.append(QString("{x=%1, y=%2}").arg(start).arg(start + std::numbers::pi, 0, 'f', 8));
        }
        rig.type("spans", '[' + spans.join(", ") + ']');
        rig.run();
        QCOMPARE(rig.column("Input", "spans.x"), "0 1 2 3 4 5 6 7 8 9");
        rig.clickCell("Input", {0, 0});
        VERIFY_SAYS(rig.labels(), "spans.x: 10 elements of float  ·  Input: min 0, max 9, mean 4.5");
        const QStringList offsets = rig.column("Result", "out").split(' ');
        QCOMPARE(offsets.size(), 10);
        for (const QString &offset : offsets) {
            QVERIFY2(std::abs(offset.toDouble() - std::numbers::pi) < 1e-6, qPrintable(offset));
        }
    }

    void goesFromAnErrorToAResult()
    {
        WindowRig rig;
        rig.startWith(increment);
        rig.type("values", "[1, 2, 3]");
        auto &editor = rig.find<SourceEditor>("Kernel source");
        editor.setFocus();
        editor.setCursorPosition(2, 4);
        QTest::keyClicks(&editor, "oops; ");
        rig.settle();

        auto &problems = rig.find<QListView>("Problems");
        const QAbstractItemModelTester tester(problems.model());
        const QModelIndex first = problems.model()->index(0, 0);
        VERIFY_SAYS(first.data().toString(), "Line 3: identifier \"oops\" is undefined");
        QCOMPARE(rig.verdictTone(), Tone::Error);
        const int mark = SourceEditor::markOf(Severity::Error);
        QCOMPARE(editor.markersAtLine(2), 1U << mark);
        QVERIFY(editor.SendScintilla(QsciScintilla::SCI_INDICATORVALUEAT, mark,
                                     long{editor.positionFromLineIndex(2, 5)}));
        QCOMPARE(rig.column("Input", "values"), "1 2 3");
        rig.run();
        VERIFY_SAYS(rig.verdict(), "oops");

        editor.setCursorPosition(0, 0);
        QTest::mouseClick(problems.viewport(), Qt::LeftButton, {},
                          problems.visualRect(problems.model()->index(0, 0)).center());
        QTest::keyClicks(rig.window().focusWidget(), "int ");
        rig.settle();
        VERIFY_CONTAINS(rig.experiment().source.text, "    int oops; values");
        QCOMPARE(editor.markersAtLine(2) & (1U << mark), 0U);
        rig.typeCell({1, 0}, "40");
        rig.run();
        QCOMPARE(rig.column("Result", "values"), "2 41 4");
    }

    void undoesSourceArgumentsAndCellsInOneHistory()
    {
        WindowRig rig;
        rig.startWith(increment);
        rig.type("values", "[1, 2]");
        rig.typeCell({0, 0}, "9");
        QCOMPARE(rig.markAt("Input", {0, 0}), CellMark::Edited);
        auto &editor = rig.find<SourceEditor>("Kernel source");
        editor.setFocus();
        QTest::keyClicks(&editor, "// ");

        rig.press(QKeySequence::Undo);
        QCOMPARE(editor.text(), increment);
        QCOMPARE(rig.column("Input", "values"), "9 2");
        rig.find<QLineEdit>("values").setFocus();
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.column("Input", "values"), "1 2");
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.find<QLineEdit>("values").text(), "");
        rig.press(Qt::CTRL | Qt::Key_Y);
        rig.press(Qt::CTRL | Qt::Key_Y);
        QCOMPARE(rig.column("Input", "values"), "9 2");
    }

    void stopsAnEndlessKernel()
    {
        WindowRig rig;
        startSpinning(rig);
        QVERIFY(!rig.action("Run").isEnabled());
        rig.click("Stop");
        QVERIFY(eventually([&] { return rig.verdictTone() == Tone::Warning; }));
        VERIFY_SAYS(rig.verdict().toLower(), "stopped");
        if (isSimulated()) {
            VERIFY_SAYS(rig.find<QListView>("Problems").model()->index(0, 0).data().toString(),
                        "stopped here");
        }
        verifyNextRunWorks(rig);
    }

    void survivesKilledWorkers()
    {
        WindowRig rig;
        startSpinning(rig);
        for (const int worker : workerIds()) {
            kill(worker, SIGKILL);
        }
        QVERIFY(eventually([&] { return rig.verdictTone() == Tone::Error; }));
        VERIFY_SAYS(rig.verdict(), "worker");
        verifyNextRunWorks(rig);
    }

    void takesItsWorkersAlongWhenItCloses()
    {
        {
            WindowRig rig;
            startSpinning(rig);
            QVERIFY(!workerIds().isEmpty());
        }
        QCOMPARE(workerIds(), QList<int>());
    }

    void explainsAFault()
    {
        WindowRig rig;
        rig.startWith("__global__ void far(int *data, long long at)\n{\n    data[at] = 5;\n}\n");
        rig.type("data", "[1, 2]");
        rig.type("at", "1000000000");
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Error);
        VERIFY_SAYS(rig.verdict(), isSimulated() ? "data[1000000000]" : "address");
        if (isSimulated()) {
            QVERIFY(rig.find<SourceEditor>("Kernel source").markersAtLine(2) != 0);
        }
        QCOMPARE(rig.column("Input", "data"), "1 2");
        rig.type("at", "1");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "1 5");
    }

    void explainsBadInputBeforeRunning_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("block") << "Block" << "2048" << "2,048 threads";
        QTest::newRow("shared") << "Shared" << "9000000" << "shared memory";
        QTest::newRow("range") << "a" << "1e99" << "float";
        QTest::newRow("word") << "a" << "many" << "many";
        QTest::newRow("memory") << "x" << "zeros(200000000000)" << "memory";
        QTest::newRow("file") << "x" << "@missing.npy" << "missing.npy";
    }

    void explainsBadInputBeforeRunning()
    {
        QFETCH(QString, field);
        QFETCH(QString, text);
        QFETCH(QString, cause);
        WindowRig rig;
        rig.type(field, text);
        QCOMPARE(rig.verdictTone(), Tone::Warning);
        VERIFY_SAYS(rig.verdict(), cause.toStdString());
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Error);
        rig.press(QKeySequence::Undo);
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
    }

    void showsWhatWasPrinted()
    {
        WindowRig rig;
        rig.startWith(
            R"(__global__ void hello() { if (threadIdx.x == 3) printf("<b>hello</b> %d\n", threadIdx.x); })");
        rig.run();
        QCOMPARE(rig.find<QPlainTextEdit>("Printed output").toPlainText(), "<b>hello</b> 3\n");
    }

    void enlargesAllText()
    {
        WindowRig rig;
        const int codeHeight = rig.find<SourceEditor>("Kernel source").textHeight(0);
        const int cellHeight = rig.find<DataGrid>("Input").cellRect({}).height();
        const auto restore = qScopeGuard([&] { rig.trigger("Normal Text"); });
        for (int step = 0; step < 3; ++step) {
            rig.press(Qt::CTRL | Qt::Key_Plus);
        }
        QVERIFY(rig.find<SourceEditor>("Kernel source").textHeight(0) > codeHeight);
        QVERIFY(rig.find<DataGrid>("Input").cellRect({}).height() > cellHeight);
    }

    void searchesDeviceProperties()
    {
        WindowRig rig;
        rig.trigger("Devices");
        rig.turnTo("Device pages", "Properties");
        QAbstractItemModel &model = *rig.find<QTreeView>("Device properties").model();
        const QAbstractItemModelTester tester(&model);
        QCOMPARE(model.columnCount(), 1 + std::ssize(rig.workspace().backend.machine()->devices));
        QVERIFY(model.rowCount() > 1);
        rig.type("Search properties", "WARP SIZE");
        rig.click("Refresh");
        QCOMPARE(model.rowCount(), 1);
        QCOMPARE(model.index(0, 1, model.index(0, 0)).data().toString(), "32 threads");
    }

    void saysWhatToInstallWithoutNvrtc()
    {
        const QByteArray toolkit = qgetenv("WARPGLASS_CUDA");
        const auto restore = qScopeGuard([&] { qputenv("WARPGLASS_CUDA", toolkit); });
        qputenv("WARPGLASS_CUDA", m_sandbox.path("no-toolkit").toUtf8());
        WindowRig rig;
        VERIFY_SAYS(rig.verdict(), "NVRTC");
        VERIFY_SAYS(rig.verdict().toLower(), "install");
        QVERIFY(rig.find<QComboBox>("Device").count() > 0);
        rig.run();
        VERIFY_SAYS(rig.verdict(), "NVRTC");
    }

private:
    test::Sandbox m_sandbox;
};

WARPGLASS_SUITE(WindowTest)
#include "WindowTest.moc"
