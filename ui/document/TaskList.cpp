#include "ui/document/TaskList.h"

namespace warpglass::ui {

void TaskList::start(const Work &work, const QString &doneText, const std::function<void()> &then)
{
    auto task = std::ranges::find_if_not(m_tasks, &Task::isBusy);
    if (task == m_tasks.end()) {
        task = m_tasks.emplace(task);
        connect(&*task, &Task::progressed, this, &TaskList::progressed);
    }
    task->run(work, [this, doneText, then](const Result<> &outcome) {
        emit busyChanged();
        if (!outcome) {
            emit failed(outcome.error());
            return;
        }
        if (then) {
            then();
        }
        if (!doneText.isEmpty()) {
            emit succeeded(doneText);
        }
    });
    emit busyChanged();
}

void TaskList::stop()
{
    std::ranges::for_each(m_tasks, &Task::stop);
}

bool TaskList::isBusy() const
{
    return std::ranges::any_of(m_tasks, &Task::isBusy);
}

} // namespace warpglass::ui
