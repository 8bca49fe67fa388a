#include "tests/support/Processes.h"
#include "tests/ui/WindowRig.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"
#include "ui/widgets/Banner.h"
#include "ui/window/WindowList.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

namespace {

// The kernels, their buffers and their files have the same names, so that a cache would mix them up.

constexpr auto doublingSource = R"(__global__ void k(int *data) {
    int i = threadIdx.x;
    data[i] = 2 * data[i];
}
)";

constexpr auto reversingSource = R"(// Its store is on another line, and by another thread.
__global__ void k(int *data) {
    int i = 2 - threadIdx.x;
    data[i] = -data[i];
}
)";

constexpr auto endlessSource = R"(__global__ void k(volatile int *data) {
    while (data[threadIdx.x] != 0) { data[threadIdx.x] += 2; }
}
)";

/// What main() makes.
struct WindowApplication
{
    Sandbox sandbox;
    Backend backend;
    WindowList windows{backend, sharedTheme()};

    MainWindow &open(const QString &folder, const QByteArray &source, const QByteArray &values)
    {
        sandbox.write(folder + "/k.cu", source);
        return windows.open(sandbox.write(folder + "/k.warp.toml",
                                          "version = 1\nsource = 'k.cu'\n[[launch]]\nblock = 3\nargs.data = '"
                                              + values + "'\n"));
    }
};

QList<MainWindow *> openWindows()
{
    QList<MainWindow *> windows;
    for (QWidget *widget : QApplication::topLevelWidgets()) {
        if (auto *window = qobject_cast<MainWindow *>(widget)) {
            windows.append(window);
        }
    }
    return windows;
}

QString resultOfRun(WindowRig &rig)
{
    rig.run();
    return rig.column("Result", "data");
}

void startEndlessRun(WindowRig &rig)
{
    rig.click("Run");
    QVERIFY(eventually([&] { return rig.verdict().startsWith("Running on"); }));
}

QString explanationOfFirstCell(WindowRig &rig)
{
    rig.clickCell("Result", {1, 0});
    rig.clickCell("Result", {0, 0});
    const bool isFound = eventually([&] { return !rig.workspace().cellExplanation().isBusy(); });
    rig.settle();
    return isFound ? rig.window().findChild<Banner *>("explanation")->message() : QString();
}

/// Starts debugging, or takes one step. 0 if the debugger is then at no line.
int lineAfterStep(WindowRig &rig)
{
    const DebugSession &debugging = rig.workspace().debugging();
    rig.window().activateWindow();
    rig.settle();
    rig.press(debugging.isActive() ? Qt::Key_F10 : Qt::Key_F7);
    return eventually([&] { return !debugging.isBusy(); }) && debugging.stop()
               ? debugging.stop()->view.location.line
               : 0;
}

QString recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery";
}

QStringList recoveryCopies()
{
    return QDir(recoveryFolder()).entryList({"*.json"});
}

void prepend(WindowRig &rig, const std::string &text)
{
    rig.workspace().document.spliceSource({0, {}, text});
    rig.settle();
}

} // namespace

class TwoWindowsTest : public QObject
{
    Q_OBJECT

private slots:
    void aNewWindowSharesTheDevicesAndTheSettings()
    {
        WindowApplication application;
        WindowRig first(application.open("a", doublingSource, "[1, 2, 3]"));
        first.choose("Device", "Warpglass simulator as T4");
        first.trigger("New Window");
        QList<MainWindow *> windows = openWindows();
        QVERIFY(windows.removeOne(&first.window()));
        QCOMPARE(windows.size(), 1);
        WindowRig second(*windows.front());
        QCOMPARE(&second.workspace().backend, &application.backend);
        QCOMPARE(second.find<QComboBox>("Device").count(), first.find<QComboBox>("Device").count());
        QCOMPARE(first.find<QComboBox>("Device").currentText(), "Warpglass simulator as T4");
        QCOMPARE(first.experiment().source.text, doublingSource);
        second.run();
        QCOMPARE(second.verdictTone(), Tone::Success);
        QVERIFY(!first.workspace().runs.record());

        const double normal = QApplication::font().pointSizeF();
        first.trigger("Larger Text");
        second.trigger("Smaller Text");
        QCOMPARE(QApplication::font().pointSizeF(), normal);
    }

    void eachCompilesFillsAndRunsItsOwn()
    {
        WindowApplication application;
        WindowRig first(application.open("a", doublingSource, "[1, 2, 3]"));
        WindowRig second(application.open("b", reversingSource, "[4, 5, 6]"));
        const auto filled = first.workspace().builder.input("data")->memory;
        first.action("Run").trigger();
        second.action("Run").trigger();
        first.finishRun();
        second.finishRun();
        QCOMPARE(first.column("Result", "data"), "2 4 6");
        QCOMPARE(second.column("Result", "data"), "-4 -5 -6");
        QVERIFY2(first.workspace().builder.input("data")->memory == filled, "It was filled again");

        prepend(second, "?");
        VERIFY_SAYS(second.verdict(), "does not compile");
        QVERIFY(first.workspace().runs.isRecordCurrent());
        QCOMPARE(resultOfRun(first), "2 4 6");
    }

