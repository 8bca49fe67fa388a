#pragma once

#include "core/client/Client.h"
#include "ui/backend/RemoteLink.h"

namespace warpglass::ui {

/// What all documents share: the workers that compile and that drive the GPUs, the list of devices, the
/// remote link and the threads for background work. It must outlive the documents. No call waits.
class Backend : public QObject
{
    Q_OBJECT

public:
    Backend();

    client::Client &client() { return m_client; }
    RemoteLink &link() { return m_link; }

    /// Empty until the devices are known.
    const std::optional<MachineInfo> &machine() const { return m_machine; }
    const std::vector<CompilerInfo> &compilers() const { return m_compilers; }

    /// Why the devices could not be listed the last time, if they could not.
    const std::optional<Error> &failure() const { return m_failure; }

    void refreshDevices();
    bool isListingDevices() const { return m_listingDevices.isBusy(); }

signals:
    /// The devices or the compilers have been listed anew.
    void devicesChanged();

private:
    void takeMachine(Result<MachineInfo> machine);

    RemoteLink m_link; ///< Before the client, whose threads post to it until they end.
    client::Client m_client;
    std::optional<MachineInfo> m_machine;
    std::vector<CompilerInfo> m_compilers;
    std::optional<Error> m_failure;
    Task m_listingDevices;
    Task m_listingCompilers;
};

} // namespace warpglass::ui
