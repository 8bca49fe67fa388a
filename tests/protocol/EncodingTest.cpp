#include "core/protocol/Encoding.h"

#include "tests/support/Suite.h"

#include <random>

using namespace warpglass;
using namespace warpglass::protocol;

namespace {

Reply sampleOutcome()
{
    return JobOutcome{
        .end = LaunchEnd::Faulted,
        .milliseconds = 0.1,
        .output = std::string("not UTF-8: \xff\0!", 14),
        .findings = {{.location = {7}, .thread = ThreadCoordinates{{}, {1, 2, 3}}, .index = -1}}};
}

} // namespace

class EncodingTest : public QObject
{
    Q_OBJECT

private slots:
    void aRequestArrivesWhole()
    {
        const CompileRequest sent{
            .source = {"größe.cu", "text"},
            .options = {.standard = LanguageStandard::Cpp20, .defines = {"N=1"}, .maxRegisters = 32},
            .target = {{8, 6}, Version{12, 4}}};
        Request received;
        QVERIFY(decode(encode(Request(sent)), received));
        QVERIFY(std::get<CompileRequest>(received) == sent);
    }

    void outputNeedNotBeText()
    {
        Reply received;
        QVERIFY(decode(encode(sampleOutcome()), received));
        const auto &outcome = std::get<JobOutcome>(received);
        QCOMPARE(outcome.output, std::get<JobOutcome>(sampleOutcome()).output);
        QCOMPARE(outcome.milliseconds, 0.1);
        QCOMPARE(outcome.findings.at(0).index, -1);
        QVERIFY(!outcome.findings.at(0).otherThread);
    }

    void aBuffersBytesAreNoPartOfAMessage()
    {
        auto builder = BufferBuilder::create(Type::of(ScalarKind::Float), 1 << 20);
        VERIFY_OK(builder);
        const Request request = Run{.job = {.buffers = {{.input = std::move(*builder).finish()}}}};
        QVERIFY(encode(request).size() < 200);
    }

    void everyTruncationIsRefused()
    {
        const std::vector<std::uint8_t> bytes = encode(sampleOutcome());
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            Reply received;
            QVERIFY(!decode(std::span(bytes).first(length), received));
        }
    }

    void damageIsRefusedOrGivesAMessage()
    {
        std::mt19937 random(1);
        int refused = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            std::vector<std::uint8_t> bytes = encode(sampleOutcome());
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
            Reply received;
            if (!decode(bytes, received)) {
                ++refused;
            } else {
                QVERIFY(decode(encode(received), received));
            }
        }
        QVERIFY(refused > 0);
    }
};

WARPGLASS_SUITE(EncodingTest)
#include "EncodingTest.moc"
