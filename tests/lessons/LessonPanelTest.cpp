#include "tests/lessons/OwnLesson.h"
#include "tests/ui/WindowRig.h"
#include "ui/lessons/LessonSession.h"
#include "ui/lessons/SolutionDialog.h"
#include "ui/widgets/Banner.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// The window in the Learn layout.
class Student : public WindowRig
{
public:
    Student() { trigger("Learn"); }

    QListWidget &contents() { return find<QListWidget>("Lessons"); }
    QString text() { return find<QTextBrowser>("Lesson text").toPlainText(); }
    QString source() { return QString::fromStdString(experiment().source.text); }
    ui::Banner &banner() { return *window().findChild<ui::Banner *>("lessonVerdict"); }

    void open(const QString &title)
    {
        QListWidgetItem *item = contents().findItems(title, Qt::MatchEndsWith).value(0);
        QVERIFY(item);
        contents().scrollToItem(item);
        QTest::mouseClick(contents().viewport(), Qt::LeftButton, {},
                          contents().visualItemRect(item).center());
        waitForText(title);
    }

    void waitForText(const QString &title)
    {
        auto *view = window().findChild<QTextBrowser *>();
        QVERIFY(eventually([&] { return view->isVisible() && view->toPlainText().startsWith(title); }));
        settle();
    }

    void edit(const std::string &before, const std::string &after)
    {
        workspace().document.spliceSource({experiment().source.text.find(before), before, after});
    }

    QString check()
    {
        click("Check Answer");
        return banner().message();
    }
};

} // namespace

class LessonPanelTest : public QObject
{
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

private slots:
    void explainsAPredictionOnlyOnceItIsMade()
    {
        Student student;
        student.open("Threads and indices");
        QVERIFY(!student.text().contains("all four blocks do the same"));
        emit student.find<QTextBrowser>("Lesson text").anchorClicked(QUrl("predict:0"));
        VERIFY_SAYS(student.text(), "Not quite. Each block has the threads 0 to 31");
        VERIFY_SAYS(student.text(), "✓ The first 32");
    }

    void init() { m_sandbox.emplace(); }

    void autosaveReplacesNothingThatAnotherProgramWrote()
    {
        Student student;
        student.open("Threads and indices");
        const QString path = QString::fromStdString(student.experiment().source.path);
        m_sandbox->write(path, "// from another editor");
        student.edit("__global__", "/* mine */ __global__");
        QVERIFY(eventually([&] { return student.notice().contains("Nothing is saved"); }));
        QCOMPARE(m_sandbox->read(path), "// from another editor");
        student.click("Keep Mine");
        QVERIFY(eventually([&] { return m_sandbox->read(path).contains("/* mine */"); }));
    }

    void takesAStudentThroughALesson()
    {
        Student student;
        VERIFY_SAYS(student.labels(), "0 of 29 passed");
        student.open("Threads and indices");
        VERIFY_SAYS(student.check(), "out[32] is 0, but 1024 was expected");

        QVERIFY(!student.text().contains("Hint 1"));
        student.click("Hint");
        QVERIFY(student.text().contains("Where does block 2 begin?") && !student.text().contains("Hint 2"));

        student.edit("= threadIdx.x", "= blockIdx.x * blockDim.x + threadIdx.x");
        VERIFY_SAYS(student.banner().message(), "Before your last edit");
        VERIFY_SAYS(student.check(), "Passed");
        VERIFY_SAYS(student.text(), "Afterwards");
        student.click("Next Lesson");
        student.waitForText("Guards");
        VERIFY_SAYS(student.source(), "y[i] += x[i]");
        QVERIFY(student.banner().isHidden());
    }

    void keepsTheRestOfTheWindowInStep()
    {
        Student student;
        student.trigger("Check Every Simulated Run");
        auto &box = student.find<QCheckBox>("Check");
        QVERIFY(!box.isChecked());
        student.open("Guards");
        QVERIFY(box.isChecked());

        student.run();
        VERIFY_SAYS(student.verdict(), "read x[100]");
        student.edit("y[i] +=", "if (i < n) y[i] +=");
        student.settle();
        VERIFY_SAYS(student.labels(), "from before the last change");
        VERIFY_SAYS(student.check(), "Passed");
        student.finishRun();
        VERIFY_SAYS(student.verdict(), "Ran on");
        QVERIFY(!student.labels().contains("from before the last change"));

        student.trigger("Tune");
        student.click("Next Lesson");
        student.waitForText("Grid-stride");
        QVERIFY(student.action("Learn").isChecked());
    }

