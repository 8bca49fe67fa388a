#include "ui/window/MainToolBar.h"

#include "core/experiment/files/GpuProfileFile.h"
#include "core/hardware/DeviceProperties.h"
#include "ui/backend/Backend.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/setup/SetUp.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/FlatStyle.h"

#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QProgressBar>
#include <QToolTip>

namespace warpglass::ui {

MainToolBar::MainToolBar(Workspace &workspace, QMenu *examples, QAction *showDevices, QAction *debug,
                         const QList<QAction *> &layouts)
    : m_workspace(workspace)
    , m_devices(named<QComboBox>(tr("Device")))
    , m_run(new QAction(icon(Glyph::Run), tr("&Run"), this))
    , m_stop(new QAction(icon(Glyph::Stop), tr("&Stop"), this))
    , m_checkOnce(new QAction(tr("&Check on the Simulator"), this))
    , m_checkAlways(new QAction(tr("Check &Every Simulated Run"), this))
    , m_status(new ElidedLabel)
{
    setMovable(false);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({20, 20});
    m_run->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_Return});
    m_run->setToolTip(tr("Run the kernel, or the whole program (F5)"));
    m_stop->setShortcut(Qt::SHIFT | Qt::Key_F5);
    m_stop->setToolTip(tr("Stop the run, or any other long work (Shift+F5)"));

    QToolButton *examplesButton = iconButton(Glyph::Book, tr("Open an example"));
    examplesButton->setText(tr("Examples"));
    examplesButton->setToolButtonStyle(toolButtonStyle());
    examplesButton->setIconSize(iconSize());
    examplesButton->setMenu(examples);
    addWidget(examplesButton);
    addSeparator();
    addDeviceChooser(showDevices);
    addSeparator();
    addActions({m_run, debug, m_stop});
    FlatStyle::makePrimary(widgetForAction(m_run));
    addCheckControls();
    addTaskIndicator();
    m_captions.append(addWidget(mutedLabel(tr("Layout"))));
    m_optionalTexts = {examplesButton, static_cast<QToolButton *>(widgetForAction(showDevices)),
                       static_cast<QToolButton *>(widgetForAction(m_stop))};
    for (QAction *layout : layouts) {
        addAction(layout);
        static_cast<QToolButton *>(widgetForAction(layout))->setToolButtonStyle(Qt::ToolButtonTextOnly);
    }

    connect(m_run, &QAction::triggered, this, [this] {
        DataGrid::finishEditsIn(*window());
        m_workspace.debugging().end();
        m_workspace.runs.run();
    });
    connect(m_stop, &QAction::triggered, &workspace.builder, &ExperimentBuilder::stopFilling);
    connect(m_stop, &QAction::triggered, &workspace.runs, &RunController::stop);
    connect(m_stop, &QAction::triggered, &workspace.tasks, &TaskList::stop);
    connect(m_stop, &QAction::triggered, this, [&debugging = workspace.debugging()] {
        if (debugging.isBusy()) {
            debugging.pause();
        } else {
            debugging.end();
        }
    });
    connect(&workspace.debugging(), &DebugSession::stateChanged, this, &MainToolBar::updateActions);
    connect(&workspace.runs, &RunController::stateChanged, this, &MainToolBar::updateActions);
    connect(&workspace.tasks, &TaskList::busyChanged, this, &MainToolBar::updateActions);
    updateActions();
}

void MainToolBar::resizeEvent(QResizeEvent *event)
{
    QToolBar::resizeEvent(event);
    const bool isShort = width() < 66 * fontMetrics().height();
    for (QAction *caption : m_captions) {
        caption->setVisible(!isShort);
    }
    for (QToolButton *button : m_optionalTexts) {
        button->setToolButtonStyle(isShort ? Qt::ToolButtonIconOnly : toolButtonStyle());
    }
}

void MainToolBar::addDeviceChooser(QAction *showDevices)
{
    QLabel *label = plainLabel(tr("Device"));
    label->setContentsMargins(4, 0, 2, 0);
    m_captions.append(addWidget(label));
    m_devices->setPlaceholderText(tr("Looking for devices…"));
    m_devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addWidget(m_devices);
    addAction(showDevices);

    connect(&m_workspace.builder, &ExperimentBuilder::devicesChanged, this, &MainToolBar::listDevices);
    connect(m_devices, &QComboBox::activated, this, &MainToolBar::takeDeviceRow);
}

