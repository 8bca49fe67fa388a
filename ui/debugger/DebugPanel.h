#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QToolBar;

namespace warpglass::ui {

class Banner;
class DebugActions;
class DebugSession;
class LaunchChooser;
struct Workspace;

/// The debugger's buttons and timeline, why it stopped, and the variables.
class DebugPanel : public QWidget
{
    Q_OBJECT

public:
    DebugPanel(Workspace &workspace, const DebugActions &actions);

private:
    static QToolBar *createButtons(const DebugActions &actions);
    void refresh();
    void showStop();
    void showWork();

    Workspace &m_workspace;
    DebugSession &m_debugging;
    LaunchChooser *m_launches;
    Banner *m_status;
    QLabel *m_clock;
    QTimer m_workDelay; ///< A move that ends before this does is not announced.
};

} // namespace warpglass::ui
