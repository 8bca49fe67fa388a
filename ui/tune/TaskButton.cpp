#include "ui/tune/TaskButton.h"

#include "ui/widgets/DataGrid.h"

namespace warpglass::ui {

TaskButton::TaskButton(Workspace &workspace, QString title)
    : QPushButton(title)
    , m_workspace(workspace)
    , m_title(std::move(title))
{
    setAccessibleName(m_title);
    connect(this, &QPushButton::clicked, this, [this] {
        if (isBusy()) {
            m_stop.request_stop();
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
    connect(&workspace.document, &Document::replaced, this, [this] {
        m_stop.request_stop();
        m_task.abandon();
        setText(m_title);
    });
}

experiment::RunOptions TaskButton::runOptions() const
{
    const std::optional<DeviceInfo> &device = m_workspace.session.device();
    return {.device = device ? std::optional(device->id) : std::nullopt,
            .timeout = std::chrono::seconds(60),
            .defaults = experiment::Defaults::Working,
            .checksWhereSimulated = m_workspace.session.analyses().check};
}

void TaskButton::showAsBusy(const QFuture<void> &future)
{
    setMinimumWidth(width());
    setText(tr("Stop"));
    // The task only waits, so it may outlive the runner.
    m_workspace.tasks.start(
        [future, stop = m_stop](const Progress &progress) {
            const std::stop_callback relay(progress.stop,
                                           [source = stop]() mutable { source.request_stop(); });
            QFuture<void>(future).waitForFinished();
            return Result<>();
        },
        {});
}

} // namespace warpglass::ui
