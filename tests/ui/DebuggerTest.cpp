#include "tests/support/Processes.h"
#include "tests/ui/WindowRig.h"
#include "ui/debugger/TileStrip.h"
#include "ui/debugger/VariablesTable.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"
#include "ui/editor/DebugMarks.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/PlotView.h"

#include <QAbstractItemModelTester>

#include <QAction>
#include <QInputDialog>
#include <QSlider>
#include <QSpinBox>
#include <csignal>

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

namespace {

constexpr auto mirrorSource = R"(struct Pair { int left, right; };
__global__ void mirror(const float *in, float *out) {
    int i = threadIdx.y * 4 + threadIdx.x;
    Pair pair{i, 15 - i};
    if (i == 6) {
        pair.right = 3;
    }
    out[i] = in[pair.right];
}
)";

constexpr auto mirrorExperiment = R"toml(version = 1
source = "mirror.cu"
[[launch]]
block = "4, 4"
args.in = "iota(4, 4)"
args.out = "zeros(4, 4)"
[expect.out]
values = "fill(4, 4, 15 - i)"
)toml";

void waitForDebugger(WindowRig &rig)
{
    QVERIFY(eventually([&] {
        return !rig.workspace().debugging().isBusy() && !rig.workspace().cellExplanation().isBusy();
    }));
    rig.settle();
    QCoreApplication::processEvents();
}

void pressAndWait(WindowRig &rig, const QKeySequence &keys)
{
    rig.press(keys);
    waitForDebugger(rig);
}

SourceEditor &editorOf(WindowRig &rig)
{
    return rig.find<SourceEditor>("Kernel source");
}

QList<int> linesWith(WindowRig &rig, DebugMarks::Marker marker)
{
    QList<int> lines;
    for (int line = 0; line < editorOf(rig).lines(); ++line) {
        if ((editorOf(rig).markersAtLine(line) & (1U << marker)) != 0) {
            lines.append(line + 1);
        }
    }
    return lines;
}

/// Invalid if the table has no such row.
QModelIndex variable(WindowRig &rig, const QString &name, int lane)
{
    const QAbstractItemModel &model = *rig.find<VariablesTable>("Variables").model();
    for (int row = 0; row < model.rowCount(); ++row) {
        if (model.headerData(row, Qt::Vertical).toString().endsWith(' ' + name)) {
            return model.index(row, lane);
        }
    }
    return {};
}

QString statusOf(WindowRig &rig)
{
    return rig.window().findChild<Banner *>("debuggerStatus")->message();
}

} // namespace

class DebuggerTest : public QObject
{
    Q_OBJECT

