// Kernels that do not end by themselves: deadlocks, and those that have to be halted.

#include "core/sim/Simulator.h"
#include "core/sim/run/Block.h"
#include "tests/sim/Rig.h"

#include <fmt/format.h>

#include <thread>

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// Asks for a halt when the running warp has entered many basic blocks.
class Impatient : public sim::Observer
{
public:
    sim::Subscriptions subscriptions() const override { return {.basicBlocks = true}; }

    void entering(const sim::Context & /*context*/, const sim::Op & /*op*/, unsigned instructions) override
    {
        if (halt.stop_requested()) {
            instructionsSince += instructions;
        } else if (++m_entries == 100'000) {
            halt.request_stop();
        }
    }

    std::stop_source halt;
    std::int64_t instructionsSince = 0;

private:
    int m_entries = 0;
};

} // namespace

class DeadlockTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const bool debug : {false, true}) {
            const auto image = compiledFor(sim::simulatorInfo(), m_source, {.debug = debug});
            VERIFY_OK(image);
            m_images.push_back(*image);
        }
    }

    void saysWhoWaitsWhere_data()
    {
        QTest::addColumn<unsigned>("blocks");
        QTest::addColumn<QString>("wanted");
        QTest::newRow("lockNeverReleased")
            << 1U
            << "Thread 1 of block 0 and 62 more threads wait at line %1 for a change in memory that nobody "
               "makes. Is a lock never released, or a flag never set?";
        QTest::newRow("flagNeverSet") << 7U
                                      << "Thread 40 of block 0 and 6 more threads wait at line %1 for a "
                                         "change in memory that nobody makes. Thread 0 of block 0 and 440 "
                                         "more threads wait at line %2 for other threads to reach a barrier.";
        QTest::newRow("wholeBlockPolls") << 1U << "at line %1 for a change in memory that nobody makes.";
        QTest::newRow("maskTooWide")
            << 1U
            << "Thread 0 of block 0 and 15 more threads wait at line %1 for other lanes of the warp. Thread "
               "16 of block 0 and 47 more threads wait at line %2 for other threads to reach a barrier. Does "
               "the mask name lanes that never make this call?";
        QTest::newRow("differentBarriers")
            << 1U
            << "Thread 0 of block 0 and 31 more threads wait at line %1 for other threads to reach a "
               "barrier. Thread 32 of block 0 and 31 more threads wait at line %2";
    }

    void saysWhoWaitsWhere()
    {
        QFETCH(unsigned, blocks);
        QFETCH(QString, wanted);
        const std::string kernel = QTest::currentDataTag();
        const int line = lineMarked(m_source, kernel);
        wanted.replace("%1", QString::number(line))
            .replace("%2", QString::number(lineMarked(m_source, "after " + kernel)));
        for (const ModuleImage &image : m_images) {
            for (const unsigned hostThreads : {1, 3}) {
                Rig rig(image);
                rig.hostThreads = hostThreads;
                std::vector<int> data(64);
                const auto outcome = rig.run(kernel, {{blocks}, {64}}, {data});
                VERIFY_CONTAINS(findingsOf(outcome),
                                fmt::format("deadlock at {}: The kernel can never finish.", line));
                VERIFY_CONTAINS(findingsOf(outcome), wanted.toStdString());
            }
        }
    }

    void holdsAsManyBlocksAsAGpu()
    {
        for (const unsigned hostThreads : {1, 5}) {
            Rig rig(m_images[0]);
            rig.hostThreads = hostThreads;
            std::vector<int> data(1);
            VERIFY_FINISHES(rig.run("gridBarrier", {{264}, {1024}}, {data}));
            data[0] = 0;
            VERIFY_CONTAINS(findingsOf(rig.run("gridBarrier", {{265}, {1024}}, {data})),
                            "Only 264 blocks fit on the device at once");
        }
    }

    void longWaitsAreNoDeadlocks()
    {
        for (const unsigned hostThreads : {1, 2}) {
            Rig rig(m_images[0]);
            rig.hostThreads = hostThreads;
            std::vector<int> data(2);
            VERIFY_FINISHES(rig.run("waitWithTimeLimit", {{2}, {32}}, {data}));
            VERIFY_FINISHES(rig.run("slowProducer", {{2}, {32}}, {data}));
            QCOMPARE(data[0], 100'000);
        }
    }

    void haltSaysWhereThreadsAre()
    {
        Impatient impatient;
        Rig rig(m_images[0]);
        rig.observer = &impatient;
        rig.halt = impatient.halt.get_token();
        std::vector<int> data(10);
        const auto outcome = rig.run("endless", {{5}, {64}}, {data});
        VERIFY_OK(outcome);
        QCOMPARE(outcome->end, LaunchEnd::Halted);
        QCOMPARE(outcome->output, "block 0\n");
        QCOMPARE(outcome->running.size(), 2);
        QCOMPARE(outcome->running[0].location.line, lineMarked(m_source, "endless"));
        QCOMPARE(outcome->running[0].count, 10);
        QCOMPARE(outcome->running[1].location.line, lineMarked(m_source, "after endless"));
        QCOMPARE(outcome->running[1].count, 54);
        QVERIFY(impatient.instructionsSince <= sim::fullSlice);
    }

    void haltEndsAllHostThreads()
    {
        Rig rig(cudaModule("__global__ void spin() { while (threadIdx.x == 0) { asm volatile(\"\"); }\n}"));
        std::stop_source halt;
        rig.halt = halt.get_token();
        rig.hostThreads = 4;
        const std::jthread asker([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            halt.request_stop();
        });
        const auto outcome = rig.run("spin", {{2'000'000'000, 60'000}, {32}}, {});
        VERIFY_OK(outcome);
        QCOMPARE(outcome->end, LaunchEnd::Halted);
        QCOMPARE(outcome->running.size(), 1);
        QCOMPARE(outcome->running[0].location.line, 1);
    }

private:
    SourceFile m_source = kernelFile("waiting.cu");
    std::vector<ModuleImage> m_images;
};

WARPGLASS_SUITE(DeadlockTest)
#include "DeadlockTest.moc"
