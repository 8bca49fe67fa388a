#include "tests/ui/WindowRig.h"
#include "ui/editor/BuiltIns.h"
#include "ui/editor/Comments.h"
#include "ui/editor/ListingView.h"
#include "ui/editor/SourceEditor.h"

#include <QtWidgets>

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

namespace {

using Sci = QsciScintillaBase;

const QString twoSteps = "__global__ void k(float *p, int *n)\n"
                         "{\n"
                         "    atomicAdd(n, 1);\n"
                         "    *p = __sinf(*p);\n"
                         "}\n";

/// A window on a new source, with the focus in its editor.
struct Rig : WindowRig
{
    explicit Rig(const QString &text)
    {
        startWith(text);
        editor().setFocus();
    }

    SourceEditor &editor() { return find<SourceEditor>("Kernel source"); }
    std::string source() const { return experiment().source.text; }

    void typeKeys(const QString &text) { QTest::keyClicks(window().focusWidget(), text); }
    void pressKey(Qt::Key key)
    {
        QTest::keyClick(window().focusWidget(), key);
        settle();
    }

    /// Scintilla reports the caret only when it next paints.
    bool comesToSay(const QString &text)
    {
        return eventually([&] { return labels().contains(text); });
    }

    /// The parts of the source that carry an indicator, with | between them.
    std::string marked(int indicator)
    {
        std::vector<std::string> parts;
        for (long at = 0, end = 0; at < editor().length(); at = end) {
            end = editor().SendScintilla(Sci::SCI_INDICATOREND, indicator, at);
            if (end <= at) {
                break;
            }
            if (editor().SendScintilla(Sci::SCI_INDICATORVALUEAT, indicator, at) != 0) {
                parts.push_back(editor().bytes(at, end));
            }
        }
        return fmt::format("{}", fmt::join(parts, "|"));
    }
};

QString linkedText(const ListingView &listing)
{
    QString text;
    for (int line = 0; line < listing.lines(); ++line) {
        text += listing.markersAtLine(line) != 0 ? listing.text(line) : QString();
    }
    return text;
}

} // namespace

