#include "core/compile/Text.h"
#include "core/compile/nvrtc/Toolchains.h"
#include "core/compile/reflect/Disassembly.h"
#include "tests/compile/Compiling.h"

#include <QScopeGuard>
#include <QTemporaryDir>

#include <fstream>

using namespace warpglass;
using namespace warpglass::compile;
using namespace warpglass::test;

namespace {

/// The source's line for the first line of a listing that holds `part`.
int sourceLineOf(std::string_view part, std::string_view listing, const std::vector<int> &sourceLines)
{
    const std::vector<std::string_view> lines = linesOf(listing);
    const auto found =
        std::ranges::find_if(lines, [&](std::string_view line) { return contains(line, part); });
    return sourceLines.at(found - lines.begin());
}

const std::string threeLines = "__global__ void k(float *p, int *n) {\n"
                               "    atomicAdd(n, 1);\n"
                               "    *p = __sinf(*p);\n"
                               "}\n";

} // namespace

class CompilerTest : public QObject
{
    Q_OBJECT

private slots:
    void followsOptions()
    {
        CompileRequest request{.source = {.text = "__global__ void k(float *p) { *p = sinf(*p) * SCALE; }"}};
        request.options.defines = {"SCALE=2"};
        QVERIFY(!contains(compiled(request).image.ptx, "sin.approx"));
        request.options.fastMath = true;
        request.target.computeCapability = {8, 6};
        VERIFY_CONTAINS(compiled(request).image.ptx, "sin.approx");
        VERIFY_CONTAINS(compiled(request).image.ptx, ".target sm_86");
        request.options.debug = true;
        VERIFY_CONTAINS(compiled(request).image.ptx, ".debug_info");

        request = {.source = {.text = "template <class T> concept Any = true; __global__ void k() {}"}};
        QVERIFY(!compiled(request).succeeded);
        request.options.standard = LanguageStandard::Cpp20;
        VERIFY_COMPILED(compiled(request));
    }

