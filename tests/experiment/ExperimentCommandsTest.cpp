#include "tests/experiment/Workbench.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr auto courseProgram = R"(#include <iostream>
#include <helper_that_is_missing.h>
#include "scale.h"
const int N = 64;

__global__ void scale(float *d_x, float factor, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i < N) d_x[i] = times(d_x[i], factor);
}

int main()
{
    float *x;
    cudaMalloc(&x, N * sizeof(float));
    scale<<<N / 16, 16>>>(x, 3.0f, N);
    report(x);
}
)";

constexpr auto courseHeader = R"(#pragma once
__device__ float times(float a, float b) { return a * b; }
inline void report(float *x) { std::cout << x; }
)";

struct Outcome
{
    int status = -1;
    std::string output;
    std::string errors;

    QJsonValue operator[](const char *key) const
    {
        return QJsonDocument::fromJson(output.c_str()).object().value(key);
    }
};

QString example(const std::string &name)
{
    return (sourcePath("resources/examples") / name / (name + ".warp.toml")).c_str();
}

} // namespace

class ExperimentCommandsTest : public QObject
{
    Q_OBJECT

    Outcome warpglass(QStringList words) const
    {
        if (words.front() == "run") {
            words << "--device" << "sim";
        }
        QProcess process;
        process.setWorkingDirectory(m_folder.path("").c_str());
        process.start(QCoreApplication::applicationDirPath() + "/warpglass", words);
        process.waitForFinished(-1);
        return {process.exitCode(), process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    Folder m_folder;

private slots:
    void saysHowEachTableWasRead()
    {
        m_folder.write("tables.cu", "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }");
        m_folder.write("in.csv", "Spannung (V)\n1,5\n2,25\n");
        const auto run = [this](const char *value, const QStringList &more = {}) {
            return warpglass(QStringList{"run", "tables.cu", "--block", "2", "--arg", value} + more);
        };
        VERIFY_CONTAINS(run("x=@in.csv").errors, "table(@FILE, separator=none, decimal=comma)");
        VERIFY_CONTAINS(run("x=table(@in.csv, decimal=comma)").output,
                        "Read in.csv for x: 2 rows of 1 value, with decimal commas. Row 1 is the header.");
        const Outcome json = run("x=table(@in.csv, decimal=comma)", {"--json"});
        QCOMPARE(json["buffers"][0]["values"].toArray(), (QJsonArray{3, 4.5}));
        QCOMPARE(json["tables"][0]["separator"].toString(), "none");
        QCOMPARE(json["tables"][0]["header_row"].toInt(), 1);
    }

    void givesFp8AsNumbers()
    {
        m_folder.write("fp8.cu", R"(#include <cuda_fp8.h>
            __global__ void widen(const __nv_fp8_e4m3 *x, __nv_fp8x2_e5m2 pair, float *out) {
                const float2 both = float2(pair);
                out[0] = float(x[0]), out[1] = float(x[1]), out[2] = both.x, out[3] = both.y;
            })");
        const Outcome json = warpglass({"run", "fp8.cu", "--arg", "x=[1.5, -448]", "--arg", "pair={0.25, 6}",
                                        "--arg", "out=zeros(4)", "--json"});
        QCOMPARE(json["buffers"][0]["values"].toArray(), (QJsonArray{1.5, -448}));
        QCOMPARE(json["buffers"][1]["values"].toArray(), (QJsonArray{1.5, -448, 0.25, 6}));
    }

    void exportsHiddenFieldsUnderDistinctNames()
    {
        m_folder.write("hidden.cu",
                       "struct A { int x; }; struct B : A { int x; }; __global__ void keep(B *b) {}");
        QCOMPARE(warpglass({"run", "hidden.cu", "--arg", "b=[{x=2, A::x=1}]", "--save", "b=b.npy"}).status,
                 0);
        VERIFY_CONTAINS(m_folder.read("b.npy"), "[('A::x', '<i4'), ('x', '<i4')]");
        const Outcome back = warpglass({"run", "hidden.cu", "--arg", "b=@b.npy", "--json"});
        QCOMPARE(back["buffers"][0]["values"][0].toObject(), (QJsonObject{{"A::x", 1}, {"x", 2}}));
    }

    void initTestCase()
    {
        m_folder.write("course/main.cu", courseProgram);
        m_folder.write("course/scale.h", courseHeader);
    }

    void overridesAnExperimentsValues()
    {
        m_folder.write("here.csv", "10\n20\n");
        const Outcome saxpy =
            warpglass({"run", example("saxpy"), "--arg", "n=2", "--arg", "x=@here.csv", "--save", "y=y.csv"});
        QVERIFY2(saxpy.status == 0, saxpy.errors.c_str());
        QCOMPARE(m_folder.read("y.csv"), "21\n41\n");

        const Outcome scalar =
            warpglass({"run", example("reduction"), "--arg", "count=100", "--save", "total=total.txt"});
        VERIFY_CONTAINS(scalar.output, "met:  total is as expected");
        QCOMPARE(m_folder.read("total.txt"), "5050\n");
    }

    void asksWhichLaunchIsMeant()
    {
        const Outcome unclear = warpglass({"run", example("reduction"), "--block", "32"});
        QCOMPARE(unclear.status, 2);
        VERIFY_CONTAINS(unclear.errors, "--launch N");
        QCOMPARE(warpglass({"run", example("reduction"), "--launch", "2", "--block", "32"}).status, 0);
        QCOMPARE(warpglass({"run", example("reduction"), "--launch", "2", "--arg", "n=1"}).status, 1);
    }

    void reportsAnUnmetExpectation()
    {
        const QStringList words{"run",      example("saxpy"), "--arg", "n=3",
                                "--expect", "y=[1, 3.01, 5]", "--json"};
        const Outcome unmet = warpglass(words);
        QCOMPARE(unmet.status, 1);
        QCOMPARE(unmet["status"], "unmet-expectation");
        const QJsonValue verdict = unmet["expectations"].toArray().at(0);
        QCOMPARE(verdict["passed"], false);
        QCOMPARE(verdict["first_wrong"]["index"], 1);
        QCOMPARE(verdict["first_wrong"]["expected"], 3.01);
        QCOMPARE(warpglass(words + QStringList{"--tolerance", "0.01"}).status, 0);
    }

    void takesWhatIsMissingFromTheLaunchSite()
    {
        QCOMPARE(
            warpglass({"run", "course/main.cu", "--arg", "d_x=iota(64)", "--expect", "d_x=iota(64, step=3)"})
                .status,
            0);
        QCOMPARE(warpglass({"run", "course/main.cu", "--arg", "d_x=iota(4)", "--arg", "factor=2", "--block",
                            "2", "--expect", "d_x=[0, 2, 2, 3]"})
                     .status,
                 0);
        VERIFY_CONTAINS(warpglass({"run", "course/main.cu"}).errors, "'d_x' has no value");
    }

    void namesTheLaunchThatItUsed()
    {
        const QStringList words{"run", "course/main.cu", "--arg", "d_x=iota(n)", "--arg", "n=160"};
        VERIFY_CONTAINS(warpglass(words).output, "Launch of scale: grid 10, block 16.");
        const QJsonValue launch = warpglass(words + QStringList{"--json"})["launches"][0];
        QCOMPARE(launch["kernel"], "scale");
        QCOMPARE(launch["grid"].toArray(), QJsonArray({10, 1, 1}));
        QCOMPARE(launch["block"].toArray(), QJsonArray({16, 1, 1}));
        QCOMPARE(launch["shared_bytes"], 0);
    }

    void refusesAMisspeltFlagDespiteDefaults()
    {
        m_folder.write("course/main.warp.toml", "defaults = true");
        QCOMPARE(warpglass({"run", "course/main.warp.toml", "--arg", "factor=2"}).status, 0);
        VERIFY_CONTAINS(warpglass({"run", "course/main.warp.toml", "--arg", "facter=2"}).errors,
                        "no parameter 'facter'");
        VERIFY_CONTAINS(warpglass({"run", "course/main.warp.toml", "--kernel", "scail"}).errors,
                        "no kernel 'scail'");
    }

    void exportsACourseProgramWithANewMain()
    {
        const Outcome exported =
            warpglass({"export", "course/main.cu", "--arg", "d_x=iota(64)", "--arg", "factor=0.1"});
        for (const char *part : {"const int N = 64;", "__device__ float times(", "h_x[i] = (float)i;",
                                 "CUDA_CHECK(cudaMalloc(&d_x, 64 * sizeof(float)));",
                                 "const float factor = 0.1f;", "scale<<<4, 16>>>(d_x, factor, n);"}) {
            VERIFY_CONTAINS(exported.output, part);
        }
        for (const char *part : {"int main()", "helper_that_is_missing", "std::cout", "#include \""}) {
            QVERIFY2(exported.output.find(part) == std::string::npos, part);
        }
        m_folder.write("alone/program.cu", exported.output);
        QCOMPARE(
            warpglass({"run", "alone/program.cu", "--arg", "d_x=fill(64, 10)", "--expect", "d_x=fill(64, 1)"})
                .status,
            0);
    }

    void exportsRepeatsSwapsAndVariables()
    {
        const std::string life = warpglass({"export", example("life")}).output;
        VERIFY_CONTAINS(life, "roundIndex < 8");
        VERIFY_CONTAINS(life, "std::swap(d_board, d_next);");
        const std::string particles = warpglass({"export", example("particles")}).output;
        VERIFY_CONTAINS(particles, "cudaMemcpyToSymbol(gravity, h_gravity,");
        QVERIFY(particles.find("cudaMemcpyToSymbol(landings") == std::string::npos);
    }

    void exportsStructsOfANamespace()
    {
        m_folder.write("spaces.cu",
                       "namespace a { namespace b { struct P { int x, y; }; __global__ void f(P *p) {} } }");
        const std::string program = warpglass({"export", "spaces.cu", "--arg", "p=[{1, 5}, {2, 5}]"}).output;
        VERIFY_CONTAINS(program, "using namespace a;\n    using namespace b;");
        VERIFY_CONTAINS(program, "h_p[i].x = h_p_x[i];\n        h_p[i].y = 5;");
    }

    void exportsLongInputsBesideTheProgram()
    {
        const QStringList words{"export", example("saxpy"),    "--arg", "n=200000",
                                "--arg",  "x=fill(n, sin(i))", "--arg", "y=random(n)"};
        QCOMPARE(warpglass(words).status, 2);
        VERIFY_CONTAINS(warpglass(words + QStringList{"-o", "long.cu"}).output,
                        "Wrote long.cu, long.h_x.bin.");
        QCOMPARE(m_folder.read("long.h_x.bin").size(), 800'000U);
    }

    void neverExportsOverTheSource()
    {
        for (const char *output : {"course/../course/main.cu", "course/scale.h"}) {
            QCOMPARE(warpglass({"export", "course/main.cu", "--arg", "d_x=[1]", "-o", output}).status, 2);
        }
        QCOMPARE(m_folder.read("course/main.cu"), courseProgram);
    }
};

WARPGLASS_SUITE(ExperimentCommandsTest)
#include "ExperimentCommandsTest.moc"
