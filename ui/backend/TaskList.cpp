#include "ui/backend/TaskList.h"

namespace warpglass::ui {

void TaskList::start(const Work &work, const QString &doneText, const std::function<void()> &then)
{
    auto *task = new Task;
    task->setParent(this);
    add(*task);
    connect(task, &Task::progressed, this, &TaskList::progressed);
    task->run(work, [this, task, doneText, then](const Result<> &outcome) {
        task->deleteLater();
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
}

void TaskList::add(Task &task)
{
    m_tasks.append(&task);
    connect(&task, &Task::busyChanged, this, &TaskList::busyChanged);
    connect(&task, &QObject::destroyed, this, [this, gone = &task] { m_tasks.removeOne(gone); });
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
