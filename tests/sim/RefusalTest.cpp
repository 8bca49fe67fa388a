#include "tests/sim/Rig.h"

using namespace warpglass;
using namespace warpglass::test;

class RefusalTest : public QObject
{
    Q_OBJECT

private slots:
    void namesFeatureAndLine_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("wanted");
        QTest::newRow("cube map") << "*out = texCubemap<float>(*out, 1, 2, 3);"
                                  << "`tex.cube.v4.f32.f32` at line 3: it does not simulate cube maps.";
        QTest::newRow("tensor map")
            << R"x(asm volatile("tensormap.replace.tile.rank.global.b1024.b32 [%0], 1;" ::"l"(out));)x"
            << "at line 3: it does not simulate changes to a tensor map in a kernel.";
        QTest::newRow("unknown") << R"x(asm volatile("frobnicate.u32 %0;" ::"r"(*out));)x"
                                 << "cannot run `frobnicate.u32` at line 3.";
        QTest::newRow("modifier") << R"x(asm volatile("add.novel.s32 %0, 1, 2;" : "=r"(*out));)x"
                                  << "cannot run `add.novel.s32` at line 3.";
        QTest::newRow("register") << R"x(asm volatile("mov.u32 %0, %%pm3;" : "=r"(*out));)x"
                                  << "code that reads '%pm3' at line 3.";
    }

    void namesFeatureAndLine()
    {
        QFETCH(QString, statement);
        QFETCH(QString, wanted);
        for (const bool debug : {false, true}) {
            Rig rig(cudaModule(
                "__global__ void fine(int *out) { *out = 5; }\n__global__ void refused(int *out) {\n"
                    + statement.toStdString() + "\n}",
                {.debug = debug}));
            std::vector<int> out(1);
            const auto outcome = rig.run("refused", {}, {out});
            VERIFY_CONTAINS(troubleWith(outcome), wanted.toStdString());
            QCOMPARE(outcome.error().code, ErrorCode::Unsupported);
            VERIFY_FINISHES(rig.run("fine", {}, {out}));
            QCOMPARE(out[0], 5);
        }
    }

    void refusesGraphLaunchesFromAKernel()
    {
        Rig rig(ptxModule(R"(
            .extern .func (.param .b32 result) cudaGraphLaunch(.param .b64 a, .param .b64 b);
            .entry parent()
            {
                .param .b32 result;
                .param .b64 a, b;
                .loc 1 9 1
                call.uni (result), cudaGraphLaunch, (a, b);
            }
            .file 1 "parent.cu")"));
        VERIFY_CONTAINS(troubleWith(rig.run("parent", {}, {})),
                        "at line 9: it does not simulate this part of the device runtime.");
    }
};

WARPGLASS_SUITE(RefusalTest)
#include "RefusalTest.moc"
