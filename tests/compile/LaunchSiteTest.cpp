#include "core/hardware/GpuProfiles.h"
#include "tests/compile/Compiling.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// "k<<<4, 16×16, 0>>>(?, 3)" for each launch, with ? for what is not constant.
std::string launchesOf(const Compilation &compilation)
{
    std::vector<std::string> texts;
    for (LaunchSite site : compilation.launches) {
        std::ranges::replace(site.arguments, std::string(), std::string("?"));
        texts.push_back(fmt::format(
            "{}<<<{}, {}, {}>>>({})", site.kernel, site.grid ? toText(*site.grid) : "?",
            site.block ? toText(*site.block) : "?",
            site.sharedBytes ? std::to_string(*site.sharedBytes) : "?", fmt::join(site.arguments, ", ")));
    }
    return fmt::format("{}", fmt::join(texts, " "));
}

} // namespace

class LaunchSiteTest : public QObject
{
    Q_OBJECT

private slots:
    void readsConstants_data()
    {
        QTest::addColumn<QByteArray>("host");
        QTest::addColumn<QByteArray>("expected");
        const auto row = [](const char *name, const char *host, const char *expected) {
            QTest::newRow(name) << QByteArray(host) << QByteArray(expected);
        };
        row("literals", "int main() { k<<<4, 0x100, 8 * sizeof(float)>>>(d, -3, 0.1f); }",
            "k<<<4, 256, 32>>>(?, -3, 0.1)");
        row("spaced chevrons", "int main() { k << <1 << 2, 64 >> 1 >> > (d, 1'000, 2); }",
            "k<<<4, 32, 0>>>(?, 1000, 2)");
        row("macros and variables",
            "#define UP(a, b) (((a) + (b) - 1) / (b))\nconst int B = 256; int N = 1 << 10;\n"
            "int main() { int n = N + 1, blocks = UP(n, B); float a = 1 / 2; k<<<blocks, B>>>(d, n, a); }",
            "k<<<5, 256, 0>>>(?, 1025, 0)");
        row("dim3",
            "const dim3 block(16, 8);\nint main() { dim3 grid; grid.x = (int)ceil(100 / 16.0); grid.y = 64 / "
            "block.y;\n"
            "k<<<grid, block>>>(d, 1, 1); auto g = dim3{2, 3, 4}; k<<<g, dim3(8, 8)>>>(d, 1, 1); }",
            "k<<<7×8, 16×8, 0>>>(?, 1, 1) k<<<2×3×4, 8×8, 0>>>(?, 1, 1)");
        row("through a function",
            "void run(float *p, int n, dim3 b) { k<<<n / b.x, b>>>(p, n, n > 9 ? 2.5 : 1); }\n"
            "int main() { run(d, 512, dim3(32)); }",
            "k<<<16, 32, 0>>>(?, 512, 2.5)");
        row("changed values",
            "int g = 2; void set() { g = 3; }\n"
            "int main() { int n = 8, b = 4, s = 1; float a = 1; if (argc > 1) n = atoi(argv[1]);\n"
            "std::cin >> a; read(&b); { s *= 2; } k<<<g, b, s>>>(d, n, a); }",
            "k<<<?, ?, ?>>>(?, ?, ?)");
        row("hidden names",
            "const int n = 5, i = 6;\nvoid run(int n) { { int b = 1; } int b = 2;\n"
            "for (int i = 0; i < 3; ++i) k<<<n, b>>>(d, i, 1); k<<<i, 1>>>(d, 1, 1); }",
            "k<<<?, 2, 0>>>(?, ?, 1) k<<<6, 1, 0>>>(?, 1, 1)");
        row("integers of 64 bits",
            "const long long big = (1LL << 62) + 3;\n#if 0xFFFFFFFFFFFFFFFF - 1 != 0xFFFFFFFFFFFFFFFF\n"
            "int main() { k<<<big % 8, big & 7, big - (big >> 1) * 2>>>(d, big / 3 - 1537228672809129300, "
            "1); }\n#endif",
            "k<<<3, 3, 1>>>(?, 2, 1)");
        row("doubles round as in C", "int main() { k<<<(int)(0.7 * 10), 1>>>(d, -7 / 2, 1); }",
            "k<<<7, 1, 0>>>(?, -3, 1)");
        row("values that do not suit", "int main() { k<<<0, 1 / 0>>>(0, 1LL << 40, 1); }",
            "k<<<?, ?, 0>>>(?, ?, 1)");
    }