    QString writeMirror()
    {
        m_sandbox->write("mirror.cu", mirrorSource);
        return m_sandbox->write("mirror.warp.toml", mirrorExperiment);
    }

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void aWrongCellLeadsToItsLineAndBackToTheCause()
    {
        WindowRig rig(writeMirror());
        rig.run();
        rig.clickCell("Result", {0, 0});
        waitForDebugger(rig);
        QCOMPARE(rig.markAt("Result", {1, 2}), CellMark::Wrong);
        rig.clickCell("Result", {1, 2});
        waitForDebugger(rig);
        VERIFY_SAYS(rig.window().findChild<Banner *>("explanation")->message(),
                    "out[1][2] was written by thread (2, 1) of block 0, at line 8. It had read in[0][3].");
        QCOMPARE(linesWith(rig, DebugMarks::CurrentLine), QList{8});
        rig.click("Show in[…]");
        QCOMPARE(rig.workspace().selection.cell()->buffer, "in");
        QCOMPARE(rig.markAt("Input", {0, 3}), CellMark::Read);
        QCOMPARE(rig.markAt("Input", {0, 2}), CellMark::None);
        QCOMPARE(rig.find<PlotView>("Plot").highlightedElements(), std::set<std::uint64_t>{3});

        rig.click("Debug this");
        waitForDebugger(rig);
        auto &table = rig.find<VariablesTable>("Variables");
        const QAbstractItemModelTester tester(table.model());
        VERIFY_SAYS(statusOf(rig), "Thread (2, 1) of block 0 is about to write out[1][2].");
        QCOMPARE(linesWith(rig, DebugMarks::Arrow), QList{8});
        QCOMPARE(editorOf(rig).caretPlace().line, 8);
        QCOMPARE(variable(rig, "pair", 6).data(), "{6, 3}");
        table.setFocus();
        table.setCurrentIndex(variable(rig, "pair", 6));
        pressAndWait(rig, Qt::Key_Return);
        QCOMPARE(variable(rig, "right", 5).data(), "10");

        pressAndWait(rig, Qt::SHIFT | Qt::Key_F10);
        pressAndWait(rig, Qt::SHIFT | Qt::Key_F10);
        QCOMPARE(linesWith(rig, DebugMarks::Arrow), QList{6});
        QCOMPARE(linesWith(rig, DebugMarks::WaitingArrow), QList{8});
        QCOMPARE(rig.find<TileStrip>("Lanes").summary(), "1 runs line 6, 15 wait at line 8");
        QCOMPARE(variable(rig, "right", 6).data(), "9");
        QVERIFY(variable(rig, "right", 6).data(VariablesModel::changedRole).toBool());
        QVERIFY(!variable(rig, "right", 5).data(VariablesModel::changedRole).toBool());
        VERIFY_SAYS(DebugMarks::valueText(rig.workspace(), "i"), "int i in lane 6: 6");

        rig.click("End");
        waitForDebugger(rig);
        QVERIFY(rig.action("Basic").isChecked());
        QCOMPARE(rig.markAt("Input", {0, 3}), CellMark::Read);
    }

    void breakpointsAreSetInTheMarginAndMoveWithTheirLines()
    {
        WindowRig rig(writeMirror());
        SourceEditor &editor = editorOf(rig);
        QTest::mouseClick(editor.viewport(), Qt::LeftButton, {},
                          {editor.marginWidth(0) + 4, editor.textHeight(0) * 7 + 4});
        editor.setFocus();
        editor.setCursorPosition(0, 0);
        pressAndWait(rig, Qt::Key_Return);
        QCOMPARE(linesWith(rig, DebugMarks::Breakpoint), QList{9});
        rig.workspace().selection.pickLine({9});
        rig.trigger("Breakpoint Condition…");
        auto *dialog = rig.window().findChild<QInputDialog *>();
        dialog->setTextValue("threadIdx.y == 2");
        dialog->accept();
        rig.trigger("Start Debugging");
        waitForDebugger(rig);
        QCOMPARE(linesWith(rig, DebugMarks::ConditionalBreakpoint), QList{9});
        VERIFY_SAYS(statusOf(rig), "Thread (0, 2) of block 0 is at the breakpoint on line 9.");

        rig.workspace().debugging().breakpoints().setCondition({9}, "y = 2");
        rig.trigger("Continue");
        waitForDebugger(rig);
        VERIFY_SAYS(statusOf(rig), "cannot be read");
    }

    void memoryIsLiveAndCanBeWatchedAndScrubbed()
    {
        WindowRig rig(writeMirror());
        pressAndWait(rig, Qt::Key_F7);
        rig.choose("Memory to show", "out");
        rig.clickCell("Memory", {0, 1});
        rig.click("Watch");
        pressAndWait(rig, Qt::Key_F7);
        VERIFY_SAYS(statusOf(rig), "Thread 1 of block 0 is about to write out[0][1].");
        QCOMPARE(rig.column("Memory", "0"), "0 0 0 0");
        pressAndWait(rig, Qt::Key_F12);
        QCOMPARE(rig.column("Memory", "0"), "15 11 7 3");
        QCOMPARE(rig.markAt("Memory", {0, 0}), CellMark::Changed);
        rig.find<QSlider>("Timeline").setFocus();
        pressAndWait(rig, Qt::Key_Home);
        QCOMPARE(rig.column("Memory", "0"), "0 0 0 0");
        pressAndWait(rig, Qt::Key_End);
        VERIFY_SAYS(statusOf(rig), "All threads have finished.");
        QCOMPARE(rig.column("Memory", "0"), "15 11 7 3");
    }

