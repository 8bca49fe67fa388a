#pragma once

#include "ui/document/Workspace.h"
#include "ui/window/FileCommands.h"
#include "ui/window/Panels.h"
#include "ui/window/Settings.h"

#include <QMainWindow>

namespace warpglass::ui {

class HostCodePanel;
class MainToolBar;

/// The commands that are the same on every page of a window, which owns them.
struct SharedCommands
{
    QMenu *file = nullptr;
    QMenu *examples = nullptr;
    QList<QAction *> view;
    QList<QAction *> teach;
    QList<QAction *> help;
};

/// All that a window shows while one source is its subject: the panels, and their commands in menus.
class SourcePage : public QMainWindow
{
    Q_OBJECT

public:
    SourcePage(Workspace &workspace, Settings &settings, const SharedCommands &shared);

    Workspace &workspace() const { return m_workspace; }
    FileCommands &files() { return m_files; }
    Panels &panels() { return m_panels; }

    /// Takes a folder of lessons or a pack, and opens a lesson of it.
    void addCourse(const QString &path);
    void askToExport();

signals:
    void lessonRequested(const QString &path);
    void newWindowRequested(const QString &path);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// A panel that starts hidden and floats until the user docks it. Returns the action that shows it.
    QAction *addToolPanel(QWidget *panel, const QString &title, const QKeySequence &keys);
    bool closeToolPanels();

    void addViewMenu(const QList<QAction *> &toolPanels, const QList<QAction *> &shared);
    void addGoToActions(QMenu *view);
    void addRunMenu(const MainToolBar &toolBar, QAction *remotes);
    void addTeachMenu(const QList<QAction *> &shared);
    void addHelpMenu(QAction *doctor, const QList<QAction *> &shared);
    void connectFiles();
    void connectLessons(QAction *hostCode);
    void connectDebugger(MainToolBar &toolBar);
    void createLayoutActions();
    void askForTrust(const QString &origin, const QString &obstacle, const std::function<void()> &agree);

    Workspace &m_workspace;
    Settings &m_settings;
    FileCommands m_files;
    Panels m_panels;
    HostCodePanel *m_hostCode;
    QList<QDockWidget *> m_toolPanels;
    QList<QAction *> m_layouts; ///< In the order of Layout.
    Layout m_layoutBeforeDebugging = Layout::Debug;
    bool m_hasBeenShown = false;
};

} // namespace warpglass::ui
