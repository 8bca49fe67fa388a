#include "core/data/values/Fill.h"
#include "core/experiment/FormulaScope.h"
#include "tests/experiment/Workbench.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <random>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

const Experiment withScalars{.scalars = {{"n", "1000"},
                                         {"golden", "0x9E3779B97F4A7C15"},
                                         {"next", "golden + 1"},
                                         {"blocks", "(n + 255) / 256"},
                                         {"rounded", "ceil(n / 256)"},
                                         {"half", "0.5"}},
                             .launches = {{.block = "256"}}};

/// A buffer's contents, or the complaint.
std::string filled(std::string_view type, const std::string &text)
{
    FormulaScope scope(withScalars, withScalars.launches.front(), nullptr);
    return contentsOf(parseValue(text).and_then([&](const Value &value) {
        return makeBuffer(value, typeNamed(type), {.name = "x", .lookup = scope.forLaunch()});
    }));
}

/// A size, or the complaint.
std::string counted(const std::string &text)
{
    FormulaScope scope(withScalars, withScalars.launches.front(), nullptr);
    const auto count = evaluateCount(text, scope.forLaunch());
    return count ? std::to_string(*count) : count.error().message();
}

} // namespace

class FormulaTest : public QObject
{
    Q_OBJECT

private slots:
    void keepsEveryDigitOfAnInteger()
    {
        QCOMPARE(filled("int64_t", "[(1<<60)-1, -(1<<63), 2^63 - 1, -1700000000000000001 * 2, 1e18 + 1]"),
                 "1152921504606846975, -9223372036854775808, 9223372036854775807, -3400000000000000002, "
                 "1000000000000000001");
        QCOMPARE(filled("uint64_t", "[(1ULL<<64)-1, golden, next, golden >> 1, 3^40, max(golden, next)]"),
                 "18446744073709551615, 11400714819323198485, 11400714819323198486, 5700357409661599242, "
                 "12157665459056928801, 11400714819323198486");
        QCOMPARE(filled("int64_t", "[(2^60 - 1) / 1024, ceil((2^60 + 1) / 1024), golden < next]"),
                 "1125899906842623, 1125899906842625, 1");
        QCOMPARE(filled("uint64_t", "[golden * 3 % 18446744073709551616]"), "15755400384260043839");
    }

    void keepsThemInFills()
    {
        const std::string stamps = "1700000000000000001, 1700000000000000002, 1700000000000000003";
        QCOMPARE(filled("int64_t", "fill(3, 1700000000000000001+i)"), stamps);
        QCOMPARE(filled("int64_t", "iota(3, start=1700000000000000001)"), stamps);
        QCOMPARE(filled("int64_t", "fill(3, (1700000000000000001 + i) / 2 * 2)"), stamps);
        QCOMPARE(filled("int64_t", "fill(2, 1700000000000000001 + i * 0.99)"),
                 "1700000000000000001, 1700000000000000001");
        QCOMPARE(filled("uint64_t", "iota(2, step=golden)"), "0, 11400714819323198485");
        QCOMPARE(filled("float", "fill(2, (golden + i) % 1000)"), "485, 486");
        QCOMPARE(filled("uint64_t", "random(2, seed=0, min=golden, max=golden + 255)"),
                 "11400714819323198711, 11400714819323198595");
    }

    void agreesWithIntegersOfTheMachine()
    {
        std::mt19937_64 random(1); // NOLINT: the same cases each time.
        for (int round = 0; round < 500; ++round) {
            const auto a = static_cast<std::int64_t>(random()) >> (random() % 40);
            const auto b = (static_cast<std::int64_t>(random()) >> (random() % 62)) | 1;
            const auto bits = random() % 64;
            QCOMPARE(filled("int64_t", fmt::format("[{0} / {1}, {0} % {1}, {0} >> {2}, {0} < {1}, "
                                                   "{0} * {1} / {1}, {0} + {1} - {1}]",
                                                   a, b, bits)),
                     fmt::format("{1}, {2}, {3}, {4:d}, {0}, {0}", a, a / b, a % b, a >> bits, a < b));
        }
    }

    void refusesWhatDoesNotFit()
    {
        VERIFY_CONTAINS(filled("int64_t", "[1 << 63]"), "'9223372036854775808' is out of range");
        VERIFY_CONTAINS(filled("int64_t", "[-(1 << 63) - 1]"), "'-9223372036854775809' is out of range");
        VERIFY_CONTAINS(filled("uint64_t", "[1 << 64]"), "out of range");
        VERIFY_CONTAINS(filled("uint64_t", "[golden * golden * golden % 7]"), "past 2^127");
        VERIFY_CONTAINS(filled("uint64_t", "[2^200 + 1 - 2^200]"), "past 2^127");
        QCOMPARE(filled("double", "[2^200 / 2^199, 1e300 * 10, 1 / 0]"), "2, 1e+301, inf");
    }

