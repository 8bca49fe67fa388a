#include "ui/setup/RemoteLink.h"

#include "core/client/remote/WorkerCopy.h"
#include "ui/document/Session.h"

namespace warpglass::ui {

using client::LinkState;
using client::Remote;

/// The client's thread may outlive this object, and still have news for it.
struct RemoteLink::Mailbox
{
    std::mutex mutex;
    RemoteLink *owner = nullptr;

    void post(std::uint64_t route, LinkState state)
    {
        const std::scoped_lock lock(mutex);
        const auto deliver = [link = owner, route, state] {
            if (route == link->m_route) {
                link->m_state = state;
                emit link->changed();
            }
        };
        if (owner != nullptr) {
            QMetaObject::invokeMethod(owner, deliver, Qt::QueuedConnection);
        }
    }
};

RemoteLink::RemoteLink(Session &session)
    : m_session(session)
    , m_mailbox(std::make_shared<Mailbox>())
{
    m_mailbox->owner = this;
}

RemoteLink::~RemoteLink()
{
    const std::scoped_lock lock(m_mailbox->mutex);
    m_mailbox->owner = nullptr;
}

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
    options.onLinkState = [mailbox = m_mailbox, route = ++m_route](LinkState state) {
        mailbox->post(route, state);
    };
    client::Client &client = m_session.runner().client();
    m_session.stop();
    client.reroute(std::move(options));
    m_listing.await(
        [&client](const std::stop_token &stop) {
            return client.machine(client::Client::Freshness::Latest, stop);
        },
        [this, remote = m_remote](Result<MachineInfo> machine) {
            if (machine) {
                m_isInUse = remote.has_value();
                m_session.adoptMachine(std::move(*machine));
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
