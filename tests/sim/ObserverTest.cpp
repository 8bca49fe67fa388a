#include "core/sim/run/LaunchState.h"
#include "tests/sim/Rig.h"

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// Reverses 64 numbers through shared memory. Only the odd threads store theirs.
const char *const reverse = R"(
.visible .entry reverse(.param .u64 data)
{
    .reg .pred %p<2>;
    .reg .b32 %r<9>;
    .reg .b64 %rd<4>;
    .shared .align 4 .b8 tile[256];
    .loc 1 10 1
    ld.param.u64 %rd1, [data];
    mov.u32 %r1, %tid.x;
    mul.wide.u32 %rd2, %r1, 4;
    add.s64 %rd3, %rd1, %rd2;
    ld.global.u32 %r2, [%rd3];
    .loc 1 11 1
    mov.u32 %r3, tile;
    mad.lo.s32 %r4, %r1, 4, %r3;
    st.shared.u32 [%r4], %r2;
    .loc 1 12 1
    bar.sync 0;
    and.b32 %r5, %r1, 1;
    setp.eq.s32 %p1, %r5, 0;
    @%p1 bra DONE;
    .loc 1 13 1
    mad.lo.s32 %r6, %r1, -4, %r3;
    ld.shared.u32 %r7, [%r6+252];
    st.global.u32 [%rd3], %r7;
DONE:
    .loc 1 14 1
    ret;
}
.file 1 "reverse.cu"
)";

class Diary : public sim::Observer
{
public:
    explicit Diary(sim::Subscriptions wanted)
        : m_wanted(wanted)
    {}

    sim::Subscriptions subscriptions() const override { return m_wanted; }
    void blockStarted(const sim::Block &block) override { text += fmt::format("start {}\n", block.number); }
    void blockFinished(const sim::Block &block) override { text += fmt::format("finish {}\n", block.number); }

    void accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access) override
    {
        note(context, op, access.lanes,
             fmt::format("{} {}+{}", access.kind == AccessKind::Read ? "read" : "write",
                         labelOf(context, access.region.start).name, access.first));
    }

    void synchronising(const sim::Context &context, const sim::Op &op, const sim::SyncEvent &event) override
    {
        constexpr std::array names{"arrive", "release", "meet", "fence", "proxy", "join", "depart", "exit"};
        note(context, op, event.lanes, names.at(static_cast<std::size_t>(event.kind)));
    }

    void entering(const sim::Context &context, const sim::Op &op, unsigned instructions) override
    {
        note(context, op, context.active, fmt::format("{} instructions", instructions));
    }

    std::string text;

private:
    void note(const sim::Context &context, const sim::Op &op, sim::LaneMask lanes, const std::string &what)
    {
        text += fmt::format(
            "warp {} line {} {:x} {}\n", context.warp->index,
            context.kernel->program->locationOf(context.kernel->origins[context.pcOf(op)].line).line, lanes,
            what);
    }

    sim::Subscriptions m_wanted;
};

std::string diaryOf(sim::Subscriptions wanted, std::uint32_t threads)
{
    Diary diary(wanted);
    Rig rig(ptxModule(reverse));
    rig.observer = &diary;
    auto data = iota<int>(64);
    return troubleWith(rig.run("reverse", {{1}, {threads}}, {data})) + diary.text;
}

} // namespace

class ObserverTest : public QObject
{
    Q_OBJECT

private slots:
    void seesAccesses()
    {
        QCOMPARE(diaryOf({.memory = true}, 64), "start 0\n"
                                                "warp 0 line 10 ffffffff read data+0\n"
                                                "warp 0 line 11 ffffffff write tile+0\n"
                                                "warp 1 line 10 ffffffff read data+128\n"
                                                "warp 1 line 11 ffffffff write tile+128\n"
                                                "warp 0 line 13 aaaaaaaa read tile+248\n"
                                                "warp 0 line 13 aaaaaaaa write data+4\n"
                                                "warp 1 line 13 aaaaaaaa read tile+120\n"
                                                "warp 1 line 13 aaaaaaaa write data+132\n"
                                                "finish 0\n");
    }

    void seesSynchronisation()
    {
        QCOMPARE(diaryOf({.synchronisation = true}, 40), "start 0\n"
                                                         "warp 0 line 12 ffffffff arrive\n"
                                                         "warp 1 line 12 ff arrive\n"
                                                         "warp 1 line 12 3 release\n"
                                                         "warp 0 line 14 ffffffff exit\n"
                                                         "warp 1 line 14 ff exit\n"
                                                         "finish 0\n");
    }

    void seesLanesPartAndMeet()
    {
        QCOMPARE(diaryOf({.basicBlocks = true}, 32), "start 0\n"
                                                     "warp 0 line 10 ffffffff 12 instructions\n"
                                                     "warp 0 line 13 aaaaaaaa 3 instructions\n"
                                                     "warp 0 line 14 ffffffff 1 instructions\n"
                                                     "finish 0\n");
    }

    void changesNoResult()
    {
        Diary diary({true, true, true, true, true, true});
        Rig rig(ptxModule(reverse));
        for (sim::Observer *observer : std::array<sim::Observer *, 2>{nullptr, &diary}) {
            rig.observer = observer;
            auto data = iota<int>(64);
            VERIFY_FINISHES(rig.run("reverse", {{1}, {64}}, {data}));
            for (int index = 0; index < 64; ++index) {
                QCOMPARE(data[index], index % 2 == 1 ? 63 - index : index);
            }
        }
    }

    void addsNoOpsWhenAbsent()
    {
        Rig rig(ptxModule(reverse));
        const auto plain = rig.module().decode("reverse", {.literal = true});
        const auto watched = rig.module().decode("reverse", {.literal = true, .events = {.memory = true}});
        QCOMPARE(watched->ops.size(), plain->ops.size() + 4);
    }
};

WARPGLASS_SUITE(ObserverTest)
#include "ObserverTest.moc"
