#include "core/cuda/PrintfGuard.h"

#include "core/compile/Compiler.h"
#include "core/sim/Simulator.h"
#include "tests/support/Suite.h"

using namespace warpglass;

namespace {

std::string ptxOf(const char *source, bool debug)
{
    return compile::Compiler()
        .compile({.source = {.text = source}, .options = {.debug = debug}})
        .value()
        .image.ptx;
}

} // namespace

/// The rewritten PTX is run on the simulator. RunCommandTest shows it on a GPU.
class PrintfGuardTest : public QObject
{
    Q_OBJECT

private slots:
    void callsPastTheLimitAreCountedAndDropped_data()
    {
        QTest::addColumn<bool>("debug");
        QTest::newRow("optimised") << false;
        QTest::newRow("-G") << true;
    }

    void callsPastTheLimitAreCountedAndDropped()
    {
        QFETCH(bool, debug);
        const char *source = R"(
            extern "C" __device__ __noinline__ void myvprintf(int digit) { printf("%d", digit); }
            extern "C" __global__ void k() { myvprintf(7); printf("7"); })";
        const std::uint64_t allowed = cuda::printfCallsFitting(1 << 20);
        const auto simulator = sim::openSimulator();
        const auto module = simulator->load({.ptx = cuda::withGuardedPrintf(ptxOf(source, debug), allowed)});
        VERIFY_OK(module);
        const auto outcome = (*module)->launch({.symbol = "k", .shape = {{513}, {256}}}, {});
        VERIFY_OK(outcome);
        QVERIFY(outcome->output == std::string(2048, '7'));
        std::uint64_t calls = 0;
        VERIFY_OK((*module)
                      ->variable(cuda::printfCounterSymbol)
                      .value()
                      ->read(std::as_writable_bytes(std::span(&calls, 1))));
        QCOMPARE(calls, 2 * 513 * 256);
    }

    void commentsAndStringsAreLeftAlone()
    {
        const std::string others = "// vprintf(\n.file 1 \"a vprintf, b\"\n";
        const std::string guarded =
            cuda::withGuardedPrintf(others + ".extern .func vprintf();\n" + others
                                        + ".entry k() { unknown.op \"; \n call vprintf, (); }",
                                    1);
        QVERIFY(guarded.starts_with(others + ".extern .func vprintf();"));
        VERIFY_CONTAINS(guarded, others + ".entry");
        VERIFY_CONTAINS(guarded, "call warpglassPrintf, ();");
    }

    void codeThatDoesNotPrintIsLeftAlone()
    {
        QCOMPARE(cuda::withGuardedPrintf(ptxOf("__global__ void k(int *x) { *x = 1; }", false), 1), "");
    }
};

WARPGLASS_SUITE(PrintfGuardTest)
#include "PrintfGuardTest.moc"
