#include "core/platform/program/Isolation.h"
#include "core/tools/lessons/Answers.h"
#include "core/tools/lessons/Archive.h"
#include "tests/lessons/OwnLesson.h"
#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QJsonArray>

using namespace warpglass;
using namespace warpglass::test;

/// `warpglass lessons review` and `pack`, and the sandbox for programs that were handed in.
class PackTest : public QObject
{
    Q_OBJECT

    void write(const QString &folder, const QMap<QString, QByteArray> &files)
    {
        QDir().mkpath(m_terminal->pathOf(folder));
        for (const QString &name : files.keys()) {
            m_terminal->write(folder + '/' + name, files[name]);
        }
    }

    std::string verdictOn(const QString &lesson, const QByteArray &source, const QStringList &more = {})
    {
        write("class", {{"a.cu", source}});
        const ProgramRun run =
            m_terminal->run(QStringList{"grade", lesson, "class", "--no-reports", "--json"} + more);
        const QJsonValue grade = run.json()["grades"].toArray().at(0);
        return grade.isObject()
                   ? (grade["verdict"].toString() + ": " + grade["message"].toString()).toStdString()
                   : run.output;
    }

    std::optional<Terminal> m_terminal;

private slots:
    void aPlainCharFitsOnAnyProcessor()
    {
        QCOMPARE(tools::layoutOf(Type::of(ScalarKind::Int8)), tools::layoutOf(Type::of(ScalarKind::UInt8)));
        QVERIFY(tools::layoutOf(Type::of(ScalarKind::Int8)) != tools::layoutOf(Type::of(ScalarKind::Bool)));
    }

    void init()
    {
        m_terminal.emplace();
        write("twice", ownLessonFiles());
        write("squares", ownProgramLessonFiles());
    }

    void tellsTheAuthorWhatIsWeak()
    {
        const auto reviewWith = [this](const QMap<QString, QByteArray> &changes) {
            write("twice", ownLessonFiles());
            write("twice", changes);
            return m_terminal->run({"lessons", "review", "twice"}).output;
        };
        VERIFY_CONTAINS(reviewWith({{"starter.cu", twiceWith("data[i] *= 2;")}}), "starter passes");
        VERIFY_CONTAINS(reviewWith({{"solution.cu", twiceWith("data[i + 1] = 2;")}}), "data[5]");
        VERIFY_CONTAINS(reviewWith({{"check.toml", "[[case]]"}}), "constant");
    }

    void withholdsTheSolutionAndACase()
    {
        write("twice", {{"check.toml", ownLessonFiles()["check.toml"] + "[[case]]\nn = 77\n"},
                        {"solution.cu.bak", twiceWith("data[i] *= 2;")}});
        QCOMPARE(m_terminal->run({"lessons", "pack", "twice"}).status, 0);
        tools::ArchiveAllowance allowance;
        VERIFY_OK(unpackArchive(m_terminal->pathOf("twice.warplessons").toStdString(),
                                m_terminal->pathOf("pack").toStdString(), allowance));
        for (QDirIterator files(m_terminal->pathOf("pack"), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QVERIFY2(!m_terminal->read(files.next()).contains("*= 2"), qPrintable(files.filePath()));
        }
        const QByteArray nearlyRight = twiceWith("data[i] *= n == 77 ? 3 : 2;");
        VERIFY_CONTAINS(verdictOn("pack", nearlyRight), "passed");
        VERIFY_CONTAINS(verdictOn("pack", twiceWith("data[i] *= 3;")), "wrong-value");
        VERIFY_CONTAINS(verdictOn("twice", nearlyRight), "wrong-value");
    }

    void keepsAProgramFromTheInstructorsFiles()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("A program needs the sanitizer's settings, which the sandbox keeps from it.");
#endif
        if (const Result<> sandbox = checkIsolation(platform::Isolation()); !sandbox) {
            QSKIP(sandbox.error().cause.c_str());
        }
        const QByteArray solution = m_terminal->pathOf("squares/solution.cu").toUtf8();
        const QByteArray spoils = "fopen(\"" + m_terminal->pathOf("written").toUtf8() + "\", \"w\");";
        const QByteArray peeks = "if (fopen(\"" + solution + "\", \"r\")) { return 1; }";
        VERIFY_CONTAINS(verdictOn("squares", squaresAfter(spoils + peeks + "if (fork() >= 0) { return 1; }")),
                        "passed");
        QVERIFY(!QFile::exists(m_terminal->pathOf("written")));
        QVERIFY(!verdictOn("squares", "#define FILE_NAME \"" + solution + "\"\n#include FILE_NAME")
                     .starts_with("passed"));

        // The same submission does get there without the sandbox.
        VERIFY_CONTAINS(verdictOn("squares", squaresAfter(spoils), {"--no-sandbox"}), "passed");
        QVERIFY(QFile::exists(m_terminal->pathOf("written")));
    }

    void endsAProgramThatPrintsWithoutEnd()
    {
        VERIFY_CONTAINS(verdictOn("squares", squaresAfter("for (;;) { puts(\"more\"); }"), {"--no-sandbox"}),
                        "over-limit");
    }

    void blamesNoStudentForWhatTheOtherUserCannotRead()
    {
        if (const Result<> other = platform::checkIsolation({platform::Isolation::Kind::OtherUser, "nobody"});
            !other) {
            QSKIP(other.error().cause.c_str());
        }
        m_terminal->setVariable("XDG_CACHE_HOME", m_terminal->pathOf("cache")); // Only its owner may enter.
        VERIFY_CONTAINS(verdictOn("squares", squaresAfter(""), {"--no-sandbox", "--user", "nobody"}),
                        "solution fails as the user nobody");
    }

    void gradesNoProgramWithoutASandboxUnasked()
    {
        write("bin", {{"bwrap", "#!/bin/sh\necho 'No permission to make a namespace' >&2\nexit 1\n"}});
        QFile::setPermissions(m_terminal->pathOf("bin/bwrap"), QFile::ReadOwner | QFile::ExeOwner);
        m_terminal->setVariable("PATH", m_terminal->pathOf("bin") + ':' + qEnvironmentVariable("PATH"));
        VERIFY_CONTAINS(verdictOn("squares", squaresAfter("")), "--no-sandbox");
        VERIFY_CONTAINS(verdictOn("twice", twiceWith("data[i] *= 2;")), "passed");
    }
};

WARPGLASS_SUITE(PackTest)
#include "PackTest.moc"
