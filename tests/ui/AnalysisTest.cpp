#include "tests/ui/WindowRig.h"
#include "ui/editor/HeatMargin.h"
#include "ui/editor/SourceEditor.h"
#include "ui/pictures/AccessPage.h"
#include "ui/pictures/BufferPage.h"
#include "ui/pictures/LaunchPage.h"
#include "ui/widgets/Controls.h"

#include "ui/pictures/MatrixPage.h"
#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::ui;
using test::WindowRig;

namespace {

constexpr const char *raceExample = ":/examples/race/race.warp.toml";
constexpr const char *transposeExample = ":/examples/transpose/transpose.warp.toml";

void clickAt(WindowRig &rig, QWidget &widget, const QRectF &place)
{
    widget.setFocus();
    QTest::mouseClick(&widget, Qt::LeftButton, {}, place.center().toPoint());
    rig.settle();
}

/// Clicks the first message that says `part`, and returns all of it.
QString pickMessage(WindowRig &rig, const QString &listName, const QString &part)
{
    auto &list = rig.find<QListView>(listName);
    const QModelIndex index =
        list.model()->match(list.model()->index(0, 0), Qt::DisplayRole, part, 1, Qt::MatchContains).value(0);
    list.scrollTo(index);
    clickAt(rig, *list.viewport(), list.visualRect(index));
    return index.data().toString();
}

/// The names of the fields and buttons that a layout has put over one another.
QStringList overlappingControls(const QWidget &window)
{
    QList<QWidget *> controls = window.findChildren<QWidget *>();
    controls.removeIf([](const QWidget *widget) {
        const bool isControl = widget->inherits("QLineEdit") || widget->inherits("QAbstractButton");
        return !isControl || !widget->isVisible() || widget->parentWidget()->layout() == nullptr;
    });
    QStringList names;
    for (const QWidget *control : controls) {
        const bool overlaps = std::ranges::any_of(controls, [control](const QWidget *other) {
            return other != control && other->parent() == control->parent()
                   && other->geometry().intersects(control->geometry());
        });
        if (overlaps) {
            names.append(control->accessibleName());
        }
    }
    return names;
}

QString marginText(const SourceEditor &editor, int line)
{
    std::array<char, 32> text{};
    editor.SendScintilla(QsciScintilla::SCI_MARGINGETTEXT, static_cast<unsigned long>(line - 1), text.data());
    return text.data();
}

bool isMarked(const SourceEditor &editor, int line, int mark)
{
    return (editor.markersAtLine(line - 1) >> mark & 1) != 0;
}

int columnTitled(const QAbstractItemModel &model, const QString &title)
{
    int column = model.columnCount() - 1;
    while (column >= 0 && model.headerData(column, Qt::Horizontal).toString().simplified() != title) {
        --column;
    }
    return column;
}

} // namespace

