#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::test;

/// Each row takes a wait or a fence out of an example that is clean, or miscounts in it.
class SpoiltExampleTest : public QObject
{
    Q_OBJECT

private slots:
    void anMbarrierIsNoContention()
    {
        const QString path = QString::fromStdString(sourcePath("resources/examples/tma/tma.warp.toml"));
        const ProgramRun run = Terminal().run({"run", path, "--profile"});
        QCOMPARE(run.status, 0);
        QVERIFY2(run.output.find("note: contention") == std::string::npos, run.output.c_str());
        const QJsonObject report = Terminal().run({"run", path, "--profile", "--json"}).json();
        QCOMPARE(report["counters"]["shared_atomics"], 0);
    }

    void aBarrierThatReadsTheClockDeadlocks()
    {
        const Terminal terminal;
        terminal.write("k.cu", R"(#include <cuda/barrier>
            __global__ void k(int arrivals, int bytes) {
                __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
                init(&barrier, arrivals);
                barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, bytes));
            })");
        const auto run = [&terminal](const QString &arrivals, const QString &bytes) {
            return terminal.run({"run", "k.cu", "--device=sim", "--block=1", "--json",
                                 "--arg=arrivals=" + arrivals, "--arg=bytes=" + bytes});
        };
        QCOMPARE(run("1", "0").status, 0);
        QCOMPARE(run("2", "0").json().value("findings")[0]["kind"], "deadlock");
        VERIFY_CONTAINS(run("1", "48").message(), "48 bytes");
    }

    void isFound_data()
    {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("words");
        const char *wait = "!ptx::mbarrier_try_wait_parity(&arrival, 0)";
        QTest::newRow("a load's wait") << "tma" << wait << "false" << "race" << "wait";
        QTest::newRow("a proxy fence")
            << "tma" << "ptx::fence_proxy_async(); //" << "//" << "race" << "fence.proxy.async";
        QTest::newRow("a store's source")
            << "tma" << "ptx::cp_async_bulk_commit_group();"
            << "ptx::cp_async_bulk_commit_group(); turned[0][0] = 1;" << "race" << "wait";
        QTest::newRow("too many bytes") << "tma" << "sizeof tile" << "5000" << "deadlock" << "5,000";
        QTest::newRow("a product's operands") << "wgmma" << wait << "false" << "race" << "wait";
        QTest::newRow("a product's wait")
            << "wgmma" << "wgmma.wait_group.sync.aligned 0;" << "" << "race" << "wgmma";
        QTest::newRow("a cluster's start")
            << "cluster" << "cluster.sync(); // Every" << "__syncthreads(); //" << "race" << "block";
        QTest::newRow("a cluster's end")
            << "cluster" << "cluster.sync(); // No" << "__syncthreads(); //" << "race" << "block";
        QTest::newRow("a child's stream") << "children" << "0, cudaStreamTailLaunch"
                                          << "0, cudaStreamFireAndForget" << "race" << "child grid";
    }

    void isFound()
    {
        QFETCH(QString, example);
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, kind);
        QFETCH(QString, words);
        const Terminal terminal;
        const QString stem =
            QString::fromStdString(sourcePath("resources/examples")) + '/' + example + '/' + example;
        QVERIFY(QFile::copy(stem + ".warp.toml", terminal.pathOf("k.warp.toml")));
        QFile file(stem + ".cu");
        QVERIFY(file.open(QIODevice::ReadOnly));
        QByteArray source = file.readAll();
        QCOMPARE(source.count(from.toUtf8()), 1);
        terminal.write(example + ".cu", source.replace(from.toUtf8(), to.toUtf8()));

        const ProgramRun run = terminal.run({"run", "k.warp.toml", "--device=sim", "--json"});
        QVERIFY2(run.json().value("findings")[0]["kind"] == kind, run.message().c_str());
        VERIFY_CONTAINS(run.message(), words.toStdString());
    }
};

WARPGLASS_SUITE(SpoiltExampleTest)

#include "SpoiltExampleTest.moc"
