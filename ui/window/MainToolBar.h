#pragma once

#include <QTimer>
#include <QToolBar>

class QComboBox;
class QToolButton;
class QLabel;

namespace warpglass::ui {

struct Workspace;

/// Examples, Device, Run, Debug, Stop and Check, the progress of tasks, and the layouts.
class MainToolBar : public QToolBar
{
    Q_OBJECT

public:
    MainToolBar(Workspace &workspace, QMenu *examples, QAction *showDevices, QAction *debug,
                const QList<QAction *> &layouts);

    /// What the window puts in its Run menu.
    QList<QAction *> runActions() const { return {m_run, m_checkOnce, m_stop, m_checkAlways}; }

    /// Shows a status message for a while.
    void announce(const QString &text);

    QComboBox &deviceList() const { return *m_devices; }

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void addDeviceChooser(QAction *showDevices);
    void addCheckControls();
    void addTaskIndicator();
    void listDevices();
    void takeDeviceRow(int row);
    void loadProfile(const QString &path);
    void updateActions();

    Workspace &m_workspace;
    QList<QAction *> m_captions;          ///< These go where the bar is too short for its text.
    QList<QToolButton *> m_optionalTexts; ///< And these keep only their icons.
    QComboBox *m_devices;
    QAction *m_run;
    QAction *m_stop;
    QAction *m_checkOnce;
    QAction *m_checkAlways;
    QLabel *m_status;
    QTimer m_statusTimeout;
};

} // namespace warpglass::ui
