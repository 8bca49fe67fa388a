#pragma once

#include "core/model/program/Timeline.h"

#include <QSplitter>

class QLabel;
class QPushButton;

namespace warpglass::ui {

class CallsView;
struct Workspace;

/// A whole program's terminal and timeline.
class ProgramPanel : public QSplitter
{
    Q_OBJECT

public:
    explicit ProgramPanel(Workspace &workspace);

signals:
    /// A launch has been saved as this experiment, for a window of its own.
    void launchSaved(const QString &path);

private:
    const ProgramCall *pickedCall() const;
    void takeRecord();
    void pickLaunch(std::size_t number);
    void showPickedCall();
    void updateButton();
    void openPickedLaunch();
    void open(std::uint32_t launch);

    Workspace &m_workspace;
    CallsView *m_calls;
    QLabel *m_description;
    QPushButton *m_open;
    std::optional<std::uint32_t> m_wantedLaunch; ///< The program is running again to get it.
    bool m_isPickingByItself = false;            ///< Then the caret stays where it is.
};

} // namespace warpglass::ui
