#include "ui/backend/Backend.h"

#include <QThread>

namespace warpglass::ui {

Backend::Backend()
    : m_link(&m_client)
    , m_client(client::ClientOptions())
{
    // A save must not have to wait behind an export and a plot.
    constexpr int fewestThreads = 8;
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(QThread::idealThreadCount(), fewestThreads));
    connect(&m_link, &RemoteLink::devicesListed, this, [this](const MachineInfo &machine) {
        m_listingDevices.abandon();
        takeMachine(machine);
    });
    refreshDevices();
}

void Backend::refreshDevices()
{
    m_listingDevices.await(
        [this](const std::stop_token &) { return m_client.machine(client::Client::Freshness::Latest); },
        [this](Result<MachineInfo> machine) { takeMachine(std::move(machine)); });
    m_listingCompilers.await([this](const std::stop_token &) { return m_client.compilers(); },
                             [this](const Result<std::vector<CompilerInfo>> &compilers) {
                                 m_compilers = compilers.value_or(std::vector<CompilerInfo>());
                                 emit devicesChanged();
                             });
}

void Backend::takeMachine(Result<MachineInfo> machine)
{
    m_failure.reset();
    if (machine) {
        m_machine = std::move(*machine);
    } else if (machine.error().code != ErrorCode::Stopped) {
        m_failure = machine.error();
    }
    emit devicesChanged();
}

} // namespace warpglass::ui
