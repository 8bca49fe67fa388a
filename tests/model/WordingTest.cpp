#include "core/base/Wording.h"
#include "tests/support/Suite.h"

using namespace warpglass;

class WordingTest : public QObject
{
    Q_OBJECT

private slots:
    void groupsDigits()
    {
        QCOMPARE(groupedText(999), "999");
        QCOMPARE(groupedText(1'002'003), "1,002,003");
        QCOMPARE(countText(1, "thread"), "1 thread");
        QCOMPARE(countText(2048, "thread"), "2,048 threads");
    }

    void picksUnits()
    {
        QCOMPARE(bytesText(12), "12 bytes");
        QCOMPARE(bytesText(49152), "48 KiB");
        QCOMPARE(bytesText(3ULL << 29), "1.5 GiB");
        QCOMPARE(bytesText(~0ULL), "16 EiB");
        QCOMPARE(durationText(0.0123), "12.3 µs");
        QCOMPARE(durationText(0.9999), "1 ms");
        QCOMPARE(durationText(1234), "1.2 s");
    }

    void abridgesBetweenCharacters()
    {
        const std::string start(39, 'a');
        QCOMPARE(quotedText(start + "éé"), "'" + start + "…'");
    }
};

WARPGLASS_SUITE(WordingTest)
#include "WordingTest.moc"
