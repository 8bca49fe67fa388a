#include "ui/window/SourcePage.h"

#include "ui/debugger/DebugActions.h"
#include "ui/devices/DevicesPanel.h"
#include "ui/document/DebugSession.h"
#include "ui/editor/EditorPanel.h"
#include "ui/hostcode/HostCodePanel.h"
#include "ui/lessons/AuthorCommands.h"
#include "ui/lessons/LessonsPanel.h"
#include "ui/results/ResultsPanel.h"
#include "ui/setup/SetUp.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/window/MainToolBar.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QKeyEvent>
#include <QMenuBar>

namespace warpglass::ui {

SourcePage::SourcePage(Workspace &workspace, Settings &settings, const SharedCommands &shared)
    : m_workspace(workspace)
    , m_settings(settings)
    , m_files(workspace.document, &workspace.builder, m_settings, this)
    , m_panels(workspace, m_files.storage(), *this, m_files.notices())
    , m_hostCode(new HostCodePanel(workspace))
{
    // Later, because the panels have yet to hear of the new size.
    onEvents(this, {QEvent::FontChange}, [this] { QTimer::singleShot(0, &m_panels, &Panels::fit); });
    onEvents(this, {QEvent::Resize}, [this] { m_panels.followWidth(); });
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    menuBar()->setNativeMenuBar(false); // A desktop's menu bar is one for each window, not for each page.
    workspace.runs.setChecking(m_settings.isChecking());
    createLayoutActions();

    QAction *devices = addToolPanel(new DevicesPanel(m_workspace), tr("&Devices"), Qt::Key_F9);
    devices->setIcon(icon(Glyph::Chip));
    devices->setIconText(tr("Details"));
    devices->setToolTip(tr("Show the properties of all devices (F9)"));
    QAction *hostCode = addToolPanel(m_hostCode, tr("&Host Code"), Qt::Key_F8);
    auto *toolBar =
        new MainToolBar(m_workspace, shared.examples, devices, m_panels.debugActions().start(), m_layouts);
    addToolBar(toolBar);
    const auto *setUp = new SetUp(m_workspace, *this, toolBar->deviceList());

    menuBar()->addMenu(shared.file);
    menuBar()->addMenu(tr("&Edit"))->addActions(m_panels.editor()->editActions());
    addViewMenu({devices, hostCode}, shared.view);
    menuBar()->addMenu(tr("&Data"))->addActions(m_panels.results()->dataActions());
    addRunMenu(*toolBar, setUp->remotesAction());
    menuBar()->addMenu(tr("De&bug"))->addActions(m_panels.debugActions().all());
    addTeachMenu(shared.teach);
    addHelpMenu(setUp->doctorAction(), shared.help);
    connectFiles();
    connectLessons(hostCode);
    connectDebugger(*toolBar);
    m_panels.arrange(m_settings.layout());
}

void SourcePage::addCourse(const QString &path)
{
    m_panels.lessons()->addCourse(path);
}

void SourcePage::askToExport()
{
    m_hostCode->askToExport(this);
}

void SourcePage::showEvent(QShowEvent * /*event*/)
{
    if (!std::exchange(m_hasBeenShown, true)) {
        m_panels.fit();
    }
}

void SourcePage::hideEvent(QHideEvent *event)
{
    if (!event->spontaneous()) {
        closeToolPanels(); // Or they would float over another source.
    }
}

void SourcePage::keyPressEvent(QKeyEvent *event)
{
    event->setAccepted(event->key() == Qt::Key_Escape && closeToolPanels());
}

/// False if none was floating.
bool SourcePage::closeToolPanels()
{
    bool hasClosed = false;
    for (QDockWidget *dock : m_toolPanels) {
        if (dock->isFloating() && !dock->isHidden()) {
            hasClosed = dock->close();
        }
    }
    return hasClosed;
}

QAction *SourcePage::addToolPanel(QWidget *panel, const QString &title, const QKeySequence &keys)
{
    auto *dock = new QDockWidget(QString(title).remove('&'));
    dock->setWidget(panel);
    addDockWidget(Qt::LeftDockWidgetArea, dock);
    dock->hide();
    dock->setFloating(true);
    m_toolPanels.append(dock);
    dock->addAction(tr("Close"), Qt::Key_Escape, dock, &QWidget::close)
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    QAction *toggle = dock->toggleViewAction();
    toggle->setText(title);
    toggle->setShortcut(keys);
    connect(toggle, &QAction::triggered, this, [this, dock, panel](bool isShown) {
        if (isShown && dock->isFloating()) {
            QRect place({}, panel->sizeHint().boundedTo(size() * 0.85).expandedTo(dock->minimumSizeHint()));
            place.moveCenter(window()->geometry().center());
            if (m_panels.lessons()->isVisible()) {
                place.moveRight(window()->geometry().right());
            }
            dock->setGeometry(place);
            dock->activateWindow();
        }
        (isShown ? panel : m_panels.editor())->setFocus();
    });
    return toggle;
}

void SourcePage::addViewMenu(const QList<QAction *> &toolPanels, const QList<QAction *> &shared)
{
    QMenu *menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(m_layouts);
    menu->addSeparator();
    menu->addActions(toolPanels);
    menu->addActions(m_panels.editor()->viewActions());
    menu->addSeparator();
    addGoToActions(menu);
    menu->addSeparator();
    menu->addActions(shared);
}

void SourcePage::addGoToActions(QMenu *view)
{
    view->addAction(tr("Go to &Source"), Qt::CTRL | Qt::Key_1, this,
                    [this] { m_panels.editor()->setFocus(); });
    view->addAction(tr("Go to La&unch"), Qt::CTRL | Qt::Key_2, &m_panels, &Panels::focusLaunch);
    view->addAction(tr("Go to &Results"), Qt::CTRL | Qt::Key_3, &m_panels, &Panels::focusResults);
    view->addAction(tr("Go to Pr&oblems"), Qt::CTRL | Qt::Key_4, &m_panels, &Panels::focusProblems);
    view->addAction(tr("Go to P&ictures"), Qt::CTRL | Qt::Key_5, this, [this] {
        if (m_panels.layout() == Layout::Basic) {
            m_layouts[static_cast<int>(Layout::Learn)]->trigger();
        }
        m_panels.focusPictures();
    });
}

void SourcePage::addRunMenu(const MainToolBar &toolBar, QAction *remotes)
{
    QMenu *menu = menuBar()->addMenu(tr("&Run"));
    menu->addActions(toolBar.runActions());
    menu->addSeparator();
    menu->addAction(remotes);
    connect(&m_workspace.runs, &RunController::analysesChanged, this,
            [this, wasOn = m_settings.isChecking()]() mutable {
                const bool isOn = m_workspace.runs.analyses().check;
                if (isOn != std::exchange(wasOn, isOn)) {
                    m_settings.setChecking(isOn);
                }
            });
}

void SourcePage::addTeachMenu(const QList<QAction *> &shared)
{
    auto *author = new AuthorCommands(m_workspace, this);
    connect(author, &AuthorCommands::tryRequested, this, &SourcePage::addCourse);
    QMenu *menu = menuBar()->addMenu(tr("&Teach"));
    menu->addAction(tr("&Make a Lesson from This…"), author, &AuthorCommands::askToMakeLesson);
    menu->addAction(tr("&Edit a Lesson…"), author, &AuthorCommands::askToEditLesson);
    menu->addAction(tr("Make a &Pack to Hand Out…"), author, &AuthorCommands::askToPack);
    menu->addSeparator();
    menu->addActions(shared);
}

void SourcePage::addHelpMenu(QAction *doctor, const QList<QAction *> &shared)
{
    QMenu *menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(icon(Glyph::Book), tr("&Lessons"), this, [this] {
        m_layouts[static_cast<int>(Layout::Learn)]->trigger();
        m_panels.lessons()->setFocus();
    });
    menu->addAction(doctor);
    menu->addSeparator();
    menu->addActions(shared);
}

void SourcePage::connectFiles()
{
    const auto followPath = [this] {
        Storage &storage = m_files.storage();
        m_workspace.memory.setPath(
            storage.location().isOnDisk ? qtText(m_workspace.document.experiment().source.path) : QString());
    };
    for (const auto &[cause, effect] :
         {std::pair(&Storage::opened, &FileMemory::recalled), {&Storage::saved, &FileMemory::saved}}) {
        connect(&m_files.storage(), cause, this, followPath);
        connect(&m_files.storage(), cause, &m_workspace.memory, effect);
    }
    connect(&m_panels, &Panels::windowRequested, this, &SourcePage::newWindowRequested);
    connect(&m_workspace.tasks, &TaskList::failed, &m_files, &FileCommands::showError);
    connect(&m_workspace.trust, &Trust::questionRaised, this, &SourcePage::askForTrust);
}

void SourcePage::askForTrust(const QString &origin, const QString &obstacle,
                             const std::function<void()> &agree)
{
    askToRisk(this, tr("Run Code from Elsewhere"),
              tr("Do you trust %1? Its programs would run with your own rights, and could read or "
                 "change your files.\n\n%2")
                  .arg(origin, obstacle),
              tr("Trust It"), agree);
}

void SourcePage::connectLessons(QAction *hostCode)
{
    // A lesson's text begins from Learn, wherever the last one has led.
    connect(m_panels.lessons(), &LessonsPanel::openRequested, m_layouts[static_cast<int>(Layout::Learn)],
            &QAction::trigger);
    connect(m_panels.lessons(), &LessonsPanel::openRequested, this, &SourcePage::lessonRequested);
    connect(m_panels.lessons(), &LessonsPanel::linkFollowed, this, [this, hostCode](LessonLink link) {
        if (link == LessonLink::HostCode) {
            if (!hostCode->isChecked()) {
                hostCode->trigger();
            }
        } else if (link == LessonLink::Counters || link == LessonLink::Results) {
            m_layouts[static_cast<int>(link == LessonLink::Counters ? Layout::Tune : Layout::Learn)]
                ->trigger();
        } else {
            m_panels.turnTo(static_cast<Panels::SidePage>(link)); // The first four are in the same order.
        }
    });
}

/// Debugging switches to the Debug layout, and restores the earlier one when it ends.
void SourcePage::connectDebugger(MainToolBar &toolBar)
{
    const DebugSession &debugging = m_workspace.debugging();
    connect(&debugging, &DebugSession::activeChanged, this, [this, &debugging] {
        Layout layout = m_panels.layout();
        if (debugging.isActive()) {
            m_layoutBeforeDebugging = std::exchange(layout, Layout::Debug);
        } else if (layout == Layout::Debug) {
            layout = m_layoutBeforeDebugging;
        }
        m_layouts[static_cast<int>(layout)]->setChecked(true);
        m_panels.arrange(layout);
    });
    connect(&debugging, &DebugSession::interrupted, this, [this, &toolBar](const Error &why) {
        if (why.code == ErrorCode::Stopped) {
            toolBar.announce(tr("Debugging has ended. %1").arg(qtText(why.cause)));
        } else {
            m_files.showError({why.code, "The debugger cannot go on. " + why.cause, why.hint});
        }
    });
}

void SourcePage::createLayoutActions()
{
    auto *group = new QActionGroup(this);
    const auto offer = [&](Layout layout, const QString &title, const QString &purpose) {
        QAction *action = group->addAction(title);
        action->setShortcut(QKeySequence(QString("Alt+%1").arg(static_cast<int>(layout) + 1)));
        action->setToolTip(tr("%1 (%2)").arg(purpose, action->shortcut().toString()));
        action->setCheckable(true);
        action->setChecked(layout == m_settings.layout());
        connect(action, &QAction::triggered, this, [this, layout] {
            m_settings.setLayout(layout);
            m_panels.arrange(layout);
        });
    };
    offer(Layout::Basic, tr("&Basic"), tr("The source, the launch and the results"));
    offer(Layout::Learn, tr("&Learn"), tr("Lessons, and pictures of what the threads did"));
    offer(Layout::Debug, tr("Debu&g"), tr("What the checks found, and the debugger"));
    offer(Layout::Tune, tr("&Tune"), tr("Counters, advice and pictures of memory accesses"));
    m_layouts = group->actions();
}

} // namespace warpglass::ui
