#pragma once

#include "ui/document/Problems.h"
#include "ui/widgets/MessageList.h"

namespace warpglass::ui {

struct Workspace;

/// Lists the problems. Picking one picks its lines, its thread and its cell, and a click or Enter also goes
/// to the source. A double click opens a finding in the debugger, and so does a click while that runs.
class ProblemsPanel : public MessageList
{
    Q_OBJECT
    Q_PROPERTY(QString manualPlace READ manualPlace)

public:
    enum class Room {
        Strip, ///< A few lines at most, and none while there are no problems.
        Pane,  ///< Whatever its layout gives it.
    };

    explicit ProblemsPanel(Workspace &workspace);

    void setRoom(Room room);

    /// Where the manual explains the current problem.
    QString manualPlace() const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void refresh();
    void fitRoom();
    void goTo(const QModelIndex &index);
    void debug(const QModelIndex &index);

    Workspace &m_workspace;
    std::vector<Problem> m_problems;
    Room m_room = Room::Strip;
};

} // namespace warpglass::ui
