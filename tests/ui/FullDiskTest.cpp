#include "tests/support/FullDisk.h"
#include "tests/ui/WindowRig.h"
#include "ui/document/SettingsFile.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Images.h"

#include <QtWidgets>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr const char *savedKernel =
    "__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }\n";
constexpr const char *fullDiskCause = "No space left on device";
constexpr qint64 oneBlock = 4096;

QString backgroundFailure(WindowRig &rig)
{
    return rig.window().findChild<ui::Banner *>("backgroundFailure")->message();
}

void waitForTheCause(WindowRig &rig)
{
    QVERIFY2(eventually([&] { return rig.notice().contains(fullDiskCause); }), qPrintable(rig.notice()));
    rig.settle();
}

} // namespace

/// What the window writes, on a file system that is really full.
class FullDiskTest : public QObject
{
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;
    std::optional<FullDisk> m_disk;

    QStringList recoveryFiles() const
    {
        return m_disk->contents().keys().filter(QRegularExpression("recovery/.*json$"));
    }

private slots:
    void init()
    {
        m_sandbox.emplace();
        m_disk.emplace();
        SKIP_UNLESS_MOUNTED(*m_disk);
    }

    void aSaveIsWholeOrNotShownAsOne_data()
    {
        QTest::addColumn<qint64>("spareBytes");
        QTest::newRow("no room") << qint64{0};
        QTest::newRow("room for the source alone") << oneBlock;
    }

    void aSaveIsWholeOrNotShownAsOne()
    {
        QFETCH(qint64, spareBytes);
        m_disk->write("a.warp.toml", "[[launch]]\nargs.amount = 5\n");
        WindowRig rig(m_disk->write("a.cu", savedKernel));
        const auto before = m_disk->contents();
        rig.type("amount", "6");
        rig.workspace().document.spliceSource({0, "", "// new\n"});
        m_disk->fill(spareBytes);
        rig.trigger("Save");
        waitForTheCause(rig);
        QVERIFY(rig.window().isWindowModified());
        QCOMPARE(m_disk->contents(), before);

        rig.click("Dismiss");
        rig.trigger("Save As…");
        rig.answerFileDialog(m_disk->path("b.cu"));
        waitForTheCause(rig);
        QVERIFY(rig.window().isWindowModified());
        QCOMPARE(m_disk->contents(), before);

        m_disk->makeRoom();
        rig.trigger("Save");
        QVERIFY(eventually([&] { return !rig.window().isWindowModified(); }));
        QCOMPARE(m_disk->read("a.cu"), QByteArray("// new\n") + savedKernel);
        VERIFY_SAYS(m_disk->read("a.warp.toml"), "amount = 6");
    }

    void theRecoveryCopyStaysAndIsOffered()
    {
        qputenv("XDG_DATA_HOME", m_disk->path("data").toUtf8());
        QString file;
        QByteArray copy;
        {
            WindowRig rig(m_sandbox->write("a.cu", savedKernel));
            rig.workspace().document.spliceSource({0, "", "// first\n"});
            QVERIFY(eventually([&] { return !recoveryFiles().isEmpty(); }));
            file = recoveryFiles().front();
            copy = m_disk->read(file);
            m_disk->fill();
            rig.workspace().document.spliceSource({0, "", "// second\n"});
            QVERIFY(eventually([&] { return backgroundFailure(rig).contains(fullDiskCause); }));
            QCOMPARE(m_disk->read(file), copy);
        }
        m_disk->write(file, copy); // As if that window had crashed.
        m_disk->fill();

        WindowRig rig;
        QVERIFY(eventually([&] { return rig.notice().contains("unsaved work on a.cu"); }));
        rig.click("Recover");
        QVERIFY(rig.experiment().source.text.starts_with("// first"));
        QVERIFY(eventually([&] { return backgroundFailure(rig).contains(fullDiskCause); }));
        QCOMPARE(m_disk->read(file), copy);
    }

    void theSettingsStay()
    {
        qputenv("XDG_CONFIG_HOME", m_disk->path("config").toUtf8());
        WindowRig rig;
        rig.trigger("Learn");
        const auto before = m_disk->contents();
        QCOMPARE(before.keys().filter("window.ini").size(), 1);
        m_disk->fill();
        rig.trigger("Basic");
        VERIFY_SAYS(backgroundFailure(rig), fullDiskCause);
        QCOMPARE(m_disk->contents(), before);
    }

    /// QSettings would spend that block on its lock file, and then empty the settings.
    void theLastBlockIsEnoughForSettings()
    {
        ui::SettingsFile file(m_disk->write("a.ini", "[General]\nformat=1\nold=2\n"), 1);
        m_disk->fill(oneBlock);
        file.setValue("new", 3);
        QCOMPARE(m_disk->read("a.ini"), "[General]\nformat=1\nnew=3\nold=2\n");
    }

    void aStudentsWorkAndProgressStay()
    {
        qputenv("XDG_DATA_HOME", m_disk->path("data").toUtf8());
        WindowRig rig;
        rig.trigger("Learn");
        auto &lessons = rig.find<QListWidget>("Lessons");
        QVERIFY(eventually([&] { return lessons.count() > 0; }));
        const QListWidgetItem *first = lessons.findItems("Threads and indices", Qt::MatchEndsWith).value(0);
        QTest::mouseClick(lessons.viewport(), Qt::LeftButton, {}, lessons.visualItemRect(first).center());
        QVERIFY(eventually([&] { return rig.window().windowTitle().startsWith("threads.cu"); }));
        rig.settle();
        rig.click("Hint");
        const auto before = m_disk->contents();
        QCOMPARE(before.keys().filter("progress.ini").size(), 1);

        m_disk->fill();
        rig.click("Hint");
        VERIFY_SAYS(rig.notice(), std::string("progress.ini: ") + fullDiskCause);
        rig.workspace().document.spliceSource({0, "", "// mine\n"});
        QVERIFY(eventually([&] { return rig.notice().contains(QString("threads.cu: ") + fullDiskCause); }));
        QVERIFY(rig.window().isWindowModified());
        for (const auto &[name, bytes] : before.asKeyValueRange()) {
            QCOMPARE(m_disk->read(name), bytes);
        }
    }

    void anExportReplacesNothing_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("file");
        QTest::newRow("table") << "Export Result…" << "x.csv";
        QTest::newRow("array") << "Export Input…" << "x.npy";
        QTest::newRow("program") << "Export Program…" << "main.cu";
    }

    void anExportReplacesNothing()
    {
        QFETCH(QString, action);
        QFETCH(QString, file);
        WindowRig rig;
        rig.run();
        m_disk->write(file, "old");
        m_disk->fill();
        rig.trigger(action);
        rig.find<QFileDialog>({}).setOption(QFileDialog::DontConfirmOverwrite);
        rig.answerFileDialog(m_disk->path(file));
        waitForTheCause(rig);
        QCOMPARE(m_disk->read(file), "old");
    }

    void aPictureReplacesNothing()
    {
        QImage image(4, 4, QImage::Format_RGB32);
        image.fill(Qt::red);
        const QString path = m_disk->write("a.png", "old");
        m_disk->fill();
        VERIFY_CONTAINS(ui::savePng(image, path).error().cause, fullDiskCause);
        QCOMPARE(m_disk->read("a.png"), "old");
    }
};

WARPGLASS_SUITE(FullDiskTest)
#include "FullDiskTest.moc"
