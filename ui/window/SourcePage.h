#pragma once

#include "ui/document/Workspace.h"
#include "ui/window/FileCommands.h"
#include "ui/window/Panels.h"
#include "ui/window/Settings.h"

#include <QMainWindow>

namespace warpglass::ui {

class HostCodePanel;
class MainToolBar;

/// Holds the panels, and has their commands in menus.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// Opens on a source or an experiment, or without a path on the first example.
    MainWindow(Workspace &workspace, Settings &settings, const Theme &theme, const QString &path = {});

    Workspace &workspace() const { return m_workspace; }

signals:
    /// Without a path it is for the first example.
    void newWindowRequested(const QString &path);
    void quitRequested();

    /// Its work is saved or given up.
    void closed();

protected:
    void showEvent(QShowEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    /// A panel that starts hidden and floats until the user docks it. Returns the action that shows it.
    QAction *addToolPanel(QWidget *panel, const QString &title, const QKeySequence &keys);

    void addFileMenu(QMenu *examples);
    void addEditMenu();
    void addViewMenu(const QList<QAction *> &toolPanels);
    void addAppearanceMenu(QMenu *view);
    void addGoToActions(QMenu *view);
    void addRunMenu(const MainToolBar &toolBar, QAction *remotes);
    void addHelpMenu(QAction *doctor);
    void connectLessons(QAction *hostCode);
    void connectDebugger(MainToolBar &toolBar);
    QMenu *createExamplesMenu();
    void createLayoutActions();
    void setZoom(int steps);

    Workspace &m_workspace;
    const Theme &m_theme;
    Settings &m_settings;
    FileCommands m_files;
    Panels m_panels;
    HostCodePanel *m_hostCode;
    QList<QAction *> m_layouts; ///< In the order of Layout.
    Layout m_layoutBeforeDebugging = Layout::Debug;
    bool m_mayClose = false;
};

} // namespace warpglass::ui