    void showsTheInputThatFailed()
    {
        Student student;
        student.open("Threads and indices");
        student.edit("= threadIdx.x", "= blockIdx.x * 32 + threadIdx.x");
        VERIFY_SAYS(student.check(), "With blocks = 3, threads = 50");
        student.click("Show Me");
        QVERIFY(eventually([&] { return student.workspace().selection.cell().has_value(); }));
        VERIFY_SAYS(student.verdict(), "out[114] is -1");
        QCOMPARE(student.workspace().selection.cell()->cell.element, 114U);

        student.trigger("Restore the Inputs");
        student.run();
        VERIFY_SAYS(student.verdict(), "Ran on");
        VERIFY_SAYS(student.source(), "* 32");
    }

    void keepsCodeAndProgress()
    {
        {
            Student student;
            student.open("Guards");
            student.click("Hint");
            student.edit("y[i] +=", "if (i < n) y[i] +=");
            VERIFY_SAYS(student.check(), "Passed");
            student.click("All Lessons");
            // There is no pause for saving between this edit and the next lesson.
            student.edit("// Adds", "// Mine. Adds");
            student.open("Structs");
            student.edit("// Moves", "// Begun. Moves");
            QVERIFY(eventually([&] { return !student.workspace().document.isModified(); }));
        }
        Student student;
        VERIFY_SAYS(student.labels(), "1 of 29 passed");
        student.open("Structs");
        VERIFY_SAYS(student.source(), "// Begun.");
        student.click("All Lessons");
        student.open("Guards");
        QVERIFY(student.source().contains("// Mine.") && student.text().contains("Hint 1"));

        student.trigger("Restart the Lesson");
        QVERIFY(!student.source().contains("// Mine."));
        student.workspace().document.history().undo();
        VERIFY_SAYS(student.source(), "// Mine.");
    }

    void checksTheLaunchWhereThatIsTheExercise()
    {
        Student student;
        student.open("Sizing a launch");
        student.turnTo("Launch and pictures", "Launch");
        student.type("Shared", "1024");
        VERIFY_SAYS(student.check(), "a grid of (3, 2)");
        student.type("Grid", "ceil(width / 16), ceil(height / 16)");
        VERIFY_SAYS(student.check(), "Passed");

        student.trigger("Save a Copy to Hand In…");
        student.answerFileDialog(m_sandbox->path("mine.cu"));
        QVERIFY(m_sandbox->read("mine.cu").contains("void turn("));
        QVERIFY(m_sandbox->read("mine.warp.toml").contains("ceil(width / 16)"));
    }

    void loadsAnInstructorsLessons()
    {
        QMap<QString, QByteArray> files = ownLessonFiles();
        files["starter.warp.toml"].replace("iota(n)", "@start.csv");
        files["start.csv"] = "1\n2\n3\n4\n5\n";
        for (const QString &name : files.keys()) {
            m_sandbox->write("day two/1-twice/" + name, files[name]);
        }
        {
            Student student;
            auto *lessonSession = student.window().findChild<ui::LessonSession *>();
            lessonSession->addCourse(m_sandbox->path("day two"));
            QVERIFY(eventually([&] { return lessonSession->courses().size() == 2; }));
        }
        Student student;
        student.open("Twice <b>as</b> much");
        student.click("Hint");
        student.click("Hint");
        student.find<QAbstractButton>("Solution").click();
        student.window().findChild<ui::SolutionDialog *>()->accept();
        student.settle();
        VERIFY_SAYS(student.check(), "Passed");
        student.run();
        VERIFY_SAYS(student.verdict(), "Ran on");
    }

    void leavesTheLessonWithItsFile()
    {
        Student student;
        student.open("Guards");
        student.trigger("New");
        QVERIFY(student.contents().isVisible());
        student.edit("2 *", "3 *");
        QTest::qWait(800);
        QVERIFY(student.workspace().document.isModified());
    }
};

WARPGLASS_SUITE(LessonPanelTest)
#include "LessonPanelTest.moc"
