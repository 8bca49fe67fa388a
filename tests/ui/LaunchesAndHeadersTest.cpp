#include "tests/ui/WindowRig.h"
#include "ui/document/DebugSession.h"
#include "ui/editor/DebugMarks.h"
#include "ui/editor/SourceEditor.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::ui;
using test::WindowRig;

/// The window's panels on a job with two launches, of which the second has its kernel in a header.
class LaunchesAndHeadersTest : public QObject
{
    Q_OBJECT

    /// Even if its tab is not the one on show.
    static SourceEditor &editorNamed(WindowRig &rig, const QString &name)
    {
        const QList<SourceEditor *> editors = rig.window().findChildren<SourceEditor *>();
        return *editors.at(std::ranges::find(editors, name, &QWidget::accessibleName) - editors.begin());
    }

    static QList<int> markedLines(WindowRig &rig, const QString &viewName, int marker)
    {
        const auto &view = editorNamed(rig, viewName);
        QList<int> lines;
        for (int line = 0; line < view.lines(); ++line) {
            if ((view.markersAtLine(line) >> marker & 1U) != 0) {
                lines.append(line + 1);
            }
        }
        return lines;
    }

    static QString countedLines(WindowRig &rig)
    {
        const QAbstractItemModel &model = *rig.find<QTableView>("Counters").model();
        QStringList lines;
        for (int row = 1; row < model.rowCount(); ++row) {
            lines.append(model.index(row, 0).data().toString());
        }
        return lines.join(' ');
    }

    static void awaitStop(WindowRig &rig)
    {
        QVERIFY(test::eventually([&] { return !rig.workspace().debugging().isBusy(); }));
        rig.settle();
        QCoreApplication::processEvents();
    }

    std::optional<test::Sandbox> m_sandbox;
    QString m_path;

private slots:
    void init()
    {
        m_sandbox.emplace();
        m_sandbox->write("gather.cuh", "#pragma once\n\n\n\n"
                                       "__global__ void gather(int *x, int *y) {\n"
                                       "    y[0] = x[threadIdx.x];\n"
                                       "}\n");
        m_sandbox->write("k.cu", "#include \"gather.cuh\"\n"
                                 "__global__ void fill(int *x) {\n"
                                 "    x[threadIdx.x] = threadIdx.x;\n"
                                 "}\n\n\n\n");
        m_path = m_sandbox->write("k.warp.toml", R"toml(version = 1
            source = "k.cu"
            buffers = {x = "zeros(32)", y = "zeros(1)"}
            launch = [{kernel = "fill", block = 32, repeat = 3}, {kernel = "gather", block = 4}])toml");
    }

    void picturesAndCountersFollowThePickedLaunch()
    {
        WindowRig rig(m_path);
        rig.trigger("Tune");
        rig.run();
        rig.turnTo("Launch and pictures", "Access");
        QCOMPARE(rig.find<QComboBox>("Access").currentText(), "Line 3: write to x");
        VERIFY_SAYS(rig.labels(), "Round 3");
        QCOMPARE(countedLines(rig), "2 3 4");

        rig.choose("Launch in the picture", "Launch 2: gather");
        VERIFY_SAYS(rig.find<QComboBox>("Access").currentText(), "Line 6 of gather.cuh: ");
        QCOMPARE(rig.find<QComboBox>("Launch that is counted").currentIndex(), 1);
        QCOMPARE(countedLines(rig), "gather.cuh:5 gather.cuh:6 gather.cuh:7");
        rig.find<QTableView>("Counters").selectRow(2);
        const auto heatAt = [&rig](const QString &viewName, unsigned long line) {
            return editorNamed(rig, viewName).SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, line - 1, 0L)
                   > 0;
        };
        QVERIFY(heatAt("Header", 6) && !heatAt("Header", 3));
        QVERIFY(!heatAt("Kernel source", 6) && !heatAt("Kernel source", 3));
        rig.click("All launches");
        QVERIFY(heatAt("Kernel source", 3));
        QCOMPARE(countedLines(rig), "2 3 4 gather.cuh:5 gather.cuh:6 gather.cuh:7");
    }

    void aFindingLeadsToItsLaunchAndItsHeader()
    {
        WindowRig rig(m_path);
        rig.run();
        VERIFY_SAYS(rig.verdict(), "a race at line 6 of gather.cuh");
        QCOMPARE(markedLines(rig, "Kernel source", SourceEditor::markOf(Severity::Error)), QList<int>());
        auto &problems = rig.find<QListView>("Problems");
        const QModelIndex race = problems.model()->index(0, 0);
        VERIFY_SAYS(race.data().toString(), "Line 6 of gather.cuh, launch 2: ");
        QTest::mouseClick(problems.viewport(), Qt::LeftButton, {}, problems.visualRect(race).center());
        rig.settle();
        QCOMPARE(rig.workspace().selection.launch(), 1U);
        const auto &header = rig.find<CodeView>("Header");
        int line = 0;
        int column = 0;
        header.getCursorPosition(&line, &column);
        VERIFY_SAYS(header.text(line), "y[0] = x[threadIdx.x];");
        QCOMPARE(editorNamed(rig, "Kernel source").caretPlace().line, 1);

        rig.trigger("Close Tab");
        QCOMPARE(rig.workspace().selection.location(), SourceLocation{1});
    }

    void theDebuggerGoesToTheChosenLaunchAndIntoItsHeader()
    {
        WindowRig rig(m_path);
        rig.press(Qt::Key_F7);
        awaitStop(rig);
        QCOMPARE(markedLines(rig, "Kernel source", DebugMarks::CurrentLine), QList{3});

        rig.choose("Launch that is debugged", "Launch 2: gather");
        awaitStop(rig);
        QCOMPARE(markedLines(rig, "Kernel source", DebugMarks::CurrentLine), QList<int>());
        QCOMPARE(markedLines(rig, "Header", DebugMarks::CurrentLine), QList{6});
        VERIFY_SAYS(rig.labels(), "line 6 of gather.cuh, in gather");

        rig.trigger("Toggle Breakpoint");
        rig.trigger("Start Again");
        awaitStop(rig);
        QCOMPARE(rig.workspace().selection.launch(), 0U);
        QCOMPARE(markedLines(rig, "Header", DebugMarks::Breakpoint), QList{6});
        QCOMPARE(markedLines(rig, "Kernel source", DebugMarks::Breakpoint), QList<int>());
        rig.press(Qt::Key_F7);
        awaitStop(rig);
        QCOMPARE(rig.workspace().selection.launch(), 1U);
        VERIFY_SAYS(rig.labels(), "at the breakpoint on line 6 of gather.cuh");
    }
};

WARPGLASS_SUITE(LaunchesAndHeadersTest)
#include "LaunchesAndHeadersTest.moc"