/// Checks, counters and pictures in the real window, from real runs on the simulator.
class AnalysisTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { m_sandbox.emplace(); }

    void setsCodeInAMessageAsCodeAndLeavesTheRestAsText()
    {
        QTextDocument document;
        document.setHtml(richMessage("Is  `i < n` missing in <b>a&amp;</b>, or a `?"));
        QCOMPARE(document.toPlainText(), "Is  i < n missing in <b>a&amp;</b>, or a `?");
        QVERIFY(document.find("i < n").charFormat().font().families().contains(codeFont().family()));
        QVERIFY(!document.find("missing").charFormat().font().families().contains(codeFont().family()));
    }

    void leadsFromARaceToItsCure()
    {
        WindowRig rig(raceExample);
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Error);
        VERIFY_SAYS(rig.verdict(), "a race at lines 10 and 12");
        VERIFY_SAYS(pickMessage(rig, "Problems", "Lines 10 and 12: "), "part[");
        auto &editor = rig.find<SourceEditor>("Kernel source");
        for (const int line : {10, 12}) {
            QVERIFY(isMarked(editor, line, SourceEditor::markOf(Severity::Error)));
            QVERIFY(isMarked(editor, line, SourceEditor::pairMark));
        }
        const Finding race = rig.workspace().runs.record()->outcome->findings.front();
        QCOMPARE(rig.workspace().selection.gridThread(), race.thread.value());

        editor.setCursorPosition(10, 0);
        rig.trigger("Toggle Comment");
        QVERIFY(!isMarked(editor, 10, SourceEditor::pairMark));
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
        VERIFY_SAYS(rig.verdict(), "The checks found nothing.");
        QVERIFY(rig.column("Result", "data").startsWith("127 126 125 "));
    }

    void takesBackAFindingsMarkOnceTheLaunchHasChanged()
    {
        WindowRig rig(raceExample);
        rig.run();
        const auto &editor = rig.find<SourceEditor>("Kernel source");
        QVERIFY(isMarked(editor, 10, SourceEditor::markOf(Severity::Error)));
        rig.type("Block", "1");
        QVERIFY(!isMarked(editor, 10, SourceEditor::markOf(Severity::Error)));
    }

    void remembersThatChecksAreOff()
    {
        {
            WindowRig rig;
            QVERIFY(rig.find<QCheckBox>("Check").isChecked());
            rig.click("Check");
        }
        WindowRig rig(raceExample);
        QVERIFY(!rig.action("Check Every Simulated Run").isChecked());
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
        QVERIFY(!rig.verdict().contains("checks"));
        rig.press(Qt::Key_F6);
        rig.finishRun();
        VERIFY_SAYS(rig.verdict(), "a race");
        QVERIFY(!rig.find<QCheckBox>("Check").isChecked());
    }

    void checksOnTheSimulatorWhileAGpuIsChosen()
    {
        const QByteArray libraries = qgetenv("LD_LIBRARY_PATH");
        const auto restore = qScopeGuard([&] { qputenv("LD_LIBRARY_PATH", libraries); });
        qputenv("LD_LIBRARY_PATH", WARPGLASS_FAKE_DRIVER_FOLDER ":" + libraries);
        WindowRig rig(raceExample);
        auto &devices = rig.find<QComboBox>("Device");
        const QString gpu = devices.itemText(devices.findText("A100", Qt::MatchContains));
        rig.choose("Device", gpu);
        rig.trigger("Learn");
        QVERIFY(!rig.find<QCheckBox>("Check").isEnabled());
        VERIFY_SAYS(rig.labels(), "Pictures are drawn from a run on the simulator.");

        rig.press(Qt::Key_F6);
        rig.finishRun();
        VERIFY_SAYS(rig.verdict(), "a race");
        VERIFY_SAYS(rig.find<LaunchPicture>("Picture of the launch").accessibleDescription(),
                    "reverse: 4 blocks");
        QCOMPARE(devices.currentText(), gpu);
    }

    void picksTheCellOfANote()
    {
        WindowRig rig;
        rig.startWith("__global__ void ones(int *out)\n{\n    out[threadIdx.x] = 1;\n}\n");
        rig.type("out", "zeros(40)");
        rig.type("Block", "32");
        rig.type("Grid", "1");
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
        VERIFY_SAYS(rig.verdict(), "1 note");
        VERIFY_SAYS(pickMessage(rig, "Problems", "out"), "40");
        QCOMPARE(rig.workspace().selection.cell(), (BufferCell{"out", {32}}));
    }

    void wrapsWholeMessagesAndShowsTheFaultingThread()
    {
        WindowRig rig;
        rig.startWith(
            "__global__ void ones(int *data)\n{\n    data[blockIdx.x * 32 + threadIdx.x] = 1;\n}\n");
        rig.type("data", "zeros(100)");
        rig.type("Block", "32");
        rig.type("Grid", "4");
        rig.trigger("Debug");
        rig.run();
        const QString message = pickMessage(rig, "Problems", "data[100]");
        auto &problems = rig.find<QListView>("Problems");
        const QRect row = problems.visualRect(problems.currentIndex());
        const int lines = row.height() / problems.fontMetrics().height();
        QVERIFY(lines > 1 && lines * row.width() > problems.fontMetrics().horizontalAdvance(message));
        QVERIFY(problems.viewport()->rect().contains(row));
        VERIFY_SAYS(rig.find<LaunchPicture>("Picture of the launch").accessibleDescription(),
                    "Thread 4 of block 3 is lane 4 of warp 0. A fault ended it.");
    }

    void drawsTheLaunchOfARunThatHadNoTrace()
    {
        WindowRig rig;
        rig.run();
        rig.trigger("Learn");
        rig.finishRun();
        auto &launch = rig.find<LaunchPicture>("Picture of the launch");
        VERIFY_SAYS(launch.accessibleDescription(), "saxpy: 4 blocks of 256 threads");
        VERIFY_SAYS(launch.accessibleDescription(), "24 idle, 8 diverged, 0 faulted");
        QCOMPARE(launch.drawing().openBlock(), 3U);
        clickAt(rig, launch, launch.drawing().threadRect(231));
        rig.press(Qt::Key_Right);
        VERIFY_SAYS(launch.accessibleDescription(),
                    "Thread 232 of block 3 is lane 8 of warp 7. It touched neither");
        clickAt(rig, launch, launch.drawing().blockRect(1));
        QCOMPARE(rig.workspace().selection.gridThread(), (ThreadCoordinates{{1}, {232}}));

        rig.press(Qt::CTRL | Qt::Key_5);
        VERIFY_SAYS(rig.find<AccessPicture>("Picture of a warp's access").accessibleDescription(),
                    "[488], in sector 61.");
    }

    void drawsSwizzlesAndFragments()
    {
        WindowRig rig(QString::fromStdString(test::sourcePath("resources/examples/wgmma/wgmma.warp.toml")));
        rig.trigger("Learn");
        rig.run();
        rig.turnTo("Launch and pictures", "Matrix");
        auto &matrix = rig.find<MatrixPicture>("Picture of a matrix");
        clickAt(rig, matrix, matrix.drawing().cellRect(8 + 3));
        VERIFY_SAYS(matrix.accessibleDescription(),
                    "Chunk 3 of row 1 lies at byte 160 of shared memory, in banks 8 to 11");

        rig.choose("Pictured matrix", "D of wgmma m64n16k16, a warp's first 8 columns, at line 49");
        clickAt(rig, matrix, matrix.drawing().cellRect(9 * 8 + 5));
        VERIFY_SAYS(matrix.accessibleDescription(), "Row 9, column 5 is element 3 of lane 6");
    }

    void drawsChildGrids()
    {
        WindowRig rig(
            QString::fromStdString(test::sourcePath("resources/examples/children/children.warp.toml")));
        rig.trigger("Learn");
        rig.run();
        rig.turnTo("Launch and pictures", "Buffer");
        rig.choose("Grid in the picture", "Child grid 12 of 13: fillRow");
        auto &buffer = rig.find<BufferPicture>("Picture of a buffer");
        clickAt(rig, buffer, buffer.drawing().elementRect(488));
        QCOMPARE(rig.workspace().selection.cell(), (BufferCell{"table", {488}}));
        QCOMPARE(rig.workspace().selection.gridThread(), (ThreadCoordinates{{2}, {6}}));

        rig.turnTo("Launch and pictures", "Launch");
        rig.type("Block", "3");
        rig.run();
        rig.turnTo("Launch and pictures", "Threads");
        QCOMPARE(rig.find<QComboBox>("Grid in the picture").currentText(), "Parent: parent");
    }

    void linksABuffersElementsToTheirThreads()
    {
        WindowRig rig;
        rig.trigger("Learn");
        rig.run();
        rig.turnTo("Launch and pictures", "Buffer");
        auto &buffer = rig.find<BufferPicture>("Picture of a buffer");
        VERIFY_SAYS(buffer.accessibleDescription(), "y, by the block that last wrote it");
        clickAt(rig, buffer, buffer.drawing().elementRect(600));
        QCOMPARE(rig.workspace().selection.cell(), (BufferCell{"y", {600}}));
        QCOMPARE(rig.workspace().selection.gridThread(), (ThreadCoordinates{{2}, {88}}));

        rig.clickCell("Input", {600, 0});
        VERIFY_SAYS(buffer.accessibleDescription(), "x[600] was read once, by thread 88 of block 2");
        rig.click("Save the picture as a PNG image");
        rig.answerFileDialog(m_sandbox->path("x.png"));
        const QImage saved(m_sandbox->path("x.png"));
        QCOMPARE(saved.size(), 2 * buffer.size());
        const auto colorOf = [&](std::size_t element) {
            return saved.pixel((2 * buffer.drawing().elementRect(element).center()).toPoint());
        };
        QCOMPARE(colorOf(300), colorOf(511));
        QVERIFY(colorOf(511) != colorOf(512));
    }

    void countsLineByLine()
    {
        WindowRig rig(transposeExample);
        rig.trigger("Tune");
        rig.run();
        VERIFY_SAYS(rig.labels(), "count PTX on the simulator");
        auto &table = rig.find<QTableView>("Counters");
        QHeaderView &header = *table.horizontalHeader();
        const int stores = columnTitled(*table.model(), "Global store sectors");
        clickAt(rig, *header.viewport(),
                QRectF(header.sectionViewportPosition(stores), 0, 40, header.height()));
        QCOMPARE(table.model()->index(0, stores).data(), "9,216");
        QCOMPARE(table.model()->index(1, 0).data(), "10");

        auto &editor = rig.find<SourceEditor>("Kernel source");
        QCOMPARE(marginText(editor, 10), "9216");
        QCOMPARE(marginText(editor, 9), "");
        rig.choose("Counter in the margin", "Global load sectors");
        QCOMPARE(marginText(editor, 9), "1152");
        clickAt(rig, *table.viewport(), table.visualRect(table.model()->index(1, 0)));
        QCOMPARE(editor.caretPlace().line, 9);

        rig.workspace().document.spliceSource({0, "", "\n"});
        rig.settle();
        QCOMPARE(marginText(editor, 10), "");
        rig.trigger("Basic");
        QCOMPARE(editor.marginWidth(HeatMargin::margin), 0);
    }

    void drawsAWarpToItsSectorsAndBanks()
    {
        WindowRig rig(transposeExample);
        rig.trigger("Tune");
        rig.run();
        auto &access = rig.find<AccessPicture>("Picture of a warp's access");
        VERIFY_SAYS(access.accessibleDescription(), "32 sectors, where 4 would do\nLine 10: write to output");
        clickAt(rig, access, access.drawing().laneRect(2));
        VERIFY_SAYS(access.accessibleDescription(), "output[2][0], in sector 24.");
        QCOMPARE(rig.workspace().selection.cell(), (BufferCell{"output", {192}}));
        rig.find<SourceEditor>("Kernel source").showLine(9);
        QVERIFY(test::eventually(
            [&] { return access.accessibleDescription().startsWith("4 sectors, the fewest"); }));

        rig.trigger("Go to Launch");
        rig.choose("Kernel", "tiled");
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Success);
        rig.turnTo("Launch and pictures", "Access");
        pickMessage(rig, "Advice", "Line 21: ");
        QCOMPARE(rig.workspace().selection.location().line, 21);
        VERIFY_SAYS(access.accessibleDescription(), "32 wavefronts, where 1 would do\nLine 21: read of tile");
    }

    void saysWhereTheTraceStops()
    {
        WindowRig rig;
        rig.trigger("Learn");
        rig.trigger("Go to Launch");
        rig.type("n", "9000000");
        rig.run();
        rig.turnTo("Launch and pictures", "Threads");
        VERIFY_SAYS(rig.labels(), "The trace stops at 262,144 warps: it has 32,768 of the 35,157 blocks.");
        rig.turnTo("Launch and pictures", "Access");
        VERIFY_SAYS(rig.labels(), "The trace stops at 8,192 accesses");
        rig.turnTo("Launch and pictures", "Buffer");
        VERIFY_SAYS(rig.labels(), "The trace stops at 2,097,152 elements");
    }

    void remembersALayoutAndFitsEachOnASmallScreen()
    {
        {
            WindowRig rig(transposeExample);
            for (const char *layout : {"Basic", "Learn", "Debug", "Tune"}) {
                rig.trigger(layout);
                rig.run();
                QCOMPARE(overlappingControls(rig.window()).join(", "), "");
                const QSize least = rig.window().minimumSizeHint();
                QVERIFY2(least.width() <= 1366 && least.height() <= 700, layout);
            }
        }
        WindowRig rig;
        QVERIFY(rig.action("Tune").isChecked());
        rig.run();
        QVERIFY(rig.find<QTableView>("Counters").model()->rowCount() > 1);
        rig.trigger("Basic");
        QVERIFY(rig.find<QTabBar>("Buffers").height() > 0);
    }

private:
    std::optional<test::Sandbox> m_sandbox;
};

WARPGLASS_SUITE(AnalysisTest)
#include "AnalysisTest.moc"