    void readsWhatCReads()
    {
        QCOMPARE(filled("int",
                        "[0xff+1, 0XE-1, 1e+1-1, 5 < 1 << 3, 1 << 2 + 1, 2 == 16 >> 3, 0 == 1 < 0, 2u * 3L]"),
                 "256, 13, 9, 1, 8, 1, 1, 6");
        QCOMPARE(
            filled("float",
                   "[-2^2, 2^3^2, 2^-1 * 3, 7 - 2 - 1, -7 % 3, 1.5f * 2, 0 ? 1 : 0 ? 2 : 3, min(3, 1, 2)]"),
            "-4, 512, 1.5, 4, -1, 3, 3, 1");
        VERIFY_CONTAINS(counted("3 & 1"), "no operators on bits");
        VERIFY_CONTAINS(counted("cell(2)"), "no function 'cell'");
        VERIFY_CONTAINS(counted("pow(2)"), "pow takes 2 numbers");
        VERIFY_CONTAINS(counted("(2"), "closing bracket");
        VERIFY_CONTAINS(counted(std::string(4000, '(')), "nests at most");
        QCOMPARE(counted(QByteArray("1+").repeated(2000).toStdString() + '1'), "2001");
    }

    void takesASizeOnWhichCAgrees()
    {
        for (const char *four : {"ceil(n / 256)", "(n + 255) / 256", "(n + blockDim.x - 1) / blockDim.x",
                                 "blocks", "n / 256 + (n % 256 != 0)", "ceil(n / 16 / 16)", "rounded / 2 * 2",
                                 "n * half / 125", "1 / (1 / 4)"}) {
            QCOMPARE(counted(four), "4");
        }
        QCOMPARE(counted("ceil(n / 256) * 256"), "1024");
    }

    void refusesASizeOnWhichCDiffers()
    {
        QCOMPARE(counted("(n+255)/256*256"),
                 "'(n+255)/256*256' is ambiguous: it is 1024 in C, and 1255 with real division. Write "
                 "floor((n+255)/256)*256 to divide as C does, or (n+255)/256.0*256 to keep the fraction.");
        VERIFY_CONTAINS(counted("blocks * 256"),
                        "The division is in blocks. Write floor((n + 255) / 256) to");
        VERIFY_CONTAINS(filled("float", "zeros(n / 3 * 3)"), "999 in C");
    }

    void offersSpellingsThatGiveWhatItSays()
    {
        const QRegularExpression offer(
            R"(it is (\d+) in C, and (\d+)\S* with real division. Write (.*) to divide as C does, or (.*) to keep)");
        for (const char *formula : {"n - n / 3", "(n / blockDim.x) << 4", "n / 7 / 3 * 21", "n + -n / 3 * 3",
                                    "(rounded + 1) / 2 * 2", "max(n / (2 + 4), 1) * 6", "1e3 * (n / 2^4)"}) {
            const auto match = offer.match(QString::fromStdString(counted(formula)));
            QVERIFY2(match.hasMatch(), formula);
            QCOMPARE(counted(match.captured(3).toStdString()), match.captured(1).toStdString());
            QCOMPARE(counted(match.captured(4).toStdString()), match.captured(2).toStdString());
        }
    }

    void keepsTheRealArithmeticOfFills()
    {
        QCOMPARE(filled("int", "fill(4, i / 2 * 2)"), "0, 1, 2, 3");
        QCOMPARE(filled("double", "fill(2, i / 10 + 0.2)"), "0.2, 0.30000000000000004");
    }

    /// Stored experiments depend on these.
    void keepsTheNumbersOfRandom()
    {
        QCOMPARE(filled("uint64_t", "random(2, seed=0, min=1, max=1e18)"),
                 "883310808213642624, 431527997048509952");
        QCOMPARE(filled("int", "random(3, seed=1234567890123456789)"), "94, 49, 6");
        QCOMPARE(filled("int", "fill(4, i > 1 && rand() < 2 ? 100 * rand() : 0, seed=5)"), "0, 0, 9, 38");
    }
};

WARPGLASS_SUITE(FormulaTest)
#include "FormulaTest.moc"
