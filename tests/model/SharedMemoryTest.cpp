#include "core/platform/SharedMemory.h"
#include "tests/support/Suite.h"

#include <QFile>
#include <QScopeGuard>

#include <sys/prctl.h>

#include <cstring>
#include <vector>

using warpglass::platform::SharedMemory;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// The bytes of address space that this process has reserved and can neither read nor write.
std::size_t reservedBytes()
{
    QFile maps("/proc/self/maps");
    maps.open(QIODevice::ReadOnly);
    std::size_t total = 0;
    for (const QByteArray &line : maps.readAll().split('\n')) {
        if (const QByteArrayList fields = line.split(' '); fields.value(1) == "---p") {
            const QByteArrayList ends = fields[0].split('-');
            total += ends[1].toULongLong(nullptr, 16) - ends[0].toULongLong(nullptr, 16);
        }
    }
    return total;
}

} // namespace

class SharedMemoryTest : public QObject
{
    Q_OBJECT

private slots:
    void populatingKeepsContentsAndSharing_data()
    {
        QTest::addColumn<std::size_t>("size");
        QTest::addColumn<bool>("hugePagesRefused");
        QTest::newRow("small") << std::size_t{10'001} << false;
        QTest::newRow("whole huge pages") << 64 * mebibyte << false;
        QTest::newRow("a ragged end") << 67 * mebibyte + 5 << false;
        QTest::newRow("huge pages refused") << 67 * mebibyte + 5 << true;
    }

    void populatingKeepsContentsAndSharing()
    {
        QFETCH(const std::size_t, size);
        QFETCH(const bool, hugePagesRefused);
        prctl(PR_SET_THP_DISABLE, hugePagesRefused ? 1UL : 0UL, 0UL, 0UL, 0UL);
        const QScopeGuard allow([] { prctl(PR_SET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL); });
        const auto owner = SharedMemory::create(size).value();
        const auto writer =
            SharedMemory::open(owner->locator(), size, SharedMemory::Access::ReadWrite).value();
        const auto reader = SharedMemory::open(owner->locator(), size, SharedMemory::Access::Read).value();
        owner->bytes().front() = std::byte{1};
        owner->bytes()[size / 2] = std::byte{2};

        writer->populate();
        writer->bytes()[size / 3] = std::byte{3};
        writer->bytes().back() = std::byte{4};
        reader->populate();

        std::vector<std::byte> expected(size);
        expected.front() = std::byte{1};
        expected[size / 2] = std::byte{2};
        expected[size / 3] = std::byte{3};
        expected.back() = std::byte{4};
        for (const auto &memory : {owner, writer, reader}) {
            QCOMPARE(memory->bytes().size(), size);
            QCOMPARE(std::memcmp(memory->bytes().data(), expected.data(), size), 0);
        }
    }

    void largeMappingsLeaveNoAddressesBehind()
    {
        const std::size_t before = reservedBytes();
        for (std::size_t round = 0; round < 200; ++round) {
            QVERIFY(SharedMemory::create(64 * mebibyte + round * 10'001).has_value());
        }
        QVERIFY(reservedBytes() < before + 16 * mebibyte);
    }
};

WARPGLASS_SUITE(SharedMemoryTest)
#include "SharedMemoryTest.moc"
