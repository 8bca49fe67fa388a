#include "core/model/Scalar.h"

#include "core/base/SmallFloat.h"
#include "core/model/Buffer.h"
#include "core/model/Statistics.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

#include <bit>
#include <random>

using namespace warpglass;

namespace {

/// What is shown after typing `text`, or the complaint.
std::string retyped(ScalarKind kind, std::string_view text)
{
    std::array<std::byte, 8> bytes{};
    const Result<> parsed = parseScalar(kind, text, bytes.data());
    return parsed ? formatScalar(kind, bytes.data()) : "refused";
}

bool survivesText(ScalarKind kind, std::uint64_t bits)
{
    const auto before = std::bit_cast<std::array<std::byte, 8>>(bits);
    auto after = std::bit_cast<std::array<std::byte, 8>>(~bits);
    const bool isNan = std::isnan(loadNumber(kind, before.data()));
    return parseScalar(kind, formatScalar(kind, before.data()), after.data())
           && (isNan ? std::isnan(loadNumber(kind, after.data()))
                     : std::equal(before.begin(), before.begin() + std::ptrdiff_t(sizeOf(kind)),
                                  after.begin()));
}

} // namespace

class ScalarTest : public QObject
{
    Q_OBJECT

private slots:
    void floatsAreShownInTheirShortestForm()
    {
        QCOMPARE(retyped(ScalarKind::Float, "2.20000005"), "2.2");
        QCOMPARE(retyped(ScalarKind::Half, "0.1"), "0.1");
        QCOMPARE(retyped(ScalarKind::Double, "+1e3"), "1000");
        QCOMPARE(retyped(ScalarKind::Float, "-inf"), "-inf");
    }

    void integersTakeTheirWholeRangeAndNoMore()
    {
        QCOMPARE(retyped(ScalarKind::Int8, "-128"), "-128");
        QCOMPARE(retyped(ScalarKind::Int8, "128"), "refused");
        QCOMPARE(retyped(ScalarKind::UInt32, "-1"), "refused");
        QCOMPARE(retyped(ScalarKind::UInt32, "0xFFFFFFFF"), "4294967295");
        QCOMPARE(retyped(ScalarKind::UInt64, "18446744073709551615"), "18446744073709551615");
        QCOMPARE(retyped(ScalarKind::UInt64, "18446744073709551616"), "refused");
    }

    void integersKeepEveryDigitInAnySpelling()
    {
        QCOMPARE(retyped(ScalarKind::Int64, "9007199254740993.0"), "9007199254740993");
        QCOMPARE(retyped(ScalarKind::Int64, "-9.223372036854775808E+18"), "-9223372036854775808");
        QCOMPARE(retyped(ScalarKind::Int64, "-0x7FFFFFFFFFFFFFFF"), "-9223372036854775807");
        QCOMPARE(retyped(ScalarKind::UInt64, "184467440737095516150e-1"), "18446744073709551615");
        QCOMPARE(retyped(ScalarKind::UInt64, ".001e20"), "100000000000000000");
        QCOMPARE(retyped(ScalarKind::Int32, "0e99999999999"), "0");
        for (const char *text : {"9007199254740993.5", "9.223372036854775808e18", "1e400", "1e-400", "1e"}) {
            QCOMPARE(retyped(ScalarKind::Int64, text), "refused");
        }
    }

    void floatsUnderflowAndDoNotOverflow()
    {
        QCOMPARE(retyped(ScalarKind::Double, "-1e-400"), "-0");
        QCOMPARE(retyped(ScalarKind::Float, "1e-60"), "0");
        QCOMPARE(retyped(ScalarKind::Double, "1e400"), "refused");
        QCOMPARE(retyped(ScalarKind::Fp8E5M2, "1e400"), "refused");
    }

    void aMeanNeitherOverflowsNorLosesSmallValues()
    {
        const auto meanOf = [](const std::vector<double> &values) {
            BufferBuilder builder =
                BufferBuilder::create(Type::of(ScalarKind::Double), values.size()).value();
            std::ranges::copy(std::as_bytes(std::span(values)), builder.bytes().begin());
            return statisticsOf(std::move(builder).finish()).mean.value();
        };
        QCOMPARE(meanOf({1.5e308, 1.5e308}), 1.5e308);
        QCOMPARE(meanOf({1e17, 3, -1e17}), 1.0);
        QVERIFY(std::isinf(meanOf({1, INFINITY})));
    }

    void whatIsNotTheTypesValueIsRefused()
    {
        QCOMPARE(retyped(ScalarKind::Int32, "1.5"), "refused");
        QCOMPARE(retyped(ScalarKind::Int32, "nan"), "refused");
        QCOMPARE(retyped(ScalarKind::Float, "1,5"), "refused");
        QCOMPARE(retyped(ScalarKind::Float, "1e39"), "refused");
        QCOMPARE(retyped(ScalarKind::Half, "70000"), "refused");
        QCOMPARE(retyped(ScalarKind::Float, ""), "refused");
    }

    void everyValueSurvivesBeingShownAndTyped()
    {
        std::mt19937_64 random(1);
        for (const ScalarKind kind : {ScalarKind::Int16, ScalarKind::Int64, ScalarKind::UInt64,
                                      ScalarKind::Half, ScalarKind::BFloat16, ScalarKind::Fp8E4M3,
                                      ScalarKind::Fp8E5M2, ScalarKind::Float, ScalarKind::Double}) {
            for (int trial = 0; trial < 5000; ++trial) {
                const std::uint64_t bits = random();
                QVERIFY2(survivesText(kind, bits), fmt::format("{} {:#x}", nameOf(kind), bits).c_str());
            }
        }
    }

    void fp8IsANumber()
    {
        QCOMPARE(SmallFloat::e4m3().encode(1.5), 0x3C);
        QCOMPARE(SmallFloat::e5m2().encode(1.5), 0x3E);
        QCOMPARE(SmallFloat::e4m3().decode(0xFE), -448.0);
        QCOMPARE(SmallFloat::e4m3().decode(1), 0x1p-9);
        QCOMPARE(retyped(ScalarKind::Fp8E4M3, "0.1"), "0.1015625");
        QCOMPARE(retyped(ScalarKind::Fp8E4M3, "464"), "448");
        QCOMPARE(retyped(ScalarKind::Fp8E4M3, "465"), "refused");
        QCOMPARE(retyped(ScalarKind::Fp8E4M3, "inf"), "refused");
        QCOMPARE(retyped(ScalarKind::Fp8E4M3, "nan"), "nan");
        QCOMPARE(retyped(ScalarKind::Fp8E5M2, "-inf"), "-inf");
        QCOMPARE(retyped(ScalarKind::Fp8E5M2, "61440"), "refused");
    }

    void halvesRoundToEven()
    {
        const SmallFloat half = SmallFloat::half();
        QCOMPARE(half.decode(half.encode(2049)), 2048.0);
        QCOMPARE(half.decode(half.encode(2051)), 2052.0);
        QCOMPARE(half.encode(0x1p-24), 1);
        QCOMPARE(half.encode(65520), 0x7C00);
    }
};

WARPGLASS_SUITE(ScalarTest)
#include "ScalarTest.moc"
