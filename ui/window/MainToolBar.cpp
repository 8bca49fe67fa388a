#include "ui/window/MainToolBar.h"

#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/setup/SetUp.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"
#include "ui/widgets/FlatStyle.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QProgressBar>

namespace warpglass::ui {

MainToolBar::MainToolBar(Workspace &workspace, QMenu *examples, QAction *showDevices, QAction *debug,
                         const QList<QAction *> &layouts)
    : m_workspace(workspace)
    , m_devices(new QComboBox)
    , m_run(new QAction(icon(Glyph::Run), tr("&Run"), this))
    , m_stop(new QAction(icon(Glyph::Stop), tr("&Stop"), this))
    , m_checkOnce(new QAction(tr("&Check on the Simulator"), this))
    , m_checkAlways(new QAction(tr("Check &Every Simulated Run"), this))
    , m_news(new ElidedLabel)
{
    setMovable(false);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({20, 20});
    m_run->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_Return});
    m_run->setToolTip(tr("Run the kernel (F5)"));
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
    addWidget(mutedLabel(tr("Layout")));
    for (QAction *layout : layouts) {
        addAction(layout);
        static_cast<QToolButton *>(widgetForAction(layout))->setToolButtonStyle(Qt::ToolButtonTextOnly);
    }

    connect(m_run, &QAction::triggered, this, [this] {
        DataGrid::finishEditsIn(*window());
        m_workspace.debugging().end();
        m_workspace.session.run();
    });
    connect(m_stop, &QAction::triggered, &workspace.session, &Session::stop);
    connect(m_stop, &QAction::triggered, &workspace.tasks, &TaskList::stop);
    connect(m_stop, &QAction::triggered, this, [&debugging = workspace.debugging()] {
        if (debugging.isBusy()) {
            debugging.pause();
        } else {
            debugging.end();
        }
    });
    connect(&workspace.debugging(), &DebugSession::stateChanged, this, &MainToolBar::updateActions);
    connect(&workspace.session, &Session::stateChanged, this, &MainToolBar::updateActions);
    connect(&workspace.tasks, &TaskList::busyChanged, this, &MainToolBar::updateActions);
    updateActions();
}

void MainToolBar::addDeviceChooser(QAction *showDevices)
{
    QLabel *label = plainLabel(tr("Device"));
    label->setContentsMargins(4, 0, 2, 0);
    addWidget(label);
    m_devices->setAccessibleName(tr("Device"));
    m_devices->setPlaceholderText(tr("Looking for devices…"));
    m_devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addWidget(m_devices);
    addAction(showDevices);

    Session &session = m_workspace.session;
    connect(&session, &Session::devicesChanged, this, &MainToolBar::listDevices);
    connect(m_devices, &QComboBox::activated, this, [this, &session](int index) {
        if (!SetUp::isOwnRow(*m_devices, index)) {
            session.chooseDevice(devicesWithProfiles(*session.machine())[index].id);
        }
    });
}

void MainToolBar::addCheckControls()
{
    Session &session = m_workspace.session;
    m_checkOnce->setShortcut(Qt::Key_F6);
    connect(m_checkOnce, &QAction::triggered, this, [this] {
        DataGrid::finishEditsIn(*window());
        m_workspace.debugging().end();
        m_workspace.session.checkOnSimulator();
    });

    auto *box = new QCheckBox(tr("Check"));
    box->setToolTip(tr("Look for races, overruns and other defects in every run on the simulator"));
    box->setFocusPolicy(Qt::TabFocus);
    addWidget(box);
    m_checkAlways->setCheckable(true);
    connect(m_checkAlways, &QAction::toggled, box, &QCheckBox::setChecked);
    connect(box, &QCheckBox::toggled, m_checkAlways, &QAction::setChecked);
    m_checkAlways->setChecked(session.analyses().check);
    connect(m_checkAlways, &QAction::toggled, &session, &Session::setChecking);
    connect(&session, &Session::analysesChanged, this,
            [this, &session] { m_checkAlways->setChecked(session.analyses().check); });
    connect(&session, &Session::devicesChanged, box,
            [box, &session] { box->setEnabled(session.device() && session.device()->id.isSimulator()); });
}

void MainToolBar::addTaskIndicator()
{
    m_news->setObjectName("news");
    m_news->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_news->setContentsMargins(12, 0, 6, 0);
    auto *progress = new QProgressBar;
    progress->setRange(0, Task::fullProgress);
    progress->setTextVisible(false);
    progress->setFixedSize(120, 10);
    progress->hide();
    auto *indicator = new QWidget;
    indicator->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    auto *layout = new QHBoxLayout(indicator);
    layout->setContentsMargins({});
    layout->addWidget(m_news, 1);
    layout->addWidget(progress);
    addWidget(indicator);

    m_newsLife.setSingleShot(true);
    connect(&m_newsLife, &QTimer::timeout, m_news, &QLabel::clear);
    const TaskList &tasks = m_workspace.tasks;
    connect(&tasks, &TaskList::succeeded, this, &MainToolBar::announce);
    connect(&tasks, &TaskList::progressed, this, [this, progress](const QString &what, int done) {
        announce(what);
        progress->setValue(done);
        progress->setVisible(!what.isEmpty());
    });
    connect(&tasks, &TaskList::busyChanged, this, [this, progress] {
        progress->hide();
        m_news->clear();
    });
}

void MainToolBar::listDevices()
{
    const Session &session = m_workspace.session;
    if (!session.machine()) {
        m_devices->setPlaceholderText(session.obstacle() ? tr("None") : m_devices->placeholderText());
        return;
    }
    m_devices->clear();
    for (const DeviceInfo &device : devicesWithProfiles(*session.machine())) {
        m_devices->addItem(qtText(titleOf(device)));
        if (device.id == session.device()->id) {
            m_devices->setCurrentIndex(m_devices->count() - 1);
        }
    }
}

void MainToolBar::updateActions()
{
    const Session &session = m_workspace.session;
    m_run->setEnabled(!session.isRunning());
    m_checkOnce->setEnabled(!session.isRunning());
    m_stop->setEnabled(session.isRunning() || session.isFilling() || m_workspace.tasks.isBusy()
                       || m_workspace.debugging().isActive());
}

void MainToolBar::announce(const QString &text)
{
    m_news->setText(text);
    m_newsLife.start(std::chrono::seconds(10));
}

} // namespace warpglass::ui
