#include "core/ptx/ControlFlow.h"
#include "core/ptx/Parser.h"
#include "tests/sim/Rig.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

Result<ptx::Program> parsed(const std::string &text, std::string_view sourceName = {})
{
    return ptx::parse(ptxModule(text).ptx, sourceName);
}

std::vector<int> linesOf(const ptx::Program &program)
{
    std::vector<int> lines;
    for (const ptx::Instruction &instruction : program.functions.at(0).instructions) {
        lines.push_back(program.locationOf(instruction.line).line);
    }
    return lines;
}

} // namespace

class PtxParserTest : public QObject
{
    Q_OBJECT

private slots:
    void resolvesNames()
    {
        const auto program = parsed(R"(
            .global .align 4 .s16 table[4] = {1, -2};
            .entry k() {
                .reg .b32 %r<1000000>;
                .reg .pred p;
            again:
                @!p ld.global.u32 %r999, [table+-4]; /* a comment */
                { .reg .b32 %r999; mov.f32 %r999, 0f3F800000; }
                bra again;
            })");
        VERIFY_OK(program);
        QCOMPARE(program->variables.at(0).bytes, 8);
        QCOMPARE(program->variables[0].initial,
                 (std::vector{std::byte{1}, std::byte{0}, std::byte{0xfe}, std::byte{0xff}}));
        const ptx::Function &function = program->functions.at(0);
        const ptx::Instruction &load = function.instructions.at(0);
        QCOMPARE(load.spelling, "ld.global.u32");
        QVERIFY(load.guard->negated && load.operands.at(1).bracketed);
        QCOMPARE(load.operands[1].value, -4);
        QCOMPARE(function.registers.size(), 3);
        QVERIFY(function.instructions.at(1).operands.at(0).index != load.operands[0].index);
        QCOMPARE(function.labels.at(function.instructions.at(2).operands.at(0).index).instruction, 0);
    }

    void givesHeaderCodeTheLineThatCalledIt()
    {
        const auto program = parsed(R"(
            .entry k() {
                .loc 2 10 1
                trap;
                .loc 1 500 3, function_name $L__info_string0, inlined_at 2 11 5
                trap;
                .loc 2 12 1
                trap;
                .loc 1 500 3
                trap;
            }
            .file 1 "/cuda/header.h"
            .file 2 "/home/k\303\244.cu")",
                                    "kä.cu");
        VERIFY_OK(program);
        QCOMPARE(linesOf(*program), (std::vector{10, 11, 12, 11}));
    }

    void keepsLoopsInOnePiece()
    {
        const auto program = parsed(R"(
            .entry k() {
                .reg .pred p;
            head: @p bra cold;
            tail: @p bra head;
                ret;
            cold: bra tail;
            })");
        VERIFY_OK(program);
        const ptx::ControlFlow flow = ptx::controlFlowOf(program->functions.at(0));
        QCOMPARE(flow.order, (std::vector<std::uint32_t>{0, 3, 1, 2}));
        QCOMPARE(flow.blocks[0].lastOfLoop, 1);
    }

    void saysWhereTextIsWrong_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("wanted");
        QTest::newRow("cut off") << ".entry k() {\nret;" << "Line 5 of the PTX cannot be read";
        QTest::newRow("twice") << ".entry k() {}\n.entry k() {}" << "'k' is defined twice";
        QTest::newRow("huge") << ".global .b8 a[1000000][1000000];" << "'a' is larger than 256 GiB";
        QTest::newRow("overfull") << ".global .b8 a[1] = {1, 2};" << "more initial values than elements";
        QTest::newRow("deep") << ".entry k() " + QString(1000, '{') << "nested more than 256 deep";
    }

    void saysWhereTextIsWrong()
    {
        QFETCH(QString, text);
        QFETCH(QString, wanted);
        const auto program = parsed(text.toStdString());
        QVERIFY(!program);
        VERIFY_CONTAINS(program.error().cause, wanted.toStdString());
    }

    void namesAsTheUserDid()
    {
        QCOMPARE(ptx::plainName("_ZZ6matmulPfE4tile"), "tile");
        QCOMPARE(ptx::plainName("_ZN7physics5driftILi16EEEvPf"), "drift");
        QCOMPARE(ptx::plainName("_Zebra"), "_Zebra");
    }
};

WARPGLASS_SUITE(PtxParserTest)
#include "PtxParserTest.moc"
