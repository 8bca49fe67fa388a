#include "core/platform/Cgroups.h"

#include "tests/support/Suite.h"

#include <QTemporaryDir>

#include <fstream>

using warpglass::platform::Cgroups;

namespace {

/// A process's folder in /proc and the cgroup file systems, as the kernel's documentation describes them.
class System
{
public:
    void write(const std::string &file, const std::string &text) const
    {
        std::filesystem::create_directories(pathOf(file).parent_path());
        std::ofstream(pathOf(file), std::ios::app) << text << '\n';
    }

    void mount(const std::string &root, const std::string &point, const std::string &typeAndOptions) const
    {
        write("self/mountinfo",
              "40 36 0:36 " + root + ' ' + pathOf(point).string() + " rw shared:9 - " + typeAndOptions);
    }

    Cgroups cgroups() const { return Cgroups(pathOf("self")); }

private:
    std::filesystem::path pathOf(const std::string &file) const
    {
        return m_folder.filePath(file.c_str()).toStdString();
    }

    QTemporaryDir m_folder;
};

} // namespace

class CgroupsTest : public QObject
{
    Q_OBJECT

private slots:
    void aJobsLimitsHoldForItsTasks()
    {
        const System system;
        system.mount("/", "cgroup", "cgroup2 cgroup2 rw,nsdelegate");
        system.write("self/cgroup", "0::/job_7/step_0/task_0");
        system.write("cgroup/job_7/memory.max", "8000");
        system.write("cgroup/job_7/memory.high", "max");
        system.write("cgroup/job_7/memory.current", "7000");
        system.write("cgroup/job_7/memory.stat",
                     "anon 2000\nfile 5000\nshmem 1000\ninactive_file 3000\nactive_file 1000");
        system.write("cgroup/job_7/cpu.max", "max 100000");
        system.write("cgroup/job_7/step_0/cpu.max", "250000 100000");
        system.write("cgroup/job_7/step_0/task_0/memory.max", "max");
        QCOMPARE(system.cgroups().memoryLimit(), 8000U);
        QCOMPARE(system.cgroups().availableMemory(), 5000U);
        QCOMPARE(system.cgroups().cores(), 3U);
    }

    void aContainerOfVersion1SeesItsOwnGroupAtTheTop()
    {
        const System system;
        system.mount("/docker/4f", "cpuset", "cgroup cgroup rw,cpuset");
        system.mount("/docker/4f", "cpu,cpuacct", "cgroup cgroup rw,cpu,cpuacct");
        system.mount("/docker/4f", "memory", "cgroup cgroup rw,memory");
        system.write("self/cgroup",
                     "5:cpuset:/docker/4f\n4:memory:/docker/4f\n3:cpu,cpuacct:/docker/4f\n0::/");
        system.write("memory/memory.limit_in_bytes", "9223372036854771712");
        system.write("memory/memory.usage_in_bytes", "3000");
        system.write("memory/memory.stat",
                     "inactive_file 1\nhierarchical_memory_limit 4000\ntotal_inactive_file 500");
        system.write("cpu,cpuacct/cpu.cfs_quota_us", "50000");
        system.write("cpu,cpuacct/cpu.cfs_period_us", "100000");
        QCOMPARE(system.cgroups().memoryLimit(), 4000U);
        QCOMPARE(system.cgroups().availableMemory(), 1500U);
        QCOMPARE(system.cgroups().cores(), 1U);
    }

    void noLimitIsNoFigure()
    {
        const System system;
        QVERIFY(!system.cgroups().memoryLimit());
        system.mount("/", "both", "cgroup cgroup rw,cpu,memory");
        system.write("self/cgroup", "2:cpu,memory:/user");
        system.write("both/user/memory.limit_in_bytes", "9223372036854771712");
        system.write("both/user/cpu.cfs_quota_us", "-1");
        system.write("both/user/cpu.cfs_period_us", "100000");
        const Cgroups cgroups = system.cgroups();
        QVERIFY(!cgroups.memoryLimit() && !cgroups.availableMemory() && !cgroups.cores());
    }
};

WARPGLASS_SUITE(CgroupsTest)
#include "CgroupsTest.moc"
