#include "tests/differential/Verdict.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>

#include <cmath>

using namespace warpglass;
using namespace warpglass::differential;

namespace {

/// A case whose GPU answered with a thousand ones.
struct Trial
{
    explicit Trial(Tolerance tolerance = {})
    {
        test.tolerance = tolerance;
        record.entries[test.name] = entryOf(batch, test, answerWith(0, 1), Keep::Sample);
    }

    static Bytes answerWith(std::size_t index, float value)
    {
        std::vector<float> values(1000, 1);
        values[index] = value;
        const auto bytes = std::as_bytes(std::span(values));
        return {bytes.begin(), bytes.end()};
    }

    std::string problemWith(std::size_t index = 0, float value = 1) const
    {
        return judge(record, batch, test, answerWith(index, value)).problem;
    }

    Batch batch{.source = "source"};
    Case test{.name = "name",
              .inputs = {std::make_shared<Bytes>(4000)},
              .outputType = ptx::DataType::F32,
              .outputCount = 1000};
    Record record{"origin"};
};

constexpr float ulp = 0x1p-23F;

} // namespace

/// The replay is only worth something if it can fail.
class VerdictTest : public QObject
{
    Q_OBJECT

private slots:
    void oneWrongBitFailsInsideAndOutsideTheSample()
    {
        const Trial trial;
        QCOMPARE(trial.problemWith(), "");
        VERIFY_CONTAINS(trial.problemWith(0, 1 + ulp), "[0] is 0x3f800001, and the GPU's is 0x3f800000");
        VERIFY_CONTAINS(trial.problemWith(1, 1 + ulp), "outside the recorded sample");
    }

    void aToleranceEndsWhereItSays()
    {
        QCOMPARE(Trial({.ulps = 2}).problemWith(1, 1 + 2 * ulp), "");
        VERIFY_CONTAINS(Trial({.ulps = 2}).problemWith(1, 1 + 3 * ulp), "1 of 1000");
        QCOMPARE(Trial({.absolute = 0.5}).problemWith(1, 1.5F), "");
        VERIFY_CONTAINS(Trial({.absolute = 0.5}).problemWith(1, 1.5F + ulp), "1 of 1000");
        VERIFY_CONTAINS(Trial({.ulps = 2, .absolute = 0.5}).problemWith(1, NAN), "1 of 1000");
    }

    void anyNaNAllowsNothingElse()
    {
        Trial trial({.anyNaN = true});
        trial.record.entries["name"] =
            entryOf(trial.batch, trial.test, Trial::answerWith(0, NAN), Keep::Sample);
        QCOMPARE(trial.problemWith(0, -NAN), "");
        VERIFY_CONTAINS(trial.problemWith(0, INFINITY), "1 of 1000");
    }

    void aChangedCaseFails()
    {
        std::array<Trial, 4> trials;
        trials[0].batch.source += ' ';
        trials[1].test.inputs[0] = std::make_shared<Bytes>(4000, std::byte{1});
        trials[2].test.shape.block.x = 2;
        trials[3].test.name = "new";
        for (const Trial &trial : trials) {
            VERIFY_CONTAINS(trial.problemWith(), "Record it on a GPU");
        }
    }

    void aRecordComesBackFromItsFile()
    {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("record.gz").toStdString();
        Trial trial;
        VERIFY_OK(trial.record.write(file));
        const auto read = Record::read(file);
        VERIFY_OK(read);
        trial.record = *read;
        QCOMPARE(read->origin, "origin");
        QCOMPARE(trial.problemWith(), "");
        VERIFY_CONTAINS(trial.problemWith(0, 2), "the GPU's is 0x3f800000");
    }
};

WARPGLASS_SUITE(VerdictTest)
#include "VerdictTest.moc"
