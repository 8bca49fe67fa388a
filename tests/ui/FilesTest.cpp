#include "tests/ui/WindowRig.h"
#include "ui/editor/SourceEditor.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::ui;
using test::eventually;
using test::Sandbox;
using test::WindowRig;

namespace {

constexpr const char *storedKernel =
    "__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }\n";

/// Makes this program the window that another run of it kills. Its value is the file to open.
constexpr const char *victimVariable = "WARPGLASS_TEST_VICTIM";

void typeAtTheTop(WindowRig &rig, const QString &text)
{
    auto &editor = rig.find<SourceEditor>("Kernel source");
    editor.setFocus();
    editor.setCursorPosition(0, 0);
    QTest::keyClicks(&editor, text);
    rig.settle();
}

void save(WindowRig &rig)
{
    rig.trigger("Save");
    QVERIFY2(eventually([&] { return !rig.window().isWindowModified() || !rig.notice().isEmpty(); }),
             "It did not save");
}

QStringList recoveryFiles()
{
    return QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery")
        .entryList({"*.json"});
}

} // namespace

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void savesOnlyTheBytesThatWereEdited_data()
    {
        QTest::addColumn<QByteArray>("mark");
        QTest::addColumn<QByteArray>("rest");
        QTest::newRow("mixed line ends")
            << QByteArray("\xEF\xBB\xBF") << "// größer\t \r\n//\r//\n" + QByteArray(storedKernel).trimmed();
        QTest::newRow("Latin-1") << QByteArray() << "// gr\xF6\xDF\n" + QByteArray(storedKernel);
    }

    void savesOnlyTheBytesThatWereEdited()
    {
        QFETCH(QByteArray, mark);
        QFETCH(QByteArray, rest);
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", mark + rest));
        typeAtTheTop(rig, "// ");
        QVERIFY(rig.window().isWindowModified());
        save(rig);
        QCOMPARE(sandbox.read("a.cu"), mark + "// " + rest);
        QVERIFY(!QFile::exists(sandbox.path("a.warp.toml")));
    }

    void keepsTheCommentsOfAnExperiment()
    {
        const Sandbox sandbox;
        sandbox.write("a.cu", storedKernel);
        QByteArray text = "# Mine\nversion = 1\nsource = \"a.cu\"\n\n[[launch]]\ngrid = 1\nblock = 2\n"
                          "args.data = \"@data.csv\"\nargs.amount = 5   # tuned\n";
        sandbox.write("data.csv", "1\n2\n");
        WindowRig rig(sandbox.write("a.warp.toml", text));
        rig.type("amount", "6");
        save(rig);
        QCOMPARE(sandbox.read("a.warp.toml"), text.replace("= 5", "= 6"));

        sandbox.write("elsewhere/.keep", {});
        rig.trigger("Save As…");
        rig.answerFileDialog(sandbox.path("elsewhere/b"));
        VERIFY_CONTAINS(sandbox.read("elsewhere/b.warp.toml").toStdString(), "# tuned");
        WindowRig other(sandbox.path("elsewhere/b.cu"));
        other.run();
        QCOMPARE(other.column("Result", "data"), "7 8");
    }

    void opensWhatItSavedAndRemembersIt()
    {
        const Sandbox sandbox;
        {
            WindowRig rig;
            rig.startWith(storedKernel);
            rig.type("data", "[1, 2]");
            rig.typeCell({1, 0}, "20");
            rig.trigger("Dark");
            rig.trigger("Save");
            rig.answerFileDialog(sandbox.path("a&b.cu"));
            QCOMPARE(rig.window().windowTitle(), "a&b.cu[*] – Warpglass");
        }
        WindowRig rig;
        QVERIFY(rig.action("Dark").isChecked());
        QVERIFY(rig.window().palette().window().color().lightness() < 100);
        for (QMenu *menu : rig.window().findChildren<QMenu *>()) {
            if (menu->title() == "Open &Recent") {
                emit menu->aboutToShow();
                menu->actions().front()->trigger();
            }
        }
        rig.settle();
        QCOMPARE(rig.column("Input", "data"), "1 20");
        QVERIFY(rig.experiment().usesDefaults);
    }

    void findsDataBesideTheFileOnceItIsSaved()
    {
        const Sandbox sandbox;
        sandbox.write("x.csv", "4\n5\n");
        WindowRig rig;
        rig.type("n", "2");
        rig.trigger("Save");
        rig.answerFileDialog(sandbox.path("mine.cu"));
        rig.trigger("Undo Set n");
        rig.type("x", "@x.csv");
        QCOMPARE(rig.column("Input", "x"), "4 5");
    }

    void asksAboutUnsavedWork()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        typeAtTheTop(rig, " ");
        rig.trigger("Close Tab");
        rig.click("Cancel");
        QCOMPARE(rig.experiment().source.text, std::string(" ") + storedKernel);

        rig.window().close();
        QVERIFY(rig.window().isVisible());
        QTest::mouseClick(&rig.find<QPushButton>("Save"), Qt::LeftButton);
        QVERIFY(eventually([&] { return !rig.window().isVisible(); }));
        QCOMPARE(sandbox.read("a.cu"), QByteArray(" ") + storedKernel);
    }

    void keepsTheWorkWhenAFileFails()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("folder/a.cu", storedKernel));
        rig.drop(sandbox.write("new.warp.toml", "version = 99\nsource = \"folder/a.cu\"\n"));
        VERIFY_SAYS(rig.notice(), "99");
        QCOMPARE(rig.experiment().source.text, storedKernel);

        typeAtTheTop(rig, " ");
        QDir(sandbox.path("folder")).removeRecursively();
        QVERIFY(eventually([&] { return rig.notice().contains("changed on disk"); }));
        rig.click("Keep Mine");
        save(rig);
        VERIFY_SAYS(rig.notice(), "a.cu");
        QVERIFY(rig.window().isWindowModified());
    }

    void leavesABrokenExperimentAlone()
    {
        const Sandbox sandbox;
        sandbox.write("a.warp.toml", "version = [");
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        VERIFY_SAYS(rig.notice(), "a.warp.toml");
        rig.click("Dismiss");
        rig.type("amount", "3");
        save(rig);
        QVERIFY(rig.window().isWindowModified());
        QCOMPARE(sandbox.read("a.warp.toml"), "version = [");
    }

    void noticesChangesOnDiskButNotItsOwn()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        typeAtTheTop(rig, " ");
        save(rig);
        QTest::qWait(500);
        QCOMPARE(rig.notice(), "");
        for (const QByteArray &text :
             {storedKernel + QByteArray("// one"), storedKernel + QByteArray("// two")}) {
            sandbox.write("a.cu", text);
            QVERIFY(eventually([&] { return rig.notice() == "a.cu has changed on disk."; }));
            rig.click("Load the Disk's Version");
            QCOMPARE(rig.experiment().source.text, text.toStdString());
        }
    }

    void replacesNothingThatAnotherProgramWrote_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("theirs");
        QTest::addColumn<bool>("isNoticed");
        for (const bool isNoticed : {true, false}) {
            const char *when = isNoticed ? "unanswered" : "at once";
            QTest::addRow("source, %s", when)
                << "a.cu" << storedKernel + QByteArray("// theirs") << isNoticed;
            QTest::addRow("new experiment, %s", when)
                << "a.warp.toml" << QByteArray("[[launch]]\nargs.amount = 9\n") << isNoticed;
        }
    }

    void replacesNothingThatAnotherProgramWrote()
    {
        QFETCH(QString, file);
        QFETCH(QByteArray, theirs);
        QFETCH(bool, isNoticed);
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        rig.type("amount", "3");
        typeAtTheTop(rig, " ");
        sandbox.write(file, theirs);
        QVERIFY(!isNoticed || eventually([&] { return !rig.notice().isEmpty(); }));
        rig.trigger("Save");
        QCOMPARE(rig.notice(), file + " has changed on disk. Nothing is saved until you choose.");
        QCOMPARE(sandbox.read(file), theirs);
        QVERIFY(rig.window().isWindowModified());

        // What comes after the question was asked is not covered by its answer.
        sandbox.write(file, theirs + '\n');
        rig.click("Keep Mine");
        VERIFY_SAYS(rig.notice(), "changed on disk");
        QCOMPARE(sandbox.read(file), theirs + '\n');

        rig.click("Keep Mine");
        QVERIFY(eventually([&] { return !rig.window().isWindowModified(); }));
        QCOMPARE(sandbox.read("a.cu"), QByteArray(" ") + storedKernel);
        VERIFY_SAYS(sandbox.read("a.warp.toml"), "amount = 3");
    }

    void loadingOneFileKeepsTheEditsToTheOther()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        const auto loadChanged = [&](const QString &file, const QByteArray &text) {
            sandbox.write(file, text);
            QVERIFY(eventually([&] { return rig.notice() == file + " has changed on disk."; }));
            rig.click("Load the Disk's Version");
            QVERIFY(rig.window().isWindowModified());
        };
        typeAtTheTop(rig, " ");
        loadChanged("a.warp.toml", "[[launch]]\nargs.amount = 9\n");
        QCOMPARE(rig.experiment().source.text, std::string(" ") + storedKernel);
        QCOMPARE(rig.find<QLineEdit>("amount").text(), "9");

        rig.type("amount", "3");
        loadChanged("a.cu", storedKernel + QByteArray("// theirs"));
        QCOMPARE(rig.experiment().source.text, storedKernel + std::string("// theirs"));
        QCOMPARE(rig.find<QLineEdit>("amount").text(), "3");
    }

    void dropsTheQuestionWhenTheFileIsBack()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        sandbox.write("a.cu", "// another branch");
        QVERIFY(eventually([&] { return !rig.notice().isEmpty(); }));
        sandbox.write("a.cu", storedKernel);
        QVERIFY(eventually([&] { return rig.notice().isEmpty(); }));
    }

    void asksBeforeSaveAsReplacesAnExperiment()
    {
        const Sandbox sandbox;
        WindowRig rig(sandbox.write("a.cu", storedKernel));
        const QByteArray theirs = "[[launch]]\nargs.amount = 9\n";
        sandbox.write("b.warp.toml", theirs);
        for (const QString answer : {"Cancel", "Replace"}) {
            QCOMPARE(sandbox.read("b.warp.toml"), theirs);
            rig.trigger("Save As…");
            rig.answerFileDialog(sandbox.path("b.cu"));
            rig.click(answer);
        }
        QVERIFY(eventually([&] { return sandbox.read("b.cu") == storedKernel; }));
        QVERIFY(sandbox.read("b.warp.toml") != theirs);
    }

    void recoveredWorkReplacesNoLaterChange_data()
    {
        QTest::addColumn<QJsonValue>("digest");
        QTest::addColumn<int>("ageInSeconds");
        QTest::addColumn<bool>("asks");
        QTest::newRow("changed, by its digest") << QJsonValue("0123") << -60 << true;
        QTest::newRow("changed, by its time") << QJsonValue() << 60 << true;
        QTest::newRow("unchanged, by its time") << QJsonValue() << -60 << false;
    }

    void recoveredWorkReplacesNoLaterChange()
    {
        QFETCH(QJsonValue, digest);
        QFETCH(int, ageInSeconds);
        QFETCH(bool, asks);
        const Sandbox sandbox;
        const QString path = sandbox.write("a.cu", storedKernel);
        QJsonObject copy{{"format", 1},   {"source", "// recovered"},      {"source_path", path},
                         {"encoding", 0}, {"experiment", "version = 1\n"}, {"on_disk", true}};
        if (digest.isString()) {
            copy["digests"] = QJsonObject{{path, digest}};
        }
        const QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
        QFile file(sandbox.write(folder + "/recovery/lost.json", QJsonDocument(copy).toJson()));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QVERIFY(file.setFileTime(QDateTime::currentDateTime().addSecs(-ageInSeconds),
                                 QFile::FileModificationTime));

        WindowRig rig;
        QVERIFY(eventually([&] { return rig.notice().contains("unsaved work on a.cu"); }));
        rig.click("Recover");
        save(rig);
        QCOMPARE(rig.notice().contains("changed on disk"), asks);
        QCOMPARE(sandbox.read("a.cu"), asks ? storedKernel : "// recovered");
    }

    void showsAndExportsTheHostProgram()
    {
        const Sandbox sandbox;
        WindowRig rig;
        rig.trigger("Host Code");
        const auto &code = rig.find<CodeView>("Host code");
        QVERIFY(eventually([&] { return code.text().contains("saxpy<<<"); }));
        rig.click("Export Program…");
        rig.answerFileDialog(sandbox.path("saxpy_main.cu"));
        VERIFY_CONTAINS(sandbox.read("saxpy_main.cu").toStdString(), "__global__ void saxpy");
        VERIFY_CONTAINS(sandbox.read("saxpy_main.cu").toStdString(), code.text().toStdString());
    }

    void recoversAfterBeingKilled()
    {
        if (const QString path = qEnvironmentVariable(victimVariable); !path.isEmpty()) {
            WindowRig rig(path);
            rig.type("data", "[1, 2]");
            rig.type("amount", "half typed (");
            rig.typeCell({0, 0}, "5");
            typeAtTheTop(rig, "/* unsaved */");
            QTest::qWait(1500);
            QFile(path + ".typed").open(QIODevice::WriteOnly);
            QTest::qWait(60'000);
            return;
        }
        const Sandbox sandbox;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(victimVariable, sandbox.write("a.cu", storedKernel));
        QProcess victim;
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {"FilesTest", "recoversAfterBeingKilled"});
        QVERIFY(eventually([&] { return QFile::exists(sandbox.path("a.cu.typed")); }));
        QCOMPARE(WindowRig().notice(), ""); // Its owner is alive.
        victim.kill();
        QVERIFY(victim.waitForFinished());

        WindowRig rig;
        QVERIFY(eventually([&] { return rig.notice().contains("unsaved work on a.cu"); }));
        rig.click("Recover");
        QCOMPARE(rig.column("Input", "data"), "5 2");
        QCOMPARE(rig.find<QLineEdit>("amount").text(), "half typed (");
        QCOMPARE(sandbox.read("a.cu"), storedKernel);
        save(rig);
        QCOMPARE(sandbox.read("a.cu"), QByteArray("/* unsaved */") + storedKernel);
        QVERIFY(eventually([] { return recoveryFiles().isEmpty(); }));
    }
};

WARPGLASS_SUITE(FilesTest)
#include "FilesTest.moc"
