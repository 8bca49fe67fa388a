#pragma once

#include "ui/backend/RemoteLink.h"

class QAction;
class QComboBox;
class QMainWindow;
class QToolBar;

namespace warpglass::ui {

class Backend;
class Banner;
class ExperimentBuilder;
struct Workspace;

/// Gives a window its remote GPUs and its doctor: rows at the end of the device list, a banner under the
/// toolbar, and two actions for its menus.
class SetUp : public QObject
{
    Q_OBJECT

public:
    /// Make it after whatever fills `deviceList`, which must ignore rows that isOwnRow() claims.
    SetUp(Workspace &workspace, QMainWindow &window, QComboBox &deviceList);

    static bool isOwnRow(const QComboBox &deviceList, int row);

    QAction *remotesAction() const { return m_remotesAction; }
    QAction *doctorAction() const { return m_doctorAction; }

private:
    void listRemotes();
    void takeChoice(int row);
    void connectTo(const client::Remote &remote);
    void useThisComputer();
    void showState();
    void showFailure(const RemoteLink::Failure &failure);
    void showWait(const QString &text, const QString &detail = {});
    void editRemotes();
    void openDoctor();

    Backend &m_backend;
    ExperimentBuilder &m_builder;
    QMainWindow &m_window;
    QComboBox &m_deviceList;
    RemoteLink &m_link;
    QToolBar *m_bar;
    Banner *m_banner;
    QAction *m_remotesAction;
    QAction *m_doctorAction;
    int m_deviceRow = -1; ///< The chosen device's.

    /// The window that changes the link takes the best device there. The others keep theirs, where they can.
    bool m_hasChangedLink = false;
};

} // namespace warpglass::ui
