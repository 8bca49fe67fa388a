#include "core/client/remote/Remotes.h"
#include "tests/field/StandIns.h"
#include "tests/support/Processes.h"

using namespace warpglass;
using namespace warpglass::test;
using client::Remote;
using client::Remotes;

namespace {
constexpr const char *remotesFile = "config/warpglass/remotes.json";
} // namespace

class RemotesTest : public QObject
{
    Q_OBJECT

private slots:
    void theCommandAddsChangesAndRemoves()
    {
        const Sandbox sandbox;
        const Terminal terminal;
        QCOMPARE(terminal.run({"remote", "add", "Hörsaal 1", "--via", "ssh a"}).status, 0);
        QCOMPARE(terminal.run({"remote", "add", "b", "--via", "srun", "--worker", "/w"}).status, 0);
        QCOMPARE(terminal.run({"remote", "add", "b", "--idle", "0"}).status, 0);
        QVERIFY(Remotes().all() == (std::vector<Remote>{{"Hörsaal 1", "ssh a"}, {"b", "srun", "/w", 0}}));
        QCOMPARE(terminal.run({"remote", "remove", "b"}).status, 0);
        QCOMPARE(terminal.run({"remote", "--json"}).json().value("remotes").toArray().size(), 1);
        VERIFY_CONTAINS(terminal.run({"devices", "--remote", "b"}).errors, "The remotes are: Hörsaal 1.");
        VERIFY_CONTAINS(terminal.run({"remote", "add", "c"}).errors, "needs --via");
        VERIFY_CONTAINS(terminal.run({"remote", "add", "c", "--via", "a|b"}).errors, "not a plain command");
    }

    void keysOfALaterReleaseSurvive()
    {
        const Sandbox sandbox;
        sandbox.write(remotesFile,
                      "\xEF\xBB\xBF{\"format\": 1, \"later\": 5,\r\n\"remotes\": [{\"name\": \"a\", "
                      "\"command\": \"ssh a\", \"colour\": 3}]}");
        VERIFY_OK(Remotes().save({"renamed", "ssh a"}, "a"));
        QVERIFY(Remotes().all() == (std::vector<Remote>{{"renamed", "ssh a"}}));
        QVERIFY(sandbox.read(remotesFile).contains("later") && sandbox.read(remotesFile).contains("colour"));
    }

    void renamingDoesNotReplaceAnother()
    {
        const Sandbox sandbox;
        VERIFY_OK(Remotes().save({"a", "ssh a"}));
        VERIFY_OK(Remotes().save({"b", "ssh b"}));
        QVERIFY(!Remotes().save({"a", "ssh b"}, "b"));
        QCOMPARE(Remotes().find("a")->command, "ssh a");
    }

    void aFileThatIsNotUnderstoodIsLeftAlone()
    {
        for (const QByteArray &text :
             {QByteArray("{\"format\": 1, \"remo"), QByteArray(R"({"format": 2, "remotes": []})"),
              QByteArray(R"({"format": 1, "remotes": [7]})"), QByteArray(5000, '[')}) {
            const Sandbox sandbox;
            sandbox.write(remotesFile, text);
            const Result<> saved = Remotes().save({"a", "ssh a"});
            QVERIFY(!saved);
            VERIFY_CONTAINS(saved.error().cause, "remotes.json");
            QCOMPARE(sandbox.read(remotesFile), text);
        }
    }
};

WARPGLASS_SUITE(RemotesTest)
#include "RemotesTest.moc"
