#include "tests/debug/DebugRig.h"
#include "tests/support/Processes.h"

#include <QJsonDocument>

using namespace warpglass::test;

namespace {

constexpr auto explainedSource = R"(__constant__ int weights[2] = {2, 3};
__global__ void blur(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) return;
    int sum = in[i - 1] * weights[0];
    sum += in[i] * weights[1];
    out[i] = sum;
    __syncthreads();
    if (sum < 0) out[0] = in[0];
}
__global__ void count(const int *in, int *out) {
    atomicAdd(&out[in[threadIdx.x] % 2], 1);
}
__global__ void wide(const int *in, int *out) {
    const int4 four = reinterpret_cast<const int4 *>(in)[threadIdx.x];
    reinterpret_cast<int2 *>(out)[threadIdx.x] = make_int2(four.x + four.y, four.z + four.w);
    out[100] = in[100];
}
__global__ void same(const int *in, int *out) {
    out[0] = threadIdx.x;
})";

std::string compact(const QJsonValue &list)
{
    return QJsonDocument(list.toArray()).toJson(QJsonDocument::Compact).replace('"', "").toStdString();
}

} // namespace

class ExplainTest : public QObject
{
    Q_OBJECT

    ProgramRun explain(const QString &kernel, const QString &element,
                       const QStringList &flags = {"--json"}) const
    {
        return m_terminal.run(QStringList{"run", "k.cu", "--kernel", kernel, "--block", "4", "--arg",
                                          "in=iota(128)", "--arg", "out=zeros(128)", "--explain", element}
                              + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase() { m_terminal.write("k.cu", explainedSource); }

    void theWriterAndItsEarlierReadsAreGiven()
    {
        const ProgramRun run = explain("blur", "out[5]", {"--grid", "2", "--json"});
        QCOMPARE(run.status, 0);
        const QJsonObject explanation = run.json()["explanation"].toObject();
        QCOMPARE(compact(explanation["writes"]),
                 "[{block:[1,0,0],file:k.cu,launch:0,launch_index:0,line:7,round:0,thread:[1,0,0]}]");
        const std::string reads = compact(explanation["reads"]);
        for (const char *read :
             {"{buffer:in,file:k.cu,index:4,line:5}", "{buffer:weights,file:k.cu,index:0,line:5}",
              "{buffer:in,file:k.cu,index:5,line:6}", "{buffer:weights,file:k.cu,index:1,line:6}"}) {
            VERIFY_CONTAINS(reads, read);
        }
        QCOMPARE(explanation["reads"].toArray().size(), 4);
        VERIFY_CONTAINS(
            explain("blur", " out [ 2 ] ", {}).output,
            "out[2] was written by thread 2 of block 0, at line 7. It had read in[1], in[2], weights[0] and");
        VERIFY_CONTAINS(explain("blur", "out[0]", {}).output, "No thread wrote out[0].");
    }

    void everyWriterIsListedAndTheLastIsTheOneWhoseValueStays()
    {
        VERIFY_CONTAINS(
            explain("count", "out[1]", {}).output,
            "out[1] was written 2 times, last by thread 3 of block 0, at line 12. It had read in[3].");
        const ProgramRun race = explain("same", "out[0]");
        const QJsonArray writes = race.json().value("explanation")["writes"].toArray();
        QCOMPARE(writes.size(), 4);
        m_terminal.run({"run", "k.cu", "--kernel", "same", "--block", "4", "--arg", "in=[0]", "--arg",
                        "out=[0]", "--save", "out=o.txt"});
        QCOMPARE(m_terminal.read("o.txt").trimmed().toInt(),
                 writes.last().toObject()["thread"].toArray().first().toInt());
    }

    void aVectorAccessCountsForEachOfItsElements()
    {
        QCOMPARE(compact(explain("wide", "out[3]").json().value("explanation")["reads"]),
                 "[{buffer:in,file:k.cu,index:4,line:15},{buffer:in,file:k.cu,index:5,line:15},{buffer:in,"
                 "file:k.cu,index:6,line:15},"
                 "{buffer:in,file:k.cu,index:7,line:15}]");
    }

    void aMatrixTakesItsIndicesEitherWayAndSharedReadsAreApart()
    {
        m_terminal.write("m.cu", QByteArray::fromStdString(tiledProduct));
        m_terminal.write("m.warp.toml",
                         QByteArray::fromStdString("version = 1\nsource = \"m.cu\"\n[[launch]]\n"
                                                   + tiledProductLaunch(16)));
        for (const QString element : {"c[9][2]", "c[9, 2]", "c[146]"}) {
            VERIFY_CONTAINS(
                m_terminal.run({"run", "m.warp.toml", "--explain", element}).output,
                "c[9][2] was written by thread (2, 1) of block (0, 1), at line 14. It had read a[9][2], "
                "a[9][10], "
                "b[1][2], b[9][2], 8 elements of the shared aTile and 8 elements of the shared bTile.");
        }
    }

    void aSwappedBufferIsFollowedToItsLastLaunch()
    {
        m_terminal.write("s.cu",
                         "__global__ void next(const int *from, int *to) {\n to[1] = from[0] + from[1];\n}");
        m_terminal.write("s.warp.toml",
                         "version = 1\nsource = \"s.cu\"\n[[launch]]\nblock = 1\nargs.from = \"[1, 1]\"\n"
                         "args.to = \"[1, 1]\"\nrepeat = 3\nswap = [\"from\", \"to\"]");
        VERIFY_CONTAINS(m_terminal.run({"run", "s.warp.toml", "--explain", "from[1]"}).output,
                        "from[1] was written 2 times, last by thread 0 of block 0, at line 2 in round 3. It "
                        "had read to[0] and to[1].");
    }

    void whatNamesNoElementIsRefused()
    {
        const std::map<QString, std::string> causes{{"out[128]", "not one element of out"},
                                                    {"out", "not one element of out"},
                                                    {"out[1][2]", "not one element of out"},
                                                    {"out[-1]", "does not name"},
                                                    {"out[1.5]", "does not name"},
                                                    {"nope[1]", "no buffer"},
                                                    {"out[99999999999999999999999]", "not one element"}};
        for (const auto &[element, cause] : causes) {
            const ProgramRun run = explain("blur", element);
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.message(), cause);
        }
        VERIFY_CONTAINS(explain("blur", "out[1]", {"--device", "0", "--json"}).message(),
                        "need the simulator");
    }
};

WARPGLASS_SUITE(ExplainTest)
#include "ExplainTest.moc"
