#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::test;

class SuppressionTest : public QObject
{
    Q_OBJECT

    Terminal m_terminal;

    void writeRace(const QByteArray &comment) const
    {
        m_terminal.write(
            "k.cu",
            "__global__ void k(int *p) {\n*p = threadIdx.x; " + comment
                + "\n}\nint main() { int *p; cudaMalloc(&p, 4); k<<<1, 64>>>(p); return cudaFree(p); }");
    }

    ProgramRun run(const QStringList &words = {}) const
    {
        return m_terminal.run(QStringList{"run", "k.cu", "--json", "--device=sim", "--arg=p=[0]"} + words);
    }

private slots:
    void aCommentSilencesItsKindOnItsLine()
    {
        writeRace("// warpglass: ignore uninitialized, race (any winner will do)");
        const ProgramRun silenced = run();
        QCOMPARE(silenced.status, 0);
        QCOMPARE(silenced.json().value("silenced")[0]["kind"], "race");
        VERIFY_CONTAINS(silenced.message(), "Silenced: 1 finding");
        const ProgramRun program = m_terminal.run({"exec", "k.cu", "--json"});
        QCOMPARE(program.status, 0);
        QCOMPARE(program.json().value("silenced")[0]["line"], 2);

        for (const char *comment :
             {"// warpglass: ignore uninitialized", "\n// warpglass: ignore race", "// ignore race"}) {
            writeRace(comment);
            QCOMPARE(run().status, 1);
        }
    }

    void aFileSilencesItsPlaces()
    {
        writeRace("");
        for (const auto &[text, status] : {std::pair("race k.cu:2", 0),
                                           {"\xef\xbb\xbf# known\r\n\r\nRace\t./k.cu # why\r\n", 0},
                                           {"race\u00a0k.cu:2", 0},
                                           {"race k.cu:3", 1},
                                           {"race .cu", 1},
                                           {"aliasing k.cu", 1},
                                           {"race", 2},
                                           {"race k.cu:two", 2},
                                           {"fault k.cu", 2}}) {
            m_terminal.write("known.txt", text);
            QCOMPARE(run({"--suppressions=known.txt"}).status, status);
        }
    }

    void whatEndsALaunchStays()
    {
        writeRace("p[9] = 0; // warpglass: ignore race, out-of-bounds");
        QCOMPARE(run().json().value("findings")[0]["kind"], "out-of-bounds");
    }
};

WARPGLASS_SUITE(SuppressionTest)

#include "SuppressionTest.moc"
