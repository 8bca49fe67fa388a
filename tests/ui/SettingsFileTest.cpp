#include "ui/document/SettingsFile.h"
#include "tests/ui/WindowRig.h"

#include <QSettings>

using namespace warpglass;
using test::Sandbox;
using ui::SettingsFile;

class SettingsFileTest : public QObject
{
    Q_OBJECT

private slots:
    void keepsWhatQSettingsWrote()
    {
        const QVariantMap values{
            {"format", "1"},
            {"plain", "true"},
            {"blank", ""},
            {"text", " @a, \"b\"; c = \\n\r\n\t#größe 😀 "},
            {"marked", "@Invalid()"},
            {"list", QStringList{"/a, b", "@c", "d"}},
            {"none", QVariant()},
            {"bytes", QByteArray("\0\1a\xff,\")", 7)},
            {"Kurs für [alle]=/1 % a/passed", "true"},
            {"General/hints", "2"},
        };
        const Sandbox sandbox;
        {
            QSettings earlier(sandbox.path("a.ini"), QSettings::IniFormat);
            for (const auto &[key, value] : values.asKeyValueRange()) {
                earlier.setValue(key, value);
            }
        }
        const auto readCopy = [&sandbox](const QString &name) {
            const QSettings copy(sandbox.write(name, sandbox.read("a.ini")), QSettings::IniFormat);
            QVariantMap read;
            for (const QString &key : copy.allKeys()) {
                read[key] = copy.value(key);
            }
            return read;
        };
        QVariantMap expected = readCopy("before.ini");
        QCOMPARE(expected.size(), values.size());
        SettingsFile(sandbox.path("a.ini"), 1).setValue("added", 5);
        expected["added"] = "5";
        QCOMPARE(readCopy("after.ini"), expected);
    }

    void windowsKeepEachOthersChanges()
    {
        const Sandbox sandbox;
        SettingsFile one(sandbox.path("new/a.ini"), 1);
        SettingsFile other(sandbox.path("new/a.ini"), 1);
        const auto addOne = [](const QVariant &stored) { return stored.toString() + '1'; };
        one.changeValue("list", addOne);
        other.changeValue("list", addOne);
        one.setValue("course/lesson/passed", true);
        QCOMPARE(sandbox.read("new/a.ini"),
                 "[General]\nformat=1\nlist=11\n\n[course]\nlesson\\passed=true\n");
    }
};

WARPGLASS_SUITE(SettingsFileTest)
#include "SettingsFileTest.moc"
