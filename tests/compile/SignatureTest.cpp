#include "tests/compile/Compiling.h"

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// "x@0:float y@4:float".
std::string layoutOf(const Type &type)
{
    std::string text;
    for (const Field &field : type.fields) {
        text += fmt::format("{}{}@{}:{}", text.empty() ? "" : " ", field.name, field.offset, field.type.name);
    }
    return text;
}

} // namespace

class SignatureTest : public QObject
{
    Q_OBJECT

private slots:
    void readsParameters()
    {
        const Compilation result = compiled(R"(
            __global__ void saxpy(size_t n, float a, const float *__restrict__ x, float *y, bool, void *raw)
            {
                y[n] += a * x[n];
            })");
        VERIFY_COMPILED(result);
        const KernelInfo &kernel = result.kernels.at(0);
        QCOMPARE(kernel.signatureText(),
                 "saxpy(size_t n, float a, const float *x, float *y, bool arg4, void *raw)");
        QCOMPARE(kernel.line, 2);
        QCOMPARE(kernel.parameters[0].type.scalar, ScalarKind::UInt64);
        QVERIFY(kernel.parameters[2].type.element().isConst);
        QCOMPARE(kernel.parameters[4].type.scalar, ScalarKind::Bool);
        QCOMPARE(kernel.parameters[5].type.element().kind, TypeKind::Void);
        QVERIFY(kernel.registers > 0);
        QVERIFY(!result.image.cubin.empty());
    }

    void readsStructsThatTheKernelNeverTouches()
    {
        const Compilation result = compiled(R"(
            namespace geo {
            struct Base { char tag; };
            struct Inner { short s; };
            enum class Mode : short { Back = -1, Still, On = 200 };
            struct Body : Base {
                __device__ Body() { mass = 1; }
                double mass; Mode mode; float m[2][3]; union { int i; float f; }; Inner *inner; Body *next;
                int bits : 3;
            };
            }
            struct Handle;
            struct Plain { int a; };
            __global__ void step(geo::Body *bodies, Handle *handle) {}
            extern "C" __global__ void flat(const Plain *plain) {})");
        VERIFY_COMPILED(result);
        const Type &body = result.kernels.at(0).parameters.at(0).type.element();
        // NVRTC 12 names what is pointed to with its namespace, and 13 without.
        QString layout = QString::fromStdString(layoutOf(body));
        layout.replace("geo::Inner *", "Inner *");
        layout.replace("geo::Body *", "Body *");
        QCOMPARE(layout, "tag@0:char mass@8:double mode@16:geo::Mode m@20:float[2][3] i@44:int f@44:float "
                         "inner@48:Inner * next@56:Body * bits@64:int : 3");
        QCOMPARE(body.size, 72U);
        QCOMPARE(body.fields[2].type.scalar, ScalarKind::Int16);
        QCOMPARE(body.fields[2].type.enumerators,
                 (std::vector<Enumerator>{{"Back", -1}, {"Still", 0}, {"On", 200}}));
        QCOMPARE(body.fields[3].type.element().length, 3U);
        QCOMPARE(layoutOf(body.fields[6].type.element()), "s@0:short");
        QCOMPARE(body.fields[8].type.kind, TypeKind::Opaque);
        QCOMPARE(result.kernels[0].parameters.at(1).type.element().kind, TypeKind::Opaque);
        QCOMPARE(layoutOf(result.kernels.at(1).parameters.at(0).type.element()), "a@0:int");
        QVERIFY(result.variables.empty());
    }

    void readsCodeThatIsOnlyValidOptimised()
    {
        const Compilation result = compiled(R"(
            __device__ void undefined();
            __global__ void k(float *out, int n) { int never = 0; if (never) undefined(); *out = n; })");
        VERIFY_COMPILED(result);
        QCOMPARE(result.kernels.at(0).signatureText(), "k(float *out, int n)");
    }

    void followsEditsToTheSource()
    {
        compile::Compiler compiler;
        const auto edited = [&](const char *field, const char *name, const char *body) {
            return *compiler.compile(
                {{.text = fmt::format("struct S {{ {0} v; }};\nnamespace {{ __device__ {0} total; }}\n"
                                      "__global__ void k(S *{1})\n{{\n{2}\n}}",
                                      field, name, body)}});
        };
        QCOMPARE(layoutOf(edited("int", "p", "total = 1;").kernels.at(0).parameters.at(0).type.element()),
                 "v@0:int");
        const Compilation longer =
            edited("int", "p", "total = 2;\n__shared__ int s[8]; s[p->v] = 1; p->v = s[1];");
        QCOMPARE(longer.kernels.at(0).signatureText(), "k(S *p)");
        QCOMPARE(longer.kernels.at(0).sharedBytes, 32U);
        VERIFY_CONTAINS(longer.image.ptx, longer.variables.at(0).symbol);
        QCOMPARE(edited("int", "q", "total = 1;").kernels.at(0).signatureText(), "k(S *q)");
        QCOMPARE(edited("float", "q", "total = 1;").variables.at(0).type.name, "float");
    }