    void texturesAndTheRuntimesNamesNeedNoHeader_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("instruction");
        QTest::newRow("a function") << "*p = tex1Dfetch<int>(handle, 0);" << "tex.1d";
        QTest::newRow("a type") << "*p = tex1Dfetch<int>(cudaTextureObject_t(handle), 0);" << "tex.1d";
        QTest::newRow("a macro") << "#ifdef cudaStreamNonBlocking\n*p = clock();\n#endif" << "%clock";
    }

    void texturesAndTheRuntimesNamesNeedNoHeader()
    {
        QFETCH(const QString, body);
        QFETCH(const QString, instruction);
        const Compilation compilation =
            compiled("__global__ void k(unsigned long long handle, int *p) {\n" + body.toStdString() + "\n}");
        VERIFY_COMPILED(compilation);
        VERIFY_CONTAINS(compilation.image.ptx, instruction.toStdString());
    }

    void capsRegisters()
    {
        CompileRequest request{.source = {.text = R"(__global__ void k(volatile float *p) {
            float v[64];
            for (int i = 0; i < 64; ++i) v[i] = p[i];
            for (int i = 0; i < 64; ++i) p[i] = v[63 - i];
        })"}};
        QVERIFY(compiled(request).kernels.at(0).registers > 32);
        request.options.maxRegisters = 32;
        QVERIFY(compiled(request).kernels.at(0).registers <= 32);
    }

    void refusesBadOptions()
    {
        VERIFY_CONTAINS(diagnosticsText(compiled(CompileRequest{.options = {.defines = {"1=2"}}})),
                        "'1=2' does not define a macro");
        VERIFY_CONTAINS(diagnosticsText(compiled(CompileRequest{.options = {.maxRegisters = 0}})),
                        "from 1 to 255");
        VERIFY_CONTAINS(diagnosticsText(compiled(CompileRequest{.target = {{3, 5}}})),
                        "suits compute capability 3.5");
        VERIFY_CONTAINS(diagnosticsText(compiled(CompileRequest{.target = {{8, 0}, Version{11, 4}}})),
                        "driver 525 or newer");
    }

    void structuresDiagnostics()
    {
        QCOMPARE(diagnosticsText(compiled("__global__ void k() {\n    int unused;\n}")),
                 "2:9 warning: variable \"unused\" was declared but never referenced\n");
        const Compilation overloaded =
            compiled("__device__ void f(int), f(char);\n__global__ void k() { f(1, 2); }");
        VERIFY_CONTAINS(diagnosticsText(overloaded),
                        "2:23 error: no instance of overloaded function \"f\" matches "
                        "the argument list\nargument types are: (int, int)\n");
        VERIFY_CONTAINS(
            diagnosticsText(
                compiled("__global__ void big(int *p) { __shared__ int a[99999]; a[*p] = 1; *p = a[1]; }")),
            "error: Entry function 'big(int*)' uses too much shared data");
    }

    void choosesAnNvrtcThatTheDriverCanLoad()
    {
        const std::vector<Version> of12{{5, 0}, {6, 1}, {7, 5}, {8, 0}, {8, 6}, {9, 0}};
        const std::vector<Version> of13{{7, 5}, {8, 0}, {9, 0}, {12, 0}};
        QCOMPARE(fitOf({13, 0}, of13, {{9, 0}, Version{13, 0}}), (TargetFit{{9, 0}, true}));
        QCOMPARE(fitOf({13, 0}, of13, {{9, 0}, Version{12, 9}}), std::nullopt);
        QCOMPARE(fitOf({13, 0}, of13, {{6, 1}, Version{13, 0}}), std::nullopt);
        QCOMPARE(fitOf({12, 4}, of12, {{6, 1}, Version{12, 0}}), (TargetFit{{6, 1}, true}));
        QCOMPARE(fitOf({12, 4}, of12, {{8, 9}, Version{12, 0}}), (TargetFit{{8, 6}, true}));
        QCOMPARE(fitOf({12, 4}, of12, {{12, 0}, Version{12, 8}}), (TargetFit{{9, 0}, false}));
        QCOMPARE(fitOf({12, 4}, of12, {{12, 0}, Version{12, 2}}), std::nullopt);

        const Compilation future =
            compiled(CompileRequest{.source = {.text = threeLines}, .target = {{30, 0}, Version{30, 0}}});
        VERIFY_COMPILED(future);
        QVERIFY(future.image.cubin.empty());
    }

    void saysWhatToInstall()
    {
        const QTemporaryDir folder;
        const auto restore =
            qScopeGuard([before = qgetenv("WARPGLASS_CUDA")] { qputenv("WARPGLASS_CUDA", before); });
        qputenv("WARPGLASS_CUDA", folder.path().toUtf8());
        QCOMPARE(installedCompilers().error().code, ErrorCode::NoCompiler);
        VERIFY_CONTAINS(diagnosticsText(compiled(threeLines)), "Install the CUDA toolkit");

        const std::filesystem::path libraries = folder.filePath("lib").toStdString();
        std::filesystem::create_directory(libraries);
        std::ofstream(libraries / "libnvrtc-builtins.so.12.10") << "broken";
        std::ofstream(libraries / "libnvrtc.so.12") << "broken";
        QCOMPARE(toText(installedCompilers()->at(0).version), "12.10");
        VERIFY_CONTAINS(diagnosticsText(compiled(threeLines)), "NVRTC cannot be loaded");
    }

    void mapsPtxToTheSource()
    {
        const Compilation result = compiled(threeLines);
        QCOMPARE(result.ptxSourceLines.size(), linesOf(result.image.ptx).size());
        QCOMPARE(sourceLineOf("atom.global", result.image.ptx, result.ptxSourceLines), 2);
        QCOMPARE(sourceLineOf("sin.approx", result.image.ptx, result.ptxSourceLines), 3);
        QCOMPARE(sourceLineOf(".target", result.image.ptx, result.ptxSourceLines), 0);
    }

    void readsAListingOfSass()
    {
        const Disassembly sass = readDisassembly(R"(
            //## File "/cuda/atomic.hpp", line 70 inlined at "/work/a.cu", line 2
            //## File "/work/a.cu", line 9
            /*0000*/ RED.E.ADD [R2.64], R5 ;
        .L_x_1:
            /*0010*/ NOP ;
            //## File "/work/a.cu", line 3
            /*0020*/ MUFU.SIN R7, R0 ;)",
                                                 "/work/a.cu");
        QCOMPARE(sass.sourceLines, (std::vector{0, 2, 0, 2, 3}));
        QVERIFY(!contains(sass.text, "File"));
    }

    void mapsSassToTheSource()
    {
        const Disassembly sass =
            compiled(CompileRequest{.source = {.text = threeLines}, .disassemble = true}).sass;
        if (contains(sass.whyMissing, "needs nvdisasm")) {
            QSKIP("nvdisasm is not installed.");
        }
        QCOMPARE(sass.whyMissing, "");
        QCOMPARE(sourceLineOf("MUFU.SIN", sass.text, sass.sourceLines), 3);
    }
};

WARPGLASS_SUITE(CompilerTest)
#include "CompilerTest.moc"