void MainToolBar::takeDeviceRow(int row)
{
    if (SetUp::isOwnRow(*m_devices, row)) {
        return;
    }
    const std::vector<DeviceInfo> devices = m_workspace.builder.devices();
    if (row < std::ssize(devices)) {
        m_workspace.builder.chooseDevice(devices[row].id);
        return;
    }
    const auto chosen = std::ranges::find(devices, m_workspace.builder.deviceId(), &DeviceInfo::id);
    m_devices->setCurrentIndex(static_cast<int>(chosen - devices.begin()));
    askWhatToOpen(this, tr("Load a GPU Profile"), {tr("GPU profiles (*.toml)")},
                  [this](const QString &path) { loadProfile(path); });
}

void MainToolBar::loadProfile(const QString &path)
{
    const Result<DeviceId> device = experiment::loadGpuProfile(path.toStdString());
    if (device) {
        m_workspace.builder.chooseDevice(*device);
    }
    m_workspace.tasks.start([device](const Progress &) { return device ? Result<>() : fail(device.error()); },
                            tr("Loaded the profile."));
}

void MainToolBar::addCheckControls()
{
    RunController &runs = m_workspace.runs;
    m_checkOnce->setShortcut(Qt::Key_F6);
    connect(m_checkOnce, &QAction::triggered, this, [this] {
        DataGrid::finishEditsIn(*window());
        m_workspace.debugging().end();
        m_workspace.runs.checkOnSimulator();
    });

    auto *box = new QCheckBox(tr("Check"));
    box->setToolTip(tr("Look for races, overruns and other defects in every run on the simulator"));
    box->setFocusPolicy(Qt::TabFocus);
    addWidget(box);
    m_checkAlways->setCheckable(true);
    connect(m_checkAlways, &QAction::toggled, box, &QCheckBox::setChecked);
    connect(box, &QCheckBox::toggled, m_checkAlways, &QAction::setChecked);
    m_checkAlways->setChecked(runs.analyses().check);
    connect(m_checkAlways, &QAction::toggled, &runs, &RunController::setChecking);
    connect(&runs, &RunController::analysesChanged, this,
            [this, &runs] { m_checkAlways->setChecked(runs.analyses().check); });
    connect(&m_workspace.builder, &ExperimentBuilder::devicesChanged, box, [this, box] {
        const std::optional<DeviceId> device = m_workspace.builder.deviceId();
        box->setEnabled(device && device->isSimulator());
    });
}

void MainToolBar::addTaskIndicator()
{
    m_status->setObjectName("status");
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_status->setContentsMargins(12, 0, 6, 0);
    auto *progress = new QProgressBar;
    progress->setRange(0, Task::fullProgress);
    progress->setTextVisible(false);
    progress->setFixedSize(120, 10);
    progress->hide();
    auto *indicator = new QWidget;
    indicator->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    flushRow(indicator, {{m_status, 1}, progress});
    addWidget(indicator);

    m_statusTimeout.setSingleShot(true);
    connect(&m_statusTimeout, &QTimer::timeout, m_status, &QLabel::clear);
    const TaskList &tasks = m_workspace.tasks;
    connect(&tasks, &TaskList::succeeded, this, [this](const QString &text) {
        announce(text);
        if (isVisible() && fontMetrics().horizontalAdvance(text) > m_status->contentsRect().width()) {
            QToolTip::showText(m_status->mapToGlobal(m_status->rect().center()), plainToolTip(text));
        }
    });
    connect(&tasks, &TaskList::progressed, this, [this, progress](const QString &what, int done) {
        announce(what);
        progress->setValue(done);
        progress->setVisible(!what.isEmpty());
    });
    connect(&tasks, &TaskList::busyChanged, this, [this, progress] {
        progress->hide();
        m_status->clear();
    });
}

void MainToolBar::listDevices()
{
    const ExperimentBuilder &builder = m_workspace.builder;
    const Backend &backend = m_workspace.backend;
    if (!backend.machine()) {
        m_devices->setPlaceholderText(builder.obstacle() ? tr("None") : m_devices->placeholderText());
        return;
    }
    m_devices->clear();
    for (const DeviceInfo &device : builder.devices()) {
        m_devices->addItem(qtText(titleOf(device)));
        if (device.id == builder.device()->id) {
            m_devices->setCurrentIndex(m_devices->count() - 1);
        }
    }
    m_devices->addItem(tr("Load a GPU Profile…"));
}

void MainToolBar::updateActions()
{
    const RunController &runs = m_workspace.runs;
    m_run->setEnabled(!runs.isRunning());
    m_checkOnce->setEnabled(!runs.isRunning());
    m_stop->setEnabled(runs.isRunning() || m_workspace.builder.isFilling() || m_workspace.tasks.isBusy()
                       || m_workspace.debugging().isActive());
}

void MainToolBar::announce(const QString &text)
{
    m_status->setText(text);
    m_statusTimeout.start(std::chrono::seconds(10));
}

} // namespace warpglass::ui
