#include "core/sim/Simulator.h"
#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/Integers.h"
#include "core/sim/ops/SpecialFunctions.h"
#include "tests/differential/FormKernel.h"
#include "tests/differential/Run.h"
#include "tests/support/Suite.h"

#include <cstring>
#include <numbers>
#include <random>

using namespace warpglass;
using namespace warpglass::differential;
using sim::Rounding;

namespace {

constexpr int rounds = 20'000;
constexpr unsigned threads = 1024;

template <class T>
std::vector<T> seeded(std::size_t count, unsigned seed)
{
    std::mt19937_64 random(seed);
    std::vector<T> values(count);
    std::ranges::generate(
        values, [&] { return static_cast<T>(random() >> (random() % 2 == 0 ? 0 : random() % 64)); });
    return values;
}

/// Runs a form of the differential suite on the simulator.
template <class T>
Result<std::vector<T>> evaluate(const std::string &line, const std::vector<std::vector<T>> &inputs,
                                std::string_view header = formHeader)
{
    const Description form = parseDescriptions(line).front();
    Case test{.symbol = "form",
              .shape = {{threads / formThreads}, {formThreads}},
              .outputType = form.output.type,
              .outputCount = threads * form.output.count};
    for (const std::vector<T> &input : inputs) {
        const auto bytes = std::as_bytes(std::span(input));
        test.inputs.push_back(std::make_shared<Bytes>(bytes.begin(), bytes.end()));
    }
    const auto device = sim::openSimulator();
    const auto module = device->load({.ptx = std::string(header) + formKernel("form", form)});
    WARPGLASS_TRY(module);
    return run(test, *device, **module).map([](const Bytes &bytes) {
        std::vector<T> values(bytes.size() / sizeof(T));
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    });
}

/// The largest error at seeded f32 arguments, as a share of the true value or else absolute.
double worstError(double (*approximate)(double), double (*truth)(double), float low, float high,
                  bool isRelative)
{
    std::mt19937 random(1);
    double worst = 0;
    for (int round = 0; round < rounds; ++round) {
        const float x = std::uniform_real_distribution(low, high)(random);
        worst = std::max(worst, std::abs(approximate(x) - truth(x)) / (isRelative ? std::abs(truth(x)) : 1));
    }
    return worst;
}

} // namespace

/// What must hold whatever a GPU recorded, on other values than the recorded ones.
class NumericPropertyTest : public QObject
{
    Q_OBJECT

private slots:
    void roundingToSingleIsTheHosts()
    {
        std::mt19937_64 random(1);
        for (int round = 0; round < rounds; ++round) {
            const auto rounding = static_cast<Rounding>(round % 4);
            const auto significand = static_cast<std::int64_t>(random()) >> (11 + random() % 40);
            const volatile double value =
                std::ldexp(static_cast<double>(significand), static_cast<int>(random() % 330) - 200);
            const sim::HostRounding scope(rounding);
            const volatile auto single = static_cast<float>(value);
            QCOMPARE(sim::format::f32.encode(value, rounding), std::bit_cast<std::uint32_t>(float{single}));
        }
    }

    void everySmallFloatComesBackAndTiesGoToEven()
    {
        for (const sim::FloatFormat &format :
             {sim::format::e4m3, sim::format::e5m2, sim::format::f16, sim::format::bf16}) {
            for (std::uint64_t bits = 0; bits < format.largest(); ++bits) {
                const double middle = (format.decode(bits) + format.decode(bits + 1)) / 2;
                QCOMPARE(format.encode(-format.decode(bits)), bits | format.signBit());
                QCOMPARE(format.encode(middle), bits + bits % 2);
                QCOMPARE(format.encode(middle, Rounding::NearestEven), bits + bits % 2);
                QCOMPARE(format.encode(middle, Rounding::Up), bits + 1);
                QCOMPARE(format.encode(-middle, Rounding::Up), bits | format.signBit());
            }
        }
    }

    /// A wrong entry in any table would break these bounds.
    void specialFunctionsAreNearTheTruth()
    {
        using namespace sim::special;
        constexpr double turn = 2 * std::numbers::pi;
        QCOMPARE_LE(worstError(reciprocal, [](double x) { return 1 / x; }, -9, 9, true), 0x1p-23);
        QCOMPARE_LE(worstError(squareRoot, [](double x) { return std::sqrt(x); }, 0, 9, true), 0x1p-23);
        QCOMPARE_LE(
            worstError(reciprocalRoot, [](double x) { return 1 / std::sqrt(x); }, 0, 9, true), 0x1p-23);
        QCOMPARE_LE(worstError(powerOfTwo, [](double x) { return std::exp2(x); }, -9, 9, true), 0x1p-22);
        QCOMPARE_LE(worstError(logarithm, [](double x) { return std::log2(x); }, 0, 9, false), 0x1p-22);
        QCOMPARE_LE(worstError(sine, [](double x) { return std::sin(turn * x); }, -2, 2, false), 0x1p-21);
        QCOMPARE_LE(worstError(cosine, [](double x) { return std::cos(turn * x); }, -2, 2, false), 0x1p-21);
    }

