#include "ui/setup/SetUp.h"

#include "core/client/remote/LinkError.h"
#include "ui/backend/Backend.h"
#include "ui/document/Workspace.h"
#include "ui/setup/DoctorDialog.h"
#include "ui/setup/RemotesDialog.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QAction>
#include <QComboBox>
#include <QMainWindow>
#include <QToolBar>

namespace warpglass::ui {
namespace {

using client::LinkState;

enum class DeviceRowKind { Separator, ThisComputer, Remote, Edit };

constexpr int rowRole = Qt::UserRole + 100;
constexpr int nameRole = rowRole + 1;   ///< Of a remote.
constexpr int placedRole = rowRole + 2; ///< Set once a GPU's row names its remote.

void addRow(QComboBox &list, DeviceRowKind kind, const QString &text = {}, const QString &name = {})
{
    kind == DeviceRowKind::Separator ? list.insertSeparator(list.count()) : list.addItem(text);
    list.setItemData(list.count() - 1, static_cast<int>(kind), rowRole);
    list.setItemData(list.count() - 1, name, nameRole);
}

/// Remotes are named by their commands unless the user says otherwise.
QString briefName(const client::Remote &remote)
{
    constexpr qsizetype longest = 24;
    const QString name = qtText(remote.name);
    return name.size() > longest ? name.left(longest - 1) + "…" : name;
}

/// A toolbar would take over the showing of a banner that it held itself, and does not ask how high wrapped
/// text is at its own width.
class BannerHolder : public QWidget
{
public:
    explicit BannerHolder(Banner *banner)
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        flushRow(this, {banner});
    }

