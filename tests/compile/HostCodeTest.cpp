#include "tests/compile/Compiling.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// The host code's ranges, with | between them.
std::string hostText(const std::string &source, const Compilation &compilation)
{
    std::string text;
    for (const TextRange &range : compilation.hostCode) {
        text += (text.empty() ? "" : "|") + source.substr(range.begin, range.end - range.begin);
    }
    return text;
}

std::string firstLine(const std::string &text)
{
    return text.substr(0, text.find('\n'));
}

} // namespace

class HostCodeTest : public QObject
{
    Q_OBJECT

private slots:
    void findsTheKernelOfAProgram_data();

    void findsTheKernelOfAProgram()
    {
        QFETCH(QByteArray, source);
        const Compilation result = compiled(source.toStdString());
        VERIFY_COMPILED(result);
        QCOMPARE(kernelNames(result), "k");
        VERIFY_CONTAINS(diagnosticsText(result), "note: host code is not compiled or run");
        QVERIFY2(diagnosticsText(result).find("warning") == std::string::npos,
                 diagnosticsText(result).c_str());
    }

    void saysWhereTheHostCodeIs()
    {
        const std::string source = "const int used = 1, also = 2;\n"
                                   "int counter;\n"
                                   "__device__ int spare() { return 1; }\n"
                                   "__global__ void k(int *p) { *p = used; }\n"
                                   "int main() {\n#define N 4\n}\n";
        const Compilation result = compiled(source);
        QCOMPARE(hostText(source, result), "int counter;|int main() {\n|\n}");
        QCOMPARE(diagnosticsText(result),
                 "5:1 note: host code is not compiled or run: only the kernels are\n");
    }

    void leavesKernelsAlone()
    {
        const Compilation result = compiled("struct Unused { int a; };\nconst int unused = 1;\n"
                                            "typedef int Spare;\nstatic_assert(unused == 1, \"\");\n"
                                            "__global__ void k() {}\n");
        VERIFY_COMPILED(result);
        QVERIFY(result.hostCode.empty());
    }