    void anEndlessRunHoldsUpOnlyItsWindow()
    {
        WindowApplication application;
        WindowRig first(application.open("a", endlessSource, "[1, 2, 3]"));
        WindowRig second(application.open("b", reversingSource, "[4, 5, 6]"));
        startEndlessRun(first);
        QVERIFY(!second.action("Stop").isEnabled());
        QCOMPARE(resultOfRun(second), "-4 -5 -6");

        second.startWith(endlessSource);
        second.type("data", "[7, 8, 9]");
        startEndlessRun(second);
        second.click("Stop");
        second.finishRun();
        VERIFY_SAYS(second.verdict(), "Stopped");
        QVERIFY(first.workspace().runs.isRunning());
        first.click("Stop");
        first.finishRun();
        VERIFY_SAYS(first.verdict(), "Stopped");
    }

    void eachDebugsAndExplainsItsOwn()
    {
        WindowApplication application;
        WindowRig first(application.open("a", doublingSource, "[1, 2, 3]"));
        WindowRig second(application.open("b", reversingSource, "[4, 5, 6]"));
        first.run();
        second.run();
        VERIFY_SAYS(explanationOfFirstCell(first), "thread 0 of block 0, at line 3");
        QCOMPARE(lineAfterStep(first), 2);
        VERIFY_SAYS(explanationOfFirstCell(second), "thread 2 of block 0, at line 4");
        QCOMPARE(lineAfterStep(second), 3);
        QCOMPARE(lineAfterStep(first), 3);
        first.trigger("Stop");
        QVERIFY(!first.workspace().debugging().isActive());
        QCOMPARE(lineAfterStep(second), 4);
    }

    void closingOneInMidRunLeavesTheOtherWorking()
    {
        WindowApplication application;
        WindowRig staying(application.open("b", reversingSource, "[4, 5, 6]"));
        staying.run();
        const auto workers = workersOf(QCoreApplication::applicationPid()).size();
        {
            WindowRig closing(application.open("a", endlessSource, "[1, 2, 3]"));
            startEndlessRun(closing);
            QVERIFY(
                eventually([&] { return workersOf(QCoreApplication::applicationPid()).size() > workers; }));
            closing.workspace().debugging().perform(moves::Stay());
            closing.workspace().builder.rebuild();
            closing.window().close();
        }
        QVERIFY(eventually([] { return openWindows().size() == 1; }));
        QVERIFY(eventually([&] { return workersOf(QCoreApplication::applicationPid()).size() <= workers; }));
        staying.type("data", "[7, 8, 9]");
        QCOMPARE(resultOfRun(staying), "-7 -8 -9");
    }

    void quittingAsksInEachWindowWithUnsavedWork()
    {
        WindowApplication application;
        WindowRig edited(application.open("a", doublingSource, "[1, 2, 3]"));
        prepend(edited, " ");
        WindowRig(application.open("b", reversingSource, "[4, 5, 6]")).action("Quit").trigger();
        QVERIFY(eventually([] { return openWindows().size() == 1; }));
        QTest::mouseClick(&edited.find<QPushButton>("Save"), Qt::LeftButton);
        QVERIFY(eventually([] { return openWindows().isEmpty(); }));
        QCOMPARE(application.sandbox.read("a/k.cu"), QByteArray(" ") + doublingSource);
    }

    void eachKeepsAndRecoversItsOwnUnsavedWork()
    {
        WindowApplication application;
        const QDir folder(recoveryFolder());
        QMap<QString, QByteArray> copies;
        {
            WindowList crashing(application.backend, sharedTheme());
            WindowRig first(crashing.open(application.sandbox.write("a.cu", doublingSource)));
            prepend(first, "// a\n");
            QVERIFY(eventually([] { return recoveryCopies().size() == 1; }));
            WindowRig second(crashing.open(application.sandbox.write("b.cu", reversingSource)));
            QCOMPARE(second.notice(), ""); // The first window's copy is not lost work.
            prepend(second, "// b\n");
            QVERIFY(eventually([] { return recoveryCopies().size() == 2; }));
            for (const QString &name : recoveryCopies()) {
                copies[name] = application.sandbox.read(folder.filePath(name));
            }
        }
        // As a crash would have left them.
        for (const auto &[name, bytes] : copies.asKeyValueRange()) {
            application.sandbox.write(folder.filePath(name), bytes);
        }
        WindowRig first(application.windows.open());
        WindowRig second(application.windows.open());
        std::set<std::string> recovered;
        for (WindowRig *rig : {&first, &second}) {
            VERIFY_SAYS(rig->notice(), "unsaved work");
            rig->click("Recover");
            recovered.insert(rig->experiment().source.text);
        }
        const std::set expected{std::string("// a\n") + doublingSource,
                                std::string("// b\n") + reversingSource};
        QCOMPARE(recovered, expected);
    }
};

WARPGLASS_SUITE(TwoWindowsTest)
#include "TwoWindowsTest.moc"
