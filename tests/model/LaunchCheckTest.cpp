#include "core/hardware/LaunchCheck.h"

#include "core/sim/Simulator.h"
#include "tests/support/Suite.h"

using namespace warpglass;

namespace {

std::string complaintAbout(const LaunchShape &shape, const KernelInfo &kernel = {.name = "k"})
{
    const Result<> checked = checkLaunch(shape, kernel, sim::simulatorInfo());
    return checked ? "fine" : checked.error().cause;
}

} // namespace

class LaunchCheckTest : public QObject
{
    Q_OBJECT

private slots:
    void theLimitsThemselvesPass()
    {
        QCOMPARE(complaintAbout({{2'147'483'647, 65'535, 65'535}, {4, 4, 64}, 227 * 1024}), "fine");
        QCOMPARE(complaintAbout({.block = {1024}}, {.registers = 64}), "fine");
    }

    void eachLimitIsNamed()
    {
        VERIFY_CONTAINS(complaintAbout({.block = {33, 32}}), "1,056 threads");
        VERIFY_CONTAINS(complaintAbout({.block = {1, 1, 65}}), "block is 65 in z");
        VERIFY_CONTAINS(complaintAbout({.grid = {1, 65'536}}), "grid is 65,536 in y");
        VERIFY_CONTAINS(complaintAbout({.grid = {0}}), "no thread would run");
        VERIFY_CONTAINS(complaintAbout({.sharedBytes = 227 * 1024}, {.sharedBytes = 4}), "232,452 bytes");
        VERIFY_CONTAINS(complaintAbout({.block = {256}}, {.maxThreadsPerBlock = 128}), "__launch_bounds__");
        VERIFY_CONTAINS(complaintAbout({.block = {1024}}, {.registers = 65}), "room for only 896");
    }
};

WARPGLASS_SUITE(LaunchCheckTest)
#include "LaunchCheckTest.moc"
