#include "core/platform/program/Signals.h"
#include "core/platform/program/FixedPages.h"
#include "tests/support/Suite.h"

using namespace warpglass::platform;

namespace {

constexpr std::uint64_t guardedAddress = 0x20'0000'0000;

/// Opens its page for one instruction at a time.
class SteppingGuard : public SignalListener
{
public:
    static void protect(PageProtection protection)
    {
        protectPages(guardedAddress, guardedAddress + pageBytes(), protection);
    }

    FaultAction accessFaulted(const AccessFault &fault) override
    {
        offsets.at(faultCount++) = fault.address - guardedAddress;
        protect(PageProtection::Open);
        return FaultAction::Step;
    }

    void stepped() override { protect(PageProtection::NoAccess); }
    void crashing(ExitCode /*cause*/, const AccessFault * /*fault*/) override {}
    bool interrupted() override { return false; }

    std::array<std::uint64_t, 3> offsets{};
    std::size_t faultCount = 0;
};

} // namespace

class SignalsTest : public QObject
{
    Q_OBJECT

private slots:
    void aSteppedAccessIsMadeOnceAndTheNextFaultsAgain()
    {
        static SteppingGuard guard;
        const std::optional<FixedPages> pages = FixedPages::map(guardedAddress, pageBytes());
        if (!pages) {
            QSKIP("A sanitizer has the address.");
        }
        listenToSignals(guard);
        SteppingGuard::protect(PageProtection::NoAccess);
        volatile int *const cells = reinterpret_cast<int *>(pages->data());
        cells[1] = 7;
        cells[5] = cells[1] + 1;
        SteppingGuard::protect(PageProtection::Open);
        QCOMPARE(guard.offsets, (std::array<std::uint64_t, 3>{4, 4, 20}));
        QCOMPARE(int(cells[5]), 8);
    }
};

WARPGLASS_SUITE(SignalsTest)
#include "SignalsTest.moc"
