#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

#include <QScopeGuard>

#include <sys/resource.h>

using namespace warpglass::test;

namespace {

constexpr const char *calls = R"(
__device__ __noinline__ int sumOf(const int *digits, int n)
{
    return n == 0 ? 0 : (sumOf(digits, n - 1) + digits[n % 4]) % 99991;
}
__global__ void recursive(const int *digits, int n, int *out) { out[threadIdx.x] = sumOf(digits, n); }

__device__ __noinline__ int large(const int *digits)
{
    volatile int squares[2000];
    for (int i = 0; i < 2000; ++i) squares[i] = i * i;
    return squares[digits[0] + 1];
}
__global__ void bounded(const int *digits, int n, int *out) { out[threadIdx.x] = large(digits); }
__global__ void both(const int *digits, int n, int *out) { out[threadIdx.x] = large(digits) + sumOf(digits, n); }
)";

/// Each block waits until all have arrived.
constexpr const char *meeting = R"(
__global__ void meet(int *arrived, int *multiprocessors)
{
    if (threadIdx.x != 0) return;
    if (blockIdx.x == 0) asm("mov.u32 %0, %%nsmid;" : "=r"(*multiprocessors));
    atomicAdd(arrived, 1);
    while (*(volatile int *)arrived < gridDim.x) {}
})";

} // namespace

/// What a GPU or the system allows only so much of.
class LimitsTest : public QObject
{
    Q_OBJECT

    static QStringList flagsFor(const QString &kernel, int depth)
    {
        return {"calls.cu",
                "--kernel",
                kernel,
                "--block=2",
                "--arg=digits=fill(4, 1)",
                "--arg=out=zeros(2)",
                QString("--arg=n=%1").arg(depth)};
    }

    ProgramRun check(const QStringList &flags) const
    {
        return m_terminal.run(QStringList{"run", "--device=sim", "--check", "--json"} + flags);
    }

    Terminal m_terminal;

private slots:
    void initTestCase()
    {
        m_terminal.write("calls.cu", calls);
        m_terminal.write("meet.cu", meeting);
    }

    // An H100 ran this function, whose frame has 32 bytes, to n = 31 with 1 KiB and to n = 255 with 8 KiB.
    void theStackOverflowsWhereItDoesOnAGpu()
    {
        QCOMPARE(check(flagsFor("recursive", 31)).status, 0);
        const QJsonValue finding = check(flagsFor("recursive", 32)).json().value("findings")[0];
        QCOMPARE(finding["kind"], "fault");
        QCOMPARE(finding["line"], 4);
        QCOMPARE(finding["count"], 2);
        VERIFY_CONTAINS(finding["message"].toString().toStdString(),
                        "stack of 1,024 bytes: the calls take 1,056.");
        QCOMPARE(check(flagsFor("recursive", 255) << "--stack=8192").status, 0);
        QCOMPARE(check(flagsFor("recursive", 256) << "--stack=8192").status, 1);
    }

    void theCureIsEnough()
    {
        VERIFY_CONTAINS(check(flagsFor("recursive", 1000)).message(), "--stack 32768 ");
        const ProgramRun cured = check(flagsFor("recursive", 1000) << "--stack=32768");
        QCOMPARE(cured.status, 0);
        QCOMPARE(cured.json().value("buffers")[1]["values"][0], 1000);
        VERIFY_CONTAINS(check(flagsFor("recursive", 5000)).message(), "--stack 160768 ");
        VERIFY_CONTAINS(check(flagsFor("recursive", -1)).message(), "Does the recursion ever end?");
    }

    void aGpuGrantsWhatTheCompilerForesees()
    {
        QCOMPARE(check(flagsFor("bounded", 0)).status, 0);
        QCOMPARE(check(flagsFor("bounded", 0) << "-G").status, 0);
        VERIFY_CONTAINS(check(flagsFor("both", 0)).message(), "would overflow");
    }

    void theStackIsStoredAndExported()
    {
        const QByteArray launch =
            "[[launch]]\nkernel = 'recursive'\nargs = { digits = 'fill(4, 1)', n = 100, out = 'zeros(1)' }\n";
        m_terminal.write("calls.warp.toml", "version = 1\ncompile.stack_bytes = 4096\n" + launch);
        QCOMPARE(check({"calls.warp.toml"}).status, 0);
        VERIFY_CONTAINS(m_terminal.run({"export", "calls.warp.toml"}).output,
                        "cudaDeviceSetLimit(cudaLimitStackSize, 4096)");
        m_terminal.write("calls.warp.toml", "version = 1\ncompile.stack_bytes = 1000000\n" + launch);
        VERIFY_CONTAINS(check({"calls.warp.toml"}).message(), "cannot have a stack of 1000000 bytes");
    }

    void asManyBlocksAreResidentAsOnTheProfilesGpu()
    {
        const auto meet = [this](const QString &device, const QString &grid) {
            return m_terminal.run({"run", "meet.cu", "--json", "--device", device, "--grid", grid,
                                   "--block=1024", "--arg=arrived=zeros(1)",
                                   "--arg=multiprocessors=zeros(1)"});
        };
        QCOMPARE(meet("sim:t4", "40").json().value("buffers")[1]["values"][0], 40);
        VERIFY_CONTAINS(meet("sim:t4", "41").message(), "Only 40 blocks fit");
        QCOMPARE(meet("sim", "41").status, 0);
    }

    void aLimitOnFilesIsNoneOnBuffers()
    {
        m_terminal.write("last.cu", "__global__ void last(int *data) { data[0] = data[999999]; }");
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        std::unique_ptr<QProcess> process;
        {
            const rlimit small{1024, before.rlim_max};
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &before); });
            setrlimit(RLIMIT_FSIZE, &small);
            process = m_terminal.start(
                {"run", "last.cu", "--device=sim", "--json", "--block=1", "--arg=data=iota(1000000)"});
        }
        const ProgramRun run = Terminal::finish(*process);
        QCOMPARE(run.status, 0);
        QCOMPARE(run.json().value("buffers")[0]["values"][0], 999999);
    }
};

WARPGLASS_SUITE(LimitsTest)
#include "LimitsTest.moc"
