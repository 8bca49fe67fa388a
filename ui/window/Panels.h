#pragma once

#include "ui/window/Layout.h"

#include <QObject>

class QBoxLayout;
class QDockWidget;
class QMainWindow;
class QSplitter;
class QStackedWidget;
class QTabBar;

namespace warpglass::ui {

class Banner;
class DebugActions;
class EditorPanel;
class LaunchPanel;
class LessonsPanel;
class ProblemsPanel;
class ProgramPanel;
class ResultsPanel;
class Storage;
struct Workspace;

/// The panels that have a fixed place in the window, and their arrangement in each layout.
class Panels : public QObject
{
    Q_OBJECT

public:
    enum class SidePage { Launch, Threads, Access, Buffer, Matrix, Debugger };

    /// The notices go above the editor.
    Panels(Workspace &workspace, Storage &storage, QMainWindow &window, const QList<Banner *> &notices);

    EditorPanel *editor() const { return m_editor; }
    const DebugActions &debugActions() const { return *m_debugActions; }
    LessonsPanel *lessons() const { return m_lessons; }
    ResultsPanel *results() const { return m_results; }

    Layout layout() const { return m_layout; }
    void arrange(Layout layout);

    /// Gives a place to what the window shows on whichever page is on top.
    void host(QWidget *aboveEditor, QWidget *besideEditor);

    /// Gives each part its share of the window, which has to be on show by then.
    void fit();

    /// Where the text is too large for three columns, the lesson and the side share one.
    void followWidth();

    void turnTo(SidePage page);
    void focusLaunch();
    void focusResults();
    void focusProblems();

    /// Goes to the picture on show, or to the next if the focus is already there. Not in the basic layout.
    void focusPictures();

signals:
    /// For this experiment.
    void windowRequested(const QString &path);

private:
    QWidget *createSide();
    QWidget *withSubjectTabs(QWidget *kernelSide);
    QWidget *createBottom();
    QDockWidget *addFixedDock(QWidget *panel, Qt::DockWidgetArea area);
    bool isNarrow() const;
    void fitSide();
    void fitBottom();
    void followSubject();
    void placeLessons();
    void chooseSidePages();
    void placeProblems();

    Workspace &m_workspace;
    QMainWindow &m_window;
    Layout m_layout = Layout::Basic;
    EditorPanel *m_editor;
    ProblemsPanel *m_problems;
    LaunchPanel *m_launch;
    ResultsPanel *m_results;
    ProgramPanel *m_program;
    QTabBar *m_subjectTabs;
    QStackedWidget *m_subjectPages;
    LessonsPanel *m_lessons;
    DebugActions *m_debugActions;
    QStackedWidget *m_bottom;
    QBoxLayout *m_centre;
    QBoxLayout *m_besideEditor;
    QSplitter *m_side;
    QTabBar *m_sideTabs;
    QStackedWidget *m_sidePages;
    QStackedWidget *m_bottomPages;
    QDockWidget *m_lessonDock = nullptr;
    QDockWidget *m_sideDock = nullptr;
    QDockWidget *m_bottomDock = nullptr;
    bool m_sharesColumn = false;
};

} // namespace warpglass::ui