class EditorTest : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void completesBuiltIns()
    {
        Rig rig(" ");
        rig.typeKeys("i = thr");
        QVERIFY(rig.editor().isListActive());
        rig.pressKey(Qt::Key_Tab);
        QCOMPARE(rig.source(), "i = threadIdx.x ");

        rig.typeKeys(" + warpSize");
        QVERIFY(!rig.editor().isListActive());
        rig.typeKeys("; // thr");
        QVERIFY(!rig.editor().isListActive());
    }

    void completesTheSourcesOwnWordsOnRequest()
    {
        Rig rig("int velocity;\n");
        rig.editor().setCursorPosition(1, 0);
        rig.typeKeys("vel");
        QVERIFY(!rig.editor().isListActive());
        QTest::keySequence(&rig.editor(), Qt::CTRL | Qt::Key_Space);
        rig.pressKey(Qt::Key_Return);
        QCOMPARE(rig.source(), "int velocity;\nvelocity");
    }

    void showsACallTipUntilTheCallEnds()
    {
        Rig rig(" ");
        rig.typeKeys("mine(");
        QVERIFY(!rig.editor().isCallTipActive());
        rig.typeKeys("atomicAdd(");
        QVERIFY(rig.editor().isCallTipActive());
        rig.typeKeys("&a[f(1)], ')'");
        QVERIFY(rig.editor().isCallTipActive());
        rig.typeKeys(")");
        QVERIFY(!rig.editor().isCallTipActive());
    }

    void offersOnlyWhatTheCompilerKnows()
    {
        QString source = "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\nusing T = int;\n";
        for (const BuiltIn &builtIn : builtIns()) {
            const QString declaration = QString::fromStdString(std::string(builtIn.declaration));
            if (!declaration.section('(', 0, 0).contains(' ') || !builtIn.isFunction()) {
                continue;
            }
            QStringList arguments;
            for (const QRegularExpressionMatch &name :
                 QRegularExpression(R"((\w+)( = \w+)?[,)])").globalMatch(declaration)) {
                arguments.append(name.captured(1));
            }
            const QString name = QString::fromStdString(std::string(builtIn.name()));
            const QString head =
                QString(declaration).replace(name + '(', "call" + name + '(').remove(", ...");
            source += QString("%1 %2 { return %3(%4); }\n")
                          .arg(name.startsWith("cuda") ? "" : "__device__", head, name, arguments.join(", "));
        }
        Rig rig(source);
        VERIFY_OK(rig.workspace().builder.compilation()->check());
    }

    void findsAsTheUserTypes()
    {
        Rig rig("int größe = N; // Größe\nint n = N2 + N;\n");
        rig.press(Qt::CTRL | Qt::Key_F);
        rig.typeKeys("n");
        QVERIFY(rig.comesToSay("1 of 6"));
        rig.find<QCheckBox>("Whole words").setChecked(true);
        rig.find<QCheckBox>("Match case").setChecked(true);
        QCOMPARE(rig.marked(SourceEditor::matchMark), "n");

        rig.type("Find", "N");
        QCOMPARE(rig.editor().caretPlace().line, 2);
        rig.pressKey(Qt::Key_Return);
        QVERIFY(rig.comesToSay("Line 1, column 14"));
        rig.press(Qt::SHIFT | Qt::Key_F3);
        QVERIFY(rig.comesToSay("2 of 2"));
        rig.type("Find", "N.");
        VERIFY_SAYS(rig.labels(), "No matches");

        rig.type("Find", "N");
        rig.pressKey(Qt::Key_Escape);
        QVERIFY(rig.editor().hasFocus());
        QCOMPARE(rig.marked(SourceEditor::matchMark), "");
    }

    void replacesAndLeavesOtherBytesAlone()
    {
        const QByteArray bytes = "\xEF\xBB\xBF// a café\r\nint a, b;\nint c = a + a;";
        WindowRig rig(m_sandbox.write("mixed.cu", bytes));
        rig.trigger("Replace…");
        rig.find<QCheckBox>("Whole words").setChecked(true);
        rig.type("Find", "a");
        rig.type("Replace with", "a \\1");
        rig.click("Replace All");
        QCOMPARE(rig.experiment().source.text, "// a \\1 café\r\nint a \\1, b;\nint c = a \\1 + a \\1;");
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.experiment().source.text, bytes.mid(3).toStdString());

        rig.type("Find", "int");
        rig.type("Replace with", "long");
        rig.click("Replace");
        QCOMPARE(QByteArray::fromStdString(rig.experiment().source.text).count("long"), 1);
        rig.click("Replace");
        rig.trigger("Save");
        QCOMPARE(m_sandbox.read("mixed.cu"), QByteArray(bytes).replace("int", "long"));
    }

    void goesToALine()
    {
        Rig rig(twoSteps);
        rig.press(Qt::CTRL | Qt::Key_G);
        auto *number = rig.window().findChild<QInputDialog *>()->findChild<QSpinBox *>();
        QVERIFY(eventually([&] { return number->hasFocus(); }));
        QTest::keyClicks(number, "4");
        QTest::keyClick(number, Qt::Key_Return);
        QCOMPARE(rig.editor().caretPlace().line, 4);
        rig.settle();
        QVERIFY(rig.comesToSay("Line 4, column 5"));
    }

    void togglesComments()
    {
        QCOMPARE(withCommentsToggled("  a\r\n\r\n    // b"), "  // a\r\n\r\n  //   // b");
        QCOMPARE(withCommentsToggled("  // a\r\n\r\n\t//b"), "  a\r\n\r\n\tb");

        Rig rig(twoSteps);
        rig.editor().setSelection(2, 6, 4, 0);
        rig.press(Qt::CTRL | Qt::Key_Slash);
        VERIFY_CONTAINS(rig.source(), "{\n    // atomicAdd(n, 1);\n    // *p = __sinf(*p);\n}");
        rig.press(Qt::CTRL | Qt::Key_Slash);
        QCOMPARE(rig.source(), twoSteps.toStdString());
        rig.editor().setCursorPosition(2, 6);
        rig.press(Qt::CTRL | Qt::Key_Slash);
        QCOMPARE(rig.editor().caretPlace().column, 10);
    }

    void zooms()
    {
        Rig rig(twoSteps);
        const int height = rig.editor().textHeight(0);
        for (int step = 0; step < 3; ++step) {
            rig.press(Qt::CTRL | Qt::Key_Equal);
        }
        QVERIFY(eventually([&] { return rig.editor().textHeight(0) > height; }));
        rig.press(Qt::CTRL | Qt::Key_0);
        QVERIFY(eventually([&] { return rig.editor().textHeight(0) == height; }));
    }

    void compilesWithTheOptionsOfTheForm()
    {
        m_sandbox.write("lesson/common/scale.h", "constexpr float scale = SCALE;");
        WindowRig rig(m_sandbox.write(
            "lesson/one/k.cu", "#include <scale.h>\n__global__ void k(float *p) { *p = sinf(*p) * scale; }"));
        const ExperimentBuilder &builder = rig.workspace().builder;
        QVERIFY(!builder.compilation()->succeeded);
        rig.trigger("Compile Options…");
        rig.find<QPlainTextEdit>("Defines").setPlainText("SCALE = 2");
        rig.click("OK");
        VERIFY_SAYS(rig.labels(), "'SCALE = 2' does not define a macro");

        rig.find<QPlainTextEdit>("Defines").setPlainText("-DSCALE=2 -D OTHER\n\n");
        rig.find<QPlainTextEdit>("Include folders").setPlainText("../common");
        rig.find<QCheckBox>("Fast math: quicker and less exact").setChecked(true);
        rig.find<QSpinBox>("Stack for each thread").setValue(4096);
        rig.click("OK");
        QCOMPARE(builder.compilation()->image.stackBytes, 4096U);
        QCOMPARE(rig.experiment().options.defines, (std::vector<std::string>{"SCALE=2", "OTHER"}));
        VERIFY_CONTAINS(builder.compilation()->image.ptx, "sin.approx");
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.experiment().options, CompileOptions());
    }

    void linksPtxAndSourceBothWays()
    {
        Rig rig(twoSteps);
        rig.press(Qt::CTRL | Qt::Key_M);
        auto &listing = rig.find<ListingView>("Compiled code");
        rig.editor().setCursorPosition(2, 0);
        QVERIFY(eventually([&] { return linkedText(listing).contains("atom.global"); }));
        QVERIFY(!linkedText(listing).contains("sin.approx"));

        listing.setFocus();
        QVERIFY(listing.findFirst("sin.approx", false, true, false, true));
        QVERIFY(eventually([&] { return rig.editor().caretPlace().line == 4; }));
        QVERIFY(eventually([&] { return linkedText(listing).contains("sin.approx"); }));

        rig.editor().setFocus();
        rig.typeKeys("?");
        rig.settle();
        VERIFY_SAYS(rig.labels(), "From the last source that compiled");
        VERIFY_SAYS(listing.text(), "sin.approx");
    }

    void showsSassOrSaysWhatItNeeds()
    {
        Rig rig(twoSteps);
        rig.editor().setCursorPosition(3, 0);
        rig.trigger("PTX and SASS");
        rig.turnTo("Kind of compiled code", "SASS");
        if (rig.workspace().builder.compilation()->sass.text.empty()) {
            VERIFY_SAYS(rig.labels(), "needs nvdisasm");
        } else {
            VERIFY_SAYS(linkedText(rig.find<ListingView>("Compiled code")), "MUFU.SIN");
        }
    }

    void dimsHostCode()
    {
        Rig rig("// é\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
        QCOMPARE(rig.marked(SourceEditor::hostCodeMark), "");
        rig.turnTo("What runs", "One kernel");
        QCOMPARE(rig.marked(SourceEditor::hostCodeMark), "int main() { k<<<1, 1>>>(); }");
        VERIFY_SAYS(rig.labels(), "is not run");
        rig.typeKeys("void f() {} ");
        QCOMPARE(rig.marked(SourceEditor::hostCodeMark), "int main() { k<<<1, 1>>>(); }");
        rig.settle();
        QCOMPARE(rig.marked(SourceEditor::hostCodeMark), "void f() {}|int main() { k<<<1, 1>>>(); }");

        rig.startWith(twoSteps);
        QCOMPARE(rig.marked(SourceEditor::hostCodeMark), "");
        QVERIFY(!rig.labels().contains("is not run"));
    }
};

WARPGLASS_SUITE(EditorTest)
#include "EditorTest.moc"
