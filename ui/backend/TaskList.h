#pragma once

#include "ui/backend/Task.h"

namespace warpglass::ui {

/// The tasks that the user has asked one window for beside runs, such as exports. The window shows how they
/// go, and Stop reaches them all.
class TaskList : public QObject
{
    Q_OBJECT

public:
    using Work = std::function<Result<>(const Progress &)>;

    /// Runs `work` on another thread. If it succeeds, calls `then` on this one and announces `doneText`.
    void start(const Work &work, const QString &doneText, const std::function<void()> &then = {});

    /// Counts a task in that a panel owns, and whose progress and result the panel shows.
    void add(Task &task);

    void stop();
    bool isBusy() const;

signals:
    void busyChanged();
    void progressed(const QString &what, int progress);
    void succeeded(const QString &text);
    void failed(const warpglass::Error &error);

private:
    QList<Task *> m_tasks;
};

} // namespace warpglass::ui
