#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QFileInfo>

using namespace warpglass::test;

namespace {

constexpr auto headerWithKernels = R"(#include <cuda_fp16.h>
__device__ void put(int *x, int at) {
    x[at] = threadIdx.x;
}
__global__ void past(int *x) {
    x[threadIdx.x + 100] = 1;
}
__global__ void adds(int *x) {
    atomicAdd(x, (int)__half2float(__float2half(threadIdx.x)));
}
__global__ void unset(int *x) {
    int sum;
    *x = sum + 1;
}
__global__ void tiled(int *x) {
    __shared__ int tile[4][8];
    tile[threadIdx.x / 8][threadIdx.x % 8] = 1;
    x[threadIdx.x] = tile[3][7];
}
)";

constexpr auto sourceWithHeader = R"(#include "kernels.cuh"
__global__ void mixed(int *x, int *y) {
    y[threadIdx.x] = x[1];
    put(x, threadIdx.x);
}
__global__ void clean(int *x) {
    x[threadIdx.x] += 1;
}
__global__ void late(int *x) {
    if (x[0] >= 2) x[1] = threadIdx.x;
}
)";

constexpr auto threeLaunches = R"toml(version = 1
source = "k.cu"
[buffers]
x = "zeros(32)"
[[launch]]
kernel = "clean"
block = 32
[[launch]]
kernel = "late"
block = 2
repeat = 4
repeat_last = 2
[[launch]]
kernel = "late"
block = 4
)toml";

QString placeIn(const QJsonValue &entry, const QString &prefix = {})
{
    return QString("%1:%2")
        .arg(QFileInfo(entry[prefix + "file"].toString()).fileName())
        .arg(entry[prefix + "line"].toInt());
}

QStringList placesIn(const QJsonValue &list)
{
    QStringList places;
    for (const QJsonValue entry : list.toArray()) {
        places.append(placeIn(entry));
    }
    return places;
}

} // namespace

/// Which file, launch and round a result belongs to.
class PlacesTest : public QObject
{
    Q_OBJECT

    ProgramRun run(const QString &kernel, const QStringList &flags = {"--json"}) const
    {
        return m_terminal.run(
            QStringList{"run", "k.cu", "--device=sim", "--block=32", "--arg=x=zeros(32)", "--kernel", kernel}
            + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        m_terminal.write("kernels.cuh", headerWithKernels);
        m_terminal.write("k.cu", sourceWithHeader);
        m_terminal.write("k.warp.toml", threeLaunches);
    }

    void aKernelInAHeaderHasItsOwnLines()
    {
        const ProgramRun past = run("past");
        QCOMPARE(placesIn(past.json().value("findings")), QStringList{"kernels.cuh:6"});
        VERIFY_CONTAINS(past.message(), "Line 6 of kernels.cuh: Thread 0");
        QCOMPARE(placesIn(run("unset").json().value("findings")), QStringList{"kernels.cuh:13"});
        VERIFY_CONTAINS(run("tiled").message(), "tile[3][7]");
    }

    void theToolkitsCodeCountsAsTheCallingLine()
    {
        QStringList places = placesIn(run("adds", {"--profile", "--json"}).json().value("counters")["lines"]);
        QCOMPARE(places, QStringList({"kernels.cuh:8", "kernels.cuh:9", "kernels.cuh:10"}));
        VERIFY_CONTAINS(run("adds", {"--profile"}).output, "kernels.cuh:9");
    }

    void aRaceKnowsBothThreadsAndBothFiles()
    {
        const QJsonValue race = run("mixed", {"--arg=y=zeros(32)", "--json"}).json().value("findings")[0];
        QCOMPARE(placeIn(race), "kernels.cuh:3");
        QCOMPARE(race["thread"], QJsonArray({1, 0, 0}));
        QCOMPARE(placeIn(race, "other_"), "k.cu:3");
        QCOMPARE(race["other_block"], QJsonArray({0, 0, 0}));
        const int other = race["other_thread"][0].toInt(1);
        QVERIFY(other != 1);
        VERIFY_CONTAINS(race["message"].toString().toStdString(),
                        "thread " + std::to_string(other) + " of block 0 read at line 3 of k.cu");
    }

    void anExplanationNamesTheHeader()
    {
        const ProgramRun explained = run("adds", {"--explain=x[0]", "--json"});
        QCOMPARE(placeIn(explained.json().value("explanation")["writes"][0]), "kernels.cuh:9");
    }

    void roundsAreFoldedAndLaunchesAreNot()
    {
        const QJsonValue findings =
            m_terminal.run({"run", "k.warp.toml", "--device=sim", "--json"}).json().value("findings");
        QCOMPARE(placesIn(findings), QStringList({"k.cu:10", "k.cu:10"}));
        QCOMPARE(findings[0]["launch"], 1);
        QCOMPARE(findings[0]["round"], 1);
        QCOMPARE(findings[1]["launch"], 2);
        QCOMPARE(findings[1]["round"], 0);

        const std::string errors = m_terminal.run({"run", "k.warp.toml", "--device=sim"}).errors;
        VERIFY_CONTAINS(errors, "Line 10, launch 2, round 2: Thread");
        VERIFY_CONTAINS(errors, "k.cu:10: race in launch 3: Thread");
    }

    void eachLaunchHasItsOutcomeAndCounters()
    {
        const QJsonValue json =
            m_terminal.run({"run", "k.warp.toml", "--device=sim", "--profile", "--json"}).json();
        const QJsonArray launches = json["launches"].toArray();
        QCOMPARE(launches[0]["rounds"], 4);
        QCOMPARE(launches[2]["rounds"], 1);
        QCOMPARE(launches[2]["end"], "finished");
        QCOMPARE(launches[0]["counters"]["global_store_bytes"], 4 * 32 * 4);
        QCOMPARE(launches[1]["counters"]["global_store_bytes"], 3 * 2 * 4);
        QCOMPARE(launches[2]["counters"]["global_store_bytes"], 4 * 4);
        QCOMPARE(json["counters"]["global_store_bytes"], 512 + 24 + 16);
    }

    void aLaunchAfterAFaultHasNoOutcome()
    {
        m_terminal.write("fault.warp.toml",
                         "version = 1\nsource = 'k.cu'\nbuffers.x = 'zeros(32)'\n"
                         "launch = [{kernel = 'clean'}, {kernel = 'past'}, {kernel = 'clean'}]");
        const QJsonValue json = m_terminal.run({"run", "fault.warp.toml", "--device=sim", "--json"}).json();
        QCOMPARE(json["findings"][0]["launch"], 1);
        QCOMPARE(json["launches"][0]["end"], "finished");
        QCOMPARE(json["launches"][1]["end"], "faulted");
        QVERIFY(json["launches"][2]["end"].isNull());
    }
};

WARPGLASS_SUITE(PlacesTest)
#include "PlacesTest.moc"
