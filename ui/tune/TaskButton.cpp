#include "ui/tune/TaskButton.h"

#include "ui/widgets/DataGrid.h"

namespace warpglass::ui {

TaskButton::TaskButton(Workspace &workspace, const QString &title)
    : QPushButton(title)
    , m_workspace(workspace)
{
    setAccessibleName(title);
    workspace.tasks.add(m_task);
    connect(this, &QPushButton::clicked, this, [this] {
        if (isBusy()) {
            m_task.stop();
        } else {
            DataGrid::finishEditsIn(*window());
            emit requested();
        }
    });
    connect(&m_task, &Task::progressed, this, [this](const QString &what, int progress) {
        if (!what.isEmpty()) {
            emit progressed(progress > 0 ? tr("%1: %2%").arg(what).arg(100 * progress / Task::fullProgress)
                                         : what + "…");
        }
    });
    connect(&m_task, &Task::busyChanged, this, [this, title] {
        setMinimumWidth(width());
        setText(isBusy() ? tr("Stop") : title);
    });
    connect(&workspace.document, &Document::replaced, &m_task, &Task::abandon);
}

experiment::RunOptions TaskButton::runOptions() const
{
    return {.device = m_workspace.builder.deviceId(),
            .timeout = std::chrono::seconds(60),
            .defaults = experiment::Defaults::Working,
            .checksWhereSimulated = m_workspace.runs.analyses().check,
            .suppressions = std::vector<experiment::Suppression>()};
}

} // namespace warpglass::ui