    void knowsHalvesAndVectors()
    {
        const Compilation result = compiled(R"(
            #include <cuda_fp16.h>
            #include <cuda_bf16.h>
            __global__ void mix(half *h, __nv_bfloat16 b, __half2 *pairs, uchar4 *pixels, __int128 wide) {})");
        VERIFY_COMPILED(result);
        const std::vector<Parameter> &parameters = result.kernels.at(0).parameters;
        QCOMPARE(parameters.at(0).type.element().scalar, ScalarKind::Half);
        QCOMPARE(parameters.at(1).type.scalar, ScalarKind::BFloat16);
        QCOMPARE(layoutOf(parameters.at(2).type.element()), "x@0:__half y@2:__half");
        QCOMPARE(parameters.at(3).type.element().fields.size(), 4U);
        QCOMPARE(parameters.at(4).type.kind, TypeKind::Opaque);
        QCOMPARE(parameters.at(4).type.size, 16U);
    }

    void neverShowsTheBitsOfFp8AsAField()
    {
        const Compilation result = compiled(R"(
            #include <cuda_fp8.h>
            __global__ void mix(__nv_fp8_e4m3 one, __nv_fp8x2_e5m2 pair) {})");
        VERIFY_COMPILED(result);
        const std::vector<Parameter> &parameters = result.kernels.at(0).parameters;
        QCOMPARE(parameters.at(0).type, Type::of(ScalarKind::Fp8E4M3));
        QCOMPARE(layoutOf(parameters.at(1).type), "x@0:__nv_fp8_e5m2 y@1:__nv_fp8_e5m2");
    }

    void qualifiesHiddenFields()
    {
        const Compilation result = compiled(R"(
            namespace space { struct Base { int x, y; }; }
            template <int N> struct Tag { int x; };
            struct Derived : space::Base, Tag<1> { int x; };
            __global__ void use(Derived d) {})");
        VERIFY_COMPILED(result);
        QCOMPARE(layoutOf(result.kernels.at(0).parameters.at(0).type),
                 "Base::x@0:int y@4:int Tag<1>::x@8:int x@12:int");
    }

    void namesKernels()
    {
        const Compilation result = compiled(R"(
            namespace physics { __global__ void drift() {} }
            namespace { __global__ void hidden() {} }
            extern "C" __global__ void plain() {}
            static __global__ void twice(int *) {}
            __global__ void twice(float *) {}
            template <class T, int N> __global__ void fill(T *out) { *out = N; })",
                                            {"fill<float, 1 + 2>", "plain"});
        VERIFY_COMPILED(result);
        QCOMPARE(diagnosticsText(result), "");
        QCOMPARE(kernelNames(result),
                 "physics::drift, hidden, plain, twice(int*), twice(float*), fill<float, 3>");
        QCOMPARE(result.findKernel("fill<float, 1 + 2>").value()->parameters.at(0).type.name, "float *");
        QCOMPARE(result.findKernel("plain").value()->symbol, "plain");
        QVERIFY(!result.findKernel("twice"));
    }

    void saysWhatEachKernelUses()
    {
        const Compilation result = compiled(R"(
            #include <cooperative_groups.h>
            extern __shared__ int pool[];
            __device__ __noinline__ int row() { return pool[blockIdx.y]; }
            __global__ void __launch_bounds__(128) calls(int *out) { *out = row(); }
            __global__ void fixed(int *out)
            {
                __shared__ int tile[64];
                int own[100];
                for (int i = 0; i < 100; ++i) own[i] = out[i];
                tile[threadIdx.z] = own[*out];
                *out = tile[3];
            }
            __global__ void together() { cooperative_groups::this_grid().sync(); })");
        VERIFY_COMPILED(result);
        const auto facts = [&](std::size_t index) {
            const KernelInfo &kernel = result.kernels.at(index);
            return std::tuple(kernel.dimensions, kernel.usesDynamicShared, kernel.usesGridSync);
        };
        QCOMPARE(facts(0), std::tuple(2, true, false));
        QCOMPARE(facts(1), std::tuple(3, false, false));
        QCOMPARE(facts(2), std::tuple(1, false, true));
        QCOMPARE(result.kernels[0].maxThreadsPerBlock, 128U);
        QCOMPARE(result.kernels[1].maxThreadsPerBlock, std::nullopt);
        QCOMPARE(result.kernels[1].sharedBytes, 256U);
        QCOMPARE(result.kernels[1].localBytes, 400U);
    }

    void listsTheUsersVariables()
    {
        const Compilation result = compiled(R"(
            #include <curand_kernel.h>
            namespace filter { __constant__ float weights[9]; }
            static __device__ int counter;
            __global__ void draw(curandState *state, float *out)
            {
                curand_init(1, counter++, 0, state);
                *out = curand_uniform(state) * filter::weights[1];
            })");
        VERIFY_COMPILED(result);
        QCOMPARE(result.variables.size(), 2U);
        QCOMPARE(result.variables[0].name, "filter::weights");
        QCOMPARE(result.variables[0].space, VariableSpace::Constant);
        QCOMPARE(result.variables[0].type.length, 9U);
        QCOMPARE(result.variables[1].name, "counter");
        QCOMPARE(result.variables[1].space, VariableSpace::Device);
    }
};

WARPGLASS_SUITE(SignatureTest)
#include "SignatureTest.moc"