    void readsConstants()
    {
        QFETCH(QByteArray, host);
        QFETCH(QByteArray, expected);
        const Compilation result =
            compiled("__global__ void k(float *p, int n, float a) {}\n" + host.toStdString());
        VERIFY_COMPILED(result);
        QCOMPARE(launchesOf(result), expected.toStdString());
    }

    void instantiatesTemplatesAsTheyAreLaunched()
    {
        const Compilation result = compiled(R"(
            struct Pair { int a, b; };
            enum Mode { Fast, Exact };
            namespace gemm { template <typename T, int Tile = 16> __global__ void tiled(T *c) {} }
            template <class T> __global__ void copy(const T *in, T *out) {}
            template <bool Up, Mode M> __global__ void sort() {}
            template <int N> __global__ void unknown() {}
            template <class T, int N> void run(T *p) { gemm::tiled<T, N * 2><<<1, N>>>(p); }
            int main()
            {
                const unsigned size = 8;
                Pair *in, *out;
                run<double, size>(nullptr);
                gemm::tiled<unsigned char><<<1, 1>>>(nullptr);
                copy<<<2, 2>>>(in, out);
                sort<true, Exact><<<3, 3>>>();
                unknown<sizeof(std::string)><<<1, 1>>>();
            })");
        VERIFY_COMPILED(result);
        QCOMPARE(launchesOf(result),
                 "gemm::tiled<double, 16><<<1, 8, 0>>>(?) gemm::tiled<unsigned char, 16><<<1, 1, 0>>>(?) "
                 "copy<Pair><<<2, 2, 0>>>(?, ?) sort<true, (Mode)1><<<3, 3, 0>>>()");
        QCOMPARE(result.templates.size(), 4U);
        QCOMPARE(result.templates[0].name, "gemm::tiled");
        QCOMPARE(result.templates[0].line, 4);
        QCOMPARE(result.templates[0].parameters, "typename T, int Tile = 16");
        QCOMPARE(result.templates[0].arguments, "double, 16");
        QCOMPARE(result.templates[2].arguments, "true, Exact");
        QCOMPARE(result.templates[3].arguments, "");
    }

    void instantiatesATemplateThatIsPassedToTheRuntime()
    {
        const Compilation result =
            compiled("template <class T> __global__ void scan(T *) {}\ntypedef short item;\n"
                     "int main() { cudaLaunchCooperativeKernel((void *)scan<item>, 1, 1, p); }");
        QCOMPARE(kernelNames(result), "scan<short>");
        QVERIFY(result.launches.empty());
    }

    void survivesALaunchThatDoesNotFitItsTemplate()
    {
        const Compilation result =
            compiled("template <int N> __global__ void t() {}\n__global__ void k() {}\n"
                     "int main() { t<float><<<1, 1>>>(); }");
        VERIFY_COMPILED(result);
        QCOMPARE(kernelNames(result), "k");
    }

    void keepsWhatARequestedTemplateNames()
    {
        const std::string source =
            "struct Wide { double a, b; };\ntemplate <class T> __global__ void t(T *) {}\nint main() {}";
        QCOMPARE(compiled(source, {"t<Wide>"}).kernels.at(0).parameters.at(0).type.element().size, 16U);
        VERIFY_CONTAINS(diagnosticsText(compiled(source, {"t<Narrow>"})), "cannot instantiate t<Narrow>: ");
    }

    void tellsOverloadsApart()
    {
        const Compilation result = compiled("__global__ void k(int) {}\n__global__ void k(int, int) {}\n"
                                            "namespace n { __global__ void k(int) {} }\n"
                                            "int main() { k<<<1, 2>>>(3, 4);\nn::k<<<5, 6>>>(7); }");
        QCOMPARE(launchesOf(result), "k(int, int)<<<1, 2, 0>>>(3, 4) n::k<<<5, 6, 0>>>(7)");
        QCOMPARE(result.launches.at(1).line, 5);
    }
};

WARPGLASS_SUITE(LaunchSiteTest)
#include "LaunchSiteTest.moc"
