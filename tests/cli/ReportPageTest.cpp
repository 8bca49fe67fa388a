#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace warpglass::test;

namespace {

constexpr const char *transposeSource = R"(// <script>alert(1)</script>
__global__ void transpose(const float *in, float *out)
{
    out[threadIdx.x * 32 + blockIdx.x] = in[blockIdx.x * 32 + threadIdx.x];
    if (blockIdx.x + threadIdx.x == 0) printf("<b>printed</b>");
}
)";

const QStringList transposeWords{"run",
                                 "<i>.cu",
                                 "--device=sim",
                                 "--grid=32",
                                 "--block=32",
                                 "--arg=in=iota(32, 32)",
                                 "--report=page.html"};

/// The labels of the page's pictures, each of which must be well formed.
QStringList picturesIn(const QString &page)
{
    QStringList labels;
    for (const QRegularExpressionMatch &match : QRegularExpression("<svg .*?</svg>").globalMatch(page)) {
        QXmlStreamReader reader(match.captured());
        reader.readNextStartElement();
        const QString label = reader.attributes().value("aria-label").toString();
        reader.skipCurrentElement();
        labels += reader.hasError() || match.captured().contains("nan") ? "malformed" : label;
    }
    labels.removeAll("");
    return labels;
}

} // namespace

class ReportPageTest : public QObject
{
    Q_OBJECT

private slots:
    void aKernelsPageHasItsPicturesAndLoadsNothing()
    {
        const Terminal terminal;
        terminal.write("<i>.cu", transposeSource);
        const ProgramRun run = terminal.run(transposeWords + QStringList{"--arg=out=zeros(32, 32)"});
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.find("Counters") == std::string::npos);

        const QString page = terminal.read("page.html");
        QCOMPARE(picturesIn(page),
                 (QStringList{"out, result", "transpose: 32 blocks of 32 threads",
                              "32 sectors, where 4 would do", "out, by the block that last wrote it"}));
        QVERIFY(page.contains(R"(class="message good")"));
        QVERIFY(page.contains(QRegularExpression("<td>4</td><td style=\"background.*?<b>uncoalesced</b>")));
        QVERIFY(page.contains("&lt;b&gt;printed"));
        QVERIFY(!page.contains(QRegularExpression("<script|<i>| src=|href=|url\\(")));
    }

    void theFirstChildGridOfEachKernelIsDrawn()
    {
        const Terminal terminal;
        const auto example =
            QString::fromStdString(sourcePath("resources/examples/children/children.warp.toml"));
        QCOMPARE(terminal.run({"run", example, "--device=sim", "--report=page.html"}).status, 0);
        QCOMPARE(picturesIn(terminal.read("page.html")).filter(" of ").filter("threads"),
                 (QStringList{"parent: 1 block of 12 threads", "fillRow: 1 block of 32 threads",
                              "sumRows: 1 block of 12 threads"}));
    }

    void onlyACheckedRunIsGreen()
    {
        const Terminal terminal;
        terminal.write("<i>.cu", transposeSource);
        QCOMPARE(terminal.run(transposeWords + QStringList{"--arg=out=zeros(1024)", "--no-check"}).status, 0);
        QVERIFY(!terminal.read("page.html").contains("message good"));
        QCOMPARE(terminal.run(transposeWords + QStringList{"--arg=out=zeros(1000)"}).status, 1);
        QVERIFY(QString(terminal.read("page.html"))
                    .contains(QRegularExpression("<td>4</td>.*?<b>out-of-bounds</b>")));
    }

    void aCompileErrorStandsUnderItsLine()
    {
        const Terminal terminal;
        terminal.write("<i>.cu", "__global__ void k()\n{\n    oops;\n}\n");
        QCOMPARE(terminal.run({"run", "<i>.cu", "--report=page.html"}).status, 1);
        QVERIFY(terminal.read("page.html").contains(R"(oops;</pre><div class="message bad"><b>error</b>)"));
    }

    void aProgramsPageHasItsTimelineAndItsLaunch()
    {
        const Terminal terminal;
        terminal.write("p.cu",
                       "__global__ void fill(int *data) { data[threadIdx.x] = threadIdx.x; }\n"
                       "int main() { int *d; cudaMalloc(&d, 256); fill<<<1, 65>>>(d); cudaFree(d); }\n");
        const ProgramRun run =
            terminal.run({"exec", "--quiet", "--report=page.html", "--report=it.json", "p.cu"});
        QCOMPARE(run.status, 1);
        QCOMPARE(run.errors, "");
        QCOMPARE(QJsonDocument::fromJson(terminal.read("it.json"))["status"].toString(), "fault");
        const QString page = terminal.read("page.html");
        QCOMPARE(picturesIn(page).first(), "Timeline");
        QVERIFY(picturesIn(page).contains("fill: 1 block of 65 threads"));
        QVERIFY(page.contains(QRegularExpression("<td>1</td><td style=\"background.*?<b>out-of-bounds</b>")));
    }

    void aReportThatCannotBeWrittenStopsTheRunAtOnce()
    {
        const Terminal terminal;
        terminal.write("k.cu", "__global__ void k() {}");
        for (const char *flag : {"--report=k.cu", "--report=absent/page.html", "--quiet"}) {
            const ProgramRun run = terminal.run({"run", "k.cu", flag});
            QCOMPARE(run.status, 2);
            QCOMPARE(run.output, "");
        }
        QCOMPARE(terminal.read("k.cu"), "__global__ void k() {}");
    }
};

WARPGLASS_SUITE(ReportPageTest)
#include "ReportPageTest.moc"
