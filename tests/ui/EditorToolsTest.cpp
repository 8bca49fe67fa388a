#include "tests/ui/WindowRig.h"
#include "ui/editor/ClangTools.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/MessageList.h"

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

namespace {

constexpr auto ballSource = R"(#include "ball.cuh"
/// Keeps it in the box.
__device__ float limited(float x) { return x; }
__global__ void k(Ball *balls)
{
    balls[threadIdx.x].height = limited(1);
}
)";

void hover(SourceEditor &editor, int line, int column)
{
    const int position = editor.positionFromLineIndex(line - 1, column - 1);
    const QPoint point(
        static_cast<int>(editor.SendScintilla(QsciScintilla::SCI_POINTXFROMPOSITION, 0, position)) + 2,
        static_cast<int>(editor.SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0, position)) + 4);
    QHelpEvent help(QEvent::ToolTip, point, editor.mapToGlobal(point));
    QApplication::sendEvent(editor.viewport(), &help);
}

} // namespace

/// The clipboard, hints, and what the real clangd and clang-format add.
class EditorToolsTest : public QObject
{
    Q_OBJECT

    QString writeSource()
    {
        m_sandbox->write("ball.cuh", "struct Ball\n{\n    float height;\n    float speed;\n};\n");
        return m_sandbox->write("k.cu", ballSource);
    }

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void cutsAndPastesWhereTheFocusIs()
    {
        WindowRig rig(writeSource());
        rig.trigger("Select All");
        rig.trigger("Cut");
        QCOMPARE(rig.experiment().source.text, "");
        rig.trigger("Paste");
        QCOMPARE(rig.experiment().source.text, ballSource);
        rig.type("Block", "64");
        rig.trigger("Select All");
        rig.trigger("Copy");
        QCOMPARE(QApplication::clipboard()->text(), "64");
    }

    void explainsAndMendsAMistake()
    {
        WindowRig rig;
        rig.startWith("__global__ void k(int *out) { out[threadidx.x] = 1; }");
        auto &problems = rig.find<MessageList>("Problems");
        const QModelIndex first = problems.model()->index(0, 0);
        VERIFY_SAYS(first.data(Qt::AccessibleDescriptionRole).toString(), "threadIdx");
        QTest::mouseClick(problems.indexWidget(first), Qt::LeftButton);
        rig.settle();
        QCOMPARE(rig.experiment().source.text, "__global__ void k(int *out) { out[threadIdx.x] = 1; }");
    }

    void explainsABuiltIn()
    {
        WindowRig rig(writeSource());
        hover(rig.find<SourceEditor>("Kernel source"), 6, 12);
        VERIFY_SAYS(QToolTip::text(), "place in its block. It has x, y and z");
    }

    void knowsTheUsersOwnNames()
    {
        if (const auto found = findClangTool("clangd"); !found) {
            QSKIP(found.error().cause.c_str());
        }
        WindowRig rig(writeSource());
        auto &editor = rig.find<SourceEditor>("Kernel source");
        hover(editor, 6, 35);
        QVERIFY(eventually([] { return QToolTip::text().contains("Keeps it in the box."); }));

        editor.goTo({6, 35});
        rig.trigger("Go to Definition");
        QVERIFY(eventually([&] { return editor.caretPlace() == SourcePlace{3, 18}; }));

        editor.goTo({6, 99});
        QTest::keyClicks(&editor, "balls->sp");
        rig.trigger("Complete Word");
        QVERIFY(eventually([&] { return editor.isListActive(); }));
        QTest::keyClick(&editor, Qt::Key_Tab);
        VERIFY_CONTAINS(rig.experiment().source.text, "balls->speed");

        editor.goTo({6, 26});
        rig.trigger("Go to Definition");
        QVERIFY(eventually([&] { return !editor.isVisible(); }));
        QCOMPARE(rig.find<SourceEditor>("Header").caretPlace().line, 3);
    }

    void formatsInOneStep()
    {
        if (const auto found = findClangTool("clang-format"); !found) {
            QSKIP(found.error().cause.c_str());
        }
        const QByteArray untidy = "__global__ void k(int n){if(n){\nn=1;}}\nvoid f(){k<<<1,2>>>(3);}\n";
        WindowRig rig(m_sandbox->write("k.cu", untidy));
        rig.trigger("Format the File");
        VERIFY_CONTAINS(rig.experiment().source.text, "{\n    if (n) {\n        n = 1;\n    }\n}\n");
        VERIFY_CONTAINS(rig.experiment().source.text, "k<<<1, 2>>>(3);");
        rig.workspace().document.history().undo();
        QCOMPARE(rig.experiment().source.text, untidy.toStdString());
    }
};

WARPGLASS_SUITE(EditorToolsTest)
#include "EditorToolsTest.moc"
