#include "tests/ui/WindowRig.h"
#include "ui/widgets/PlotView.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::ui;
using test::eventually;
using test::WindowRig;

namespace {

void paste(WindowRig &rig, GridPosition position, const QString &text)
{
    QApplication::clipboard()->setText(text);
    rig.clickCell("Input", position);
    rig.press(QKeySequence::Paste);
}

} // namespace

/// The results panel, on the first example: y = 2 x + y, where x counts up and y is all ones.
class DataTest : public QObject
{
    Q_OBJECT

private slots:
    void linksTheGridsAndSaysWhenAResultIsOld()
    {
        WindowRig rig;
        rig.run();
        QCOMPARE(rig.markAt("Result", {0, 0}), CellMark::None);
        QCOMPARE(rig.markAt("Result", {1, 0}), CellMark::Changed);
        VERIFY_SAYS(rig.labels(), "Result: min 1, max 1999, mean 1000");
        rig.clickCell("Result", {2, 0});
        QCOMPARE(rig.find<DataGrid>("Input").currentCell()->name(), "y[2]");
        rig.type("a", "3");
        VERIFY_SAYS(rig.labels(), "Result (out of date)");
        rig.press(QKeySequence::Undo);
        QCOMPARE(rig.verdictTone(), Tone::Success);
    }

    void scrollsPastTheEndOfAShorterResult()
    {
        WindowRig rig;
        rig.startWith("__global__ void first(const int *in, int *out) { *out = in[1]; }");
        rig.type("in", "iota(1000)");
        rig.type("out", "zeros(50)");
        rig.run();
        auto &inputs = rig.find<DataGrid>("Input");
        inputs.verticalScrollBar()->setValue(900);
        QCOMPARE(inputs.firstInView().row, 900);
        QVERIFY(rig.find<DataGrid>("Result").firstInView().row > 30);
    }

    void runsWithAValueThatIsStillBeingTyped()
    {
        WindowRig rig;
        rig.clickCell("Input", {0, 0});
        rig.press(Qt::Key_5);
        rig.run();
        QVERIFY(rig.column("Result", "y").startsWith("11 3 "));
    }

