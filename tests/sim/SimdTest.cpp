// Holds the handlers of each instruction set against those that work lane by lane.

#include "tests/sim/Rig.h"

#include <fmt/format.h>

#include <random>
#include <ranges>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr std::size_t laneCount = 4096;

/// Sources are %a, %b and %c, and the result is %d, each with a suffix for its bits: %a32, %d64, %dp.
/// %e64 is %a64 shifted right by the block's number. Threads whose first source has certain bits skip the
/// instruction.
std::string kernelAround(const std::string &instruction)
{
    return ".entry one(.param .u64 data) {"
           R"(
        .reg .b16 %a16, %b16, %d16;
        .reg .b32 %a32, %b32, %c32, %d32, %i, %t;
        .reg .b64 %a64, %b64, %c64, %d64, %e64, %at;
        .reg .pred %ap, %bp, %dp, %skips;
        ld.param.u64 %at, [data];
        mov.u32 %i, %ctaid.x;
        mov.u32 %t, %tid.x;
        mad.lo.u32 %t, %i, 32, %t;
        mad.wide.u32 %at, %t, 32, %at;
        ld.v2.u64 {%a64, %b64}, [%at];
        ld.v2.u64 {%c64, %d64}, [%at+16];
        mov.b64 {%t, %a32}, %a64;
        mov.b64 {_, %b32}, %b64;
        mov.b64 {_, %c32}, %c64;
        mov.b32 {_, %a16}, %a32;
        mov.b32 {_, %b16}, %b32;
        mov.b64 %e64, {%t, %a32};
        shr.u64 %e64, %e64, %i;
        mov.b32 %d32, 7;
        mov.b16 %d16, 7;
        setp.lt.s32 %ap, %a32, 0;
        setp.lt.s32 %bp, %b32, 0;
        setp.lt.s32 %dp, %c32, 0;
        and.b32 %t, %t, %i;
        and.b32 %t, %t, 1;
        setp.ne.u32 %skips, %t, 0;
        @!%skips )"
           + instruction + R"(;
        st.u64 [%at], %d64;
        st.u32 [%at+8], %d32;
        st.u16 [%at+12], %d16;
        @%dp st.u16 [%at+14], 1;
    })";
}

/// The high words serve as f32 and as integers. Warps differ in what they get, since one hard value sends
/// all its lanes the slow way.
std::vector<std::uint64_t> operands()
{
    constexpr auto edges = std::to_array<std::uint32_t>(
        {0,          1,          2,          31,         32,         33,         63,
         64,         0x007fffff, 0x00800000, 0x00800001, 0x3f7fffff, 0x3f800000, 0x3ff00000,
         0x4f000000, 0x7f7fffff, 0x7f800000, 0x7fc00001, 0x7ff00000, 0x7fffffff});
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> values(laneCount * 4);
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::uint64_t bits = random();
        const std::uint64_t sign = bits & 1ULL << 63;
        const std::uint64_t edge =
            sign | std::uint64_t{edges[random() % edges.size()]} << 32 | (random() % 2 == 0 ? 0 : bits >> 32);
        const std::uint64_t nearOne = sign | 0x3eULL << 56 | bits >> 7;
        const std::uint64_t small = (random() % 70 + 1) << 32 | bits >> 32;
        const std::array choices{edge,
                                 edge,
                                 edge,
                                 bits,
                                 nearOne,
                                 small,
                                 index % 4 == 1 ? small : bits >> 1,
                                 index % 4 == 1 ? small : bits};
        values[index] = choices[index / 256 % choices.size()];
    }
    return values;
}

void addRows(const QString &spellings, const QString &operandList)
{
    for (const QString &spelling : spellings.split(' ')) {
        QTest::newRow(qPrintable(spelling + ' ' + operandList));
    }
}

} // namespace

