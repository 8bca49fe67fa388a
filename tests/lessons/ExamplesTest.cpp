#include "core/experiment/Runner.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/hardware/GpuProfiles.h"
#include "tests/support/Suite.h"

#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <set>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

template <class T = float>
std::vector<T> valuesOf(const std::vector<Buffer> &buffers, const std::string &name)
{
    const auto buffer = std::ranges::find(buffers, name, &Buffer::name);
    std::vector<T> values(buffer == buffers.end() ? 0 : buffer->bytes().size() / sizeof(T));
    if (!values.empty()) {
        std::memcpy(values.data(), buffer->bytes().data(), buffer->bytes().size());
    }
    return values;
}

struct Body
{
    std::complex<float> position;
    std::complex<float> velocity;
    float mass;
    float padding;
};

} // namespace

/// Examples that carry no expectation are held against the host's own arithmetic here.
class ExamplesTest : public QObject
{
    Q_OBJECT

    static Experiment example(const std::string &name)
    {
        return loadExperiment(sourcePath("resources/examples") / name / (name + ".warp.toml"))
            .value()
            .experiment;
    }

    RunRecord run(const std::string &name)
    {
        const DeviceId device = deviceUnderTest();
        return m_runner.run(example(name), {.device = device, .analyses = {.check = device.isSimulator()}})
            .result();
    }

    Runner m_runner;

private slots:
    void initTestCase()
    {
        if (!chooseDevice(m_runner.machine().result().value(), deviceUnderTest())) {
            QSKIP("There is no such GPU.");
        }
    }

    void eachIsCleanAndVerified()
    {
        // RunnerTest has the first two, and the race is there to be found.
        const std::set<std::string> verifiedByTests{"saxpy", "heat",  "race", "mandelbrot",
                                                    "blur",  "nbody", "soup"};
        int count = 0;
        for (const auto &entry : std::filesystem::directory_iterator(sourcePath("resources/examples"))) {
            const std::string name = entry.path().filename();
            const RunRecord report = run(name);
            const bool shouldFail = name == "race" && deviceUnderTest().isSimulator();
            QVERIFY2(report.error.has_value() == shouldFail, (name + ": " + report.verdict()).c_str());
            QVERIFY2(!report.expectations.empty() || verifiedByTests.contains(name), name.c_str());
            ++count;
        }
        QVERIFY(count >= 12);
    }

    void drawsTheMandelbrotSet()
    {
        const std::vector<float> image = valuesOf(run("mandelbrot").results, "image");
        QCOMPARE(image.size(), 300U * 220U);
        int differing = 0;
        for (int index = 0; index < std::ssize(image); ++index) {
            const int row = index / 300;
            const auto point = std::complex<double>(index % 300 - 150, row - 110) * (3.3 / 300) - 0.7;
            std::complex<double> orbit;
            int steps = 0;
            for (; steps < 60 && std::norm(orbit) <= 4; ++steps) {
                orbit = orbit * orbit + point;
            }
            differing += std::lround(image[index] * image[index]) == steps % 60 ? 0 : 1;
        }
        // At the very edge, rounding decides.
        QVERIFY2(differing < 30, qPrintable(QString::number(differing)));
    }

    void blursAsOneSquareFilterWould()
    {
        const RunRecord report = run("blur");
        const std::vector<float> before = valuesOf(report.inputs, "image");
        const std::vector<float> after = valuesOf(report.results, "image");
        QCOMPARE(after.size(), 120U * 80U);
        constexpr std::array weights{1, 6, 15, 20, 15, 6, 1};
        for (int index = 0; index < std::ssize(after); ++index) {
            float sum = 0;
            for (int tap = 0; tap < 49; ++tap) {
                const int row = std::clamp(index / 120 + tap / 7 - 3, 0, 79);
                const int column = std::clamp(index % 120 + tap % 7 - 3, 0, 119);
                sum += static_cast<float>(weights[tap / 7] * weights[tap % 7]) * before[row * 120 + column];
            }
            QCOMPARE(after[index], sum / 4096);
        }
    }

    void followsTheRulesOfLife()
    {
        const RunRecord report = run("soup");
        std::vector<std::uint8_t> board = valuesOf<std::uint8_t>(report.inputs, "board");
        QCOMPARE(board.size(), 72U * 48U);
        for (int generation = 0; generation < 40; ++generation) {
            const std::vector<std::uint8_t> before = board;
            for (int index = 0; index < std::ssize(board); ++index) {
                int inSquare = 0;
                for (int place = 0; place < 9; ++place) {
                    inSquare +=
                        before[(index / 72 + place / 3 + 47) % 48 * 72 + (index % 72 + place % 3 + 71) % 72];
                }
                board[index] = inSquare == 3 || (inSquare == 4 && before[index] == 1) ? 1 : 0;
            }
        }
        QVERIFY(std::ranges::count(board, 1) > 100);
        QVERIFY(valuesOf<std::uint8_t>(report.results, "board") == board);
    }

    void movesBodiesByGravity()
    {
        const RunRecord report = run("nbody");
        std::vector<Body> bodies = valuesOf<Body>(report.inputs, "now");
        QCOMPARE(bodies.size(), 24U);
        constexpr float timeStep = 0.006F;
        for (int step = 0; step < 150; ++step) {
            const std::vector<Body> others = bodies;
            for (Body &body : bodies) {
                for (const Body &other : others) {
                    const std::complex<float> apart = other.position - body.position;
                    body.velocity +=
                        apart * other.mass * timeStep / std::pow(std::norm(apart) + 0.001F, 1.5F);
                }
                body.position += body.velocity * timeStep;
            }
        }
        const auto isNear = [](const Body &one, const Body &other) {
            return std::abs(one.position - other.position) < 1e-3F;
        };
        QVERIFY(std::ranges::equal(valuesOf<Body>(report.results, "now"), bodies, isNear));
        QVERIFY(std::ranges::count(valuesOf(report.results, "trails"), 1.0F) > 1000);
    }
};

WARPGLASS_SUITE(ExamplesTest)
#include "ExamplesTest.moc"
