#include "tests/ui/WindowRig.h"

#include <QSignalSpy>
#include <Qsci/qsciscintilla.h>

using namespace warpglass;
using namespace warpglass::test;

class WholeProgramTest : public QObject
{
    Q_OBJECT

    Sandbox m_sandbox;

    /// It leaves a file behind, and adds what it is told to the number that it reads.
    QString writeProgram()
    {
        return m_sandbox.write("sum.cu", R"(#include <cstdio>
#include <cstdlib>
__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }
int main(int count, char **arguments)
{
    fclose(fopen("ran", "w"));
    int numbers[2] = {0, 5}, *device;
    scanf("%d", numbers);
    cudaMalloc(&device, sizeof numbers);
    cudaMemcpy(device, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    add<<<1, 2>>>(count > 1 ? device : numbers, count > 1 ? atoi(arguments[1]) : 0);
    cudaMemcpy(numbers, device, sizeof numbers, cudaMemcpyDeviceToHost);
    printf("sum %d\n", numbers[0]);
    cudaFree(device);
})");
    }

    static void runAndType(WindowRig &rig, const QString &line)
    {
        rig.action("Run").trigger();
        auto &input = rig.find<QLineEdit>("Program input");
        QVERIFY(eventually([&] { return input.isEnabled(); }));
        QTest::keyClicks(&input, line);
        QTest::keyClick(&input, Qt::Key_Return);
        rig.finishRun();
    }

private slots:
    void hostCodeRunsOnlyAtRun()
    {
        WindowRig rig(writeProgram());
        rig.turnTo("What runs", "One kernel");
        rig.run();
        VERIFY_SAYS(rig.labels(), "host code was not run");
        QVERIFY(!QFile::exists(m_sandbox.path("ran")));

        rig.turnTo("What runs", "Whole program");
        rig.type("Program arguments", "30");
        runAndType(rig, "12");
        QCOMPARE(rig.verdictTone(), ui::Tone::Success);
        VERIFY_SAYS(rig.find<QPlainTextEdit>("Program output").toPlainText(), "sum 42");
        QVERIFY(QFile::exists(m_sandbox.path("ran")));
    }

    void aHostsMistakeIsNotGreen()
    {
        WindowRig rig(writeProgram());
        runAndType(rig, "1");
        QCOMPARE(rig.verdictTone(), ui::Tone::Error);
        VERIFY_SAYS(rig.verdict(), "wrong memory at line 3");
        QVERIFY(!rig.labels().contains("is not run"));

        const auto &editor = rig.find<QsciScintilla>("Kernel source");
        const unsigned marks = editor.markersAtLine(2);
        rig.type("Program arguments", "30");
        QVERIFY(marks != 0 && editor.markersAtLine(2) == 0);
    }

    void aLaunchOpensWithItsRealArguments()
    {
        WindowRig rig(writeProgram());
        rig.type("Program arguments", "30");
        runAndType(rig, "12");
        const QSignalSpy asked(&rig.window(), &ui::MainWindow::newWindowRequested);
        rig.click("Open Launch");
        QVERIFY(eventually([&] { return !asked.isEmpty(); }));
        WindowRig launch(asked.first().first().toString());
        launch.run();
        QCOMPARE(launch.column("Result", "data"), "42 35");
    }
};

WARPGLASS_SUITE(WholeProgramTest)
#include "WholeProgramTest.moc"
