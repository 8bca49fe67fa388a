#include "tests/field/SshServer.h"

#include "core/platform/Descriptor.h"

#include <QStandardPaths>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace warpglass::test {
namespace {

int freePort()
{
    const platform::Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto *general = reinterpret_cast<sockaddr *>(&address);
    const bool isBound =
        bind(probe.number(), general, size) == 0 && getsockname(probe.number(), general, &size) == 0;
    return isBound ? ntohs(address.sin_port) : 0;
}

constexpr const char *settings = R"(
ListenAddress 127.0.0.1:%1
HostKey %2/host
AuthorizedKeysFile %2/accepted.pub
Banner %2/banner
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
ForceCommand %2/login
)";

constexpr const char *login = R"(
echo 'Welcome to the cluster!'
printf 'Your quota: 12 of 50 GB'
export HOME='%1' LD_LIBRARY_PATH='%2' PATH='%3:/usr/bin:/bin'
exec sh -c "$SSH_ORIGINAL_COMMAND")";

/// A server that root starts insists on an account `sshd`. nss_wrapper shows it one that the system lacks.
QProcessEnvironment serverEnvironment(const Sandbox &sandbox)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (geteuid() == 0) {
        QDir().mkpath("/run/sshd");
        environment.insert("LD_PRELOAD", "libnss_wrapper.so");
        environment.insert("NSS_WRAPPER_PASSWD",
                           sandbox.write("ssh/passwd", "root:x:0:0::/:/bin/sh\n"
                                                       "sshd:x:65534:65534::/run/sshd:/bin/false\n"));
        environment.insert("NSS_WRAPPER_GROUP", sandbox.write("ssh/group", "root:x:0:\nnogroup:x:65534:\n"));
    }
    return environment;
}

} // namespace

QString SshServer::program()
{
    return QStandardPaths::findExecutable(
        "sshd", {"/usr/sbin", QString::fromStdString(sourcePath(".cache/sshd/usr/sbin"))});
}

SshServer::SshServer(const Sandbox &sandbox)
    : m_sandbox(sandbox)
    , m_port(freePort())
{
    const QString folder = sandbox.path("ssh");
    sandbox.write("ssh/banner", "Authorised users only.\nAll activity is logged.\n");
    writeScript(sandbox, "ssh/login", QString(login).arg(home(), oddDriverFolder(), sandbox.path("cluster")));
    for (const char *key : {"host", "accepted", "refused"}) {
        QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", folder + '/' + key});
    }
    sandbox.write("ssh/known",
                  QString("[127.0.0.1]:%1 ").arg(m_port).toUtf8() + sandbox.read("ssh/host.pub"));
    QDir().mkpath(home());
    m_server.setProcessEnvironment(serverEnvironment(sandbox));
    m_server.start(program(),
                   {"-D", "-E", folder + "/log", "-f",
                    sandbox.write("ssh/settings", QString(settings).arg(m_port).arg(folder).toUtf8())});
    m_isListening = QTest::qWaitFor([this] { return log().contains("Server listening"); }, 10'000);
}

SshServer::~SshServer()
{
    m_server.terminate();
    m_server.waitForFinished();
}

QString SshServer::command(const QString &options, const QString &key) const
{
    return QString("ssh %1 -F none -o BatchMode=yes -o IdentitiesOnly=yes -o IdentityAgent=none -o "
                   "UserKnownHostsFile=%2/known -i %2/%3 -p %4 127.0.0.1")
        .arg(options, m_sandbox.path("ssh"), key)
        .arg(m_port);
}

} // namespace warpglass::test
