// A cure is named only where the evidence points to it.

#include "tests/analysis/Inspecting.h"

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

class CureTest : public QObject
{
    Q_OBJECT

    /// The findings and the notes of one launch.
    std::string remarksOn(const std::string &source, const std::string &launch,
                          Analyses analyses = {.check = true})
    {
        const RunRecord report =
            m_runner.run(experimentOf(source, "launch = " + launch), {.analyses = analyses}).result();
        return report.outcome ? textOf(report.outcome->findings) + textOf(report.outcome->notes)
                              : report.verdict();
    }

    Runner m_runner;

private slots:
    void anOverrunGetsTheCureOfItsCause_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("cure");
        const QString rounded = "grid = 4, block = 32";
        QTest::newRow("no guard") << "x[i] = 1;" << rounded << "Is a check `i < n` missing?";
        QTest::newRow("off by one") << "if (i <= n) x[i] = 1;" << rounded << "The comparison at line 3";
        QTest::newRow("wrong stride")
            << "x[i * 40] = 1;" << "grid = 2, block = 8" << "Does the index stay below the size?";
        QTest::newRow("overflow") << "if (i == 3) x[i * (n * 10000000) / 1000] = 1;" << rounded
                                  << "3000000000 does not fit";
        QTest::newRow("negative") << "if (i < n) x[i - 1] = 1;" << rounded << "not negative";
        QTest::newRow("unsigned") << "x[threadIdx.x - 1] = 1;" << "grid = 1, block = 8"
                                  << "That is -1 as an unsigned number";
        QTest::newRow("swapped") << "x[blockIdx.x * 25 + threadIdx.x] = 1;" << "grid = 25, block = 4"
                                 << "swapped";
        QTest::newRow("one for each block")
            << "x[blockIdx.x] = 1;" << "grid = 101, block = 1" << "an element for each";
    }

    void anOverrunGetsTheCureOfItsCause()
    {
        QFETCH(QString, statement);
        QFETCH(QString, shape);
        QFETCH(QString, cure);
        const std::string remarks = remarksOn(
            "__global__ void k(int *x, int n) {\nconst int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                + statement.toStdString() + "\n}",
            fmt::format("{{{}, args = {{n = 100, x = 'zeros(100)'}}}}", shape.toStdString()));
        VERIFY_CONTAINS(remarks, cure.toStdString());
        QCOMPARE(remarks.find("`i < n`") != std::string::npos, cure.contains("`i < n`"));
    }

    void aNanIsBlamedOnlyOnWhatMadeIt_data()
    {
        QTest::addColumn<QString>("value");
        QTest::addColumn<bool>("isMade");
        QTest::newRow("plain") << "x[0] + 1" << false;
        QTest::newRow("read-only load") << "__ldg(x) + 1" << false;
        QTest::newRow("bits") << "__int_as_float(*(int *)x) + 1" << false;
        QTest::newRow("half") << "__half2float(*(half *)h) + 1" << false;
        QTest::newRow("shuffle") << "__shfl_sync(1, __ldg(x), 0) + 1" << false;
        QTest::newRow("function") << "sqrtf(__ldg(x))" << false;
        QTest::newRow("made by division") << "x[1] / x[1]" << true;
        QTest::newRow("made by a function") << "logf(x[1] - 1)" << true;
        QTest::newRow("made beside the input's") << "x[0] + x[1] / x[1]" << true;
    }

    void aNanIsBlamedOnlyOnWhatMadeIt()
    {
        QFETCH(QString, value);
        QFETCH(bool, isMade);
        const std::string remarks =
            remarksOn("#include <cuda_fp16.h>\n__global__ void k(float *x, half *h, float *y) { *y = "
                          + value.toStdString() + "; }",
                      "{block = 1, args = {x = '[nan, 0]', h = '[nan]', y = [0]}}");
        QCOMPARE(remarks.substr(0, 8), isMade ? "nan at 2" : "");
    }

    void paddingKeepsRowsAligned()
    {
        const auto adviceOn = [this](const std::string &body) {
            return remarksOn("#include <mma.h>\nusing namespace nvcuda::wmma;\n__global__ void k(float *y) {"
                                 + body + "}",
                             "{block = 32, args.y = 'zeros(32)'}", {.profile = true});
        };
        VERIFY_CONTAINS(adviceOn("__shared__ half tile[16][64]; tile[0][threadIdx.x] = y[0];"
                                 "fragment<matrix_a, 16, 16, 16, half, row_major> a;"
                                 "load_matrix_sync(a, tile[0], 64); y[threadIdx.x] = a.x[0];"),
                        "an odd multiple of 16 bytes");
        VERIFY_CONTAINS(adviceOn("__shared__ float tile[32][32]; tile[threadIdx.x][0] = 1; __syncwarp();"
                                 "y[threadIdx.x] = tile[0][threadIdx.x];"),
                        "by one element");
    }

    void aFormatThatDoesNotFitIsNoted()
    {
        const auto remarksOnCall = [this](const std::string &arguments) {
            return remarksOn("__global__ void k(size_t n) { printf(" + arguments + "); }",
                             "{block = 1, args.n = 3}");
        };
        VERIFY_CONTAINS(remarksOnCall(R"("%d %d", n, 7)"),
                        "format at 1: The format of a `printf` does not fit");
        VERIFY_CONTAINS(remarksOnCall(R"("%d", 1.5f)"), "format at 1");
        VERIFY_CONTAINS(remarksOnCall(R"("%zu", n)"), "`%zu`, which a GPU garbles");
        QCOMPARE(remarksOnCall(R"("%lu %5.2f %%zu", n, 1.5f)"), "");
    }

    void restrictIsBrokenOnlyByBytesThatAreSharedAndChanged_data()
    {
        QTest::addColumn<QString>("parameters");
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<bool>("isBroken");
        const QString restricted =
            "const int *__restrict__ a, const int *__restrict__ b, int *__restrict__ out";
        const QString inPlace = "b = 'iota(64)', out = 'a'";
        QTest::newRow("in place") << restricted << inPlace << true;
        QTest::newRow("overlapping") << restricted << "b = 'iota(64)', out = 'a + 31'" << true;
        QTest::newRow("side by side") << restricted << "b = 'iota(64)', out = 'a + 32'" << false;
        QTest::newRow("only read") << restricted << "b = 'a', out = 'zeros(32)'" << false;
        QTest::newRow("one of the two") << "int *a, int *b, int *RESTRICT out" << inPlace << true;
        QTest::newRow("by its type") << "Input a, int *b, int *out" << inPlace << true;
        QTest::newRow("a third") << "int *a, int *__restrict__ b, int *out" << inPlace << false;
    }

    void restrictIsBrokenOnlyByBytesThatAreSharedAndChanged()
    {
        QFETCH(QString, parameters);
        QFETCH(QString, arguments);
        QFETCH(bool, isBroken);
        const std::string remarks = remarksOn(
            "#define RESTRICT __restrict\ntypedef const int *__restrict__ Input;\n__global__ void k("
                + parameters.toStdString() + ") { out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x]; }",
            fmt::format("{{block = 32, args = {{a = 'iota(64)', {}}}}}", arguments.toStdString()));
        QVERIFY2((remarks.find("aliasing at 3") != std::string::npos) == isBroken, remarks.c_str());
        QVERIFY2(isBroken || remarks.find("race") == std::string::npos, remarks.c_str());
    }
};

WARPGLASS_SUITE(CureTest)
#include "CureTest.moc"
