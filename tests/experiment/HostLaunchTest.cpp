#include "core/hardware/GpuProfiles.h"
#include "tests/experiment/Workbench.h"

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

/// What is left to the launch in the host code, once arguments are given that are not the host's.
class HostLaunchTest : public QObject
{
    Q_OBJECT

    /// "<<<4, 256, 0>>>(1000, 7)", or the complaint.
    std::string launched(const std::string &host, const std::string &toml,
                         Defaults defaults = Defaults::LaunchSite)
    {
        const Experiment experiment = experimentOf("__global__ void k(int n, int other) {}\n" + host, toml);
        const RunRecord report =
            m_runner.run(experiment, {.device = DeviceId::simulator(), .defaults = defaults}).result();
        if (report.error) {
            return report.error->message();
        }
        const JobLaunch &launch = report.job->launches.front();
        const auto argument = [&launch](std::size_t place) {
            return formatScalar(ScalarKind::Int32, launch.arguments.at(place).bytes.data());
        };
        return fmt::format("<<<{}, {}, {}>>>({}, {})", toText(launch.shape.grid), toText(launch.shape.block),
                           launch.shape.sharedBytes, argument(0), argument(1));
    }

    Runner m_runner;

private slots:
    void followsTheHostsArithmetic_data()
    {
        QTest::addColumn<QByteArray>("host");
        QTest::addColumn<QByteArray>("expected");
        const auto row = [](const char *name, const char *host, const char *expected) {
            QTest::newRow(name) << QByteArray(host) << QByteArray(expected);
        };
        row("a variable", "int main() { int n = 256; k<<<(n + 255) / 256, 256>>>(n, 256); }",
            "<<<4, 256, 0>>>(1000, 256)");
        row("a macro", "#define N (1 << 8)\nint main() { k<<<N / 64, 64>>>(N, 7); }",
            "<<<15, 64, 0>>>(1000, 7)");
        row("a copy", "const int N = 256;\nint main() { size_t n = N; k<<<N / 64 * 2, 64>>>((int)n, 7); }",
            "<<<30, 64, 0>>>(1000, 7)");
        row("a size made of the block",
            "int main() { const int b = 64; int n = b; k<<<(n + b - 1) / b, b>>>(n, 7); }",
            "<<<16, 64, 0>>>(1000, 7)");
        row("real division",
            "int main() { int n = 256; k<<<(int)ceil((float)n / 256), ceil(n / 300.0)>>>(n, 7); }",
            "<<<4, 4, 0>>>(1000, 7)");
        row("integer division inside ceil", "int main() { int n = 256; k<<<ceil(n / 256), 1>>>(n, 7); }",
            "<<<3, 1, 0>>>(1000, 7)");
        row("a dim3 through a function",
            "void run(int size, dim3 b) { dim3 g(size / b.x); g.y = std::min(size / 100, 5); k<<<g, "
            "b>>>(size, 7); }\n"
            "int main() { run(256, dim3(32, 2)); }",
            "<<<31×5, 32×2, 0>>>(1000, 7)");
        row("the block and shared memory",
            "int main() { int n = 256; k<<<1, n, n * sizeof(float)>>>(n, 7); }",
            "<<<1, 1000, 4000>>>(1000, 7)");
        row("another argument", "int main() { int n = 16, all = n * n; k<<<all / 250 + 1, 8>>>(n, all); }",
            "<<<4001, 8, 0>>>(1000, 1000000)");
        row("a size from the command line",
            "int main(int c, char **v) { int n = 8; if (c > 1) n = atoi(v[1]); k<<<(n - 1) / 64 + 1, "
            "64>>>(n, 7); }",
            "<<<16, 64, 0>>>(1000, 7)");
    }

    void followsTheHostsArithmetic()
    {
        QFETCH(QByteArray, host);
        QFETCH(QByteArray, expected);
        QCOMPARE(launched(host.data(), "launch.args.n = 1000"), expected.toStdString());
        QCOMPARE(launched(host.data(), "scalars.n = '10^3'", Defaults::Working), expected.toStdString());
    }

    void followsAParameterOfAnyName()
    {
        QCOMPARE(launched("int main() { int m = 64; k<<<m / 32, 32>>>(5, m); }", "launch.args.other = 320",
                          Defaults::Working),
                 "<<<10, 32, 0>>>(5, 320)");
    }

    void keepsWhatDoesNotDependOnTheSize()
    {
        QCOMPARE(launched("int main() { int n = 256; k<<<2, 128>>>(n, 7); }", "launch.args.n = 1000"),
                 "<<<2, 128, 0>>>(1000, 7)");
        const std::string host = "int main() { int n = 256; k<<<n / 64, 64>>>(n, 7); }";
        QCOMPARE(launched(host, "launch = {grid = 3, args.n = 1000}"), "<<<3, 64, 0>>>(1000, 7)");
        QCOMPARE(launched(host, "launch.args.n = 'gridDim.x * 10'"), "<<<4, 64, 0>>>(40, 7)");
    }

    void asksForAGridThatItCannotWorkOut()
    {
        for (const char *host :
             {"int main() { int blocks = 4, n = blocks * 64; k<<<blocks, 64>>>(n, 7); }",
              "int main() { int n = 256; k<<<((n + 63) & ~63) / 64, 64>>>(n, 7); }",
              "int up(int, int);\nint main() { int n = 256; k<<<up(n, 64), 64>>>(n, 7); }"}) {
            VERIFY_CONTAINS(launched(host, "launch.args.n = 1000"), "for n = 1000. Give one, as with --grid");
            VERIFY_CONTAINS(launched(host, "launch.args.n = 50"), ", 64, 0>>>(50, 7)");
            QCOMPARE(launched(host, "launch.args.n = 1000", Defaults::Working), "<<<16, 64, 0>>>(1000, 7)");
        }
    }

    void takesNoValueThatAReferenceMayHaveChanged()
    {
        for (const char *change : {"set(1, m);", "int &r = m; r = 9;", "int z = 9; std::swap(z, m);"}) {
            const std::string host = fmt::format(
                "void set(int, int &);\nint main() {{ int m = 7; {} k<<<1, 8>>>(5, m); }}", change);
            VERIFY_CONTAINS(launched(host, ""), "other");
        }
        QCOMPARE(launched("void set(int, int &); void show(const int &);\n"
                          "int main() { int m = 7, z; set(m, z); show(m); k<<<1, 8>>>(5, m); }",
                          ""),
                 "<<<1, 8, 0>>>(5, 7)");
    }

    void refusesAFormulaOnWhichCDiffers()
    {
        for (const char *toml :
             {"launch.args = {n = '7 / 2 * 2', other = 1}", "scalars = {n = '7 / 2 * 2', other = 1}",
              "launch = {grid = 'n / 2 * 2', args = {n = 7, other = 1}}",
              "launch = {shared = 'n / 2 * 2', args = {n = 7, other = 1}}"}) {
            VERIFY_CONTAINS(launched("", toml), "is 6 in C, and 7 with real division");
        }
        QCOMPARE(launched("", "launch = {grid = 'n * 2', args = {n = '7 / 2', other = 'n * 4'}}"),
                 "<<<6, 1, 0>>>(3, 12)");
    }
};

WARPGLASS_SUITE(HostLaunchTest)
#include "HostLaunchTest.moc"
