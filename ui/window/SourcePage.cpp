#include "ui/window/MainWindow.h"

#include "ui/debugger/DebugActions.h"
#include "ui/devices/DevicesPanel.h"
#include "ui/document/DebugSession.h"
#include "ui/editor/EditorPanel.h"
#include "ui/hostcode/HostCodePanel.h"
#include "ui/lessons/LessonsPanel.h"
#include "ui/results/ResultsPanel.h"
#include "ui/setup/SetUp.h"
#include "ui/widgets/Controls.h"
#include "ui/window/Examples.h"
#include "ui/window/MainToolBar.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

namespace warpglass::ui {
namespace {

QString localFileOf(const QMimeData &mime)
{
    return mime.urls().value(0).toLocalFile();
}

} // namespace

MainWindow::MainWindow(Workspace &workspace, Settings &settings, const Theme &theme, const QString &path)
    : m_workspace(workspace)
    , m_theme(theme)
    , m_settings(settings)
    , m_files(workspace, m_settings, this)
    , m_panels(workspace, m_files.storage(), *this, m_files.notices())
    , m_hostCode(new HostCodePanel(workspace))
{
    theme.setAppearance(m_settings.appearance());
    theme.setZoom(m_settings.zoom());
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    workspace.runs.setChecking(m_settings.isChecking());
    createLayoutActions();

    QAction *devices = addToolPanel(new DevicesPanel(m_workspace), tr("&Devices"), Qt::Key_F9);
    devices->setIcon(icon(Glyph::Chip));
    devices->setIconText(tr("Details"));
    devices->setToolTip(tr("Show the properties of all devices (F9)"));
    QAction *hostCode = addToolPanel(m_hostCode, tr("&Host Code"), Qt::Key_F8);
    QMenu *examples = createExamplesMenu();
    auto *toolBar =
        new MainToolBar(m_workspace, examples, devices, m_panels.debugActions().start(), m_layouts);
    addToolBar(toolBar);
    const auto *setUp = new SetUp(m_workspace, *this, toolBar->deviceList());

    addFileMenu(examples);
    addEditMenu();
    addViewMenu({devices, hostCode});
    menuBar()->addMenu(tr("&Data"))->addActions(m_panels.results()->dataActions());
    addRunMenu(*toolBar, setUp->remotesAction());
    menuBar()->addMenu(tr("De&bug"))->addActions(m_panels.debugActions().all());
    addHelpMenu(setUp->doctorAction());
    connectLessons(hostCode);
    connectDebugger(*toolBar);

    connect(&m_panels, &Panels::windowRequested, this, &MainWindow::newWindowRequested);
    connect(&m_workspace.tasks, &TaskList::failed, &m_files, &FileCommands::showError);
    if (!restoreGeometry(m_settings.geometry())) {
        resize(QSize(1366, 768).boundedTo(screen()->availableSize() - QSize(0, 24)));
    }
    m_panels.arrange(m_settings.layout());
    m_panels.editor()->setFocus();
    m_files.open(path.isEmpty() ? builtInExamples().value(0).path : path);
}

void MainWindow::showEvent(QShowEvent *event)
{
    if (!event->spontaneous()) {
        m_panels.fitSide();
        m_panels.fitBottom();
    }
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (m_workspace.document.isModified() && !m_mayClose) {
        event->ignore();
        m_files.maybeSave([this] {
            m_mayClose = true;
            close();
        });
        return;
    }
    m_settings.setGeometry(saveGeometry());
    emit closed();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (!localFileOf(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    const QString path = localFileOf(*event->mimeData());
    if (!m_panels.results()->offerFile(path)) {
        m_files.open(path);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

QAction *MainWindow::addToolPanel(QWidget *panel, const QString &title, const QKeySequence &keys)
{
    auto *dock = new QDockWidget(QString(title).remove('&'));
    dock->setWidget(panel);
    addDockWidget(Qt::LeftDockWidgetArea, dock);
    dock->hide();
    dock->setFloating(true);
    QAction *toggle = dock->toggleViewAction();
    toggle->setText(title);
    toggle->setShortcut(keys);
    connect(toggle, &QAction::triggered, this, [this, dock, panel](bool isShown) {
        if (isShown && dock->isFloating()) {
            QRect place({}, panel->sizeHint().boundedTo(size() * 0.85));
            place.moveCenter(geometry().center());
            if (m_panels.lessons()->isVisible()) {
                place.moveRight(geometry().right());
            }
            dock->setGeometry(place);
            dock->activateWindow();
        }
        (isShown ? panel : m_panels.editor())->setFocus();
    });
    return toggle;
}

void MainWindow::addFileMenu(QMenu *examples)
{
    QMenu *menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&New"), QKeySequence::New, this, [this] { m_files.startNew({}); });
    menu->addAction(tr("New from &Clipboard"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, this,
                    [this] { m_files.startNew(QApplication::clipboard()->text()); });
    menu->addAction(tr("New &Window"), Qt::CTRL | Qt::ALT | Qt::Key_N, this,
                    [this] { emit newWindowRequested({}); });
    menu->addAction(icon(Glyph::Open), tr("&Open…"), QKeySequence::Open, this,
                    [this] { m_files.askToOpen(); });
    m_files.manageRecentMenu(menu->addMenu(tr("Open &Recent")));
    menu->addMenu(examples);
    menu->addSeparator();
    menu->addAction(icon(Glyph::Save), tr("&Save"), QKeySequence::Save, this, [this] { m_files.save(); });
    menu->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { m_files.askToSave(); });
    menu->addAction(icon(Glyph::Export), tr("Export &Program…"), this,
                    [this] { m_hostCode->askToExport(this); });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::quitRequested);
}

void MainWindow::addEditMenu()
{
    QMenu *menu = menuBar()->addMenu(tr("&Edit"));
    QAction *undo = m_workspace.document.history().createUndoAction(menu, tr("&Undo"));
    undo->setShortcuts(QKeySequence::Undo);
    QAction *redo = m_workspace.document.history().createRedoAction(menu, tr("&Redo"));
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});
    menu->addSeparator();
    menu->addActions(m_panels.editor()->editActions());
}

void MainWindow::addViewMenu(const QList<QAction *> &toolPanels)
{
    QMenu *menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(m_layouts);
    menu->addSeparator();
    menu->addActions(toolPanels);
    menu->addActions(m_panels.editor()->viewActions());
    menu->addSeparator();
    addGoToActions(menu);
    menu->addSeparator();
    menu->addAction(tr("L&arger Text"), this, [this] { setZoom(m_settings.zoom() + 1); })
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu->addAction(tr("S&maller Text"), Qt::CTRL | Qt::Key_Minus, this,
                    [this] { setZoom(m_settings.zoom() - 1); });
    menu->addAction(tr("&Normal Text"), Qt::CTRL | Qt::Key_0, this, [this] { setZoom(0); });
    addAppearanceMenu(menu);
}

void MainWindow::addAppearanceMenu(QMenu *view)
{
    QMenu *menu = view->addMenu(tr("App&earance"));
    auto *group = new QActionGroup(menu);
    const auto offer = [&](const QString &title, Appearance appearance) {
        QAction *action = menu->addAction(title, this, [this, appearance] {
            m_settings.setAppearance(appearance);
            m_theme.setAppearance(appearance);
        });
        group->addAction(action)->setCheckable(true);
        const auto updateTick = [this, action, appearance] {
            action->setChecked(appearance == m_settings.appearance());
        };
        updateTick();
        connect(menu, &QMenu::aboutToShow, action, updateTick); // Another window may have changed it.
    };
    offer(tr("As the &System"), Appearance::System);
    offer(tr("&Light"), Appearance::Light);
    offer(tr("&Dark"), Appearance::Dark);
}

void MainWindow::addGoToActions(QMenu *view)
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

void MainWindow::addRunMenu(const MainToolBar &toolBar, QAction *remotes)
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

void MainWindow::addHelpMenu(QAction *doctor)
{
    QMenu *menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(icon(Glyph::Book), tr("&Lessons"), this, [this] {
        m_layouts[static_cast<int>(Layout::Learn)]->trigger();
        m_panels.lessons()->setFocus();
    });
    menu->addAction(doctor);
    menu->addAction(tr("&About Warpglass"), this, [this] {
        QMessageBox::about(
            this, tr("About Warpglass"),
            tr("Warpglass %1\n\nWrite a CUDA kernel, fill its buffers and run it, on a GPU or on "
               "the simulator.\n\nThe window is free software under the GNU GPL, version 3.")
                .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::connectLessons(QAction *hostCode)
{
    connect(m_panels.lessons(), &LessonsPanel::openRequested, &m_files, &FileCommands::open);
    // A lesson's text begins from Learn, wherever the last one has led.
    connect(m_panels.lessons(), &LessonsPanel::openRequested, m_layouts[static_cast<int>(Layout::Learn)],
            &QAction::trigger);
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
void MainWindow::connectDebugger(MainToolBar &toolBar)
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

QMenu *MainWindow::createExamplesMenu()
{
    auto *menu = new QMenu(tr("&Examples"), this);
    menu->setIcon(icon(Glyph::Book));
    for (const Example &example : builtInExamples()) {
        menu->addAction(withoutMnemonic(example.title), this,
                        [this, example] { m_files.open(example.path); });
    }
    return menu;
}

void MainWindow::createLayoutActions()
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

void MainWindow::setZoom(int steps)
{
    m_settings.setZoom(std::clamp(steps, Theme::smallestZoom, Theme::largestZoom));
    m_theme.setZoom(m_settings.zoom());
    QTimer::singleShot(0, &m_panels, &Panels::fitSide); // The panels have yet to hear of the new size.
}

} // namespace warpglass::ui
