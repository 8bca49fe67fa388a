#include "tests/debug/DebugRig.h"

#include <QCryptographicHash>

#include <random>

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// It diverges, calls, recurses, prints, allocates, races, spins on a lock, and waits at barriers.
constexpr auto busySource = R"(__device__ int tally;
__device__ int fold(int n, int *trail) {
    trail[(n + 3) % 3] += n;
    return n <= 0 ? 1 : n + fold(n - 2, trail);
}
__global__ void busy(int *data, int *lock) {
    __shared__ int pool[40];
    int t = threadIdx.x;
    int trail[3] = {t, 0, 0};
    int *own = t == 1 ? (int *)malloc(8) : trail;
    for (int round = 0; round < 3; ++round) {
        pool[t] = data[(t * 700 + round + blockIdx.x) % 9000] + fold(t % 5, trail);
        __syncthreads();
        own[0] += pool[39 - t];
        if (t % 3 == round) data[t * 200 + round] += own[0];
        data[8999] = __shfl_xor_sync(__activemask(), t, 1);
        __syncthreads();
    }
    if (t % 16 == 0) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        printf("%d\n", ++tally);
        atomicExch(lock, 0);
    }
})";

constexpr auto busyLaunch =
    "grid = 2\nblock = 40\nargs.data = \"iota(9000)\"\nargs.lock = \"zeros(1)\"\nrepeat = 2";

/// Every register, stack and byte of memory, and what has been printed.
QByteArray stateOf(const DebugRig &rig)
{
    QCryptographicHash hash(QCryptographicHash::Md5);
    const auto add = [&hash](const auto &range) {
        const auto bytes = std::as_bytes(std::span(range));
        hash.addData(QByteArrayView(bytes.data(), std::ssize(bytes)));
    };
    for (const sim::Block &block : rig.steppedJob().position().scheduler->residents()) {
        add(block.registers);
        add(block.shared);
        for (const sim::Warp &warp : block.warps) {
            add(warp.stack);
        }
    }
    sim::Memory &memory = rig.steppedJob().prepared().module.memory();
    for (const sim::HostExtent &extent : memory.extents()) {
        add(std::span(extent.data, extent.bytes));
    }
    for (std::uint32_t chunk = 0; chunk < 8; ++chunk) {
        const sim::HostExtent extent = memory.heap().find(chunk).value_or(sim::HostExtent());
        add(std::span(extent.data, extent.bytes));
    }
    add(rig.view().output);
    return QByteArray::number(static_cast<qulonglong>(rig.view().now)) + ' ' + hash.result().toHex();
}

} // namespace

class RewindTest : public QObject
{
    Q_OBJECT

private slots:
    void stepsBackUndoStepsForward_data()
    {
        QTest::addColumn<int>("stride");
        QTest::addColumn<int>("party");
        QTest::newRow("lines of a warp") << int(StepKind::Into) << int(StepScope::Warp);
        QTest::newRow("instructions of a warp") << int(StepKind::Instruction) << int(StepScope::Warp);
        QTest::newRow("lines of a block") << int(StepKind::Over) << int(StepScope::Block);
        QTest::newRow("instructions of a block") << int(StepKind::Instruction) << int(StepScope::Block);
    }

    /// The expected states come from a debugger that has only ever gone forward.
    void stepsBackUndoStepsForward()
    {
        QFETCH(int, stride);
        QFETCH(int, party);
        DebugRig straight(busySource, busyLaunch, {.lookAhead = 0});
        DebugRig winding(busySource, busyLaunch, {.checkpointInterval = 97});
        const auto step = [&](DebugRig &rig, Direction direction) {
            rig.step(StepKind(stride), direction, StepScope(party));
        };
        std::vector<QByteArray> states;
        for (; states.size() < 300 && straight.view().location.line != 0;
             step(straight, Direction::Forward)) {
            states.push_back(stateOf(straight));
        }
        QVERIFY(states.size() > 20);
        std::mt19937 random(stride * 2 + party);
        std::size_t position = 0;
        for (int round = 0; round < 12; ++round) {
            for (std::size_t forward = random() % (states.size() - position); forward > 0;
                 --forward, ++position) {
                step(winding, Direction::Forward);
            }
            QCOMPARE(stateOf(winding), states[position]);
            for (std::size_t back = random() % (position + 1); back > 0; --back, --position) {
                step(winding, Direction::Back);
            }
            QCOMPARE(stateOf(winding), states[position]);
        }
    }

    void anyMomentIsTheSameWhateverCameBeforeAndWithinTheMemoryCap()
    {
        constexpr std::size_t cap = 20 << 20;
        DebugRig winding(busySource, busyLaunch, {.checkpointInterval = 211, .checkpointBytes = cap});
        DebugRig replayed(busySource, busyLaunch, {.checkpointBytes = 0});
        QVERIFY(winding.view().horizonIsEnd);
        const auto length = static_cast<std::uint64_t>(winding.view().horizon);
        std::mt19937 random(7);
        std::uint64_t mostBytes = 0;
        for (int round = 0; round < 40; ++round) {
            const moves::ToMoment move{Moment{round == 20 ? length : random() % length}};
            mostBytes = std::max(mostBytes, winding.make(move).checkpointBytes);
            QCOMPARE(winding.view().now, move.moment);
            replayed.make(move);
            QCOMPARE(stateOf(winding), stateOf(replayed));
        }
        QVERIFY(mostBytes > cap / 2 && mostBytes <= cap);
        QCOMPARE(winding.make(moves::Continue()).output, "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n");
    }

    void aCooperativeLaunchRewindsAcrossItsGridBarrier()
    {
        DebugRig rig(R"(#include <cooperative_groups.h>
            __global__ void rotate(int *x) {
                int next = x[(blockIdx.x + 1) % gridDim.x];
                cooperative_groups::this_grid().sync();
                x[blockIdx.x] = next;
            })",
                     "grid = 3\nblock = 1\nargs.x = \"iota(3)\"\nrepeat = 2", {.checkpointInterval = 1000});
        QCOMPARE(rig.linesOfSteps(2), "4 5");
        for (int round = 0; round < 2; ++round) {
            QVERIFY(rig.make(moves::Continue()).hasEnded);
            QCOMPARE(rig.memory("x"), "2 0 1");
            rig.make(moves::Continue{Direction::Back});
            QCOMPARE(rig.memory("x"), "0 1 2");
        }
    }
};

WARPGLASS_SUITE(RewindTest)
#include "RewindTest.moc"