class SimdTest : public QObject
{
    Q_OBJECT

private slots:
    void agreesWithLaneByLane_data()
    {
        QTest::addColumn<bool>("unused");
        addRows("add.s32 sub.u32 mul.lo.s32 mul.hi.s32 mul.hi.u32 div.s32 div.u32 rem.s32 rem.u32 min.s32 "
                "max.s32 min.u32 max.u32 shl.b32 shr.s32 shr.u32 and.b32 or.b32 xor.b32 add.f32 sub.f32 "
                "mul.rn.f32 div.rn.f32 min.f32 max.f32 add.ftz.f32 sub.ftz.f32 mul.ftz.f32 min.ftz.f32 "
                "max.ftz.f32",
                "%d32, %a32, %b32");
        addRows("mad.lo.s32 fma.rn.f32 fma.rn.ftz.f32 fma.rm.f32", "%d32, %a32, %b32, %c32");
        addRows(
            "neg.s32 abs.s32 not.b32 neg.f32 abs.f32 neg.ftz.f32 abs.ftz.f32 rcp.rn.f32 sqrt.rn.f32 "
            "cvt.sat.f32.f32 cvt.rn.f32.s32 cvt.rn.f32.u32 cvt.rzi.s32.f32 cvt.s32.s8 cvt.u32.u16 cvt.s8.s32",
            "%d32, %a32");
        addRows("ex2.approx.f32 ex2.approx.ftz.f32", "%d32, %a32");
        addRows("add.s16 sub.s16 mul.lo.s16 and.b16", "%d16, %a16, %b16");
        addRows("mul.wide.u16 mul.wide.s16", "%d32, %a16, %b16");
        addRows("mul.wide.s32 mul.wide.u32", "%d64, %a32, %b32");
        addRows("add.s64 sub.s64 mul.lo.s64 xor.b64 add.f64 sub.f64 mul.f64 div.rn.f64", "%d64, %a64, %b64");
        addRows("mad.lo.s64 fma.rn.f64", "%d64, %a64, %b64, %c64");
        addRows("shl.b64 shr.s64 shr.u64", "%d64, %a64, %b32");
        addRows("cvt.s64.s32 cvt.u64.u32 cvt.s64.s16 cvt.u64.s32 cvt.f64.f32", "%d64, %a32");
        addRows("cvt.u32.u64 cvt.rn.f32.f64", "%d32, %a64");
        addRows("cvt.rni.f32.f32 cvt.rmi.f32.f32 cvt.rpi.f32.f32 cvt.rzi.f32.f32 cvt.rzi.ftz.s32.f32 "
                "cvt.rzi.u32.f32 cvt.rzi.ftz.u8.f32 cvt.rzi.s16.f32 cvt.rn.f32.u8 cvt.rn.f32.s16",
                "%d32, %a32");
        addRows("cvt.rn.f32.u64 cvt.rn.f32.s64", "%d32, %e64");
        addRows("cvt.rn.f64.u64 cvt.rn.f64.s64", "%d64, %e64");
        addRows("cvt.rn.f64.s32 cvt.rn.f64.u32", "%d64, %a32");
        addRows("sqrt.rn.f64 neg.f64 abs.f64", "%d64, %a64");
        addRows("cvt.f32.f16", "%d32, %a16");
        addRows("cvt.rn.f16.f32", "%d16, %a32");
        addRows("selp.b64", "%d64, %a64, %b64, %ap");
        addRows("and.pred or.pred xor.pred", "%dp, %ap, %bp");
        addRows("shfl.sync.up.b32 shfl.sync.down.b32 shfl.sync.bfly.b32 shfl.sync.idx.b32",
                "%d32|%dp, %a32, %b32, %c32, 0");
        for (const QString relation : {"eq", "ne", "lt", "le", "gt", "ge"}) {
            addRows(QString("setp.%1.s16 setp.%1.u16").arg(relation), "%dp, %a16, %b16");
            addRows(QString("setp.%1.s32 setp.%1.u32 setp.%1.f32 setp.%1u.f32 setp.%1.ftz.f32").arg(relation),
                    "%dp, %a32, %b32");
            addRows(QString("setp.%1.s64 setp.%1.u64 setp.%1.f64 setp.%1u.f64").arg(relation),
                    "%dp, %a64, %b64");
        }
    }

    void agreesWithLaneByLane()
    {
        static const std::vector<std::uint64_t> inputs = operands();
        Rig rig(ptxModule(kernelAround(QTest::currentDataTag())));
        std::vector<std::uint64_t> wanted;
        for (const sim::LoweringOptions &way : waysToRun()) {
            rig.lowering = way;
            std::vector<std::uint64_t> data = inputs;
            VERIFY_FINISHES(rig.run("one", {{laneCount / 32}, {32}}, {data}));
            if (!way.instructionSet) {
                wanted = data;
            } else if (data != wanted) {
                const auto index = std::ranges::mismatch(data, wanted).in1 - data.begin();
                QFAIL(fmt::format("{}{} gives {:x}, not {:x}, for {:x}", way.native ? "compiled " : "",
                                  nameOf(*way.instructionSet), data[index], wanted[index],
                                  fmt::join(std::span(inputs).subspan(index / 4 * 4, 3), " "))
                          .c_str());
            }
        }
    }

    void theEnvironmentCanNarrowTheChoice()
    {
        const QByteArray before = qgetenv("WARPGLASS_SIMD");
        for (const sim::LoweringOptions &way : waysToRun() | std::views::drop(1)) {
            qputenv("WARPGLASS_SIMD", QByteArray::fromStdString(std::string(nameOf(*way.instructionSet))));
            QCOMPARE(sim::chosenInstructionSet(), *way.instructionSet);
        }
        qputenv("WARPGLASS_SIMD", before);
    }
};

WARPGLASS_SUITE(SimdTest)
#include "SimdTest.moc"
