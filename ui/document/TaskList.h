#pragma once

#include "ui/document/Task.h"

#include <list>

namespace warpglass::ui {

/// Work that the user asked for beside runs, such as an export. The window shows how it goes, and Stop
/// cancels it.
class TaskList : public QObject
{
    Q_OBJECT

public:
    using Work = std::function<Result<>(const Progress &)>;

    /// Runs `work` on another thread. If it succeeds, calls `then` on this one and announces `doneText`.
    void start(const Work &work, const QString &doneText, const std::function<void()> &then = {});

    void stop();
    bool isBusy() const;

signals:
    void busyChanged();
    void progressed(const QString &what, int progress);
    void succeeded(const QString &text);
    void failed(const warpglass::Error &error);

private:
    std::list<Task> m_tasks; ///< Idle ones are used again.
};

} // namespace warpglass::ui