    void aFindingOpensAtItsMomentAndAnotherBlockCanBePicked()
    {
        m_sandbox->write(
            "over.cu",
            "__global__ void over(int *x) {\n int i = blockIdx.x * 64 + threadIdx.x;\n x[i] = i;\n}");
        WindowRig rig(m_sandbox->write(
            "over.warp.toml",
            "version = 1\nsource = \"over.cu\"\n[[launch]]\ngrid = 3\nblock = 64\nargs.x = \"zeros(170)\""));
        rig.run();
        rig.click("Debug the finding");
        waitForDebugger(rig);
        VERIFY_SAYS(statusOf(rig), "Thread 42 of block 2 wrote x[170]");
        QCOMPARE(variable(rig, "i", 10).data(), "170");
        rig.find<QSpinBox>("Block x").setValue(1);
        waitForDebugger(rig);
        auto &warps = rig.find<TileStrip>("Warps");
        QTest::mouseClick(&warps, Qt::LeftButton, {}, warps.tileRect(0).center());
        waitForDebugger(rig);
        QCOMPARE(variable(rig, "i", 0).data(), "n/a");
        rig.click("Over");
        waitForDebugger(rig);
        QCOMPARE(variable(rig, "i", 0).data(), "64");
    }

    void otherRoundingThanTheRunsIsSaid()
    {
        m_sandbox->write("fma.cu", "__global__ void fused(float a, float *x) {\n x[0] = a * a - x[0];\n}");
        WindowRig rig(m_sandbox->write(
            "fma.warp.toml",
            "version = 1\nsource = \"fma.cu\"\n[[launch]]\nblock = 1\nargs.a = 1.1\nargs.x = \"[1.21]\""));
        rig.run();
        rig.clickCell("Result", {0, 0});
        waitForDebugger(rig);
        rig.click("Debug this");
        waitForDebugger(rig);
        VERIFY_SAYS(statusOf(rig), "rounds differently");
        pressAndWait(rig, Qt::Key_F7);
        VERIFY_SAYS(statusOf(rig), "The last run left other values in x.");
    }

    void anEditAnArgumentOrADeadWorkerEndsDebugging()
    {
        WindowRig rig(writeMirror());
        const DebugSession &debugging = rig.workspace().debugging();
        const auto hasEnded = [&] {
            QCoreApplication::processEvents();
            return !debugging.isActive() && linesWith(rig, DebugMarks::Arrow).isEmpty()
                   && !rig.action("Step Over").isEnabled();
        };
        pressAndWait(rig, Qt::Key_F7);
        QVERIFY(!hasEnded());
        editorOf(rig).setFocus();
        rig.press(Qt::Key_Space);
        QVERIFY(hasEnded());
        VERIFY_SAYS(rig.labels(), "Debugging has ended. The source has changed.");

        pressAndWait(rig, Qt::Key_F7);
        rig.turnTo("Launch and pictures", "Launch");
        rig.type("in", "zeros(4, 4)");
        QVERIFY(hasEnded());

        pressAndWait(rig, Qt::Key_F7);
        for (const qint64 worker : workersOf(QCoreApplication::applicationPid())) {
            kill(static_cast<pid_t>(worker), SIGKILL);
        }
        QVERIFY(eventually(hasEnded));
        VERIFY_SAYS(rig.notice(), "worker has ended");
        pressAndWait(rig, Qt::Key_F7);
        QCOMPARE(linesWith(rig, DebugMarks::Arrow), QList{3});
    }

    void aSourceThatDoesNotCompileIsNotDebugged()
    {
        WindowRig rig;
        rig.startWith("__global__ void broken() { oops; }");
        rig.trigger("Start Debugging");
        waitForDebugger(rig);
        QVERIFY(!rig.workspace().debugging().isActive());
        VERIFY_SAYS(rig.notice(), "oops");
    }
};

WARPGLASS_SUITE(DebuggerTest)
#include "DebuggerTest.moc"