    void carryChainsMultiplyAndAddWideNumbers()
    {
        const std::vector inputs{seeded<std::uint64_t>(threads, 1), seeded<std::uint64_t>(threads, 2),
                                 seeded<std::uint64_t>(threads, 3)};
        const auto results = evaluate("u64[2] = u64 u64 u64 : mad.lo.cc.u64 w0, a, b, c; madc.hi.u64 w1, a, "
                                      "b, 0; sub.cc.u64 d0, w0, a; subc.u64 d1, w1, 0",
                                      inputs);
        VERIFY_OK(results);
        for (std::size_t row = 0; row < threads; ++row) {
            const sim::Uint128 expected =
                sim::Uint128{inputs[0][row]} * inputs[1][row] + inputs[2][row] - inputs[0][row];
            QCOMPARE((*results)[2 * row], static_cast<std::uint64_t>(expected));
            QCOMPARE((*results)[2 * row + 1], static_cast<std::uint64_t>(expected >> 64));
        }
    }

    void anInstructionAndItsInverseChangeNothing_data()
    {
        QTest::addColumn<QString>("code");
        QTest::newRow("divide")
            << "or.b32 r2, b, 1; div.s32 r0, a, r2; rem.s32 r1, a, r2; mad.lo.s32 d, r0, r2, r1";
        QTest::newRow("field") << "and.b32 r1, b, 31; bfe.s32 r0, a, r1, 9; bfi.b32 d, r0, a, r1, 9";
        QTest::newRow("rotate") << "shf.l.wrap.b32 r0, a, a, b; shf.r.wrap.b32 d, r0, r0, b";
        QTest::newRow("reverse") << "brev.b32 r0, a; brev.b32 d, r0";
        QTest::newRow("double") << "cvt.rn.f64.s32 w0, a; cvt.rzi.s32.f64 d, w0";
        QTest::newRow("transpose")
            << "movmatrix.sync.aligned.m8n8.trans.b16 r0, a; movmatrix.sync.aligned.m8n8.trans.b16 d, r0";
    }

    void anInstructionAndItsInverseChangeNothing()
    {
        QFETCH(QString, code);
        const std::vector inputs{seeded<std::uint32_t>(threads, 4), seeded<std::uint32_t>(threads, 5)};
        const auto results = evaluate("u32 = u32 u32 : " + code.toStdString(), inputs);
        VERIFY_OK(results);
        QCOMPARE(*results, inputs[0]);
    }

    void aDebugBuildFusesNothing()
    {
        const std::string form = "f32 = f32 f32 : mul.f32 r0, a, a; sub.f32 d, r0, b";
        const std::vector inputs{std::vector(threads, 1 + 0x1p-13F), std::vector(threads, 1 + 0x1p-12F)};
        const auto optimised = evaluate(form, inputs);
        const auto debug = evaluate(form, inputs, ".version 8.3\n.target sm_90, debug\n.address_size 64\n");
        VERIFY_OK(optimised);
        VERIFY_OK(debug);
        QVERIFY(optimised->front() == 0x1p-26F);
        QVERIFY(debug->front() == 0);
    }

    void whatIsNotKnownIsRefusedByName_data()
    {
        QTest::addColumn<QString>("code");
        const QString lines = R"(
            add.rq.f32 d, a, a
            add.rn.rz.f32 d, a, a
            add.ftz.f64 w0, w1, w1
            add.rz.f16 h0, h1, h1
            mul.s32 d, a, a
            cvt.s32.f32 d, a
            cvt.rs.f16x2.f32 d, a, a, a
            vadd.u32.u32.u32.sat d, a, a
            vmad.u32.u32.u32 d, a, a, a
            min.f32 d, a, a, a
            vadd.u32.u32.u32 d, a.b0, a
            vadd2.u32.u32.u32 d.h0, a, a, a
            fma.rn.oob.f16x2 d, a, a, a
            lop3.or.b32 d|p, a, a, a, 1, q
            mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {r0, r1, r2, r3}, {a, a}, {a, a}, {a, a, a, a}
        )";
        for (const QString &line : lines.trimmed().split('\n')) {
            QTest::newRow(qPrintable(line.trimmed())) << line.trimmed();
        }
    }

    void whatIsNotKnownIsRefusedByName()
    {
        QFETCH(QString, code);
        const auto results =
            evaluate<std::uint32_t>("u32 = u32 : " + code.toStdString(), {seeded<std::uint32_t>(threads, 6)});
        QVERIFY(!results);
        QCOMPARE(results.error().code, ErrorCode::Unsupported);
        VERIFY_CONTAINS(results.error().message(), code.section(' ', 0, 0).toStdString());
    }
};

WARPGLASS_SUITE(NumericPropertyTest)
#include "NumericPropertyTest.moc"
