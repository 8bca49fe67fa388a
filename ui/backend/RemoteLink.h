#pragma once

#include "core/client/Client.h"
#include "core/client/remote/Remotes.h"
#include "ui/backend/Task.h"

namespace warpglass::ui {

/// Where the application's GPUs are: on this computer, or behind a saved remote. If a remote cannot be
/// reached, work goes on here.
class RemoteLink : public QObject
{
    Q_OBJECT

public:
    struct Failure
    {
        client::Remote remote;
        Error error;
    };

    /// The client need not have been constructed yet. It must be destroyed first, because its threads post to
    /// this object.
    explicit RemoteLink(client::Client *client);

    void connectTo(const client::Remote &remote);

    /// Copies the worker there, saves its place with the remote, and connects.
    void copyWorkerAndConnect(const client::Remote &remote);

    /// Also calls off connecting, copying and waiting in a queue.
    void useThisComputer();

    /// The one in use, or being connected to.
    const std::optional<client::Remote> &remote() const { return m_remote; }

    /// Whether the listed devices are remote()'s.
    bool isInUse() const { return m_isInUse; }
    bool isCopying() const { return m_copying.isBusy(); }
    client::LinkState state() const { return m_state; }

    /// Of the last attempt, until the next.
    const std::optional<Failure> &failure() const { return m_failure; }

signals:
    void changed();

    /// What has been compiled for a GPU so far may not suit those that come next.
    void aboutToReroute();

    /// The devices of the place where runs now go.
    void devicesListed(const warpglass::MachineInfo &machine);

private:
    void reroute(client::ClientOptions options);
    void fail(const client::Remote &remote, const Error &error);

    client::Client *m_client;
    std::optional<client::Remote> m_remote;
    bool m_isInUse = false;
    client::LinkState m_state = client::LinkState::Closed;
    std::optional<Failure> m_failure;
    std::uint64_t m_route = 0; ///< Tells the present link's states from those of an earlier one.
    Task m_listing;
    Task m_copying;
};

} // namespace warpglass::ui
