#include "tests/ui/WindowRig.h"
#include "ui/document/DebugSession.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/MessageList.h"
#include "ui/window/WindowList.h"

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

namespace {

constexpr auto usesHeader =
    "#include \"value.cuh\"\n__global__ void k(int *out)\n{\n    out[0] = value();\n}\n";

QString tabsOf(WindowRig &rig)
{
    const auto &bar = rig.find<QTabBar>("Open files");
    QStringList titles;
    for (int index = 0; index < bar.count(); ++index) {
        titles.append(index == bar.currentIndex() ? '[' + bar.tabText(index) + ']' : bar.tabText(index));
    }
    return titles.join(' ');
}

} // namespace

class TabsTest : public QObject
{
    Q_OBJECT

    QString writeSource(const QString &name)
    {
        m_sandbox->write("value.cuh", "__device__ int value()\n{\n    return 7;\n}\n");
        m_sandbox->write(name + ".warp.toml", "version = 1\nsource = '" + name.toUtf8()
                                                  + ".cu'\n[[launch]]\nblock = 1\nargs.out = 'zeros(1)'\n");
        return m_sandbox->write(name + ".cu", usesHeader);
    }

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void keepsEachSourceWithItsOwnResults()
    {
        WindowRig rig(writeSource("a"));
        rig.run();
        rig.drop(writeSource("b"));
        QCOMPARE(tabsOf(rig), "a.cu [b.cu]");
        QVERIFY(!rig.workspace().runs.record());
        rig.drop(m_sandbox->path("a.cu"));
        QCOMPARE(tabsOf(rig), "[a.cu] b.cu");
        QCOMPARE(rig.column("Result", "out"), "7");
        rig.trigger("Close Tab");
        rig.trigger("Close Tab");
        QCOMPARE(tabsOf(rig), "[kernel.cu]");
    }

    void makesNoTabForAFileThatCannotBeRead()
    {
        WindowRig rig(writeSource("a"));
        rig.drop(m_sandbox->path("gone.cu"));
        QVERIFY(eventually([&] { return tabsOf(rig) == "[a.cu]"; }));
        VERIFY_SAYS(rig.notice(), "gone.cu");
    }

    void compilesAHeaderAsItIsEdited()
    {
        WindowRig rig(writeSource("a"));
        rig.drop(m_sandbox->path("value.cuh"));
        rig.find<SourceEditor>("Header").setText("__device__ int value()\n{\n    return 8\n}\n");
        rig.turnTo("Open files", "a.cu");
        QCOMPARE(tabsOf(rig), "[a.cu] value.cuh*");
        rig.click("Add the semicolon");
        QCOMPARE(tabsOf(rig), "a.cu [value.cuh*]");
        rig.run();
        QCOMPARE(rig.column("Result", "out"), "8");
        QVERIFY(m_sandbox->read("value.cuh").contains("return 7;"));
        rig.trigger("Save");
        QVERIFY(m_sandbox->read("value.cuh").contains("return 8;"));
        QVERIFY(rig.workspace().runs.isRecordCurrent() && !rig.workspace().document.isModified());
    }

    void aHeaderThatWasOpenedFirstJoinsItsSource()
    {
        const QString path = writeSource("a");
        WindowRig rig(m_sandbox->path("value.cuh"));
        rig.drop(path);
        rig.workspace().selection.pickLine({3, m_sandbox->path("value.cuh").toStdString()});
        QCOMPARE(tabsOf(rig), "a.cu [value.cuh]");
        QCOMPARE(rig.find<SourceEditor>("Header").caretPlace().line, 3);
        VERIFY_CONTAINS(rig.experiment().source.path, "a.cu");
    }

    void savesHeadersBeforeNvccReadsThem()
    {
        m_sandbox->write("status.h", "#define STATUS 3\n");
        WindowRig rig(m_sandbox->write(
            "main.cu", "#include \"status.h\"\n__global__ void k() {}\nint main() { return STATUS; }\n"));
        rig.drop(m_sandbox->path("status.h"));
        rig.find<SourceEditor>("Header").setText("#define STATUS 0\n");
        rig.settle();
        rig.click("Run");
        QVERIFY(eventually([&] { return rig.workspace().program.record() != nullptr; }));
        QVERIFY2(!rig.workspace().program.record()->error, qPrintable(rig.verdict()));
    }

    void asksAboutEachModifiedFileBeforeClosing()
    {
        WindowRig rig(writeSource("a"));
        rig.find<SourceEditor>("Kernel source").append("// One\n");
        rig.drop(m_sandbox->path("value.cuh"));
        rig.find<SourceEditor>("Header").append("// Two\n");
        rig.window().close();
        rig.click("Discard");
        QVERIFY(rig.window().isVisible());
        QTest::mouseClick(&rig.find<QAbstractButton>("Save"), Qt::LeftButton);
        QVERIFY(eventually([&] { return !rig.window().isVisible(); }));
        QVERIFY(m_sandbox->read("value.cuh").contains("// Two")
                && !m_sandbox->read("a.cu").contains("// One"));
    }

    void opensAFileFromAFolder()
    {
        const QString path = writeSource("a");
        WindowRig rig(m_sandbox->path({}));
        auto &tree = rig.find<QTreeView>("Files of the folder");
        const auto &model = dynamic_cast<QFileSystemModel &>(*tree.model());
        QVERIFY(eventually([&] { return tree.visualRect(model.index(path)).isValid(); }));
        emit tree.activated(model.index(path));
        QVERIFY(eventually([&] { return tabsOf(rig) == "[a.cu]"; }));
    }

    void bringsBackTabsBreakpointsAndHistory()
    {
        Backend backend;
        {
            WindowList windows(backend, sharedTheme());
            WindowRig rig(windows.open(writeSource("a")));
            rig.drop(m_sandbox->path("value.cuh"));
            rig.drop(writeSource("b"));
            rig.workspace().debugging().breakpoints().setCondition({4}, "lane == 0");
            rig.run();
            rig.window().close();
        }
        WindowList windows(backend, sharedTheme());
        WindowRig rig(windows.open());
        QCOMPARE(tabsOf(rig), "a.cu value.cuh [b.cu]");
        QVERIFY(rig.workspace().debugging().breakpoints().all()
                == std::vector<Breakpoint>({{{4}, "lane == 0"}}));
        rig.trigger("Tune");
        rig.turnTo("Tuning pages", "History");
        QCOMPARE(rig.find<QTreeView>("History").model()->rowCount(), 1);
        rig.turnTo("Open files", "a.cu");
        QVERIFY(rig.workspace().debugging().breakpoints().all().empty());
        VERIFY_CONTAINS(rig.experiment().source.path, "a.cu");
    }

    void dropsTheModifiedMarkWithTheWork()
    {
        WindowRig rig;
        QApplication::clipboard()->setText("__global__ void k() {}");
        rig.trigger("New from Clipboard");
        QVERIFY(rig.window().isWindowModified());
        rig.trigger("Close Tab");
        rig.click("Discard");
        QVERIFY(eventually([&] { return !rig.window().isWindowModified(); }));
    }
};

WARPGLASS_SUITE(TabsTest)
#include "TabsTest.moc"