    void keepsLinesAndColumns_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QByteArray>("lineEnd");
        QTest::newRow("plain") << QByteArray() << QByteArray("\n");
        QTest::newRow("BOM and CRLF") << QByteArray("\xEF\xBB\xBF") << QByteArray("\r\n");
        QTest::newRow("CR") << QByteArray() << QByteArray("\r");
    }

    void keepsLinesAndColumns()
    {
        QFETCH(QByteArray, start);
        QFETCH(QByteArray, lineEnd);
        QByteArray source =
            "#include <vector> // größe\n#define TWO \\\n 2\n"
            "void f() { puts(\"日本\"); }\t__global__ void k(int *p) { /* é */ *p = TWO + nope; }\n";
        const Compilation result = compiled((start + source.replace("\n", lineEnd)).toStdString());
        QCOMPARE(firstLine(diagnosticsText(result)), "4:73 error: identifier \"nope\" is undefined");
    }

    void reportsHalfTypedCodeAtItsPlace_data()
    {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<QByteArray>("expected");
        const auto row = [](const char *name, const char *code, const char *expected) {
            QTest::newRow(name) << QByteArray(code) << QByteArray(expected);
        };
        row("open call", "__global__ void k(int *p) {\n  p[0] = min(1,\n}\n", "3:1 error");
        row("open parameters", "__global__ void k(int *p {\n}\n", "1:26 error");
        row("open block", "__global__ void k(int *p) {\n  if (p) {\n}\n", "1:27 note");
        row("extra brace", "__global__ void k(int *p) {\n  }\n}\n", "3:1 error");
        row("open quote", "__global__ void k() {\n  printf(\"a);\n}\n", "2:10 error");
        row("open comment", "__global__ void k() {}\n/* so\n", "2:1 error");
        row("misspelt space", "_global_ void k(int *p) {\n}\n", "1:1 error");
        row("unused function", "__device__ int f() {\n  return x;\n}\n", "2:10 error");
        row("unused method", "struct S {\n  __device__ int f() { return x; }\n};\n", "2:31 error");
        row("no semicolon", "struct S { int a; }\n__global__ void k(S s) {}\n", "error");
        row("host function", "int f() { return 1; }\n__global__ void k(int *p) { *p = f(); }\n",
            "2:34 error: \"f\" is a host function");
        row("host variable", "int n = 4;\n__global__ void k(int *p) { *p = n; }\n",
            "2:34 error: \"n\" is a host variable");
    }

    void reportsHalfTypedCodeAtItsPlace()
    {
        QFETCH(QByteArray, code);
        QFETCH(QByteArray, expected);
        for (const char *rest : {"", "int main() {\n  std::cout << 1;\n}\n"}) {
            const Compilation result = compiled(code.toStdString() + rest);
            QVERIFY(!result.succeeded);
            VERIFY_CONTAINS(diagnosticsText(result), expected.toStdString());
            QVERIFY2(diagnosticsText(result).find("cout") == std::string::npos,
                     diagnosticsText(result).c_str());
        }
    }

    void reportsWhatIsNotCode()
    {
        for (const char *text : {"hello there;", "x = 1;", "kernel(1);", "struct S { flaot x; };", "float"}) {
            VERIFY_CONTAINS(diagnosticsText(compiled(std::string("__global__ void k() {}\n") + text)),
                            " error: ");
        }
    }

    void passesOverHalfTypedHostCode()
    {
        const Compilation result = compiled("void host() {\n  if (x) { call(1,\n}\n"
                                            "__device__ int one() { return 1; }\n"
                                            "__global__ void k(int *p) { *p = one(); }\n"
                                            "int main() {\n  k<<<1, ");
        VERIFY_COMPILED(result);
        QCOMPARE(kernelNames(result), "k");
    }

    void compilesKernelsThatLaunchKernels()
    {
        const Compilation result =
            compiled("__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }");
        VERIFY_COMPILED(result);
        QVERIFY(!result.findKernel("parent").value()->whyOmitted);
    }

    void standsInForWarpFunctionsWithoutAMask()
    {
        const Compilation result =
            compiled("__global__ void k(int *p) {\n*p = __shfl_xor(*p, 1) + __any(*p); }");
        VERIFY_COMPILED(result);
        VERIFY_CONTAINS(diagnosticsText(result), "2:6 warning: ");
        VERIFY_CONTAINS(diagnosticsText(result), "write __shfl_xor_sync with a mask");
        VERIFY_CONTAINS(result.image.ptx, "shfl.sync.bfly");
    }

    void refusesPastItsLimits()
    {
        const auto repeated = [](const char *text, int count) {
            return QByteArray(text).repeated(count).toStdString();
        };
        const auto nested = [&](int depth) {
            return "__global__ void k(int *p) { *p = " + repeated("(", depth) + "1" + repeated(")", depth)
                   + "; }";
        };
        VERIFY_COMPILED(compiled(nested(200)));
        VERIFY_CONTAINS(diagnosticsText(compiled(nested(100'000))),
                        "1:289 error: brackets nest more than 256 deep");

        std::string doubling = "#define M0 1 +\n";
        for (int level = 1; level <= 40; ++level) {
            doubling += fmt::format("#define M{} M{} M{}\n", level, level - 1, level - 1);
        }
        VERIFY_CONTAINS(diagnosticsText(compiled(doubling + "int x = M40 1;")),
                        "42:9 error: macros expand to more than");
        VERIFY_CONTAINS(
            diagnosticsText(compiled("#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300))),
            "macro calls nest more than 256 deep");
        VERIFY_CONTAINS(diagnosticsText(compiled(std::string(maxSourceBytes + 1, ' '))), "limit of 16 MiB");
        VERIFY_CONTAINS(diagnosticsText(compiled(std::string("_\0_\0g\0", 6))),
                        "1:2 error: the file holds a zero byte");
    }
};

// These stand after the class, because moc cannot read raw strings with odd quotes.
const std::initializer_list<std::pair<const char *, const char *>> programs{
    {"host headers", R"(
        #include <iostream>
        #include <sys/time.h>
        #include <cuda.h>
        #include <cublas_v2.h>
        #include <thrust/device_vector.h>
        using namespace std;
        using namespace std::chrono;
        using std::vector;
        namespace fs = std::filesystem;
        static vector<float> data(100);
        const std::string name = "x";
        __global__ void k(half *data, int vector, int name) { data[vector] = __float2half(name); })"},
    {"literals", R"x(
        const char *usage = R"(a } " __global__ void no() {)";
        void show() { char brace = '}'; puts("\"}"); long n = 1'000'000; /* } */ // }
        }
        __global__ void k(int *out) { *out = 1'000 + '{'; })x"},
    {"braces across arms", R"(
        #ifdef _WIN32
        void wait(HANDLE h) {
        #elif defined(__linux__) && 2 > 1
        void wait(int h) { if (h) {
        #endif
        #ifndef _WIN32
        }
        #endif
        }
        #if 0
        it's not even code {
        #endif
        __global__ void k() {})"},
    {"unknown condition", R"(
        #include <cuda_fp16.h>
        #if CUB_VERSION > 3
        void first() { std::puts("a");
        #else
        void first() { std::puts("b");
        #endif
        }
        __global__ void k() {})"},
    {"spaces through macros", R"(
        #ifdef __CUDACC__
        #define BOTH __host__ __device__
        #else
        #define BOTH
        #endif
        #define KERNEL(name, ...) extern "C" __global__ void name(__VA_ARGS__)
        #define PASTE(a, b) a##b
        const int size4 = 4;
        BOTH inline int twice(int x) { return 2 * x; }
        KERNEL(k, int *out, int n) { *out = twice(PASTE(size, 4) + n); })"},
    {"a macro makes kernel and launcher", R"(
        #define BOTH(name) __global__ void name(int *p) { *p = 1; printf(#name "\n"); } \
                           void run_##name(std::vector<int> &v) { name<<<1, 1>>>(v.data()); }
        BOTH(k))"},
    {"macros of missing headers", R"(
        #include <gtest/gtest.h>
        TEST(Suite, Name) { EXPECT_EQ(1, 2); }
        REGISTER(something)
        __global__ void k() {})"},
    {"host members", R"(
        struct Grid {
            Grid(int n) : width{n}, cells(new float[n]) { std::cout << n; }
            ~Grid();
            Grid() = default;
            friend std::ostream &operator<<(std::ostream &out, const Grid &) { return out; }
            void print(std::ostream &) const;
            __device__ float &operator()(int i) const;
            static constexpr int halo() { return 1; }
            int width; float *cells;
        };
        Grid::~Grid() { std::cout << "gone"; }
        __device__ float &Grid::operator()(int i) const { return cells[i + halo()]; }
        class Timer { std::chrono::steady_clock::time_point start; };
        __global__ void k(Grid grid) { grid(0) = 1; })"},
    {"types and constants in a chain", R"(
        typedef float real;
        enum { Rows = 4, Columns };
        constexpr int area(int a, int b) { return a * b; }
        static const int cells = area(Rows, Columns), spare = 2;
        typedef struct { real v[cells]; } Tile, *TilePointer;
        template <class T> struct Traits;
        template <> struct Traits<Tile> { using Item = real; };
        typedef real (*Operation)(real);
        const real weights[] = {1, 2};
        __global__ void k(TilePointer t, Traits<Tile>::Item x, Operation f) { t->v[spare] = f(x) * weights[1]; })"},
    {"std in device code", R"(
        #include <algorithm>
        #include <cmath>
        __global__ void k(float *x, std::int64_t n, std::size_t i, uint u, uint8_t b)
        {
            static_assert(std::is_same<std::remove_pointer_t<decltype(x)>, float>::value, "");
            constexpr float most = INFINITY;
            x[i] = std::max(std::sqrt(x[0]), std::numeric_limits<float>::lowest()) + M_PI + FLT_MAX + INT_MAX;
            std::swap(x[1], x[2]);
            x[3] = std::isnan(x[4]) ? most : std::abs(x[5]) + offsetof(float2, y);
        })"},
    {"its own integer types", R"(
        typedef unsigned long uint64_t;
        typedef unsigned char uint;
        __global__ void k(uint64_t n, uint small) { static_assert(sizeof small == 1, ""); })"},
    {"lambdas", R"(
        void launch() { each([=] __device__(int i) { return i; }); }
        auto later = [](int x) { return std::to_string(x); };
        __global__ void k(int *out) { *out = [&](auto x) { return x + 1; }(2); })"},
    {"functors for the host's libraries", R"(
        struct Square : thrust::unary_function<float, float> {
            __host__ __device__ float operator()(float x) const { return x * x; }
        };
        __global__ void k() {})"},
    {"scopes", R"(
        extern "C" {
        void start(FILE *log) try { } catch (...) { }
        __global__ void k() {}
        }
        namespace a::b { inline namespace v1 { std::string name() { return {}; } } }
        template <class T> void host(T) {}
        template void host<int>(int);
        static_assert(sizeof(std::string) > 1, "");)"},
    {"versions", R"(
        #include <cuda.h>
        #if CUDA_VERSION >= 12000 && CUDART_VERSION >= 12000 && __CUDA_ARCH__ >= 700
        __host__ constexpr int onlyHost() { return 1; }
        __global__ void k(int onlyHost) {}
        #endif)"},
    {"constants made of floating constants", R"(
        typedef float real;
        const int n = 3;
        static const real side = 1.5, half = side / 2;
        real const area = (float)M_PI * side * half * n;
        __global__ void k(float *out) { *out = area; })"},
    {"pragmas", R"(
        void host(float *x) {
        #pragma unroll
        #pragma omp parallel for
            for (int i = 0; i < 4; ++i) x[i] = 0;
        #define LATE 3
        }
        __global__ void k(int *out) { *out = LATE; })"},
};

void HostCodeTest::findsTheKernelOfAProgram_data()
{
    QTest::addColumn<QByteArray>("source");
    for (const auto &[name, source] : programs) {
        QTest::newRow(name) << source + QByteArray("\nint main() { std::cout << 1; }");
    }
}

WARPGLASS_SUITE(HostCodeTest)
#include "HostCodeTest.moc"