    void refusesAValueThatDoesNotFit()
    {
        WindowRig rig;
        rig.typeCell({0, 0}, "1e99");
        VERIFY_SAYS(QToolTip::text(), "1e99");
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.experiment().edits.empty());
    }

    void copiesAndPastesTables()
    {
        WindowRig rig;
        rig.type("n", "4");
        paste(rig, {1, 0}, "10\t20\r\n30\t40\r\n");
        QCOMPARE(rig.column("Input", "x"), "0 10 30 3");
        QCOMPARE(rig.column("Input", "y"), "1 20 40 1");
        paste(rig, {0, 1}, "7\n8\n");
        QCOMPARE(rig.column("Input", "y"), "7 8 40 1");

        paste(rig, {0, 0}, "1\t2\n3\tfour\n");
        VERIFY_SAYS(rig.notice(), "Row 2, column 2");
        rig.press(QKeySequence::SelectAll);
        rig.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "0\t7\n10\t8\n30\t40\n3\t1\n");
        rig.press(Qt::Key_Delete);
        QVERIFY(rig.experiment().edits.empty());
    }

    void importsAndExports()
    {
        WindowRig rig;
        rig.type("n", "3");
        rig.pickFill("x", "From a File or Image…");
        rig.answerFileDialog(m_sandbox.write("x.csv", "value\n0.5\n1.5\n2.5\n"));
        QCOMPARE(rig.column("Input", "x"), "0.5 1.5 2.5");
        rig.drop(m_sandbox.write("bad.csv", "1\n2\n3x\n"));
        VERIFY_SAYS(rig.notice(), "3x");
        QCOMPARE(rig.column("Input", "x"), "0.5 1.5 2.5");

        rig.run();
        rig.turnTo("Buffers", "y");
        rig.trigger("Export Result…");
        rig.answerFileDialog(m_sandbox.path("y"));
        QCOMPARE(m_sandbox.read("y.csv").simplified(), "2 4 6");
    }

    void asksHowToReadAnAmbiguousTable()
    {
        WindowRig rig;
        rig.type("n", "2");
        rig.pickFill("x", "From a File or Image…");
        rig.answerFileDialog(m_sandbox.write("volts.csv", "Spannung (V)\n1,5\n2,25\n"));
        VERIFY_SAYS(rig.labels(), "Row 2, column 2: The comma before this cell is ambiguous");
        QVERIFY(!rig.find<QPushButton>("OK").isEnabled());
        rig.click("Each row is one number with a decimal comma");
        QCOMPARE(rig.find<QTableWidget>("Preview").item(2, 0)->text(), "2.25");
        rig.click("OK");
        QCOMPARE(rig.column("Input", "x"), "1.5 2.25");
        VERIFY_SAYS(rig.find<QLineEdit>("x").text(), "volts.csv, separator=none, decimal=comma)");
        VERIFY_SAYS(rig.labels(), "2 rows of 1 value, with decimal commas. Row 1 is the header.");

        rig.type("n", "1");
        VERIFY_SAYS(rig.labels(), "2 rows of 1 value");
        rig.pickFill("x", "How the Table Is Read…");
        rig.find<QSpinBox>("Header rows").setValue(2);
        rig.settle();
        rig.click("OK");
        QCOMPARE(rig.column("Input", "x"), "2.25");
    }

    void readsPastedTextAsATable()
    {
        WindowRig rig;
        rig.type("n", "2");
        paste(rig, {0, 0}, "a\tb\n1,5\t2\n3\t4,25\n");
        QCOMPARE(rig.column("Input", "y"), "2 4.25");
        paste(rig, {0, 0}, "0\t1\n0.5\t7.5\n");
        rig.click("Row 1 holds values");
        rig.click("OK");
        QCOMPARE(rig.column("Input", "y"), "1 7.5");

        rig.clickCell("Input", {0, 0});
        rig.press(QKeySequence::SelectAll);
        rig.press(QKeySequence::Copy);
        rig.press(Qt::Key_Delete);
        rig.press(QKeySequence::Paste);
        QCOMPARE(rig.column("Input", "y"), "1 7.5");
    }

    void sizesFollowAnImportedFile()
    {
        WindowRig rig;
        rig.trigger("New");
        rig.drop(m_sandbox.write("five.txt", "1\n2\n3\n4\n5\n"));
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "2 4 6 8 10");
        rig.type("data", "iota(2)");
        rig.run();
        QCOMPARE(rig.column("Result", "data"), "0 2");
    }

    void takesAnImportedImageAlongWhenItIsSaved()
    {
        QImage photo(3, 2, QImage::Format_Grayscale8);
        photo.fill(9);
        photo.save(m_sandbox.path("grey.png"));
        WindowRig rig;
        rig.startWith("__global__ void k(unsigned char *in, int width, int height) {}");
        rig.type("width", "50");
        rig.drop(m_sandbox.path("grey.png"));
        QCOMPARE(rig.find<QLineEdit>("width").text(), "3");
        QDir().mkpath(m_sandbox.path("moved"));
        rig.trigger("Save As…");
        rig.answerFileDialog(m_sandbox.path("moved/k.cu"));
        VERIFY_CONTAINS(m_sandbox.read("moved/k.warp.toml").toStdString(), "@grey.npy");
        QVERIFY(QFile::exists(m_sandbox.path("moved/grey.npy")));
    }

    void anImageKeepsItsTexturesModes()
    {
        QImage photo(2, 1, QImage::Format_Grayscale8);
        photo.fill(0);
        photo.setPixelColor(1, 0, Qt::white);
        QVERIFY(photo.save(m_sandbox.path("ramp.png")));
        WindowRig rig;
        rig.startWith("__global__ void k(cudaTextureObject_t t, float *out) { *out = tex1D<float>(t, 1); }");
        rig.type("Block", "1");
        rig.type("out", "[0]");
        rig.type("t", "texture(zeros(4), type=unsigned char, read=normalized, filter=linear)");
        rig.pickFill("t", "From a File or Image…");
        rig.answerFileDialog(m_sandbox.path("ramp.png"));
        VERIFY_SAYS(rig.find<QLineEdit>("t").text(),
                    ".npy, type=unsigned char, read=normalized, filter=linear)");
        rig.run();
        rig.turnTo("Buffers", "out");
        QVERIFY2(rig.column("Result", "out").startsWith("0.5"), qPrintable(rig.verdict()));
    }

    void aTextureOfANamedBufferTakesImagesAndFills()
    {
        QImage photo(96, 96, QImage::Format_Grayscale8);
        photo.fill(0);
        QVERIFY(photo.save(m_sandbox.path("black.png")));
        for (const QString name : {"texture.cu", "texture.warp.toml"}) {
            QVERIFY(
                QFile::copy(QString::fromStdString(test::sourcePath("resources/examples/texture/")) + name,
                            m_sandbox.path(name)));
        }
        WindowRig rig(m_sandbox.path("texture.warp.toml"));
        rig.pickFill("image", "From a File or Image…");
        rig.answerFileDialog(m_sandbox.path("black.png"));
        QCOMPARE(rig.find<QLineEdit>("pixels").text(), "@black.npy");
        rig.pickFill("image", "Zeros");
        QCOMPARE(rig.find<QLineEdit>("image").text(), "texture(zeros(96, 96), filter=linear, address=clamp)");
    }

    void turnsAnImageIntoAnImage()
    {
        QImage photo(3, 2, QImage::Format_RGB32);
        photo.fill(QColor(10, 20, 30));
        photo.setPixelColor(2, 1, Qt::red);
        QVERIFY(photo.save(m_sandbox.path("photo.png")));
        WindowRig rig;
        rig.startWith("__global__ void invert(unsigned char *rgb) { rgb[threadIdx.x] ^= 255; }");
        rig.type("Block", "18");
        rig.drop(m_sandbox.path("photo.png"));
        rig.click("RGB");
        rig.run();

        photo.invertPixels();
        QCOMPARE(rig.find<PlotView>("Plot").plot().image.convertToFormat(photo.format()), photo);
        rig.trigger("Export Result…");
        rig.answerFileDialog(m_sandbox.path("inverted.png"));
        QCOMPARE(QImage(m_sandbox.path("inverted.png")).convertToFormat(photo.format()), photo);
    }

    void savesEachKindOfPlot()
    {
        WindowRig rig;
        rig.type("x", "iota(20, 50)");
        rig.turnTo("Buffers", "x");
        for (const QString kind : {"Line", "Histogram", "Heat map", "Image"}) {
            rig.choose("Kind of plot", kind);
            rig.click("Save the plot as a PNG image");
            rig.answerFileDialog(m_sandbox.path(kind + ".png"));
            const QImage picture(m_sandbox.path(kind + ".png"));
            QVERIFY2(picture.width() >= 50 && picture.allGray() == (kind == "Image"), qPrintable(kind));
        }
    }

    void showsAShapeAsAMatrix()
    {
        WindowRig rig;
        rig.type("n", "12");
        rig.trigger("Shape and Expectation…");
        rig.type("Shape", "2, 2, n / 4");
        rig.click("OK");
        rig.turnTo("Buffers", "x");
        QCOMPARE(rig.column("Input", "1"), "1 4 7 10");
        QCOMPARE(rig.find<DataGrid>("Input").table().rowTitle(2), "1, 0");
        rig.type("Go to index", "1, 1, 2");
        rig.press(Qt::Key_Return);
        QCOMPARE(rig.find<DataGrid>("Input").currentCell()->name(), "x[11]");
        paste(rig, {1, 1}, "-1\t-2\n-3\t-4\n");
        QCOMPARE(rig.column("Input", "2"), "2 -2 -4 11");
    }

    void saysWhenItRoundsAMatrix()
    {
        WindowRig rig;
        rig.type("x", "fill(2, 2, 1 / 3)");
        rig.turnTo("Buffers", "x");
        VERIFY_SAYS(rig.labels(), "Input, rounded");
        QCOMPARE(rig.find<DataGrid>("Input").table().cellAt({0, 0})->text(NumberStyle::Rounded), "0.3333");
        rig.clickCell("Input", {0, 0});
        rig.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "0.33333334\n");
        rig.trigger("All Digits");
        QVERIFY(!rig.labels().contains("rounded"));
    }

    void marksAndExplainsWrongCells()
    {
        WindowRig rig;
        rig.turnTo("Buffers", "y");
        rig.trigger("Shape and Expectation…");
        rig.choose("Expect", "These values");
        rig.type("Expected values", "fill(n, i == 700 ? 0 : 2 * i + 1)");
        rig.click("OK");
        rig.turnTo("Buffers", "x");
        rig.run();
        QCOMPARE(rig.verdictTone(), Tone::Error);
        VERIFY_SAYS(rig.verdict(), "y[700] is 1401");
        QCOMPARE(rig.find<DataGrid>("Result").currentCell()->name(), "y[700]");
        QCOMPARE(rig.markAt("Result", {700, 0}), CellMark::Wrong);
        QCOMPARE(rig.markAt("Result", {699, 0}), CellMark::Changed);
    }

    void editsTheLastOfAHundredMillion()
    {
        WindowRig rig;
        rig.startWith("__global__ void copy(char *data) { data[0] = data[99999999]; }");
        rig.type("Grid", "1");
        rig.type("data", "zeros(1e8)");
        rig.type("Go to index", "99999999");
        rig.press(Qt::Key_Return);
        rig.typeCell({99'999'999, 0}, "42");
        rig.run();
        QCOMPARE(rig.find<DataGrid>("Result").table().cellAt({0, 0})->text(NumberStyle::Exact), "42");
    }

    void cancelsALongFill()
    {
        WindowRig rig;
        auto &field = rig.find<QLineEdit>("x");
        field.selectAll();
        QTest::keyClicks(&field, "fill(3e8, sin(i) * cos(i) + sqrt(i))");
        QVERIFY(eventually([&] { return rig.verdict().contains('%'); }));
        rig.click("Stop");
        VERIFY_SAYS(rig.verdict(), "Stopped");
        QVERIFY(!rig.workspace().builder.input("x"));
    }

private:
    test::Sandbox m_sandbox;
};

WARPGLASS_SUITE(DataTest)
#include "DataTest.moc"
