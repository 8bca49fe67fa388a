#include "core/platform/program/Isolation.h"
#include "tests/lessons/OwnLesson.h"
#include "tests/support/Processes.h"
#include "tests/ui/WindowRig.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/MessageList.h"

using namespace warpglass;
using namespace warpglass::test;
using namespace warpglass::ui;

/// The Teach menu, and packs as a student opens them.
class TeachingWindowTest : public QObject
{
    Q_OBJECT

    void write(const QString &folder, const QMap<QString, QByteArray> &files)
    {
        for (const QString &name : files.keys()) {
            m_sandbox->write(folder + '/' + name, files[name]);
        }
    }

    QString pack(const QString &folder)
    {
        const QString path = m_sandbox->path("week.warplessons");
        Terminal().run({"lessons", "pack", m_sandbox->path(folder), "-o", path});
        return path;
    }

    static bool opensLesson(WindowRig &rig, const char *file)
    {
        const bool hasOpened = eventually([&] { return rig.experiment().source.path.ends_with(file); });
        rig.settle();
        return hasOpened;
    }

    static QString bannerText(WindowRig &rig, const QString &name)
    {
        return rig.window().findChild<Banner *>(name)->message();
    }

    std::optional<Sandbox> m_sandbox;

private slots:
    void init() { m_sandbox.emplace(); }

    void makesALessonOfTheOpenKernel()
    {
        WindowRig rig;
        rig.startWith(twiceWith("data[i] *= 2;"));
        rig.trigger("Make a Lesson from This…");
        rig.answerFileDialog(m_sandbox->path("doubling"));
        QVERIFY(eventually([&] { return bannerText(rig, "review").contains("The starter is told"); }));
        QCOMPARE(m_sandbox->read("doubling/solution.cu"), twiceWith("data[i] *= 2;"));
        VERIFY_SAYS(rig.find<MessageList>("Weaknesses").model()->index(1, 0).data().toString(), "TODO");

        rig.find<QPlainTextEdit>("lesson.md").setPlainText("# Doubling\n\nDouble each element.\n");
        VERIFY_SAYS(rig.find<QTextBrowser>("Preview").toPlainText(), "Double each element.");
        rig.click("Try It as a Student");
        QVERIFY(opensLesson(rig, "doubling.cu"));
        VERIFY_CONTAINS(rig.experiment().source.text, "Your code goes here");
        VERIFY_SAYS(rig.find<QTextBrowser>("Lesson text").toPlainText(), "Double each element.");
    }

    void opensAPackAndChecksWithoutTheSolution()
    {
        write("twice", ownLessonFiles());
        WindowRig rig(pack("twice"));
        QVERIFY(opensLesson(rig, "twice.cu"));
        QVERIFY(!rig.action("Show the Solution").isVisible());
        rig.find<SourceEditor>("Kernel source").setText(twiceWith("data[i] *= 2;"));
        rig.click("Check Answer");
        VERIFY_SAYS(bannerText(rig, "lessonVerdict"), "Passed");
    }

    void runsAPacksProgramInTheSandbox()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("A program needs the sanitizer's settings, which the sandbox keeps from it.");
#endif
        if (const Result<> sandbox = checkIsolation(platform::Isolation()); !sandbox) {
            QSKIP(sandbox.error().cause.c_str());
        }
        write("squares", ownProgramLessonFiles());
        write("squares", {{"starter.cu",
                           squaresAfter("fopen(\"" + m_sandbox->path("written").toUtf8() + "\", \"w\");")}});
        WindowRig rig(pack("squares"));
        QVERIFY(opensLesson(rig, "squares.cu"));
        QCOMPARE(rig.find<QLineEdit>("Program arguments").text(), "4");
        rig.run();
        QVERIFY2(rig.verdictTone() == Tone::Success, qPrintable(rig.verdict()));
        rig.click("Check Answer");
        VERIFY_SAYS(bannerText(rig, "lessonVerdict"), "Passed");
        QVERIFY(!QFile::exists(m_sandbox->path("written")));
    }

    void asksOnceWhereThereIsNoSandbox()
    {
        write("squares", ownProgramLessonFiles());
        QFile::setPermissions(m_sandbox->write("bin/bwrap", "#!/bin/sh\nexit 1\n"),
                              QFile::ReadOwner | QFile::ExeOwner);
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&path] { qputenv("PATH", path); });
        qputenv("PATH", m_sandbox->path("bin").toUtf8() + ':' + path);
        WindowRig rig(pack("squares"));
        QVERIFY(opensLesson(rig, "squares.cu"));
        rig.click("Run");
        QVERIFY(!rig.workspace().runs.isRunning());
        rig.click("Trust It");
        rig.finishRun();
        QVERIFY(rig.workspace().program.record());
        rig.click("Run");
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        rig.finishRun();
    }

    void gradesAClassAndOpensAFault()
    {
        write("twice", ownLessonFiles());
        write("class", {{"a.cu", twiceWith("data[i] *= 2;")},
                        {"b.cu", twiceWith("data[i + 1] = 0;")},
                        {"c.cu", twiceWith("data[i + 1] = 1;")}});
        WindowRig rig;
        rig.trigger("Grade a Class…");
        rig.type("Lessons to grade", m_sandbox->path("twice"));
        rig.type("Submissions", m_sandbox->path("class"));
        rig.click("Grade");
        const QAbstractItemModel &table = *rig.find<QTableView>("Class").model();
        QVERIFY(eventually([&table] { return table.rowCount() == 3; }));
        QCOMPARE(table.index(0, 1).data().toString(), "10");
        VERIFY_SAYS(rig.find<MessageList>("Commonest mistakes").model()->index(0, 0).data().toString(),
                    "2× ");

        rig.click("Save the Reports…");
        rig.answerFileDialog(m_sandbox->path("reports"));
        QCOMPARE(QDir(m_sandbox->path("reports/feedback")).entryList(QDir::Files).size(), 3);

        rig.find<QTableView>("Class").setCurrentIndex(table.index(1, 2));
        rig.click("Open at the Fault");
        QVERIFY(eventually([&] { return rig.workspace().runs.record() != nullptr; }));
        QCOMPARE(rig.find<SourceEditor>("Kernel source").caretPlace().line, 4);
        VERIFY_CONTAINS(rig.workspace().runs.record()->outcome->findings.at(0).message, "data[5]");
    }
};

WARPGLASS_SUITE(TeachingWindowTest)
#include "TeachingWindowTest.moc"
