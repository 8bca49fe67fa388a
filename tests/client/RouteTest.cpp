#include "core/client/remote/Route.h"

#include "tests/support/Suite.h"

using namespace warpglass::client;

class RouteTest : public QObject
{
    Q_OBJECT

private slots:
    void srunIsAskedForOneTask()
    {
        QCOMPARE(commandText(withOneTask({"srun", "-c", "1"})), "srun -n1 -c 1");
        QCOMPARE(commandText(withOneTask({"ssh", "login", "/opt/bin/srun", "apptainer", "exec", "a.sif"})),
                 "ssh login /opt/bin/srun -n1 apptainer exec a.sif");
        QCOMPARE(commandText(withOneTask({"ssh", "login", "module load slurm; srun -p gpu"})),
                 "ssh login 'module load slurm; srun -n1 -p gpu'");
        QCOMPARE(commandText(withOneTask({"ssh", "srunner", "mysrun"})), "ssh srunner mysrun");
    }
};

WARPGLASS_SUITE(RouteTest)
#include "RouteTest.moc"
