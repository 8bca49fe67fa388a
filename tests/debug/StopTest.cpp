#include "tests/debug/DebugRig.h"
#include <fmt/format.h>
#include <thread>

using namespace warpglass;
using namespace warpglass::test;

class StopTest : public QObject
{
    Q_OBJECT

private slots:
    void aBreakpointStopsOnlyWhereItsConditionHolds()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(16));
        rig.settings.breakpoints = {{{9}, "threadIdx.x == 3 && threadIdx.y / 2 == 2 && !(blockIdx.x != 1)"}};
        const auto continued = [&rig](Direction direction) {
            const DebugView &view = rig.make(moves::Continue{direction});
            return fmt::format("{} {} {} {}", view.location.line, view.picked.block, view.picked.thread,
                               rig.values("start", 1));
        };
        for (const char *expected : {"9 1 35 0", "9 1 35 8", "9 3 35 0"}) {
            QCOMPARE(continued(Direction::Forward), expected);
        }
        QCOMPARE(rig.view().reason, "Thread (3, 4) of block (1, 1) is at the breakpoint on line 9.");
        QCOMPARE(continued(Direction::Back), "9 1 35 8");
        QCOMPARE(continued(Direction::Back), "9 1 35 0");
        QCOMPARE(rig.make(moves::Continue{Direction::Back}).location.line, 4);
        rig.settings.breakpoints = {{{13}}};
        QCOMPARE(rig.make(moves::Continue()).location.line, 14);
    }

    void conditionsComputeAsCDoes()
    {
        for (const char *five : {"(0 - lane) / 2 == -2 && lane % 2", "!lane + 5 == lane", "lane < 5 ? 0 : 1",
                                 "lane > 4 || warp", "lane * 2 - 1 >= blockDim.x"}) {
            DebugRig fresh(tiledProduct, tiledProductLaunch(8));
            fresh.settings.breakpoints = {{{9}, five}};
            QVERIFY2(fresh.make(moves::Continue()).picked.thread == 5, five);
        }
    }

    void conditionsNameVariables()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(16));
        rig.settings.breakpoints = {{{9}, "start == 8 && row == 2 && column == 11"}};
        QCOMPARE(rig.make(moves::Continue()).picked.block, 1U);
        QCOMPARE(rig.view().picked.thread, 19U);
        QCOMPARE(rig.values("start", 1), "8");

        DebugRig fresh(tiledProduct, tiledProductLaunch(16));
        fresh.settings.breakpoints = {{{9}, "aTile[y][x] == 35"}};
        QCOMPARE(fresh.make(moves::Continue()).picked.thread, 19U);
    }

    void aBadConditionIsRefusedAndNothingMoves()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(8));
        const Moment start = rig.view().now;
        for (const std::string condition : {"threadIdx.x = 3", "total > 1", "threadIdx.x ==", "1, 2", "(lane",
                                            "threadIdx.x & 1", "threadIdx", "lane ^ 1", "sin(lane)"}) {
            rig.settings.breakpoints = {{{9}, condition}};
            const Result<DebugView> refused = rig.tryTo(moves::Continue());
            QVERIFY2(!refused, condition.c_str());
            VERIFY_CONTAINS(refused.error().cause, "Line 9: The condition");
        }
        rig.settings.breakpoints.clear();
        QVERIFY(!rig.tryTo(moves::ToThread{{1, 0}}));
        QVERIFY(!rig.tryTo(moves::ToLine{{99}}));
        QCOMPARE(rig.make(moves::Stay()).now, start);
    }

    void aWatchpointStopsBeforeEachWrite()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(16));
        rig.settings.watchpoints = {{"bTile", 42}, {"c", 16 * 9 + 2}};
        QCOMPARE(rig.make(moves::Continue()).reason,
                 "Thread (2, 5) of block 0 is about to write bTile[5][2].");
        QCOMPARE(rig.make(moves::Continue()).location.line, 9);
        QCOMPARE(rig.values("start", 1), "8");
        rig.settings.watchpoints.erase(rig.settings.watchpoints.begin());
        QCOMPARE(rig.make(moves::Continue()).reason,
                 "Thread (2, 1) of block (0, 1) is about to write c[9][2].");
        const Moment before = rig.view().now;
        const std::string unwritten = rig.memory("c");
        rig.step(StepKind::Instruction);
        QVERIFY(rig.memory("c") != unwritten);
        QVERIFY(rig.make(moves::Continue()).hasEnded);
        QCOMPARE(rig.make(moves::Continue{Direction::Back}).now, before);
        QCOMPARE(rig.memory("c"), unwritten);
    }

    void theNextBarrierIsWhereAWarpOrTheWholeBlockArrives()
    {
        DebugRig rig(tiledProduct, tiledProductLaunch(8));
        QCOMPARE(DebugRig::states(rig.make(moves::ToBarrier{StepScope::Block}).warps), "|10 >10");
        QCOMPARE(rig.memory("aTile"), sequenceOf(64, std::identity()));
        QCOMPARE(DebugRig::states(rig.make(moves::ToBarrier{StepScope::Warp}).warps), ">12 >11");
        VERIFY_CONTAINS(rig.make(moves::ToBarrier{StepScope::Warp}).reason, "no other barrier");
    }

    void theFirstNanIsFound()
    {
        const auto source = "__global__ void root(float *x) {\n float v = x[threadIdx.x];\n v = v / v;\n "
                            "x[threadIdx.x] = v;\n}";
        DebugRig rig(source, "block = 4\nargs.x = \"[1, 2, 0, 4]\"");
        rig.make(moves::Continue());
        QCOMPARE(rig.make(moves::ToFirstNan()).location.line, 3);
        QCOMPARE(rig.view().picked.thread, 2U);
        DebugRig clean(source, "block = 4\nargs.x = \"[1, 2, 3, 4]\"");
        QCOMPARE(clean.make(moves::ToFirstNan()).location.line, 2);
        VERIFY_CONTAINS(clean.view().reason, "No thread ever");
    }

    void findingsOpenAtTheMomentOfTheirWarpAccess()
    {
        DebugRig rig(R"(__global__ void faulty(int *out) {
            __shared__ int unset[64];
            int i = blockIdx.x * 64 + threadIdx.x;
            int late = i == 70 ? unset[3] : 0;
            out[i] = i;
            out[i] += late;
            if (i >= 128) out[0] = 1;
            if (i == 200) out[999] = 1;
        })",
                     "grid = 4\nblock = 64\nargs.out = \"zeros(256)\"");
        const auto placeOf = [](const DebugView &view) {
            return fmt::format("{} {} {}", view.location.line, view.picked.block, view.picked.thread);
        };
        QCOMPARE(placeOf(rig.make(moves::ToNextFinding())), "4 1 6");
        QCOMPARE(rig.make(moves::ToNextFinding()).location.line, 7);
        QCOMPARE(rig.view().picked.block, 2U);
        const std::vector<DatedFinding> findings = rig.view().findings;
        rig.make(moves::ToFinding{findings.back().finding});
        QCOMPARE(placeOf(rig.view()), "8 3 8");
        QCOMPARE(rig.view().lanes[8].state, LaneState::Active);
        QCOMPARE(rig.step(StepKind::Instruction).lanes[8].state, LaneState::Finished);
        VERIFY_CONTAINS(rig.make(moves::ToNextFinding()).reason, "no later finding");

        rig.make(moves::ToFinding{{.kind = FindingKind::Race, .location = {3}}});
        VERIFY_CONTAINS(rig.view().caveat, "does not reproduce");
        QCOMPARE(rig.view().location.line, 3);
    }

    void aDeadlockShowsWhoWaitsWhere()
    {
        DebugRig rig(R"(__global__ void stuck() {
            if (threadIdx.x < 2) {
                __syncwarp(0xf);
            } else {
                __syncthreads();
            }
        })",
                     "block = 4");
        rig.make(moves::ToFinding{{.kind = FindingKind::Deadlock}});
        QCOMPARE(DebugRig::states(rig.view().lanes, 4), "~3 ~3 |5 |5");
        QCOMPARE(rig.view().caveat, "");
    }

    void aCellLeadsToItsLastStoreAndOtherRoundingIsMentioned()
    {
        DebugRig rig("__global__ void add(float *x) {\n x[0] = 1;\n __syncthreads();\n if (threadIdx.x == "
                     "37) x[0] += 0.5f;\n}",
                     "block = 64\nargs.x = \"zeros(1)\"");
        const auto toStore = [&rig](float seen) {
            const auto bytes = std::as_bytes(std::span(&seen, 1));
            return rig.make(moves::ToLastWrite{{"x", 0}, {bytes.begin(), bytes.end()}});
        };
        QCOMPARE(toStore(1.5F).caveat, "");
        QCOMPARE(rig.view().picked.thread, 37U);
        QCOMPARE(rig.memory("x"), "1");
        rig.step(StepKind::Instruction);
        QCOMPARE(rig.memory("x"), "1.5");
        VERIFY_CONTAINS(toStore(1.25F).caveat, "comes to 1.5 here, and was 1.25 in the run");
    }

    void anEndlessKernelCanBePausedAndSteppedBack()
    {
        DebugRig rig("__global__ void spin(int *x) {\n for (int i = 0; ; ++i) {\n x[0] = i;\n }\n}",
                     "block = 1\nargs.x = \"zeros(1)\"", {.lookAhead = 10'000});
        QVERIFY(!rig.view().horizonIsEnd);
        std::stop_source halt;
        const std::jthread stopper([&halt] {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            halt.request_stop();
        });
        VERIFY_OK(rig.tryTo(moves::Continue(), halt.get_token()));
        QCOMPARE(rig.view().reason, "Paused.");
        rig.make(moves::ToLine{{3}});
        rig.make(moves::ToLine{{3}});
        const int round = std::stoi(rig.values("i", 1));
        QCOMPARE(rig.linesOfSteps(2, StepKind::Over, Direction::Back), "2 3");
        QCOMPARE(rig.values("i", 1), std::to_string(round - 1));
    }
};

WARPGLASS_SUITE(StopTest)
#include "StopTest.moc"