    QSize sizeHint() const override
    {
        return {1, std::max(layout()->totalHeightForWidth(window()->width() * 19 / 20), 0)};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void resizeEvent(QResizeEvent * /*event*/) override { updateGeometry(); }
};

} // namespace

SetUp::SetUp(Workspace &workspace, QMainWindow &window, QComboBox &deviceList)
    : QObject(&window)
    , m_backend(workspace.backend)
    , m_builder(workspace.builder)
    , m_window(window)
    , m_deviceList(deviceList)
    , m_link(workspace.backend.link())
    , m_bar(new QToolBar)
    , m_banner(new Banner)
    , m_remotesAction(new QAction(tr("Remote &GPUs…"), this))
    , m_doctorAction(new QAction(tr("&Check This Installation…"), this))
{
    m_banner->setObjectName("Connection");
    m_bar->setMovable(false);
    m_bar->addWidget(new BannerHolder(m_banner));
    window.addToolBarBreak();
    window.addToolBar(m_bar);
    m_bar->hide();

    connect(m_remotesAction, &QAction::triggered, this, &SetUp::editRemotes);
    connect(m_doctorAction, &QAction::triggered, this, &SetUp::openDoctor);
    connect(&deviceList, &QComboBox::activated, this, &SetUp::takeChoice);
    connect(&m_builder, &ExperimentBuilder::devicesChanged, this, &SetUp::listRemotes);
    connect(&m_builder, &ExperimentBuilder::compiled, this, &SetUp::showState);
    connect(&m_link, &RemoteLink::changed, this, &SetUp::listRemotes);
    connect(&m_link, &RemoteLink::changed, this, &SetUp::showState);
    connect(&m_link, &RemoteLink::devicesListed, this, [this] {
        // While a worker is being copied, these are only the devices to fall back on.
        if (!m_link.isCopying() && std::exchange(m_hasChangedLink, false)) {
            m_builder.chooseDevice(std::nullopt);
        }
    });
}

bool SetUp::isOwnRow(const QComboBox &deviceList, int row)
{
    return deviceList.itemData(row, rowRole).isValid();
}

void SetUp::listRemotes()
{
    if (!m_backend.machine()) {
        return;
    }
    if (!isOwnRow(m_deviceList, m_deviceList.currentIndex())) {
        m_deviceRow = m_deviceList.currentIndex();
    }
    while (isOwnRow(m_deviceList, m_deviceList.count() - 1)) {
        m_deviceList.removeItem(m_deviceList.count() - 1);
    }
    const std::optional<client::Remote> &inUse = m_link.remote();
    // The GPUs come first, and the simulator is always this computer's.
    const auto gpus = std::ranges::count_if(
        m_backend.machine()->devices, [](const DeviceInfo &device) { return !device.id.isSimulator(); });
    for (int row = 0; m_link.isInUse() && row < gpus; ++row) {
        if (!m_deviceList.itemData(row, placedRole).isValid()) {
            m_deviceList.setItemData(row, true, placedRole);
            m_deviceList.setItemText(row, tr("%1 on %2").arg(m_deviceList.itemText(row), briefName(*inUse)));
        }
    }
    addRow(m_deviceList, DeviceRowKind::Separator);
    if (inUse) {
        addRow(m_deviceList, DeviceRowKind::ThisComputer, tr("Back to this computer"));
    }
    for (const client::Remote &remote : client::Remotes().all().value_or(std::vector<client::Remote>())) {
        if (remote != inUse) {
            addRow(m_deviceList, DeviceRowKind::Remote, tr("Connect to %1").arg(briefName(remote)),
                   qtText(remote.name));
        }
    }
    addRow(m_deviceList, DeviceRowKind::Edit, tr("Remote GPUs…"));
    m_deviceList.setCurrentIndex(m_deviceRow);
}

void SetUp::takeChoice(int row)
{
    if (!isOwnRow(m_deviceList, row)) {
        return;
    }
    const auto kind = static_cast<DeviceRowKind>(m_deviceList.itemData(row, rowRole).toInt());
    const std::string name = m_deviceList.itemData(row, nameRole).toString().toStdString();
    listRemotes();
    if (kind == DeviceRowKind::ThisComputer) {
        useThisComputer();
    } else if (const Result<client::Remote> remote = client::Remotes().find(name); remote) {
        connectTo(*remote);
    } else {
        editRemotes();
    }
}

void SetUp::connectTo(const client::Remote &remote)
{
    m_hasChangedLink = true;
    m_link.connectTo(remote);
}

void SetUp::useThisComputer()
{
    m_hasChangedLink = m_link.remote().has_value();
    m_link.useThisComputer();
}

void SetUp::showState()
{
    const QString name = m_link.remote() ? qtText(m_link.remote()->name) : QString();
    const std::optional<Error> &obstacle = m_builder.obstacle();
    if (m_link.failure()) {
        showFailure(*m_link.failure());
    } else if (m_link.isCopying()) {
        showWait(tr("Copying the worker to %1…").arg(name));
    } else if (m_link.state() == LinkState::Connecting) {
        showWait(tr("Connecting to %1…").arg(name));
    } else if (m_link.state() == LinkState::Queued) {
        showWait(tr("Waiting for a GPU on %1…").arg(name), tr("All are in use. You can go on editing."));
    } else if (m_link.isInUse() && m_backend.machine()->cudaProblem) {
        m_banner->showMessage(Tone::Warning, tr("%1 has no GPU to offer.").arg(name),
                              qtText(m_backend.machine()->cudaProblem->cause));
        m_banner->addButton(tr("Find Out Why"), [this] { openDoctor(); });
        m_banner->addButton(tr("Disconnect"), [this] { useThisComputer(); });
    } else if (obstacle && obstacle->code == ErrorCode::NoCompiler) {
        m_banner->showMessage(Tone::Warning,
                              tr("Kernels cannot be compiled yet: Warpglass needs NVIDIA's NVRTC."));
        m_banner->addButton(tr("Get NVRTC…"), [this] { openDoctor(); });
    } else {
        m_banner->clear();
    }
    const bool isGivenBack = m_link.state() == LinkState::GivenBack;
    m_deviceList.setToolTip(
        isGivenBack
            ? plainToolTip(tr("The idle GPU was given back to %1. The next run asks again.").arg(name))
            : QString());
    m_bar->setVisible(!m_banner->message().isEmpty());
}

void SetUp::showFailure(const RemoteLink::Failure &failure)
{
    const client::Remote remote = failure.remote;
    if (client::wantsWorkerCopied(failure.error)) {
        m_banner->showMessage(Tone::Warning,
                              tr("%1 needs this release's worker. It is one file, and goes into "
                                 "~/.local/share/warpglass there.")
                                  .arg(qtText(remote.name)),
                              qtText(failure.error.cause));
        m_banner->addButton(tr("Copy It There"), [this, remote] {
            m_hasChangedLink = true;
            m_link.copyWorkerAndConnect(remote);
        });
    } else {
        m_banner->showMessage(Tone::Error, tr("%1 cannot be used.").arg(qtText(remote.name)),
                              qtText(failure.error.message()));
        m_banner->addButton(tr("Try Again"), [this, remote] { connectTo(remote); });
    }
    m_banner->addButton(tr("Dismiss"), [this] { useThisComputer(); });
}

void SetUp::showWait(const QString &text, const QString &detail)
{
    m_banner->showMessage(Tone::Info, text, detail);
    m_banner->showProgress();
    m_banner->addButton(tr("Use This Computer"), [this] { useThisComputer(); });
}

void SetUp::editRemotes()
{
    auto *dialog = new RemotesDialog(&m_window);
    connect(dialog, &RemotesDialog::saved, this, &SetUp::listRemotes);
    connect(dialog, &RemotesDialog::connectRequested, this, &SetUp::connectTo);
    dialog->open();
}

void SetUp::openDoctor()
{
    const auto options =
        m_link.isInUse() ? m_link.remote()->clientOptions() : Result<client::ClientOptions>();
    auto *dialog = new DoctorDialog(options.value_or(client::ClientOptions()), &m_window);
    connect(dialog, &DoctorDialog::fetched, &m_backend, &Backend::refreshDevices);
    dialog->open();
}

} // namespace warpglass::ui
