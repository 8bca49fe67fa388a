#include "tests/field/StandIns.h"

#include "tests/support/Processes.h"

namespace warpglass::test {

QString oddDriverFolder()
{
    return WARPGLASS_ODD_DRIVER_FOLDER;
}

QString programPath(const QString &name)
{
    return QCoreApplication::applicationDirPath() + '/' + name;
}

QString writeScript(const Sandbox &sandbox, const QString &name, const QString &body)
{
    QString path = sandbox.write(name, ("#!/bin/sh\n" + body + '\n').toUtf8());
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

Variable::Variable(const char *name, const QString &value)
    : m_name(name)
{
    if (qEnvironmentVariableIsSet(name)) {
        m_before = qgetenv(name);
    }
    qputenv(name, value.toUtf8());
}

Variable::~Variable()
{
    m_before ? qputenv(m_name, *m_before) : qunsetenv(m_name);
}

Cluster::Cluster(const Sandbox &sandbox)
    : m_sandbox(sandbox)
    , m_path("PATH", sandbox.path("cluster") + ":/usr/bin:/bin")
{
    writeScript(sandbox, "cluster/scancel", R"(echo "$@" >"${0%/*}/cancelled")");
    writeScript(sandbox, "cluster/srun",
                R"sh(
cd "${0%/*}"
[ -e busy ] && echo "srun: job 4711 queued and waiting for resources" >&2
while [ -e busy ]; do sleep 0.02; done
echo $$ >>allocations
[ "$1" = -n1 ] || { echo "this cluster would start several tasks" >&2; exit 1; }
shift
ODD_MAJOR=$(cat generation) LD_LIBRARY_PATH=)sh"
                    + oddDriverFolder() + R"( exec "$@")");
    setGeneration(8);
}

client::ClientOptions Cluster::options()
{
    return {.via = {srun().toStdString()},
            .remoteWorker = programPath("warpglass-remote-worker").toStdString(),
            .onLinkState = [this](client::LinkState state) {
                const std::scoped_lock lock(m_mutex);
                m_states.push_back(state);
            }};
}

void Cluster::setBusy(bool isBusy) const
{
    if (isBusy) {
        m_sandbox.write("cluster/busy", {});
    } else {
        QFile::remove(m_sandbox.path("cluster/busy"));
    }
}

void Cluster::setGeneration(int major) const
{
    m_sandbox.write("cluster/generation", QByteArray::number(major));
}

int Cluster::allocationsMade() const
{
    return static_cast<int>(m_sandbox.read("cluster/allocations").count('\n'));
}

qint64 Cluster::lastProcess() const
{
    return m_sandbox.read("cluster/allocations").trimmed().split('\n').last().toLongLong();
}

bool Cluster::isAllocated() const
{
    return isRunning(lastProcess());
}

std::vector<client::LinkState> Cluster::states() const
{
    const std::scoped_lock lock(m_mutex);
    return m_states;
}

} // namespace warpglass::test
