#include "ui/backend/RemoteLink.h"

#include "core/client/remote/WorkerCopy.h"

namespace warpglass::ui {

using client::LinkState;
using client::Remote;

RemoteLink::RemoteLink(client::Client *client)
    : m_client(client)
{}

void RemoteLink::connectTo(const Remote &remote)
{
    const Result<client::ClientOptions> options = remote.clientOptions();
    if (!options) {
        fail(remote, options.error());
        return;
    }
    m_remote = remote;
    reroute(*options);
}

void RemoteLink::copyWorkerAndConnect(const Remote &remote)
{
    useThisComputer();
    m_remote = remote;
    const auto copy = [remote](const Progress &progress) {
        return remote.clientOptions().and_then([&](const client::ClientOptions &options) {
            return client::copyWorker(client::workerToCopy(), options.via, progress.stop);
        });
    };
    m_copying.run(copy, [this, remote](const Result<std::string> &worker) {
        Remote equipped = remote;
        equipped.worker = worker.value_or("");
        const Result<> saved =
            worker.and_then([&](const std::string &) { return client::Remotes().save(equipped); });
        saved ? connectTo(equipped) : fail(remote, saved.error());
    });
    emit changed();
}

void RemoteLink::useThisComputer()
{
    m_copying.abandon();
    m_failure.reset();
    if (std::exchange(m_remote, std::nullopt)) {
        reroute({});
    } else {
        emit changed();
    }
}

void RemoteLink::reroute(client::ClientOptions options)
{
    m_copying.abandon();
    m_failure.reset();
    m_isInUse = false;
    m_state = m_remote ? LinkState::Connecting : LinkState::Closed;
    // Checking a kernel must not take a GPU from the class, nor wait for one.
    options.simulateHere = true;
    options.onLinkState = [this, route = ++m_route](LinkState state) {
        const auto deliver = [this, route, state] {
            if (route == m_route) {
                m_state = state;
                emit changed();
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
    emit aboutToReroute();
    m_client->reroute(std::move(options));
    m_listing.await(
        [this](const std::stop_token &stop) {
            return m_client->machine(client::Client::Freshness::Latest, stop);
        },
        [this, remote = m_remote](const Result<MachineInfo> &machine) {
            if (machine) {
                m_isInUse = remote.has_value();
                emit devicesListed(*machine);
                emit changed();
            } else if (remote) {
                fail(*remote, machine.error());
            }
        });
    emit changed();
}

void RemoteLink::fail(const Remote &remote, const Error &error)
{
    useThisComputer();
    m_failure = Failure{remote, error};
    emit changed();
}

} // namespace warpglass::ui
