#include "core/sim/Simulator.h"
#include "tests/sim/Rig.h"

using namespace warpglass;
using namespace warpglass::test;

class FaultTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const bool debug : {false, true}) {
            const auto image = compiledFor(sim::simulatorInfo(), kernelFile("faults.cu"), {.debug = debug});
            VERIFY_OK(image);
            m_images.push_back(*image);
        }
    }

    void areFindings_data()
    {
        QTest::addColumn<unsigned>("blocks");
        QTest::addColumn<QString>("wanted");
        QTest::newRow("pastTheEnd")
            << 4U
            << "out-of-bounds at %1: Thread 4 of block 3 wrote data[100], but data has 100 elements. 27 more "
               "threads did the same. Is a check `i < n` missing?";
        QTest::newRow("beforeTheStart")
            << 1U
            << "out-of-bounds at %1: Thread 0 of block 0 read data[-1], but data has 100 elements. Is a "
               "check that the index is not negative missing?";
        QTest::newRow("atomicPastTheEnd")
            << 9U
            << "out-of-bounds at %1: Thread 25 of block 0 atomically updated data[100], but data has 100 "
               "elements. 62 more threads did the same.";
        QTest::newRow("sharedOverrun")
            << 1U
            << "out-of-bounds at %1: Thread 30 of block 0 wrote tile[30], but tile has 30 elements. 1 more "
               "thread did the same. Is the array large enough for this block size?";
        QTest::newRow("noDynamicShared")
            << 1U
            << "out-of-bounds at %1: Thread 0 of block 0 wrote pool[0], but pool has 0 elements. 31 more "
               "threads did the same. Does the launch ask for enough dynamic shared memory?";
        QTest::newRow("constantOverrun")
            << 1U << "out-of-bounds at %1: Thread 4 of block 0 read weights[4], but weights has 4 elements.";
        QTest::newRow("constantWritten")
            << 1U << "fault at %1: Thread 0 of block 0 wrote weights[0], which a kernel may only read.";
        QTest::newRow("localOverrun") << 1U
                                      << "out-of-bounds at %1: Thread 31 of block 0 wrote element 8 of the "
                                         "local memory of localOverrun, but it has 8 elements.";
        QTest::newRow("nullPointer")
            << 1U << "out-of-bounds at %1: Thread 0 of block 0 wrote through a null pointer.";
        QTest::newRow("hostPointer") << 1U
                                     << "out-of-bounds at %1: Thread 0 of block 0 wrote address "
                                        "0x7ffd12345678, which belongs to no buffer.";
        QTest::newRow("misaligned") << 1U
                                    << "misaligned at %1: Thread 0 of block 0 read 16 bytes at data[1], "
                                       "which is 4 bytes past a multiple of 16.";
        QTest::newRow("useAfterFree") << 1U
                                      << "out-of-bounds at %1: Thread 0 of block 0 wrote element 2 of a heap "
                                         "allocation, which had been freed.";
        QTest::newRow("doubleFree") << 1U
                                    << "out-of-bounds at %1: Thread 0 of block 0 freed a pointer that "
                                       "`malloc` or `new` did not return, or that was already freed.";
        QTest::newRow("runawayHeap")
            << 1U
            << "out-of-bounds at %1: Thread 0 of block 0 wrote through a null pointer. 31 more threads did "
               "the same. An allocation failed because the heap's 8 MiB were used up.";
        QTest::newRow("runawayRecursion")
            << 1U
            << "fault at %1: Thread 0 of block 0 used up its 512 KiB of stack. At least 31 more threads did "
               "the same. Does the recursion ever end?";
        QTest::newRow("wildCall") << 1U
                                  << "fault at %1: Thread 0 of block 0 called through a pointer that leads "
                                     "to no function of this type.";
        QTest::newRow("failedAssertion") << 3U
                                         << "assert at %1: Thread 7 of block 0 failed the assertion "
                                            "`threadIdx.x != 7 * one`. 2 more threads did the same.";
        QTest::newRow("trapped") << 1U << "fault at %1: Thread 0 of block 0 ran into a trap.";
        QTest::newRow("badString") << 1U
                                   << "out-of-bounds at %1: Thread 0 of block 0 called printf with a string "
                                      "that runs out of its buffer.";
        QTest::newRow("faultWhileHoldingALock")
            << 1U << "out-of-bounds at %1: Thread 0 of block 0 wrote data[100]";
        QTest::newRow("barrierNotSetUp")
            << 1U << "barrier at %1: Thread 0 of block 0 used a barrier that was not set up.";
        QTest::newRow("copyPastTheEnd") << 1U << "out-of-bounds at %1: Thread 31 of block 0 read data[100]";
    }

    void areFindings()
    {
        QFETCH(unsigned, blocks);
        QFETCH(QString, wanted);
        const std::string kernel = QTest::currentDataTag();
        for (const ModuleImage &image : m_images) {
            std::vector<int> data(100);
            const auto outcome = Rig(image).run(kernel, {{blocks}, {32}}, {data, 1});
            VERIFY_CONTAINS(findingsOf(outcome),
                            wanted.arg(lineMarked(kernelFile("faults.cu"), kernel)).toStdString());
            QCOMPARE(outcome->end, LaunchEnd::Faulted);
            QCOMPARE(outcome->findings.size(), 1);
        }
    }

    void haveTheirPartsAsData()
    {
        std::vector<int> data(100);
        const auto outcome = Rig(m_images[0]).run("pastTheEnd", {{4}, {32}}, {data, 1});
        VERIFY_OK(outcome);
        const Finding &finding = outcome->findings.at(0);
        QCOMPARE(finding.buffer, "data");
        QCOMPARE(finding.index, 100);
        QCOMPARE(finding.count, 28);
        QCOMPARE(finding.thread, (ThreadCoordinates{{3}, {4}}));
        QCOMPARE(data, std::vector(100, 1));
    }

    void largeBlocksShareTheirStack()
    {
        std::vector<int> data(1);
        VERIFY_CONTAINS(findingsOf(Rig(m_images[0]).run("runawayRecursion", {{1}, {1024}}, {data, 1})),
                        "used up its 64 KiB of stack");
    }

private:
    std::vector<ModuleImage> m_images;
};

WARPGLASS_SUITE(FaultTest)
#include "FaultTest.moc"
